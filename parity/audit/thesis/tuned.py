"""Recipes for the models that caret tuned: elastic net, PLS, MARS and the SVM."""

from typing import Any

import numpy as np

from parity.audit.thesis.split import Outcome, Split, leaders, scores_on_test
from parity.models.svm import sigest
from parity.rcore.arrays import Floats
from parity.rcore.random import RRandom
from parity.selection.caret import Train

_CARET_SEED, _HEART_SVM_SEED = 123, 1854
_STANDARDISE = ("zv", "center", "scale")
_COSTS = 2.0 ** np.arange(-2, 8)
#: The printed γ and cost, as inputs to the test rows. Their own claims go to `svm_search`.
_PRINTED_SVM = {"breast": (0.02257, 0.5), "prostate": (0.1215503, 2.0)}


def elastic_net(split: Split) -> Outcome:
    return _train(split, method="glmnet", tune_length=10, pre_process=_STANDARDISE)


def pls(split: Split) -> Outcome:
    return _train(split, method="pls", tune_length=16, pre_process=_STANDARDISE)


def mars(split: Split, sizes: int = 10) -> Outcome:
    grid = {"degree": [1, 2, 3], "nprune": np.linspace(2, 100, sizes).astype(int)}
    outcome = _train(split, method="earth", tune_grid=grid)
    importance = outcome.model.var_imp(scale=False).iloc[:, 0]
    outcome.quantities["used"] = importance.index[importance > 0].tolist()
    return outcome


def svm(split: Split) -> Outcome:
    """Tuned where the seed was recovered, and otherwise at the printed γ and cost."""
    if split.name not in _PRINTED_SVM:
        return svm_search(split, _HEART_SVM_SEED)
    sigma, cost = _PRINTED_SVM[split.name]
    return _train_svm(split, _CARET_SEED, tune_grid={"sigma": [sigma], "C": [cost]})


def svm_search(split: Split, seed: int) -> Outcome:
    """The grid that the thesis describes for the breast data; elsewhere, caret's own."""
    if split.name != "breast":
        return _train_svm(split, seed, tune_length=10)
    stream = RRandom(seed)
    sigmas = np.asarray(sigest(split.x, random_state=stream))
    return _train_svm(split, stream, tune_grid={"sigma": sigmas, "C": _COSTS})


def _train_svm(split: Split, seed: int | RRandom, **grid: Any) -> Outcome:
    return _train(split, seed, method="svmRadial", pre_process=("center", "scale"), **grid)


def _train(split: Split, seed: int | RRandom = _CARET_SEED, **options: Any) -> Outcome:
    fit = Train(number=10, random_state=seed, **options).fit(split.x, split.y)
    importance = fit.var_imp(scale=False).iloc[:, 0]
    quantities = scores_on_test(split, fit.predict(split.test_x)) | leaders(importance)
    quantities |= fit.best_tune_ | {"cv accuracy": fit.best_score_}
    profile = fit.results_[[*fit.best_tune_, "Accuracy"]]
    return Outcome(quantities, fit, _risk(fit, split), importance, profile)


def _risk(fit: Train, split: Split) -> Floats:
    if fit.method == "svmRadial":  # Without a probability model it has decision values only.
        return fit.final_model_.decision_function(fit.model_inputs(split.test_x))
    return fit.predict_proba(split.test_x)[:, 1]
