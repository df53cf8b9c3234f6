"""The causes of train's known differences, each shown in R alone and then recognised."""

import numpy as np
import pandas as pd

from parity.checks import caret_ill_posed as causes
from parity.reference import tolerances

RANDOM = np.random.default_rng(0)
NUMBERS = pd.DataFrame(RANDOM.normal(size=(40, 3)), columns=["a", "b", "c"])


def explained(against_r, x, y, **options):
    inputs = {"x": x, "y": pd.Series(y), "new_x": x, "seed": 1}
    return causes.compare_or_explain(against_r, "simulated", inputs, number=4, **options)


def test_one_class(against_r):
    y = pd.Categorical(["rare"] + ["usual"] * 39)
    # Given only "usual" rows, R's glm takes that class for the failure, and caret says "rare".
    code = """
    fit <- caret::train(x, y, "glm", trControl = caret::trainControl(index = list(a = 2:30)))
    fit$results$Accuracy
    """
    assert against_r.run(code, x=NUMBERS, y=y) == 1 / 11
    assert explained(against_r, NUMBERS, y, method="glm") is tolerances.CARET_ONE_CLASS
    assert explained(against_r, NUMBERS, y, method="gbm") is tolerances.CARET_ONE_CLASS


def test_absent_class(against_r):
    code = """
    fit <- kernlab::ksvm(as.matrix(iris[51:150, 1:4]), iris$Species[51:150])
    "setosa" %in% kernlab::predict(fit, as.matrix(iris[51:150, 1:4]))
    """
    assert against_r.run(code)  # Although it never saw a setosa.
    y = pd.Categorical(["first", *np.where(NUMBERS["a"][1:] > 0, "high", "low")])
    assert explained(against_r, NUMBERS, y, method="svmRadial") is tolerances.CARET_ABSENT_CLASS


def test_arbitrary_components(against_r):
    # The indicators of equally frequent levels have equal eigenvalues.
    x = pd.DataFrame({"level": pd.Categorical(np.arange(40) % 8), "a": NUMBERS["a"]})
    code = """
    columns <- model.matrix(~ ., x)[, -1]
    axes <- function(rows) abs(prcomp(columns[rows, ], scale. = TRUE)$rotation)
    max(abs(axes(1:40) - axes(40:1)))
    """
    assert against_r.run(code, x=x) > 0.1
    # preProcess is followed to the bit, so even its arbitrary directions are R's.
    assert explained(against_r, x, NUMBERS["b"], method="glmnet", pre_process=["pca"]) is None
    found = explained(against_r, x, NUMBERS["b"], method="pcr", tune_length=5, importance=False)
    assert found is tolerances.CARET_ARBITRARY_COMPONENTS


def test_separation_and_perfect_fits(against_r):
    x = pd.DataFrame(RANDOM.normal(size=(40, 45))).add_prefix("x")
    y = pd.Categorical(["a", "b"] * 20)
    # How far R's own test statistics move when the rows are given in reverse.
    code = """
    statistics <- function(rows) coef(summary(glm(y ~ ., family, cbind(x, y)[rows, ])))[, 3]
    max(abs(statistics(1:40) / statistics(40:1) - 1))
    """
    assert against_r.run(code, x=x, y=y, family="binomial") > 1e-8
    assert explained(against_r, x, y, method="glm") is tolerances.CARET_SEPARATED_AT_LAST
    exact = NUMBERS @ [0.1, 0.2, 0.3] + 1
    assert against_r.run(code, x=NUMBERS, y=exact, family="gaussian") > 1e-3
    assert explained(against_r, NUMBERS, exact, method="glm") is tolerances.CARET_PERFECT_FIT
