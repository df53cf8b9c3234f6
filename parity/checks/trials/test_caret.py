"""Random data and options for train, the folds and confusionMatrix."""

import numpy as np
import pandas as pd

from parity.checks.awkward import awkward_data
from parity.checks.caret import confusion, splits
from parity.checks.caret_ill_posed import compare_or_explain
from parity.reference.bridge import reference

METHODS = ["glmnet", "pls", "pcr", "glm", "earth", "gbm", "svmRadial", "svmLinear2", "rf"]
STEPS = [None, ["center", "scale"], ["zv", "center", "scale"], ["nzv"], ["range"], ["zv", "pca"]]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def draw_case(rng):
    method = pick(rng, METHODS)
    classes = pick(rng, [0, 2, 2] if method in ("pcr", "glm", "gbm") else [0, 2, 2, 3])
    interface = pick(rng, ["formula", "xy"]) if method in ("earth", "gbm", "rf") else "formula"
    without = [] if (method, interface) == ("gbm", "xy") else ["missing"]
    data = awkward_data(rng, classes=classes, without=without)
    metrics = {0: ["RMSE", "MAE", "Rsquared"], 2: ["Accuracy", "Kappa", "ROC"]}
    options = {
        "method": method,
        "interface": interface,
        "pre_process": pick(rng, STEPS),
        "metric": pick(rng, metrics.get(classes, ["Accuracy", "Kappa"])),
        "tune_length": int(rng.integers(1, 4)),
        "number": int(rng.integers(2, 5)),
        "selection_function": pick(rng, ["best", "best", "oneSE"]),
        **pick(rng, [{}, {}, {"resampling": "repeatedcv", "repeats": 2}, {"resampling": "boot"}]),
    }
    if method == "rf":
        options["method_options"] = {"ntree": 10, "importance": bool(rng.random() < 0.3)}
    y = data.y
    if options["metric"] == "ROC":  # caret then insists on classes that are valid R names.
        y = y.cat.rename_categories(["yes", "No"])
    inputs = {"x": data.x, "y": y, "new_x": data.new_x, "seed": data.seed}
    if method in ("glmnet", "glm", "gbm") and rng.random() < 0.3:
        inputs["weights"] = data.weights
    # caret's filterVarImp stops with a type error on data with exactly one factor.
    filters = method in ("pcr", "svmRadial", "svmLinear2")
    importance = not filters or (data.x.dtypes == "category").sum() != 1
    inputs |= {"sample_kind": data.sample_kind, "importance": bool(importance)}
    return inputs, options


def test_train(against_r, trial_seed):
    inputs, options = draw_case(np.random.default_rng(trial_seed))
    compare_or_explain(against_r, "trial", inputs, **options)


def test_splits(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    data = awkward_data(rng, classes=pick(rng, [0, 0, 2, 5]))
    inputs = {"y": data.y, "seed": data.seed, "sample_kind": data.sample_kind}
    inputs |= {"k": int(rng.integers(2, 13)), "p": round(rng.uniform(0.1, 0.9), 2)}
    r = reference("caret", "splits")
    against_r.side_by_side("createFolds", "trial", r=r, python=splits, inputs=inputs)


def test_confusion(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    k, n = int(rng.integers(2, 5)), int(10 ** rng.uniform(0.4, 3))
    truth = rng.choice(k, n, p=rng.dirichlet(np.ones(k)))
    guess = np.where(rng.random(n) < rng.random(), truth, rng.integers(0, k, n))
    levels = rng.permutation(["a", "B", "é", "<i>"])[:k].tolist()
    inputs = {
        "predicted": pd.Categorical.from_codes(guess, levels),
        "reference": pd.Categorical.from_codes(truth, levels),
        "positive": pick(rng, [None, *levels]),
    }
    r = reference("caret", "confusion")
    against_r.side_by_side("confusionMatrix", "trial", r=r, python=confusion, inputs=inputs)
