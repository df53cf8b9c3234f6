"""Subset selection and stepwise selection."""

import numpy as np
import pytest

from parity import RRandom, add1, drop1, regsubsets, select_by_p_value, step
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, regression_split
from parity.checks.test_linear import check, fit_model, heart, tables
from parity.reference.bridge import reference
from parity.reference.tolerances import (
    SELECTION_STEP_ZERO_WEIGHTS,
    SELECTION_TIED_SUBSETS,
)
from parity.selection.subsets import cv_regsubsets

METHODS = ["exhaustive", "forward", "backward"]


def subsets(formula, data, **options):
    fit = regsubsets(formula, data, **options)
    return {name: getattr(fit, name) for name in ("which", "rss", "rsq", "adjr2", "cp", "bic")}


def cross_validated(formula, data, seed, **options):
    rng = RRandom(seed)
    fit = cv_regsubsets(formula, data, random_state=rng, **options)
    return {
        "folds": fit.folds + 1,
        "errors": fit.errors,
        "size": fit.best_size,
        "coefficients": fit.coefficients,
        "random_seed": rng.random_seed,
    }


def single_terms(formula, data, scope, test, k=2, **options):
    fit = fit_model(formula, data, **options)
    added, dropped = add1(fit, scope, test=test, k=k), drop1(fit, test=test, k=k)
    return {"added": added, "dropped": dropped, "terms": [*added.index, *dropped.index]}


def stepwise(formula, data, scope=None, direction=None, k=2, **options):
    fit = step(fit_model(formula, data, **options), scope, direction=direction, k=k)
    return {
        "steps": fit.path["Step"],
        "path": fit.path,
        "deviances": fit.path[["Deviance", "Resid. Dev"]],
        "coefficients": fit.coefficients,
    }


def by_p_value(formula, data, scope, direction, test, enter=0.05, leave=0.05, **options):
    start = fit_model(formula, data, **options)
    fit = select_by_p_value(start, scope, direction=direction, test=test, enter=enter, leave=leave)
    return {"steps": fit.path["Step"], "coefficients": fit.coefficients}


def check_subsets(against_r, python, dataset, **inputs):
    r = reference("subsets", python.__name__)
    against_r.side_by_side("regsubsets", dataset, r=r, python=python, inputs=inputs)


def check_tied_subsets(against_r, dataset, model, options):
    """R confirms the fit of each of our subsets, and its exhaustive search finds none better."""
    ours = regsubsets(**model, **options)
    refit = reference("subsets", "refitted")
    unexplained = np.atleast_1d(refit(**model, which=ours.which.to_numpy()))
    if options["method"] == "exhaustive":
        theirs = reference("subsets", "subsets")(**model, **options)["which"]
        found = np.atleast_1d(refit(**model, which=np.atleast_2d(theirs)))[: len(unexplained)]
        unexplained[: len(found)] = np.minimum(unexplained[: len(found)], found)
    labels = {"method": "regsubsets", "dataset": dataset, "tolerance": SELECTION_TIED_SUBSETS}
    against_r.compare("rsq", python=ours.rsq, r=1 - unexplained, **labels)


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
@pytest.mark.parametrize("method", METHODS)
def test_dependent_columns(against_r, method):
    model = {"formula": "chol ~ age + bp + I(age + bp) + cp + sex", "data": heart()["data"]}
    check_tied_subsets(against_r, "factors", model, {"method": method, "nvmax": 4})


@pytest.mark.parametrize("method", METHODS)
def test_subsets(against_r, split, method):
    check_subsets(
        against_r, subsets, split.name, formula="y ~ .", data=tables(split)["data"], method=method
    )


@pytest.mark.parametrize(
    "options",
    [
        {"nvmax": 20, "nbest": 3},
        {"weights": np.arange(198.0) % 3 + 0.5},
        {"force_in": ["bp", "peak"]},
        {"force_in": ["bp"], "method": "backward"},
        {"force_out": ["age", "sexmale"], "method": "forward"},
    ],
    ids=lambda options: "-".join(options),
)
def test_subset_options(against_r, options):
    check_subsets(
        against_r, subsets, "factors", formula="chol ~ .", data=heart()["data"], **options
    )


