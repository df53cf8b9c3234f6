"""glmnet and cv.glmnet against R."""

import numpy as np
import pandas as pd
import pytest

from parity import GlmnetClassifier, GlmnetCVClassifier, GlmnetCVRegressor, GlmnetRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.glmnets import compare_cv, compare_paths
from parity.checks.splits import factor_split, iris_split, regression_split, thesis_split

FAMILIES = ("gaussian", "binomial", "multinomial")


def family_data(family):
    """A data set's name, and the inputs, for one of R's families."""
    if family == "gaussian":
        return "regression", regression_split().inputs
    split = factor_split() if family == "binomial" else iris_split()
    return split.name, split.class_inputs


def uneven_weights(inputs):
    """Some of them are zero."""
    return np.random.default_rng(0).integers(0, 9, len(inputs["y"])) / 3


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
def test_path(against_r, split, alpha):
    compare_paths(against_r, split.name, split.class_inputs | {"options": {"alpha": alpha}})


@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_cv(against_r, split, alpha):
    options = {"alpha": alpha, "type.measure": "class" if split.name == "breast" else "deviance"}
    compare_cv(against_r, split.name, split.class_inputs | {"options": options})


OPTIONS = {
    "lasso": {},
    "ridge": {"alpha": 0.0},
    "short": {"alpha": 0.3, "nlambda": 12, "lambda.min.ratio": 0.05},
    "own lambdas": {"lambda": np.array([0.01, 0.3, 0.1, 0.002])},
    "raw": {"alpha": 0.5, "standardize": False},
    "through zero": {"alpha": 0.5, "intercept": False},
    "raw through zero": {"alpha": 0.5, "standardize": False, "intercept": False},
    "limits": {"alpha": 0.5, "lower.limits": -0.2, "upper.limits": 0.4},
    "positive": {"alpha": 0.5, "lower.limits": 0.0},
    "exclude": {"exclude": np.array([1, 3])},
    "thresh": {"alpha": 0.9, "control": {"thresh": 1e-10}},
    "maxit": {"control": {"maxit": 60}},
    "dfmax": {"control": {"dfmax": 2}},
    "pmax": {"control": {"pmax": 3}},
    "naive": {"type.gaussian": "naive"},
}


@pytest.mark.parametrize("case", OPTIONS)
@pytest.mark.parametrize("family", FAMILIES)
def test_path_options(against_r, family, case):
    name, inputs = family_data(family)
    compare_paths(against_r, name, inputs | {"options": OPTIONS[case]})


@pytest.mark.parametrize("alpha", [0.0, 0.7])
@pytest.mark.parametrize("family", FAMILIES)
def test_weights_and_penalty_factors(against_r, family, alpha):
    name, inputs = family_data(family)
    factors = np.linspace(0.5, 3, {"gaussian": 8, "binomial": 17, "multinomial": 4}[family])
    factors[:2] = np.inf, 0
    options = {"alpha": alpha, "penalty.factor": factors}
    compare_paths(against_r, name, inputs | {"options": options, "weights": uneven_weights(inputs)})


@pytest.mark.parametrize("lowest", [-0.5, -2.0, -20.0])
def test_multinomial_limits_on_an_unpenalised_column(against_r, lowest):
    options = {"penalty.factor": np.array([1.0, 0, 1, 1]), "lower.limits": lowest, "nlambda": 10}
    options["control"] = {"maxit": 5000}
    inputs = iris_split().inputs | {"options": options}
    compare_paths(against_r, "iris", inputs, may_refuse=True)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("family", "measure"),
    [("gaussian", measure) for measure in ("mse", "mae", "deviance")]
    + [("binomial", measure) for measure in ("deviance", "class", "auc", "mse", "mae")]
    + [("multinomial", measure) for measure in ("deviance", "class", "mse", "mae")],
)
def test_measures(against_r, family, measure, weighted):
    name, inputs = family_data(family)
    options = {"alpha": 0.5, "type.measure": measure, "nfolds": 4, "nlambda": 30}
    weights = uneven_weights(inputs) if weighted else None
    compare_cv(against_r, name, inputs | {"options": options, "weights": weights})


CV_OPTIONS = {
    "ungrouped": {"grouped": False, "nfolds": 5},
    "own lambdas": {"lambda": np.array([0.01, 0.3, 0.1, 0.002])},
    "too small for auc or groups": {"nfolds": 25, "nlambda": 10, "type.measure": "auc"},
}


@pytest.mark.parametrize("case", CV_OPTIONS)
def test_cv_options(against_r, case):
    inputs = thesis_split("prostate").class_inputs
    compare_cv(against_r, "prostate", inputs | {"options": CV_OPTIONS[case], "kind": "Rounding"})


