"""Resampling beside R's boot, on 10,000 rows."""

import pytest

from parity import boot, cv_glm, glm, jackknife, tsboot, validation_set
from tests.benchmarks.inputs import simulated

SIZE = "10,000 × 10"
X, Y, CLASSES = simulated(10_000, 10)
VALUES = Y.to_numpy()
LOAD = "loadNamespace('boot')"


@pytest.mark.parametrize(("family", "y"), [("gaussian", Y), ("binomial", CLASSES)])
def test_ten_folds(race, family, y):
    data = X.assign(y=y)
    fit = glm("y ~ .", data, family=family)
    race(
        f"cv.glm {family}",
        SIZE,
        python=lambda: cv_glm(data, fit, K=10, random_state=1),
        r="set.seed(1); boot::cv.glm(data, model, K = 10)",
        r_setup=f"{LOAD}; model <- glm(y ~ ., {family}, data)",
        inputs={"data": data},
        agree=(lambda cv: cv.delta, "fit$delta"),
        target=1,
    )


def test_validation_set(race):
    data = X.assign(y=Y)
    fit = glm("y ~ .", data)
    race(
        "validation set",
        SIZE,
        python=lambda: validation_set(data, fit, random_state=1),
        r="""set.seed(1); train <- sample(nrow(data), nrow(data) / 2)
             model <- glm(y ~ ., data = data[train, ])
             mean((data$y[-train] - predict(model, data[-train, ]))^2)""",
        inputs={"data": data},
        agree=(lambda result: result.error, "fit"),
        target=1,
    )


def mean_of(values, rows):
    return values[rows].mean()


@pytest.mark.parametrize(
    ("work", "python", "r"),
    [
        (
            "boot",
            lambda: boot(VALUES, mean_of, 500, random_state=1),
            "boot::boot(y, function(y, rows) mean(y[rows]), 500)$t",
        ),
        (
            "tsboot",
            lambda: tsboot(VALUES, lambda y: y.mean(), 500, l=20, sim="fixed", random_state=1),
            "boot::tsboot(y, mean, 500, l = 20, sim = 'fixed')$t",
        ),
        (
            "jackknife",
            lambda: jackknife(VALUES, mean_of),
            "sapply(seq_along(y), function(i) mean(y[-i]))",
        ),
    ],
    ids=["boot", "tsboot", "jackknife"],
)
def test_replicates_of_a_mean(race, work, python, r):
    race(
        work,
        "10,000 values",
        python=python,
        r=f"set.seed(1); {r}",
        r_setup=LOAD,
        inputs={"y": VALUES},
        agree=(lambda result: result.t, "fit"),
        target=1,
    )


def test_leave_one_out(race):
    """On 10,000 rows R would refit for minutes."""
    data = X.assign(y=Y)[:1_000]
    fit = glm("y ~ .", data)
    race(
        "cv.glm leave-one-out",
        "1,000 × 10",
        python=lambda: cv_glm(data, fit, random_state=1),
        r="set.seed(1); boot::cv.glm(data, model)",
        r_setup=f"{LOAD}; model <- glm(y ~ ., data = data)",
        inputs={"data": data},
        agree=(lambda cv: cv.delta, "fit$delta"),
        target=1,
    )
