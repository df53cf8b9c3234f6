"""Gradient boosting as in R's gbm."""

from parity.models.gbm.estimators import GbmClassifier, GbmRegressor

__all__ = ["GbmClassifier", "GbmRegressor"]
