"""``h2o.deeplearning`` with ``reproducible = TRUE``: feed-forward networks, weight for weight."""

from parity.models.network.estimators import DeepLearningClassifier, DeepLearningRegressor

__all__ = ["DeepLearningClassifier", "DeepLearningRegressor"]
