"""R's statistical-learning packages in Python: same seed, same numbers.

Names load on first use, so that importing the package (and its pytest plugin) costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_EXPORTS = {
    "rcore.random": ["RRandom"],
    "rcore.contrasts": ["model_matrix"],
    "metrics.confusion": ["confusion_matrix"],
    "metrics.roc": ["roc"],
    "models.glmnet": [
        "GlmnetClassifier",
        "GlmnetRegressor",
        "GlmnetCVClassifier",
        "GlmnetCVRegressor",
    ],
    "models.pcr": ["PcrClassifier", "PcrRegressor", "prcomp"],
    "models.pls": ["PlsClassifier", "PlsRegressor"],
    "models.earth": ["EarthClassifier", "EarthRegressor"],
    "models.forest": ["RandomForestClassifier", "RandomForestRegressor", "tune_rf"],
    "models.gbm": ["GbmClassifier", "GbmRegressor"],
    "models.svm": ["SvmClassifier", "SvmRegressor", "KsvmClassifier", "KsvmRegressor", "sigest"],
    "models.network": ["DeepLearningClassifier", "DeepLearningRegressor"],
    "models.linear": ["lm", "glm", "anova"],
    "models.lda": ["LdaClassifier"],
    "models.tree": ["TreeClassifier", "TreeRegressor"],
    "selection.caret": ["Train", "create_folds", "create_data_partition"],
    "selection.svm_tuning": ["tune_svm"],
    "selection.network_grid": ["DeepLearningGrid"],
    "selection.subsets": ["regsubsets", "cv_regsubsets"],
    "selection.stepwise": ["step", "add1", "drop1", "select_by_p_value"],
    "selection.resampling": ["cv_glm", "validation_set", "one_standard_error"],
    "selection.bootstrap": ["boot", "tsboot", "jackknife"],
    "workflow": ["run_study"],
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = ["datasets", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("parity.datasets")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'parity' has no attribute {name!r}")
    return getattr(import_module(f"parity.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
