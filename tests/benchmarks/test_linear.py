"""Linear models, principal components and selection beside R."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.decomposition import PCA

import parity
from parity.checks.test_selection import by_p_value
from parity.reference.bridge import reference_source
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data, simulated

ROWS = "10,000 × 20"


def table(size, binary=False):
    x, y, labels = simulated(10_000, 20) if size == ROWS else data(size)
    return x.assign(y=labels if binary else y)


@pytest.mark.parametrize("size", [SMALL, TALL, FACTORS])
@pytest.mark.parametrize("name", ["lm", "glm"])
def test_fit_with_coefficient_table(race, name, size):
    d = table(size, binary=name == "glm")
    options, family = ({"family": "binomial"}, ", family = binomial") if name == "glm" else ({}, "")
    x = sm.add_constant(parity.model_matrix(d.drop(columns="y")))
    peer = (lambda: sm.GLM(d.y, x, sm.families.Binomial())) if options else (lambda: sm.OLS(d.y, x))
    race(
        name,
        size,
        python=lambda: getattr(parity, name)("y ~ .", d, **options).coefficient_table,
        r=f"coef(summary({name}(y ~ ., data = d{family})))",
        inputs={"d": d},
        agree=(lambda table: table, "fit"),
        peers={"statsmodels": lambda: peer().fit().bse},
        target=2,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    d = table(ROWS)
    fit, new = (
        parity.lm("y ~ .", d),
        d.sample(n_rows, replace=True, random_state=0, ignore_index=True),
    )
    race(
        "lm predict",
        f"{n_rows:,} × 20",
        python=lambda: fit.predict(new),
        r="predict(model, new)",
        r_setup="model <- lm(y ~ ., d)",
        inputs={"d": d, "new": new},
        agree=(lambda p: p, "unname(fit)"),
        target=2,
    )


@pytest.mark.parametrize("size", [SMALL, TALL, WIDE])
def test_prcomp(race, size):
    x = data(size)[0]
    race(
        "prcomp",
        size,
        python=lambda: (pca := parity.prcomp(x, scale=True), pca.x)[0],
        r="prcomp(x, scale. = TRUE)",
        inputs={"x": x},
        agree=(lambda pca: pca.sdev, "fit$sdev"),
        peers={"scikit-learn": lambda: PCA(svd_solver="full").fit_transform(x)},
        target=2,
    )


@pytest.mark.parametrize("size", [SMALL, TALL])
def test_pcr(race, size):
    x, y, _ = data(size)
    race(
        "pcr",
        size,
        python=lambda: parity.PcrRegressor(ncomp=5).fit(x, y),
        r="pls::pcr(y ~ ., data = d, ncomp = 5)",
        r_setup="loadNamespace('pls')",
        inputs={"d": x.assign(y=y)},
        agree=(lambda fit: fit.coef_, "c(coef(fit))"),
        target=2,
    )


@pytest.mark.parametrize(
    ("method", "size"),
    [("exhaustive", ROWS), ("exhaustive", TALL), ("forward", ROWS), ("backward", ROWS)],
)
def test_regsubsets(race, method, size):
    d = table(size)
    race(
        f"regsubsets {method}",
        size,
        python=lambda: parity.regsubsets("y ~ .", d, method=method, nvmax=15).bic,
        r=f"summary(leaps::regsubsets(y ~ ., d, method = '{method}', nvmax = 15))$bic",
        r_setup="loadNamespace('leaps')",
        inputs={"d": d},
        agree=(lambda bic: bic, "fit"),
        target=2,
    )


@pytest.mark.parametrize(
    ("name", "r"), [("step", "step(model, trace = 0)"), ("drop1", "drop1(model)")]
)
def test_stepwise(race, name, r):
    d = table(ROWS)
    model = parity.lm("y ~ .", d)
    agree = (
        (lambda fit: fit.path["AIC"], "fit$anova$AIC")
        if name == "step"
        else (lambda t: t["AIC"], "fit$AIC")
    )
    race(
        name,
        ROWS,
        python=lambda: getattr(parity, name)(model),
        r=r,
        r_setup="model <- lm(y ~ ., d)",
        inputs={"d": d},
        agree=agree,
        target=2,
    )


def test_add1(race):
    d = table(ROWS)
    model, scope = parity.lm("y ~ x1", d), "~ " + " + ".join(d.columns[:-1])
    race(
        "add1",
        ROWS,
        python=lambda: parity.add1(model, scope),
        r="add1(model, as.formula(scope))",
        r_setup="model <- lm(y ~ x1, d)",
        inputs={"d": d, "scope": scope},
        agree=(lambda t: t["AIC"], "fit$AIC"),
        target=2,
    )


def test_selection_by_p_value(race):
    d = table(ROWS)
    scope = "~ " + " + ".join(d.columns[:-1])
    race(
        "backward selection by p-value",
        ROWS,
        python=lambda: by_p_value(f"y {scope}", d, scope, "backward", "F"),
        r='by_p_value(paste("y", scope), d, scope, "backward", "F")',
        r_setup=reference_source("linear"),
        inputs={"d": d, "scope": scope},
        agree=(lambda found: found, "fit"),
        target=2,
    )


def test_subsets_by_cross_validation(race):
    d = table(ROWS)
    race(
        "regsubsets by 10-fold CV",
        ROWS,
        python=lambda: parity.cv_regsubsets("y ~ .", d, k=10, random_state=1),
        r='cross_validated("y ~ .", d, seed = 1, k = 10)',
        r_setup=reference_source("subsets"),
        inputs={"d": d},
        agree=(lambda fit: np.asarray(fit.errors), "fit$errors"),
        target=2,
    )


def test_logistic_pcr(race):
    x, _, y = simulated(10_000, 20)
    race(
        "prcomp + glm",
        ROWS,
        python=lambda: parity.PcrClassifier(ncomp=5, scale=True).fit(x, y),
        r="glm(y ~ prcomp(x, scale. = TRUE)$x[, 1:5], binomial)",
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.deviance_, "deviance(fit)"),
        target=2,
    )
