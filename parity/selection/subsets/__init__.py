"""The best subset of predictors of each size (``leaps::regsubsets``), and the choice of a size."""

from parity.selection.subsets.cross_validation import CrossValidatedSubsets, cv_regsubsets
from parity.selection.subsets.fit import Subsets, regsubsets

__all__ = ["CrossValidatedSubsets", "Subsets", "cv_regsubsets", "regsubsets"]
