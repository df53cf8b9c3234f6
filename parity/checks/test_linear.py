"""lm, glm and anova from R's formulas."""

import numpy as np
import pandas as pd
import pytest

from parity import anova, glm, lm
from parity.checks.defaults import compare_defaults
from parity.checks.splits import factor_split, regression_split
from parity.reference.bridge import reference


def fit_model(formula, data, family=None, **options):
    return glm(formula, data, family=family, **options) if family else lm(formula, data, **options)


def design(formula, data):
    fit = lm(formula, data)
    return {
        "labels": fit.formula.labels,
        "matrix": fit.model_matrix,
        "aliased": fit.coefficients.isna(),
    }


def linear_model(formula, data, new_data, level=0.95, **options):
    fit = lm(formula, data, **options)
    predicted = fit.predict(new_data, interval="confidence", level=level, se_fit=True)
    return {
        "coefficients": fit.coefficients,
        "table": fit.coefficient_table,
        "vcov": fit.vcov,
        "sigma": fit.sigma,
        "r_squared": [fit.r_squared, fit.adj_r_squared],
        "f": fit.fstatistic[:3] if fit.fstatistic.numdf else None,
        "df_residual": fit.df_residual,
        "deviance": fit.deviance,
        "aic": fit.aic,
        "bic": fit.bic,
        "residuals": fit.residuals,
        "confint": fit.confint(level),
        "anova": anova(fit),
        "terms": anova(fit).index,
        "confidence": predicted[["fit", "lwr", "upr"]],
        "se_fit": predicted["se_fit"],
        "prediction": fit.predict(new_data, interval="prediction", level=level),
    }


def generalised_model(formula, data, new_data, **options):
    fit = glm(formula, data, **options)
    predicted = fit.predict(new_data, type="response", se_fit=True)
    return {
        "coefficients": fit.coefficients,
        "table": fit.coefficient_table,
        "dispersion": fit.dispersion,
        "deviances": [fit.deviance, fit.null_deviance],
        "df": [fit.df_residual, fit.df_null],
        "aic": fit.aic,
        "bic": fit.bic,
        "iterations": fit.iterations,
        "residuals": fit.residuals,
        "pearson": fit.pearson_residuals,
        "anova": anova(fit),
        "link": fit.predict(new_data),
        "response": predicted["fit"],
        "se_fit": predicted["se_fit"],
    }


def intervals(formula, data, level=0.95, **options):
    fit = glm(formula, data, **options)
    return {"profile": fit.confint(level), "wald": fit.confint(level, method="wald")}


def compare_models(formulas, data, test, **options):
    return {"table": anova(*(fit_model(f, data, **options) for f in formulas), test=test)}


def check(against_r, python, dataset, method=None, may_refuse=False, **inputs):
    method = method or ("glm" if inputs.get("family") else "lm")
    r = reference("linear", python.__name__)
    against_r.side_by_side(
        method, dataset, r=r, python=python, inputs=inputs, may_refuse=may_refuse
    )


def tables(split):
    return {"data": split.x.assign(y=split.y), "new_data": split.new_x}


def heart(missing=False):
    """The heart data with factors, text, a logical, counts, and a name that needs backticks."""
    split = factor_split(missing=missing)
    names = "age sex cp bp chol sugar ecg rate angina peak slope vessels thal"
    both = pd.concat(
        [split.x.assign(y=split.y), split.new_x.assign(y=split.new_y)], ignore_index=True
    )
    both.columns = [*names.split(), "y"]
    both["thal"], both["angina"] = both["thal"].astype(object), both["angina"].astype("boolean")
    both["max rate"] = both.pop("rate")
    return {"data": both[:198], "new_data": both[198:]}


