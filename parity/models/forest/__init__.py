"""R's randomForest: the same trees from the same seed."""

from parity.models.forest.estimators import RandomForestClassifier, RandomForestRegressor
from parity.models.forest.tuning import tune_rf

__all__ = ["RandomForestClassifier", "RandomForestRegressor", "tune_rf"]
