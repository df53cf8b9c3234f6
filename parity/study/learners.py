"""The ten models and how each is tuned. ``reference_r/study.R`` is the same in R, line by line."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.models.forest import RandomForestClassifier, RandomForestRegressor
from parity.models.forest.tuning import oob_error
from parity.models.gbm import GbmClassifier, GbmRegressor
from parity.models.glmnet import GlmnetCVClassifier, GlmnetCVRegressor
from parity.models.network import DeepLearningClassifier, DeepLearningRegressor
from parity.models.svm import KsvmClassifier
from parity.rcore.random import RRandom
from parity.selection.caret import Train, create_data_partition
from parity.selection.network_grid import DeepLearningGrid

_STANDARDISE = ("zv", "center", "scale")
_NETWORKS: dict[str, list[Any]] = {
    "activation": ["Rectifier", "Maxout", "Tanh"],
    "epochs": [25, 50],
    "hidden": [[9, 3, 2], [5, 5, 2], [9, 2], [16]],
    "input_dropout_ratio": [0, 0.05],
    "l1": [0, 1e-5, 1e-4],
    "l2": [0, 1e-4, 1e-2],
}


@dataclass(frozen=True)
class Tuned:
    """`profile` has the option that was tuned, optionally a second, and last the score."""

    model: Any
    choice: dict[str, Any]
    profile: pd.DataFrame
    importance: pd.Series


@dataclass(frozen=True)
class Learner:
    title: str
    tune: Callable[[pd.DataFrame, pd.Series, RRandom], Tuned]
    method: str
    takes_several_classes: bool = True


def tune_ridge(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    return _by_cv_glmnet(x, y, rng, alpha=0)


def tune_lasso(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    return _by_cv_glmnet(x, y, rng, alpha=1)


def tune_enet(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    train = Train(method="glmnet", tune_length=10, pre_process=_STANDARDISE, random_state=rng)
    return _by_caret(train, x, y, "lambda", "alpha")


def tune_pcr(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    train = Train(method="pcr", tune_length=16, pre_process=_STANDARDISE, random_state=rng)
    return _by_caret(train, x, y, "ncomp")


def tune_pls(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    train = Train(method="pls", tune_length=16, pre_process=_STANDARDISE, random_state=rng)
    return _by_caret(train, x, y, "ncomp")


def tune_mars(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    grid = {"degree": [1, 2, 3], "nprune": np.linspace(2, 100, 10).astype(int)}
    train = Train(method="earth", tune_grid=grid, random_state=rng)
    return _by_caret(train, x, y, "nprune", "degree")


def tune_svm(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    train = Train(method="svmRadial", tune_length=10, pre_process=_STANDARDISE, random_state=rng)
    tuned = _by_caret(train, x, y, "C")
    if not _has_classes(y):
        return tuned
    # Probabilities cost three more fits, so only the chosen model gets them.
    model = KsvmClassifier(**tuned.choice, prob_model=True, random_state=rng).fit(x, y)
    return Tuned(model, tuned.choice, tuned.profile, tuned.importance)


def tune_rf(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    forest = RandomForestClassifier if _has_classes(y) else RandomForestRegressor
    usual = int(np.sqrt(x.shape[1])) if _has_classes(y) else max(x.shape[1] // 3, 1)
    candidates = sorted({max(usual // 2, 1), usual, min(2 * usual, x.shape[1])})
    best: Any = None
    errors = []
    for mtry in candidates:
        model = forest(mtry=mtry, random_state=rng).fit(x, y)
        errors.append(oob_error(model))
        if best is None or errors[-1] < min(errors[:-1]):
            best = model
    profile = pd.DataFrame({"mtry": candidates, "out-of-bag error": errors})
    return Tuned(best, {"mtry": best.mtry}, profile, best.importance_.iloc[:, -1])


def tune_gbm(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    boosting = GbmClassifier if _has_classes(y) else GbmRegressor
    model = boosting(
        n_trees=1000,
        interaction_depth=3,
        shrinkage=0.01,
        n_minobsinnode=min(10, len(x) // 8),
        cv_folds=10,
        n_cores=1,
        random_state=rng,
    ).fit(x, y)
    profile = pd.DataFrame({"n_trees": np.arange(1, 1001), "CV deviance": model.cv_error_})
    return Tuned(
        model, {"n_trees": model.best_iteration_}, profile[::5], model.relative_influence()
    )


def tune_network(x: pd.DataFrame, y: pd.Series, rng: RRandom) -> Tuned:
    fitting = np.isin(np.arange(len(y)), create_data_partition(y, p=0.75, random_state=rng)[0])
    network = DeepLearningClassifier() if _has_classes(y) else DeepLearningRegressor()
    grid = DeepLearningGrid(
        network,
        hyper_params=_NETWORKS,
        strategy="RandomDiscrete",
        max_models=12,
        seed=int(rng.sample(1_000_000, 1)[0]) + 1,
    ).fit(x[fitting], y[fitting], validation_frame=(x[~fitting], y[~fitting]))
    loss = grid.summary_["logloss" if _has_classes(y) else "mse"]
    profile = pd.DataFrame(
        {"rank": np.arange(len(loss)) + 1, f"validation {loss.name}": loss.array}
    )
    return Tuned(grid, grid.best_params_, profile, grid.best_model_.variable_importances_)


def _has_classes(y: pd.Series) -> bool:
    return y.dtype == "category"


def _by_cv_glmnet(x: pd.DataFrame, y: pd.Series, rng: RRandom, alpha: float) -> Tuned:
    glmnet = GlmnetCVClassifier if _has_classes(y) else GlmnetCVRegressor
    model = glmnet(alpha=alpha, random_state=rng).fit(x, y)
    profile = pd.DataFrame({"lambda": model.lambda_path_, f"CV {model.type_measure_}": model.cvm_})
    sizes = np.abs(np.atleast_2d(model.coef_)).mean(axis=0)
    return Tuned(model, {"lambda": model.lambda_1se_}, profile, sizes * x.std())


def _by_caret(train: Train, x: pd.DataFrame, y: pd.Series, *options: str) -> Tuned:
    train.set_params(task="classification" if _has_classes(y) else "regression").fit(x, y)
    profile = train.results_[list(options)].assign(
        **{f"CV {train.metric_}": train.results_[train.metric_]}
    )
    return Tuned(train, train.best_tune_, profile, train.var_imp().mean(axis="columns"))


_CV = "10-fold cross-validation"
LEARNERS = {
    "ridge": Learner("Ridge", tune_ridge, f"λ by {_CV} and the one-standard-error rule."),
    "lasso": Learner("Lasso", tune_lasso, f"λ by {_CV} and the one-standard-error rule."),
    "enet": Learner("Elastic net", tune_enet, f"α and λ by {_CV}."),
    "pcr": Learner("Principal components", tune_pcr, f"Components by {_CV}.", False),
    "pls": Learner("Partial least squares", tune_pls, f"Components by {_CV}."),
    "mars": Learner("MARS", tune_mars, f"Degree and terms by {_CV}."),
    "svm": Learner("Support vector machine", tune_svm, f"Radial kernel; cost by {_CV}."),
    "rf": Learner("Random forest", tune_rf, "500 trees; mtry by out-of-bag error."),
    "gbm": Learner("Gradient boosting", tune_gbm, f"Depth 3, rate 0.01; trees by {_CV}.", False),
    "network": Learner(
        "Neural network",
        tune_network,
        "12 random networks, judged on a quarter of the training rows.",
    ),
}
