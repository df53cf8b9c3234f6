"""R's glmnet: elastic-net paths and their cross-validation."""

from parity.models.glmnet.cv_estimators import GlmnetCVClassifier, GlmnetCVRegressor
from parity.models.glmnet.estimators import GlmnetClassifier, GlmnetRegressor

__all__ = ["GlmnetCVClassifier", "GlmnetCVRegressor", "GlmnetClassifier", "GlmnetRegressor"]