@pytest.mark.parametrize("classify", [False, True])
def test_more_columns_than_rows(against_r, classify):
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.normal(size=(70, 600))).add_prefix("x")
    y = x["x0"] - x["x1"] + rng.normal(size=70)
    y = (y > 0).astype(int).astype("category") if classify else y
    inputs = {"x": x[:60], "y": y[:60], "new_x": x[60:], "seed": 1, "options": {"nfolds": 3}}
    compare_cv(against_r, "simulated", inputs)
    compare_paths(against_r, "simulated", inputs | {"options": {"alpha": 0.2}})


def test_even_odds_count_as_the_first_class(against_r):
    """Only the scores are compared: at exactly even odds, rounding decides R's own labels."""
    split = thesis_split("heart")
    rows = np.concatenate([np.flatnonzero(split.y == label)[:12] for label in (0, 1)])
    x, y, foldid = split.x.iloc[rows], split.y.iloc[rows], np.arange(24) % 3 + 1
    options = {"lambdas": [1e30, 1], "type_measure": "class", "foldid": foldid, "keep": True}
    ours = GlmnetCVClassifier(alpha=0, **options).fit(x, y)
    theirs = against_r.run(
        """
        fit <- glmnet::cv.glmnet(as.matrix(x), y, family = "binomial", alpha = 0,
                                 lambda = c(1e30, 1), type.measure = "class", foldid = foldid)
        unname(fit$cvm)
        """,
        x=x,
        y=y,
        foldid=foldid,
    )
    assert (np.abs(ours.fit_preval_[:, 0]) < 1e-16).all()
    against_r.compare("cvm", python=ours.cvm_, r=theirs, method="cv.glmnet", dataset="heart")


def test_unequal_folds_weigh_by_their_size(against_r):
    inputs = regression_split().inputs
    foldid = np.repeat([1, 2, 3, 4], [4, 8, 15, 40])
    ours, _ = compare_cv(against_r, "regression", inputs | {"options": {"foldid": foldid}})
    squares = (inputs["y"].to_numpy()[:, None] - ours["fit.preval"]) ** 2
    by_fold = np.array([squares[foldid == k].mean(axis=0) for k in range(1, 5)])
    unweighted_error = by_fold.std(axis=0, ddof=1) / 2
    assert not np.allclose(ours["cvsd"], unweighted_error, rtol=0.05)


def test_a_refit_at_one_lambda_is_not_the_path_there(against_r):
    inputs = thesis_split("breast").class_inputs
    path, _ = compare_paths(against_r, "breast", inputs | {"options": {}})
    options = {"lambda": float(path["lambda"][30])}
    refit, _ = compare_paths(against_r, "breast", inputs | {"options": options})
    gap = np.abs(refit["coefficients"][:, 0] - path["coefficients"][:, 30]).max()
    assert 1e-6 < gap < 1e-2


def test_ridge_divides_lambda_by_the_deviation_of_y(against_r):
    inputs = regression_split().inputs
    x, y = inputs["x"].to_numpy(), 50 * inputs["y"]
    options = {"alpha": 0.0, "lambda": 20.0, "control": {"thresh": 1e-20}}
    ours, _ = compare_paths(against_r, "regression", inputs | {"y": y, "options": options})
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    ridge = z.T @ z / len(z) + 20 / y.std(ddof=0) * np.eye(x.shape[1])
    closed_form = np.linalg.solve(ridge, z.T @ y / len(z)) / x.std(axis=0)
    np.testing.assert_allclose(ours["coefficients"][1:, 0], closed_form, rtol=1e-6)


@pytest.mark.parametrize("alpha", [0.5, 1.0])
@pytest.mark.parametrize("name", ["breast", "heart", "prostate"])
def test_python_glmnet_is_a_third_witness(against_r, name, alpha):
    from glmnet import LogitNet

    split = thesis_split(name)
    ours = GlmnetClassifier(alpha=alpha).fit(split.x, split.y)
    theirs = LogitNet(alpha=alpha, n_splits=0).fit(split.x.to_numpy(), split.y.to_numpy())
    against_r.compare(
        "",
        python={"lambda": ours.lambda_path_, "coefficients": ours.coef_path_},
        r={"lambda": theirs.lambda_path_, "coefficients": theirs.coef_path_[0]},
        method="glmnet",
        dataset=name,
        reference="python-glmnet",
    )


def test_path_defaults(against_r):
    data = ("x", "y", "family", "weights", "control")
    refused = ("offset", "type.logistic", "standardize.response", "type.multinomial", "relax")
    compare_defaults(
        against_r,
        "glmnet",
        "glmnet::glmnet",
        GlmnetRegressor,
        renamed={"lambda": "lambdas"},
        absent=(*data, *refused, "trace.it", "cox.ties"),
        differing={"penalty.factor": "our single 1 stands for R's rep(1, nvars)"},
    )


def test_cv_defaults(against_r):
    refused = ("offset", "alignment", "parallel", "gamma", "relax", "trace.it")
    compare_defaults(
        against_r,
        "cv.glmnet",
        "glmnet::cv.glmnet",
        GlmnetCVRegressor,
        renamed={"lambda": "lambdas"},
        absent=("x", "y", "weights", "control", *refused),
    )
