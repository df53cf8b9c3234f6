"""Principal components (``prcomp``), and regression on them (``pls::pcr``, ``glm``)."""

from parity.models.pcr.components import PrincipalComponents, prcomp
from parity.models.pcr.estimators import PcrClassifier, PcrRegressor

__all__ = ["PcrClassifier", "PcrRegressor", "PrincipalComponents", "prcomp"]
