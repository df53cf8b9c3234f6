"""Support vector machines as e1071 and kernlab fit them, solved by scikit-learn's LIBSVM."""

from parity.models.svm.e1071 import SvmClassifier, SvmRegressor
from parity.models.svm.kernlab import KsvmClassifier, KsvmRegressor, sigest

__all__ = ["KsvmClassifier", "KsvmRegressor", "SvmClassifier", "SvmRegressor", "sigest"]