FORMULAS = [
    "chol ~ .",
    "log(chol) ~ . - age - cp + slope:age",
    "chol ~ bp + . - 1",
    "chol ~ 1",
    "chol ~ sex * slope * age",
    "chol ~ (age + sex + cp)^2 - sex:cp",
    "chol ~ 0 + age:sex + cp",
    "chol ~ sex:angina + age",
    "chol ~ cp/age + bp %in% sex",
    "chol ~ poly(age, 3) * sex + poly(bp, degree = 2, raw = TRUE) + poly(peak, 1)",
    "chol ~ I(age^2) + I(bp/age) + sqrt(`max rate`) + `max rate`:thal + log(peak+1, base=2)",
    "chol ~ factor(vessels) + ordered(ecg > 0) + relevel(cp, ref = 'atypical') + scale(age)",
    "chol ~ I(age > 50 & sex == 'male') + ifelse(bp>=130, bp, -1) + pmax(age-55,0) + I(age %% 2)",
    "chol ~ age + I(2 * age + 1) + bp + I(bp - age) + sex",
    "chol ~ sex + bp + offset(2 * age)",
]


@pytest.mark.parametrize("missing", [False, True], ids=["complete", "missing"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas(against_r, formula, missing):
    dataset = "factors, missing" if missing else "factors"
    # Both sides refuse a missing value in poly().
    refused = missing and "poly" in formula
    check(against_r, linear_model, dataset, may_refuse=refused, formula=formula, **heart(missing))


def test_all_columns(against_r, split):
    check(against_r, linear_model, split.name, formula="y ~ .", **tables(split))
    # pgg45 separates the prostate classes.
    formula = "y ~ . - pgg45" if split.name == "prostate" else "y ~ ."
    check(
        against_r,
        generalised_model,
        split.name,
        formula=formula,
        family="binomial",
        **tables(split),
    )


@pytest.mark.parametrize("least", [0.0, 0.5])
def test_weights(against_r, least):
    options = {"formula": "y ~ .", "weights": np.arange(67.0) % 4 + least, "level": 0.9}
    check(against_r, linear_model, "regression", **options, **tables(regression_split()))


@pytest.mark.parametrize("contrast", ["treatment", "sum", "helmert", "poly", "SAS"])
def test_contrasts(against_r, contrast):
    contrasts = dict.fromkeys(["cp", "slope"], f"contr.{contrast}")
    check(
        against_r,
        linear_model,
        "factors",
        formula="chol ~ cp * age + slope",
        contrasts=contrasts,
        **heart(),
    )


GLMS = [
    *(("y", "binomial", link) for link in ("logit", "probit", "cloglog", "cauchit")),
    ("cp", "binomial", None),
    ("angina", "quasibinomial", None),
    ("cbind(vessels, 3 - vessels)", "binomial", None),
    ("vessels", "poisson", None),
    ("vessels", "quasipoisson", None),
    ("bp", "poisson", "sqrt"),
    ("chol", "gaussian", None),
    ("chol", "gaussian", "log"),
    ("chol", "Gamma", None),
    ("chol", "inverse.gaussian", None),
]


@pytest.mark.parametrize(("response", "family", "link"), GLMS)
def test_families(against_r, response, family, link):
    options = {"formula": f"{response} ~ age + sex * peak + slope", "family": family, "link": link}
    check(against_r, generalised_model, "factors, missing", **options, **heart(missing=True))
    check(
        against_r,
        generalised_model,
        "factors",
        **options,
        **heart(),
        weights=np.arange(198.0) % 3 + 1,
    )
    check(against_r, intervals, "factors", **options, data=heart()["data"], level=0.9)


@pytest.mark.parametrize(
    "formula",
    [
        "vessels ~ sex + offset(log(age))",
        "vessels ~ 0 + sex + age",
        "vessels ~ age + I(age + 1) + sex",
    ],
)
@pytest.mark.parametrize("weights", [None, np.arange(198.0) % 3], ids=["unweighted", "some 0"])
def test_offsets_aliases_and_zero_weights(against_r, formula, weights):
    check(
        against_r,
        generalised_model,
        "factors",
        formula=formula,
        family="poisson",
        weights=weights,
        **heart(),
    )


@pytest.mark.parametrize(
    ("family", "test"), [(None, "F"), (None, "Chisq"), ("binomial", "Chisq"), ("gaussian", "F")]
)
def test_several_models(against_r, family, test):
    formulas = ["y ~ age", "y ~ age + cp", "y ~ age * cp + sex", "y ~ age + sex"]
    check(
        against_r,
        compare_models,
        "factors",
        formulas=formulas,
        data=heart()["data"],
        test=test,
        family=family,
    )


def test_defaults(against_r):
    compare_defaults(against_r, "glm", "stats::glm.control", glm, absent=["trace"])
