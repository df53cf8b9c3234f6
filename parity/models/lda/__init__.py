"""``MASS::lda``: linear discriminant analysis."""

from parity.models.lda.estimator import LdaClassifier

__all__ = ["LdaClassifier"]
