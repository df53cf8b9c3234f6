"""Networks against a live h2o with ``reproducible = TRUE``."""

import numpy as np
import pandas as pd
import pytest

from parity import DeepLearningClassifier, DeepLearningRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, iris_split, regression_split, thesis_split
from parity.models.network.importance import gedeon_importance
from parity.reference.bridge import reference, reference_source
from parity.reference.h2o import require_h2o
from parity.reference.tolerances import H2O_MAXOUT_IMPORTANCE

METHOD = "h2o.deeplearning"


def network(x, y, new_x, seed, valid_x=None, valid_y=None, **options):
    model = estimator_for(y)(seed=seed, **options)
    model.fit(x, y, validation_frame=None if valid_x is None else (valid_x, valid_y))
    return {
        "weights": np.concatenate([w.transpose(0, 2, 1).ravel() for w in model.weights_]),
        "biases": np.concatenate([b.ravel() for b in model.biases_]),
        "importances": by_name(model.variable_importances_),
        "epochs": model.epochs_,
        "training_loss": model.scoring_history_["training_loss"],
        "validation_loss": model.scoring_history_.get("validation_loss"),
    } | predictions_of(model, new_x)


def estimator_for(y):
    return DeepLearningClassifier if y.dtype == "category" else DeepLearningRegressor


def by_name(importances):
    return importances.sort_index().rename_axis("input").reset_index(name="importance")


def predictions_of(model, new_x):
    if isinstance(model, DeepLearningRegressor):
        return {"predictions": model.predict(new_x)}
    h2o_order = pd.Index(model.classes_).get_indexer(model.output_classes_)
    return {
        "labels": model.predict(new_x),
        "probabilities": model.predict_proba(new_x)[:, h2o_order],
        "threshold": model.threshold_,
    }


def inputs_of(split, validate=False):
    """The split with its classes as a factor, and its ordered factors made plain for h2o."""
    ordered = [name for name, kind in split.x.dtypes.items() if getattr(kind, "ordered", False)]
    x, new_x = (
        part.assign(**{name: part[name].cat.as_unordered() for name in ordered})
        for part in (split.x, split.new_x)
    )
    kind = float if split.name == "regression" else "category"
    inputs = {"x": x, "y": split.y.astype(kind), "new_x": new_x, "seed": split.seed}
    return inputs | ({"valid_x": new_x, "valid_y": split.new_y.astype(kind)} if validate else {})


def check(against_r, dataset, inputs, may_refuse=False):
    require_h2o()
    return against_r.side_by_side(
        METHOD,
        dataset,
        r=reference("network", "network"),
        python=network,
        inputs=inputs,
        exact=["weights"],
        plots={"training_loss": None},
        may_refuse=may_refuse,
    )


def test_the_thesis_networks(against_r, split):
    options = {
        "activation": ("Maxout", "Rectifier", "Tanh")[SEEDS.index(split.seed)],
        "hidden": [split.x.shape[1], 3, 2],
        "epochs": 30,
        "input_dropout_ratio": 0.05,
        "l1": 8e-5,
        "l2": 4e-5,
    }
    check(against_r, split.name, inputs_of(split) | options)


def test_the_default_network(against_r):
    check(against_r, "prostate", inputs_of(thesis_split("prostate")))


@pytest.mark.parametrize(
    "options",
    [
        {"activation": "TanhWithDropout", "rho": 0.95, "epsilon": 1e-6},
        {"activation": "RectifierWithDropout", "hidden_dropout_ratios": [0.2], "max_w2": 0.5},
        {"activation": "MaxoutWithDropout", "max_w2": 1.0, "epochs": 2.5},
        {"adaptive_rate": False, "rate": 0.02, "rate_annealing": 1e-3, "l1": 1e-3, "l2": 1e-3},
        {"standardize": False, "overwrite_with_best_model": False, "stopping_rounds": 0},
        {"epochs": 0},
    ],
    ids=lambda options: "-".join(options),
)
def test_options_with_factors_and_missing_values(against_r, options):
    inputs = inputs_of(factor_split(missing=True)) | {"hidden": [37]}
    check(against_r, "factors, missing", inputs | options)


