"""Train on the thesis's recipes against caret, and partial least squares against pls."""

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from parity import PlsRegressor, Train
from parity.checks.splits import thesis_split
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data

STANDARDISE = ["zv", "center", "scale"]
RECIPES = {
    "glmnet": {"tune_length": 10, "pre_process": STANDARDISE},
    "pls": {"tune_length": 16, "pre_process": STANDARDISE},
    "svmRadial": {"tune_length": 10, "pre_process": ["center", "scale"]},
    "earth": {"tune_grid": {"degree": [1, 2, 3], "nprune": np.floor(np.linspace(2, 100, 10))}},
}
SET_UP = """
loadNamespace("caret")
frame <- cbind(x, y = factor(y))
control <- caret::trainControl(method = "cv", number = 10)
if (!is.null(tune_grid)) tune_grid <- expand.grid(tune_grid)
"""
TRAIN = """
set.seed(123)
caret::train(y ~ ., frame, method = method, trControl = control,
             preProcess = pre_process, tuneLength = tune_length, tuneGrid = tune_grid)
"""


def r_inputs(split, method):
    unset = {"pre_process": None, "tune_length": 3, "tune_grid": None}
    return {"x": split.x, "y": split.y, "method": method} | unset | RECIPES[method]


@pytest.mark.parametrize("name", ["breast", "heart"])
@pytest.mark.parametrize("method", RECIPES)
def test_recipe(race, method, name):
    split = thesis_split(name)
    train = Train(method=method, **RECIPES[method], random_state=123)
    race(
        f"train {method}",
        "{} {} × {}".format(name, *split.x.shape),
        python=lambda: train.fit(split.x, split.y),
        r=TRAIN,
        r_setup=SET_UP,
        inputs=r_inputs(split, method),
        agree=(lambda fit: fit.results_["Accuracy"], "fit$results$Accuracy"),
        target=10,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    split = thesis_split("breast")
    new_x = split.new_x.sample(n_rows, replace=True, random_state=0, ignore_index=True)
    train = Train(method="pls", **RECIPES["pls"], random_state=123).fit(split.x, split.y)
    race(
        "train pls predict",
        f"{n_rows:,} × 9",
        python=lambda: train.predict(new_x),
        r="predict(model, new_x)",
        r_setup=f"{SET_UP}model <- {{{TRAIN}}}",
        inputs=r_inputs(split, "pls") | {"new_x": new_x},
        agree=(lambda labels: labels, "as.integer(fit) - 1L"),
        target=2,
    )


@pytest.mark.parametrize("size", [SMALL, TALL, WIDE, FACTORS])
def test_plsr(race, size):
    x, y, _ = data(size)
    peer = PLSRegression(8, scale=False)
    race(
        "plsr",
        size,
        python=lambda: PlsRegressor(ncomp=8).fit(x, y),
        r="pls::plsr(y ~ ., data = frame, ncomp = 8)",
        # A wide formula costs R more than the fit, so numbers go in as one matrix.
        r_setup="""
            frame <- if (is.factor(x[[1]])) cbind(x, y) else data.frame(y, x = I(as.matrix(x)))
            loadNamespace("pls")
        """,
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.coef_, "as.vector(coef(fit))"),
        peers={} if size == FACTORS else {"scikit-learn": lambda: peer.fit(x, y)},
    )
