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
from parity.rcore.quicksort import quicksort_order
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
        {"weights": np.linspace(0.1, 2, 198), "replace": False},
        {"weights": np.linspace(0.1, 2, 198), "sampsize": [30, 50]},
    ],
    ids=lambda options: ",".join(options),
)
def test_classification_options(against_r, options):
    check_forest(against_r, "heart", thesis_split("heart").class_inputs | {"ntree": 40} | options)


@pytest.mark.parametrize("options", [*SHARED_OPTIONS, {"weights": np.linspace(0.1, 2, 67)}])
def test_regression_options(against_r, options):
    check_forest(against_r, "regression", regression_split().inputs | {"ntree": 40} | options)


@pytest.mark.parametrize("n_levels", [5, 10, 11, 53])
@pytest.mark.parametrize("classwt", [None, [0.41, 1.86, 0.7]], ids=["unweighted", "weighted"])
def test_a_split_on_a_factor(against_r, n_levels, classwt):
    """R tries all sets of up to ten levels; beyond, it sorts them or draws sets at random."""
    for split in (thesis_split("heart"), iris_split(1)):
        x, new_x = (
            part.assign(site=pd.Categorical(np.arange(len(part)) % n_levels, range(n_levels)))
            for part in (split.x, split.new_x)
        )
        inputs = split.class_inputs | {"x": x, "new_x": new_x, "ntree": 12}
        inputs["classwt"] = classwt and classwt[: split.y.nunique()]
        ours, _ = check_forest(against_r, split.name, inputs)
        assert (ours["trees"]["variable"] == x.shape[1]).any()


@pytest.mark.parametrize("kind", ["category", float])
def test_thousands_of_rows(against_r, kind):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.normal(size=(9000, 4)), columns=list("abcd")).round({"c": 2, "d": 0})
    y = (x.sum(axis=1) + rng.normal(size=len(x))).round().clip(-2, 2).astype(kind)
    inputs = {"x": x, "y": y, "new_x": x[::-1], "seed": 1, "ntree": 3, "importance": True}
    check_forest(against_r, "simulated", inputs)


@pytest.mark.parametrize("kind", ["category", float])
@pytest.mark.parametrize("step", [1.0, 2.0**-52], ids=["whole", "last bit"])
def test_values_on_a_split_point(against_r, kind, step):
    """Between neighbouring doubles, the midpoint is one of the two."""
    rng = np.random.default_rng(0)
    x, new_x = (
        pd.DataFrame(1 + step * rng.integers(0, 6 * k, (60, 2)) / k, columns=["a", "b"])
        for k in (1, 2)
    )
    y = pd.Series(rng.integers(0, 3, 60)).astype(kind)
    check_forest(against_r, "simulated", {"x": x, "y": y, "new_x": new_x, "seed": 1, "ntree": 20})


def test_a_regression_on_constant_columns(against_r):
    x, y = pd.DataFrame({"a": np.ones(20), "b": 0.1}), pd.Series(np.arange(20.0))
    check_forest(against_r, "simulated", {"x": x, "y": y, "new_x": x, "seed": 1, "ntree": 5})


def test_tied_votes(against_r):
    ours, _ = check_forest(against_r, "heart", thesis_split("heart").class_inputs | {"ntree": 2})
    assert (ours["probabilities"] == 0.5).any()


def quick_order(values):
    return {"order": quicksort_order(values) + 1}


@pytest.mark.parametrize("size", [2, 11, 12, 13, 100, 5000])
def test_the_order_of_ties_in_quicksort(against_r, size):
    against_r.side_by_side(
        "randomForest",
        "simulated",
        r=reference("forest", "quick_order"),
        python=quick_order,
        inputs={"values": np.random.default_rng(size).integers(0, 2 + size // 9, size) / 2},
    )


def tune_and_refit(x, y, seed, **options):
    rng = RRandom(seed)
    tuning = tune_rf(forest_for(y)(), x, y, ntree_try=20, do_best=True, random_state=rng, **options)
    fit = tuning.best_model
    return {"mtry": fit.mtry_, "out_of_bag": fit.predicted_, "random_seed": rng.random_seed}


@pytest.mark.parametrize(
    ("name", "mtry_start", "step_factor", "improve"),
    [
        ("heart", 6, 1.5, 0.01),
        ("breast", 1, 3, 0.0),
        ("heart", 13, 2, 0.05),
        ("prostate", 8, 2, 0.05),
    ],
)
def test_tuning_with_a_refit(against_r, name, mtry_start, step_factor, improve):
    split = thesis_split(name)
    options = {"mtry_start": mtry_start, "step_factor": step_factor, "improve": improve}
    against_r.side_by_side(
        "randomForest",
        name,
        r=reference("forest", "tune_and_refit"),
        python=tune_and_refit,
        inputs={"x": split.x, "y": split.y.astype("category"), "seed": 1} | options,
        # pgg45 gives the prostate labels away, and an error of 0 cannot be improved by a share.
        may_refuse=name == "prostate",
    )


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
