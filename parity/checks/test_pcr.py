"""prcomp, and logistic and linear regression on its components."""

import numpy as np
import pytest

from parity import PcrClassifier, PcrRegressor, prcomp
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, regression_split
from parity.rcore.factors import as_label
from parity.reference.bridge import reference

THESIS_COMPONENTS = {"breast": 3, "heart": [1, 2, 3, 4, 5, 7, 8], "prostate": 4}


def components(x, new_x, **options):
    pca = prcomp(x, **options)
    return {
        "sdev": pca.sdev,
        "rotation": pca.rotation,
        "scores": pca.x,
        "importance": pca.importance,
        "new_scores": pca.predict(new_x),
    }


def logistic_pcr(x, y, new_x, weights=None, **options):
    fit = PcrClassifier(**options).fit(x, y, weights)
    return {
        "table": fit.coefficient_table_,
        "deviance": fit.deviance_,
        "null_deviance": fit.null_deviance_,
        "aic": fit.aic_,
        "df": [fit.df_residual_, fit.df_null_],
        "iterations": fit.glm_.iterations,
        "probability": fit.predict_proba(new_x)[:, 1],
        "labels": [as_label(label) for label in fit.predict(new_x)],
    }


def linear_pcr(x, y, new_x, **options):
    fit = PcrRegressor(**options).fit(x, y)
    return {
        "coefficients": fit.coef_path_ * fit.pca_.scale[:, None],
        "explained": fit.explained_variance_,
        "predictions": np.column_stack([fit.predict(new_x, k + 1) for k in range(fit.ncomp_)]),
    }


def check(against_r, python, dataset, may_refuse=False, **inputs):
    method = {components: "prcomp", logistic_pcr: "prcomp + glm", linear_pcr: "pcr"}[python]
    r = reference("pcr", python.__name__)
    against_r.side_by_side(
        method, dataset, r=r, python=python, inputs=inputs, may_refuse=may_refuse
    )


@pytest.mark.parametrize(
    "options", [{"scale": True}, {"rank": 3}, {"center": False, "scale": True, "tol": 0.2}], ids=str
)
def test_components_with_their_signs(against_r, split, options):
    check(against_r, components, split.name, x=split.x, new_x=split.new_x, **options)


def test_the_thesis_logistic_regressions(against_r, split):
    data = {"x": split.x, "y": split.y, "new_x": split.new_x}
    check(
        against_r, logistic_pcr, split.name, **data, ncomp=THESIS_COMPONENTS[split.name], scale=True
    )


def test_factors_and_weights(against_r):
    split = factor_split()
    data = {"x": split.x, "y": split.y, "new_x": split.new_x}
    check(against_r, logistic_pcr, split.name, **data, ncomp=9, weights=np.arange(198.0) % 3)
    check(against_r, linear_pcr, split.name, **data, scale=True)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [{}, {"ncomp": 4, "scale": True}], ids=str)
def test_regression(against_r, seed, options):
    split = regression_split(seed)
    check(against_r, linear_pcr, split.name, x=split.x, y=split.y, new_x=split.new_x, **options)


def test_defaults(against_r):
    compare_defaults(against_r, "prcomp", "stats:::prcomp.default", prcomp, absent=["x", "retx"])
