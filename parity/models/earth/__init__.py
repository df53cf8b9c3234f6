"""R's earth package: multivariate adaptive regression splines."""

from parity.models.earth.estimators import EarthClassifier, EarthRegressor

__all__ = ["EarthClassifier", "EarthRegressor"]
