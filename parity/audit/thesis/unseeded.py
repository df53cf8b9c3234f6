"""Recipes whose seed is unknown: forests, boosting and networks."""

from typing import Any

import numpy as np
import pandas as pd

from parity.audit.thesis.split import Outcome, Split, leaders, scores_on_test
from parity.models.forest import RandomForestClassifier
from parity.models.gbm import GbmClassifier
from parity.models.network import DeepLearningClassifier
from parity.rcore.random import RRandom

#: mtry and the number of trees, as printed.
_FORESTS = {"breast": (3, 500), "heart": (6, 500), "prostate": (3, 36)}
_BOOSTING: dict[str, dict[str, Any]] = {
    "breast": {"n_trees": 1000, "interaction_depth": 3},
    "heart": {"n_trees": 10_000, "shrinkage": 0.01},
    "prostate": {"n_trees": 1000},
}
#: Inputs to the test rows and the importances; they play no part in "best iteration".
_PRINTED_ITERATIONS = {"breast": 120, "heart": 915, "prostate": 483}
_NETWORK_OPTIONS = ("activation", "epochs", "hidden", "input_dropout_ratio", "l1", "l2")
#: Tables 4.5, 4.11 and 4.17. The learning rate has no effect under h2o's defaults.
_NETWORKS: dict[str, list[tuple[Any, ...]]] = {
    "breast": [
        ("Maxout", 100, (9, 3, 2), 0.05, 8e-5, 4e-5),
        ("Maxout", 100, (5, 5, 2), 0.0, 9e-5, 8e-5),
        ("Maxout", 100, (9, 2), 0.0, 2e-5, 1e-2),
        ("Maxout", 50, (9, 3, 2), 0.0, 3e-5, 5e-5),
        ("Maxout", 100, (9, 2), 0.0, 9e-5, 2e-2),
    ],
    "heart": [
        ("Maxout", 100, (14, 3, 2), 0.0, 9.4e-5, 8e-5),
        ("Maxout", 100, (14, 3, 2), 0.0, 3.5e-5, 9e-5),
        ("Maxout", 100, (14, 3, 2), 0.05, 1.2e-5, 9e-5),
        ("Maxout", 100, (14, 2), 0.05, 1.5e-5, 1e-2),
        ("Rectifier", 100, (14, 3, 2), 0.0, 3.1e-5, 8e-5),
    ],
    "prostate": [
        ("Tanh", 100, (8, 2, 2), 0.0, 1e-6, 7.7e-5),
        ("Tanh", 50, (5, 5, 2), 0.0, 2.1e-5, 9.5e-5),
        ("Tanh", 100, (8, 3, 2), 0.05, 7.3e-5, 7.4e-5),
        ("Tanh", 100, (8, 5, 2), 0.05, 4e-6, 8.9e-5),
        ("Maxout", 100, (8, 5, 2), 0.0, 9.4e-5, 7.8e-5),
    ],
}
#: False alarms and missed cases: the division of each network's errors that its row implies.
_NETWORK_ERRORS = {"breast": (4, 1), "heart": (6, 10), "prostate": (2, 1)}


def forest(split: Split, seed: int) -> Outcome:
    mtry, ntree = _FORESTS[split.name]
    fit = _grow(split, mtry, ntree, seed)
    importance = pd.Series(fit.importance_["MeanDecreaseGini"])
    quantities = scores_on_test(split, fit.predict(split.test_x)) | leaders(importance)
    return Outcome(quantities, fit, fit.predict_proba(split.test_x)[:, 1], importance)


def forest_search(split: Split, seed: int) -> Outcome:
    """The out-of-bag error after each tree: for every mtry, or on the prostate data for 3."""
    stream = RRandom(seed)
    one_forest = split.name == "prostate"
    candidates, ntree = ([3], 500) if one_forest else (range(1, split.x.shape[1] + 1), 1000)
    errors = pd.DataFrame(
        {m: np.asarray(_grow(split, m, ntree, stream).err_rate_)[:, 0] for m in candidates},
        index=range(1, ntree + 1),
    )
    if one_forest:
        return Outcome({"best ntree": int(errors[3].idxmin())}, profile=errors)
    return Outcome({"best mtry": int(errors.iloc[-1].idxmin())}, profile=errors)


def boosting(split: Split, seed: int) -> Outcome:
    fit = GbmClassifier(cv_folds=10, n_cores=1, random_state=seed, **_BOOSTING[split.name])
    fit.fit(split.x, split.y)
    n_trees = _PRINTED_ITERATIONS[split.name]
    importance = fit.relative_influence(n_trees)
    quantities = scores_on_test(split, fit.predict(split.test_x, n_trees)) | leaders(importance)
    quantities["best iteration"] = fit.best_iteration_
    return Outcome(quantities, fit, fit.decision_function(split.test_x, n_trees), importance)


def network(split: Split, seed: int) -> Outcome:
    """The five printed networks, refitted; the first gives the test row."""
    # In h2o's default mode so small a fit is scored only twice, and so runs to its last epoch.
    to_the_end = {"stopping_rounds": 0, "classification_stop": -1}
    fits = [
        DeepLearningClassifier(seed=seed, overwrite_with_best_model=False)
        .set_params(**to_the_end, **dict(zip(_NETWORK_OPTIONS, row, strict=True)))
        .fit(split.x, split.y)
        for row in _NETWORKS[split.name]
    ]
    best = fits[0]
    quantities = scores_on_test(split, best.predict(split.test_x))
    quantities |= {f"error {row}": fit.metrics_["err"] for row, fit in enumerate(fits, 1)}
    if best.activation != "Maxout":  # h2o gives Maxout's importances to the wrong variables.
        quantities |= leaders(best.variable_importances_)
    risk = best.predict_proba(split.test_x)[:, 1]
    return Outcome(quantities, best, risk, best.variable_importances_)


def network_errors(split: Split) -> Outcome:
    """The scores of any model that makes the errors which the network's row implies."""
    truth = split.test_y.to_numpy()
    predicted = truth.copy()
    for outcome, count in enumerate(_NETWORK_ERRORS[split.name]):
        predicted[np.flatnonzero(truth == outcome)[:count]] = 1 - outcome
    return Outcome(scores_on_test(split, predicted))


def _grow(split: Split, mtry: int, ntree: int, seed: int | RRandom) -> RandomForestClassifier:
    return RandomForestClassifier(mtry=mtry, ntree=ntree, random_state=seed).fit(split.x, split.y)