@pytest.mark.parametrize(
    ("split_of", "options"),
    [
        (factor_split, {"stopping_rounds": 2, "stopping_tolerance": 0.01}),
        (factor_split, {"classification_stop": 0.2}),
        (iris_split, {"classification_stop": 0.15}),
        (regression_split, {"regression_stop": 0.6}),
        (regression_split, {"stopping_rounds": 1, "activation": "Maxout"}),
    ],
)
def test_early_stopping_with_a_validation_frame(against_r, split_of, options):
    split = split_of()
    inputs = inputs_of(split, validate=True) | {"hidden": [20, 10], "epochs": 200}
    ours, _ = check(against_r, split.name, inputs | options)
    assert ours["epochs"] < 200


@pytest.mark.parametrize(("seed", "last_ties"), [(5, True), (13, False)])
def test_epochs_that_tie_for_the_best_loss(against_r, seed, last_ties):
    """At this rate the loss moves by less than single precision can hold."""
    x = pd.DataFrame({"a": np.repeat([-1.0, 1], 20)})
    y, valid_y = (pd.Series(p * 10, dtype="category") for p in ([0, 0, 0, 1], [1, 1, 1, 0]))
    inputs = {"x": x, "y": y, "new_x": x, "valid_x": x, "valid_y": valid_y, "seed": seed}
    inputs |= {
        "hidden": [2],
        "adaptive_rate": False,
        "rate": 1e-9,
        "epochs": 12,
        "stopping_rounds": 0,
    }
    ours, theirs = check(against_r, "simulated", inputs)
    losses = ours["validation_loss"].to_numpy(np.float32)
    assert (losses == losses.min()).sum() > 1
    assert (losses[-1] == losses.min()) == last_ties
    # The output's biases start from 0, so they tell one epoch from the next.
    against_r.compare(
        "output biases",
        python=ours["biases"][-2:],
        r=theirs["biases"][-2:],
        method=METHOD,
        dataset="simulated",
    )


def test_levels_and_missing_values_that_training_never_saw(against_r):
    inputs = inputs_of(factor_split())
    new_x = inputs_of(factor_split(missing=True))["new_x"]
    new_x["cp"] = new_x["cp"].cat.rename_categories({"typical": "unheard of"})
    check(against_r, "factors, missing", inputs | {"new_x": new_x, "hidden": [6]})


def test_above_10_000_rows_a_sample_is_scored_and_thresholds_are_binned(against_r):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(12_000, 5))).add_prefix("x")
    y = (x["x0"] + x["x1"] * x["x2"] + rng.normal(size=len(x)) > 0).astype("category")
    inputs = {"x": x, "y": y, "new_x": x[:500], "seed": 1, "hidden": [10], "epochs": 3}
    check(against_r, "simulated", inputs)


def test_an_ordered_factor_is_refused(against_r):
    inputs = inputs_of(factor_split()) | {"x": factor_split().x}
    assert check(against_r, "factors", inputs, may_refuse=True) == (None, None)


def test_h2o_gives_maxout_importances_to_the_wrong_variables(against_r):
    require_h2o()
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(500, 6))).add_prefix("x")
    y = (x["x1"] > 0).astype("category")
    options = {"activation": "Maxout", "hidden": [8, 4], "epochs": 20, "seed": 1}
    theirs = against_r.run(
        """
        eval(parse(text = helpers))
        importances_of(do.call(h2o::h2o.deeplearning, c(
          list(y = ".y", training_frame = upload(x, y), reproducible = TRUE), options
        )))
        """,
        helpers=reference_source("network"),
        x=x,
        y=y,
        options=options,
    )
    model = DeepLearningClassifier(**options).fit(x, y)
    assert model.variable_importances_.idxmax() == "x1"
    assert theirs["input"][theirs["importance"].idxmax()] != "x1"

    def misread(weights):
        units, _, inputs = weights.shape
        return weights.transpose(0, 2, 1).reshape(2 * units, 1, inputs)[:units]

    mixed = gedeon_importance(*map(misread, model.weights_[:2]), ignored=np.zeros(6, bool))
    against_r.compare(
        "Maxout importances",
        python=mixed,
        r=theirs["importance"],
        method=METHOD,
        dataset="simulated",
        tolerance=H2O_MAXOUT_IMPORTANCE,
    )


def test_defaults(against_r):
    ours = DeepLearningClassifier().get_params()
    theirs = against_r.run("names(formals(h2o::h2o.deeplearning))")
    assert set(ours) <= set(theirs)
    compare_defaults(
        against_r,
        METHOD,
        "h2o::h2o.deeplearning",
        DeepLearningClassifier,
        absent=set(theirs) - set(ours),
        differing={
            "activation": "R lists Tanh first but sends nothing, and the server takes Rectifier",
            "reproducible": "h2o's other mode does not repeat itself",
        },
    )
