"""The grid search against a live h2o."""

import pytest

from parity import DeepLearningGrid
from parity.checks.splits import regression_split, thesis_split
from parity.checks.test_network import estimator_for, inputs_of, predictions_of
from parity.reference.bridge import reference
from parity.reference.h2o import require_h2o

SPACE = {
    "activation": ["Rectifier", "Maxout", "Tanh"],
    "hidden": [[5, 2], [9, 3, 2], [4]],
    "l2": [k * 1e-6 for k in range(101)],
    "l1": [k * 1e-6 for k in range(101)],
    "input_dropout_ratio": [0.0, 0.05],
}


def network_grid(
    x, y, new_x, hyper_params, search_criteria, sort_by, valid_x=None, valid_y=None, **options
):
    grid = DeepLearningGrid(
        estimator_for(y)(**options), hyper_params=hyper_params, sort_by=sort_by, **search_criteria
    )
    grid.fit(x, y, validation_frame=None if valid_x is None else (valid_x, valid_y))
    ranking = {"ranking": grid.summary_.index + 1, "scores": grid.summary_[sort_by]}
    return ranking | predictions_of(grid.best_model_, new_x)


def check(against_r, dataset, inputs):
    require_h2o()
    r = reference("network", "network_grid")
    against_r.side_by_side("h2o.grid", dataset, r=r, python=network_grid, inputs=inputs)


@pytest.mark.parametrize(
    ("name", "sort_by"), [("breast", "err"), ("heart", "logloss"), ("prostate", "err")]
)
def test_random_search(against_r, name, sort_by):
    inputs = inputs_of(thesis_split(name), validate=name == "heart")
    criteria = {"strategy": "RandomDiscrete", "max_models": 12, "seed": inputs.pop("seed")}
    search = {"hyper_params": SPACE, "search_criteria": criteria, "sort_by": sort_by}
    check(against_r, name, inputs | search | {"epochs": 5})


def test_combinations_whose_hashes_collide_are_passed_over(against_r):
    space = {"epsilon": [k * 1e-8 for k in range(1, 5)], "l1": [k * 1e-4 for k in range(31)]}
    # From this seed, the fourth new combination is the first to collide.
    criteria = {"strategy": "RandomDiscrete", "max_models": 8, "seed": 2}
    search = {"hyper_params": space, "search_criteria": criteria, "sort_by": "mse"}
    check(
        against_r,
        "regression",
        inputs_of(regression_split()) | search | {"hidden": [2], "epochs": 1},
    )


@pytest.mark.parametrize(
    "criteria",
    [{"strategy": "Cartesian"}, {"strategy": "RandomDiscrete", "seed": 1}],
    ids=["Cartesian", "exhausted"],
)
def test_every_combination_with_a_shared_seed(against_r, criteria):
    space = {"hidden": [[3], [4, 2]], "activation": ["Tanh", "Maxout"], "epochs": [1, 3]}
    search = {"hyper_params": space, "search_criteria": criteria, "sort_by": "mse"}
    check(against_r, "regression", inputs_of(regression_split()) | search)