def test_subsets_with_missing_values(against_r):
    check_subsets(
        against_r, subsets, "factors, missing", formula="chol ~ .", data=heart(missing=True)["data"]
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("method", METHODS)
def test_size_by_cross_validation(against_r, seed, method):
    data = tables(regression_split(seed))["data"]
    check_subsets(
        against_r,
        cross_validated,
        "regression",
        formula="y ~ .",
        data=data,
        seed=seed,
        method=method,
    )


@pytest.mark.parametrize("test", ["F", "Chisq"])
@pytest.mark.parametrize("family", [None, "binomial", "gaussian", "quasipoisson"])
def test_single_terms(against_r, family, test):
    options = {
        "formula": "y ~ age * sex + cp + peak",
        "scope": "~ .^2 + thal * bp",
        "family": family,
    }
    check(
        against_r,
        single_terms,
        "factors",
        "add1, drop1",
        data=heart()["data"],
        test=test,
        k=3,
        **options,
    )


@pytest.mark.parametrize("direction", [None, "both"])
def test_step_from_all_columns(against_r, split, direction):
    data = tables(split)["data"]
    check(against_r, stepwise, split.name, "step", formula="y ~ .", data=data, direction=direction)


@pytest.mark.parametrize("family", [None, "binomial"])
@pytest.mark.parametrize(
    "options",
    [
        {"formula": "y ~ 1", "scope": {"upper": "~ (age + sex + cp + peak + vessels)^2"}},
        {
            "formula": "y ~ bp",
            "scope": {"upper": "~ . + thal * peak + slope"},
            "direction": "forward",
        },
        {"formula": "y ~ (age + sex + bp)^2 + cp", "scope": {"lower": "~ bp"}, "k": np.log(198)},
        {"formula": "y ~ age + peak + I(age + peak) + sex", "weights": np.arange(198.0) % 3 + 1},
    ],
    ids=lambda options: options["formula"],
)
def test_step_options(against_r, family, options):
    check(against_r, stepwise, "factors", "step", data=heart()["data"], family=family, **options)


@pytest.mark.parametrize(("family", "test"), [(None, "F"), ("binomial", "Chisq")])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_selection_by_p_value(against_r, family, test, direction):
    scope = "~ age + sex * peak + cp + bp + chol + `max rate` + slope + vessels + thal"
    formula = f"y {scope}" if direction == "backward" else "y ~ 1"
    options = {
        "formula": formula,
        "scope": scope,
        "direction": direction,
        "test": test,
        "family": family,
    }
    check(against_r, by_p_value, "factors", "selection by p-value", data=heart()["data"], **options)


def test_step_miscounts_rows_of_weight_zero(against_r):
    inputs = {
        "formula": "y ~ age + peak + bp + chol",
        "data": heart()["data"],
        "weights": np.arange(198.0) % 3,
    }
    ours, theirs = stepwise(**inputs)["path"], reference("linear", "stepwise")(**inputs)["path"]
    labels = {"method": "step", "dataset": "factors"}
    against_r.compare("AIC", python=ours["AIC"], r=theirs["AIC"], **labels)
    against_r.compare(
        "Resid. Df",
        python=ours["Resid. Df"],
        r=theirs["Resid. Df"] + 66,
        tolerance=SELECTION_STEP_ZERO_WEIGHTS,
        **labels,
    )


def test_dropping_an_aliased_term_changes_no_deviance(against_r):
    check(
        against_r,
        stepwise,
        "factors",
        "step",
        formula="I(1e6 * y) ~ peak + I(0 * age + 0.1)",
        data=heart()["data"],
    )


def test_defaults(against_r):
    absent = ["x", "data", "intercept", "nested"]
    compare_defaults(
        against_r, "regsubsets", "leaps:::regsubsets.formula", regsubsets, absent=absent
    )
    differing = {
        "trace": "a library call prints nothing unasked",
        "direction": "None is R's rule: both with a scope, else backward",
    }
    compare_defaults(
        against_r,
        "step",
        "stats::step",
        step,
        absent=["object", "scale", "keep"],
        differing=differing,
    )
