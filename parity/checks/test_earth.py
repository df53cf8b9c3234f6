"""earth: both passes, the binomial refit and evimp."""

import numpy as np
import pandas as pd
import pytest

from parity import EarthClassifier, EarthRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.mars import compare, describe, mars
from parity.checks.mars_ill_posed import compare_or_explain
from parity.checks.splits import SEEDS, factor_split, regression_split, thesis_split
from parity.reference.tolerances import EARTH_PERFECT_FIT, EARTH_SEPARATED


def as_classes(split):
    return split.inputs | {"y": split.y.astype("category")}


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_classification(against_r, split, degree):
    cause = compare_or_explain(against_r, split.name, **as_classes(split), degree=degree)
    # One predictor gives the prostate classes away, and interactions can separate the breast ones.
    allowed = {
        "prostate": [EARTH_PERFECT_FIT, EARTH_SEPARATED],
        "breast": [EARTH_SEPARATED],
        "heart": [],
    }
    assert cause in [None, *allowed[split.name]]


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("seed", SEEDS)
def test_regression(against_r, seed, degree):
    compare(against_r, "regression", **regression_split(seed).inputs, degree=degree)


@pytest.mark.parametrize("degree", [1, 2])
def test_factors(against_r, degree):
    compare(against_r, "factors", **as_classes(factor_split()), degree=degree)


@pytest.mark.parametrize("degree", [1, 2])
def test_several_classes(against_r, degree):
    split = thesis_split("heart")
    x, new_x = split.x.drop(columns="cp"), split.new_x.drop(columns="cp")
    y = split.x["cp"].astype(int).astype("category")
    compare(against_r, "heart", x=x, y=y, new_x=new_x, seed=1, degree=degree)


OPTIONS = [
    *({"nprune": 1}, {"nprune": 4}, {"pmethod": "none"}, {"pmethod": "none", "nprune": 6}),
    *({"penalty": -1}, {"penalty": 0}, {"penalty": 40}, {"nk": 2}, {"nk": 8}, {"nk": 61}),
    *({"thresh": 0}, {"thresh": 0.02}, {"thresh": 0.7}, {"minspan": 1}, {"minspan": -3}),
    *({"endspan": 2}, {"endspan": 150}, {"Adjust.endspan": 0.5}, {"newvar.penalty": 0.2}),
    *({"fast.k": 0}, {"fast.k": 2}, {"fast.k": 5, "fast.beta": 0}, {"Force.xtx.prune": True}),
    *({"linpreds": True}, {"linpreds": ["^Age$", "chol"]}, {"Auto.linpreds": False}),
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_options(against_r, options):
    compare(against_r, "heart", **thesis_split("heart").inputs, degree=2, **options)


def test_fewer_iterations(against_r):
    compare(against_r, "heart", **as_classes(thesis_split("heart")), maxit=2)


def test_pruning_again_is_update(against_r):
    split = thesis_split("heart")
    x, y = split.x, split.y.astype("category")
    fit = mars(x, y, degree=2)
    for nprune in (2, 7, 50):
        ours = describe(fit.prune(nprune), x, split.new_x)
        theirs = against_r.run(
            """
            fit <- earth::earth(x, y, degree = 2, glm = list(family = binomial), keepxy = TRUE)
            fit <- update(fit, nprune = nprune)
            list(selected = fit$selected.terms, log_odds = unname(predict(fit, new_x)))
            """,
            x=x,
            y=y,
            new_x=split.new_x,
            nprune=nprune,
        )
        against_r.compare("pruned", python=ours, r=theirs, method="earth", dataset="heart")


@pytest.mark.parametrize("seed", SEEDS)
def test_tied_knots(against_r, seed):
    """Few distinct values, and tied tops whose rounding residue shifts the grid of knots."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(np.minimum(rng.integers(0, 12, (300, 4)), 8) * 0.37).add_prefix("x")
    y = np.abs(x["x0"] - 1) * x["x1"] + np.sin(x["x2"]) + rng.normal(size=300) / 3
    for rows in (slice(None), slice(None, None, -1)):
        compare(against_r, "simulated", x=x[rows], y=y[rows], new_x=x, seed=seed, degree=2)


@pytest.mark.parametrize("degree", [1, 2])
def test_collinear_hinges(against_r, degree):
    """A copied column loses every tie, and a near copy has few hinges that are new enough."""
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.uniform(-1, 1, (250, 2)), columns=["a", "b"])
    x = x.assign(copy=x["a"], near=x["b"] + rng.normal(size=250) / 1000, flat=0.1)
    y = np.sin(4 * x["a"]) + x["b"] ** 2 + rng.normal(size=250) / 10
    options = {"degree": degree, "nk": 31, "thresh": 0}
    ours, _ = compare(against_r, "simulated", x=x, y=y, new_x=x, seed=1, **options)
    uses_a, uses_copy = (ours["dirs"][:, [0, 2]] != 0).T
    assert uses_a.any() and not (uses_copy & ~uses_a).any()


@pytest.mark.parametrize("n_rows", [2, 3, 8, 30])
def test_a_constant_response(against_r, n_rows):
    x = regression_split().x[:n_rows]
    compare(against_r, "simulated", x=x, y=pd.Series(np.full(n_rows, 2.0)), new_x=x, seed=1)


def test_both_refuse_missing_values(against_r):
    split = factor_split(missing=True)
    assert compare(against_r, split.name, **split.inputs, may_refuse=True) == (None, None)


@pytest.mark.parametrize("model", [EarthRegressor, EarthClassifier])
def test_defaults(against_r, model):
    data = ["x", "y", "weights", "wp", "subset", "na.action", "offset", "glm", "Object"]
    unsupported = ["allowed", "Scale.y", "Force.weights", "Exhaustive.tol"]
    bookkeeping = ["keepxy", "trace", "Use.beta.cache", "Get.leverages"]
    absent = data + unsupported + bookkeeping
    compare_defaults(against_r, "earth", "earth:::earth.fit", model, absent=absent)
