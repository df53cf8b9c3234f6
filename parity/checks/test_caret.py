"""caret's train: the thesis's recipes, then each method and option on other data."""

import numpy as np
import pandas as pd
import pytest

from parity import Train
from parity.checks.caret import compare_train, with_named_classes
from parity.checks.defaults import compare_defaults
from parity.checks.splits import factor_split, iris_split, regression_split, thesis_split

STANDARDISE = ["zv", "center", "scale"]
RECIPES = {
    "glmnet": {"tune_length": 10, "pre_process": STANDARDISE},
    "pls": {"tune_length": 16, "pre_process": STANDARDISE},
    "pcr": {"tune_length": 4, "pre_process": STANDARDISE},
    "earth": {"tune_grid": {"degree": [1, 2, 3], "nprune": np.floor(np.linspace(2, 100, 10))}},
    "rf": {"tune_length": 2, "number": 3, "method_options": {"ntree": 50}},
    "gbm": {"tune_length": 2, "number": 3},
    "svmRadial": {"tune_length": 10, "pre_process": ["center", "scale"]},
}
METHODS = [*RECIPES, "glm", "svmLinear2"]


@pytest.mark.parametrize("method", RECIPES)
def test_recipe(against_r, split, method):
    inputs = with_named_classes(split)
    if split.seed == 218:
        inputs["seed"] = 1854 if method == "svmRadial" else 123
    elif method in ("glmnet", "earth", "svmRadial"):
        inputs["number"] = 4  # caret is slow, so only the thesis's own split gets all ten folds.
    compare_train(against_r, split.name, inputs, method=method, **RECIPES[method])


@pytest.mark.parametrize("method", METHODS)
def test_regression(against_r, method):
    split = regression_split()
    compare_train(against_r, split.name, split.inputs, method=method, number=4)


@pytest.mark.parametrize("method", ["glmnet", "pls", "earth", "rf", "svmRadial", "svmLinear2"])
def test_several_classes(against_r, method):
    split = iris_split(1)
    compare_train(against_r, "iris", split.inputs, method=method, number=4)


@pytest.mark.parametrize(
    ("method", "interface"),
    [(method, "formula") for method in METHODS] + [(m, "xy") for m in ("earth", "rf", "gbm")],
)
def test_factors(against_r, method, interface):
    split = factor_split(missing=(method, interface) == ("gbm", "xy"))
    options = {"interface": interface, "pre_process": STANDARDISE, "number": 3, "tune_length": 2}
    compare_train(against_r, split.name, with_named_classes(split), method=method, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"resampling": "repeatedcv", "repeats": 3},
        {"resampling": "boot"},
        {"resampling": "LGOCV", "p": 0.6},
        {"index": [np.arange(120), np.arange(50, 198), np.arange(0, 198, 2)]},
        {"sample_kind": "Rounding", "method": "gbm", "tune_length": 2},
        {"metric": "Kappa"},
        {"metric": "ROC"},
        {"metric": "ROC", "method": "gbm", "tune_length": 2},
        {"metric": "Spec", "method": "earth"},
        {"metric": "ROC", "method": "svmRadial"},
        {"class_probs": True, "method": "svmLinear2"},
        {"tune_grid": {"C": [4, 1], "sigma": [0.1, 0.01]}, "method": "svmRadial"},
        {"metric": "logLoss"},
        {"metric": "ROC", "method": "rf", "method_options": {"ntree": 20, "importance": True}},
        {"selection_function": "oneSE"},
        {"selection_function": "tolerance", "metric": "ROC"},
        {"pre_process": ["pca"]},
        {"pre_process": ["pca"], "pre_proc_options": {"thresh": 0.6}},
        {"pre_process": ["pca"], "pre_proc_options": {"pca_comp": 4}},
        {"pre_process": ["range"]},
        {"pre_process": ["scale"]},
        {"pre_process": ["nzv"], "pre_proc_options": {"freq_cut": 2, "unique_cut": 5}},
        {"tune_grid": {"alpha": [1, 0], "lambda": [0.01, 5, 0.1]}},
        {"method_options": {"standardize": False}},
        {"weights": np.arange(198) % 3 + 1.0},
        {"weights": np.arange(198) % 3 + 1.0, "method": "glm"},
        {"weights": np.arange(198) % 3 + 1.0, "method": "gbm", "tune_length": 1},
    ],
    ids=lambda options: "-".join(v if isinstance(v, str) else k for k, v in options.items()),
)
def test_option(against_r, options):
    inputs = with_named_classes(thesis_split("heart"))
    compare_train(against_r, "heart", inputs, **{"method": "glmnet", "number": 4} | options)


def test_mtry_is_spaced_by_logarithms_on_wide_data(against_r):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(30, 510))).add_prefix("x")
    inputs = {"x": x, "y": pd.Categorical(["a", "b"] * 15), "new_x": x, "seed": 1}
    options = {"interface": "xy", "tune_length": 5, "number": 2, "method_options": {"ntree": 5}}
    compare_train(against_r, "simulated", inputs, method="rf", **options)


def test_kernlab_cannot_give_probabilities_from_a_few_rows(against_r):
    split = thesis_split("heart")
    inputs = split.inputs | {"x": split.x[:10], "y": pd.Categorical(["a", "b"] * 5)}
    options = {"method": "svmRadial", "metric": "ROC", "number": 2, "index": [np.arange(5)]}
    assert compare_train(against_r, "heart", inputs, may_refuse=True, **options) == (None, None)


def test_defaults(against_r):
    compare_defaults(
        against_r,
        "train",
        "caret:::train.default",
        Train,
        absent=["x", "y", "weights", "maximize", "trControl"],
        differing={"tuneLength": "R computes it, and gets 3 with any resampling."},
    )
    compare_defaults(
        against_r,
        "train",
        "caret::trainControl",
        Train,
        renamed={"method": "resampling"},
        absent=[
            *("search", "initialWindow", "horizon", "fixedWindow", "skip", "returnData"),
            *("returnResamp", "savePredictions", "summaryFunction", "sampling", "indexOut"),
            *("indexFinal", "timingSamps", "predictionBounds", "seeds", "adaptive", "trim"),
            "allowParallel",
        ],
        differing={
            "method": "Ours is cv, which nearly every script asks for; R's is boot.",
            "repeats": "R computes it, and gets 1 for repeatedcv.",
            "preProcOptions": "None stands for R's list, which the checks of pca and nzv cover.",
        },
    )
