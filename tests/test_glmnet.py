"""glmnet without R: the printed λ values, optimality, shapes and errors."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning

from parity import (
    GlmnetClassifier,
    GlmnetCVClassifier,
    GlmnetCVRegressor,
    GlmnetRegressor,
    RRandom,
)
from parity.datasets import LOADERS, TRAINING_ROWS, load_heart
from parity.models.glmnet import vectors

X, Y = load_heart()


@pytest.mark.parametrize(
    ("name", "measure", "printed"),
    [
        ("breast", "class", ["0.08187249", "0.04170697"]),
        ("heart", "deviance", ["0.363611", "0.05035599"]),
        ("prostate", "deviance", ["0.235835", "0.0001020873"]),
    ],
)
def test_the_printed_ridge_and_lasso_lambdas(name, measure, printed):
    x, y = LOADERS[name]()
    rng = RRandom(218)
    train = rng.sample(len(x), TRAINING_ROWS[name])
    models = [GlmnetCVClassifier(alpha=a, type_measure=measure, random_state=rng) for a in (0, 1)]
    chosen = [model.fit(x.iloc[train], y.iloc[train]).lambda_1se_ for model in models]
    assert [f"{value:.7g}" for value in chosen] == printed


def test_a_tight_threshold_reaches_the_lasso_optimum():
    fit = GlmnetClassifier(lambdas=0.03, thresh=1e-16).fit(X, Y)
    standard = ((X - X.mean()) / X.std(ddof=0)).to_numpy()
    gradient = standard.T @ (Y.to_numpy() - fit.predict_proba(X)[:, 1]) / len(X)
    used = fit.coef_ != 0
    np.testing.assert_allclose(gradient[used], 0.03 * np.sign(fit.coef_[used]), atol=1e-7)
    assert np.abs(gradient[~used]).max() < 0.03


def test_coefficients_are_linear_between_lambdas_and_flat_beyond():
    fit = GlmnetRegressor().fit(X, Y)
    np.testing.assert_allclose(
        fit.coef(fit.lambda_path_[9:11].mean())[1:], fit.coef_path_[:, 9:11].mean(axis=1)
    )
    np.testing.assert_array_equal(fit.coef([100, 0])[1:], fit.coef_path_[:, [0, -1]])
    np.testing.assert_array_equal(fit.coef_, fit.coef_path_[:, -1])


def test_several_lambdas_add_a_last_axis():
    x, y = load_iris(return_X_y=True)
    fit = GlmnetClassifier(nlambda=10).fit(x, y)
    assert fit.coef_path_.shape == (3, 4, 10)
    assert fit.coef([0.1, 0.01]).shape == (3, 5, 2)
    assert fit.predict(x, s=[0.1, 0.01]).shape == (150, 2)
    np.testing.assert_allclose(
        fit.predict_proba(x, [0.1, 0.01])[..., 1], fit.predict_proba(x, 0.01)
    )


def test_factors_are_expanded_and_can_be_excluded_by_name():
    x = pd.DataFrame({"age": X.iloc[:, 0], "pain": X["cp"].map({1: "a", 2: "b", 3: "c", 4: "d"})})
    fit = GlmnetRegressor(exclude="paind").fit(x, Y)
    assert fit.coef_names_ == ["age", "painb", "painc", "paind"]
    assert fit.coef_path_.any(axis=1).tolist() == [True, True, True, False]


def test_workers_and_fold_numbering_change_nothing():
    drawn = GlmnetCVClassifier(random_state=1).fit(X, Y)
    rng = RRandom(5)
    given = GlmnetCVClassifier(foldid=drawn.foldid_ + 1, n_jobs=2, random_state=rng).fit(X, Y)
    np.testing.assert_array_equal(given.cvm_, drawn.cvm_)
    np.testing.assert_array_equal(rng.state, RRandom(5).state)


def test_running_out_of_sweeps_warns_and_keeps_the_finished_models():
    with pytest.warns(ConvergenceWarning, match="maxit=50"):
        short = GlmnetClassifier(maxit=50).fit(X, Y)
    whole = GlmnetClassifier().fit(X, Y)
    np.testing.assert_array_equal(short.coef_path_, whole.coef_path_[:, : len(short.lambda_path_)])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2}, "alpha"),
        ({"lambdas": [0.1, -1]}, "lambdas must hold finite numbers of at least 0"),
        ({"lambdas": 0.1}, "more than one value"),
        ({"penalty_factor": [1, 2]}, "penalty_factor must hold 1 value or 13"),
        ({"lower_limits": 1}, "lower_limits must be at most 0"),
        ({"type_measure": "auc"}, "type_measure must be one of"),
        ({"nfolds": 2}, "nfolds"),
        ({"foldid": np.arange(len(Y)) % 2}, "at least 3 folds"),
        ({"s": "best"}, "s must be one of"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        GlmnetCVRegressor(**options).fit(X, Y)


@pytest.mark.parametrize(
    ("model", "x", "y", "message"),
    [
        (GlmnetRegressor, X.iloc[:, :1], Y, "2 or more columns"),
        (GlmnetRegressor, X * 0, Y, "constant"),
        (GlmnetRegressor, X, Y * 0, "y is constant"),
        (GlmnetClassifier, X, np.arange(len(Y)) == 0, "at least 2 in each class"),
    ],
)
def test_data_that_r_refuses(model, x, y, message):
    with pytest.raises(ValueError, match=message):
        model().fit(x, y)


def test_the_simd_exp_and_log_are_as_good_as_libm():
    values = np.linspace(-250, 250, 2001) + 0.01
    np.testing.assert_allclose([vectors.exp(v) for v in values], np.exp(values), rtol=5e-16)
    positive = np.exp(values)
    np.testing.assert_allclose([vectors.log(v) for v in positive], np.log(positive), rtol=1e-15)
