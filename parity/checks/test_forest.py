"""randomForest, node by node."""

import numpy as np
import pandas as pd
import pytest

from parity import RandomForestClassifier, RandomForestRegressor, RRandom, tune_rf
from parity.checks.defaults import compare_defaults
from parity.checks.forests import check_forest, forest_for
from parity.checks.splits import (
    SEEDS,
    factor_split,
    iris_split,
    regression_split,
    thesis_split,
)
from parity.reference.bridge import reference


def test_default_forest(against_r, split):
    check_forest(against_r, split.name, split.class_inputs)


def test_permutation_importance(against_r, split):
    check_forest(against_r, split.name, split.class_inputs | {"ntree": 60, "importance": True})


@pytest.mark.parametrize("seed", SEEDS)
def test_other_data(against_r, seed):
    options = {"ntree": 60, "importance": True}
    factors = factor_split(seed)
    check_forest(against_r, "factors", factors.class_inputs | options)
    check_forest(against_r, "factors", factors.inputs | options | {"y": factors.y * 1.0})
    check_forest(against_r, "iris", iris_split(seed).inputs | options)
    check_forest(against_r, "regression", regression_split(seed).inputs | options | {"n_perm": 2})


SHARED_OPTIONS = [
    {"mtry": 8},
    {"replace": False},
    {"sampsize": 40, "nodesize": 7},
    {"maxnodes": 6},
    {"sample_kind": "Rounding"},
]


@pytest.mark.parametrize(
    "options",
    [
        *SHARED_OPTIONS,
        {"classwt": [1.0, 3.0]},
        {"cutoff": [0.7, 0.3]},
        {"sampsize": [30, 50]},
        {"sampsize": [20, 30, 10], "strata": pd.Categorical(np.arange(198) % 3), "replace": False},
        {"weights": np.linspace(0.1, 2, 198)},
    ],
    ids=lambda options: ",".join(options),
)
def test_classification_options(against_r, options):
    check_forest(against_r, "heart", thesis_split("heart").class_inputs | {"ntree": 40} | options)


@pytest.mark.parametrize("options", [*SHARED_OPTIONS, {"weights": np.linspace(0.1, 2, 67)}])
def test_regression_options(against_r, options):
    check_forest(against_r, "regression", regression_split().inputs | {"ntree": 40} | options)


@pytest.mark.parametrize("n_levels", [5, 14])
def test_a_factor_of_many_levels(against_r, n_levels):
    for split in (thesis_split("heart"), iris_split(1)):
        x, new_x = (
            part.assign(site=pd.Categorical(np.arange(len(part)) % n_levels))
            for part in (split.x, split.new_x)
        )
        inputs = split.class_inputs | {"x": x, "new_x": new_x, "ntree": 20}
        check_forest(against_r, split.name, inputs)


def forest_tools(x, y, seed, x_var):
    rng = RRandom(seed)
    tuning = tune_rf(forest_for(y)(), x, y, random_state=rng)
    fit = forest_for(y)(ntree=40, importance=True, random_state=rng).fit(x, y)
    dependence = fit.partial_dependence(x, x_var)
    return {
        "random_seed": rng.random_seed,
        "mtry": tuning.errors.index,
        "error": tuning.errors,
        "scaled_importance": fit.variable_importance(),
        "grid": dependence.index,
        "dependence": dependence,
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_tuning_and_partial_dependence(against_r, seed):
    for split, x_var in (
        (thesis_split("heart", seed), "thalach"),
        (factor_split(seed), "cp"),
        (regression_split(seed), "lcavol"),
    ):
        y = split.y if split.name == "regression" else split.y.astype("category")
        against_r.side_by_side(
            "randomForest",
            split.name,
            r=reference("forest", "forest_tools"),
            python=forest_tools,
            inputs={"x": split.x, "y": y, "seed": seed, "x_var": x_var},
            plots={} if x_var == "cp" else {"dependence": "grid"},
        )


def bagging(x, y, new_x, seed, **options):
    options |= {"mtry": x.shape[1], "aggregation": "probability", "keep_inbag": True}
    fit = RandomForestClassifier(**options, random_state=seed).fit(x, y)
    return {"inbag": fit.inbag_, "probabilities": fit.predict_proba(new_x)}


def test_bagging_by_averaged_probability(against_r, split):
    against_r.side_by_side(
        "randomForest",
        split.name,
        r=reference("forest", "bagging"),
        python=bagging,
        inputs=split.class_inputs | {"ntree": 25, "nodesize": 10},
    )


def test_defaults(against_r):
    absent = [
        *("x", "y", "xtest", "ytest", "weights", "localImp", "proximity", "oob.prox"),
        *("norm.votes", "keep.forest", "corr.bias"),
    ]
    for estimator, others in (
        (RandomForestClassifier, ["nPerm"]),
        (RandomForestRegressor, ["classwt", "cutoff", "strata"]),
    ):
        compare_defaults(
            against_r,
            "randomForest",
            "randomForest:::randomForest.default",
            estimator,
            absent=absent + others,
            differing={"nodesize": "R picks 1 or 5 by the type of y"},
        )
    absent = ["x", "y", "trace", "plot"]
    compare_defaults(against_r, "randomForest", "randomForest::tuneRF", tune_rf, absent=absent)
