"""Partial least squares: R's ``pls::plsr`` and ``caret::plsda``."""

from parity.models.pls.estimators import PlsClassifier, PlsRegressor

__all__ = ["PlsClassifier", "PlsRegressor"]
