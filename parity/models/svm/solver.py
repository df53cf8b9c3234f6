"""One two-class or regression problem, solved for one cost or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC, SVR

from parity.models.svm.similarity import Similarity
from parity.models.svm.smo import minimise, new_cache
from parity.rcore.arrays import Bools, Floats

#: The most memory for a kernel matrix that several costs share: 8,000 rows.
SHARED_MATRIX_MEGABYTES = 512
_LIBSVM_NAMES = {"linear": "linear", "polynomial": "poly", "radial": "rbf", "sigmoid": "sigmoid"}


@dataclass(frozen=True)
class Solver:
    """Each method returns a column per cost: the rows' coefficients, and the intercepts."""

    similarity: Similarity
    tolerance: float
    shrinking: bool
    cache_megabytes: float

    def separate(
        self, x: Floats, leads: Bools, costs: Sequence[float], weights: tuple[float, float] = (1, 1)
    ) -> tuple[Floats, Floats]:
        """Positive decision values stand for the leading class, whose weight comes first."""
        # LIBSVM stops short of the optimum, so it matters which class it takes first.
        labels = (~leads).astype(np.int64)
        class_weight = None if weights == (1, 1) else dict(enumerate(weights))
        coefficients, intercepts = self._solve(SVC(class_weight=class_weight), x, labels, costs)
        return -coefficients, -intercepts

    def regress(
        self, x: Floats, y: Floats, costs: Sequence[float], epsilon: float
    ) -> tuple[Floats, Floats]:
        return self._solve(SVR(epsilon=epsilon), x, y, costs)

    def _room(self, costs: Sequence[float]) -> float:
        """The bytes that kernel values may take."""
        return 1e6 * max(self.cache_megabytes, SHARED_MATRIX_MEGABYTES * (len(costs) > 1))

    def _solve(
        self, model: Any, x: Floats, y: Any, costs: Sequence[float]
    ) -> tuple[Floats, Floats]:
        model.tol, model.shrinking = self.tolerance, self.shrinking
        model.cache_size, model.max_iter = self.cache_megabytes, max(10**7, 100 * len(x))
        # Any number: the default would take the variance of a whole kernel matrix.
        model.gamma = self.similarity.gamma
        # Alone, LIBSVM computes only the rows that it needs, but adds in another order than R.
        worth_a_matrix = len(costs) > 1 or not self.similarity.forgives_rounding(x)
        if worth_a_matrix and 8 * len(x) ** 2 <= self._room(costs):
            model.kernel, x = "precomputed", self.similarity.among(x)
            # With the values at hand, a larger cache only saves copying them.
            model.cache_size = max(self.cache_megabytes, x.nbytes / 2e6)
        else:
            model.kernel, x = _LIBSVM_NAMES[self.similarity.kind], np.ascontiguousarray(x)
            model.degree, model.coef0 = self.similarity.degree, self.similarity.coef0
        coefficients, intercepts = np.zeros((len(y), len(costs))), np.empty(len(costs))
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for k, cost in enumerate(costs):
                model.C = cost
                model.fit(x, y)
                coefficients[model.support_, k] = model.dual_coef_[0]
                intercepts[k] = model.intercept_[0]
        return coefficients, intercepts


class KernlabSolver(Solver):
    """kernlab lists the leading class's rows last, which scikit-learn's LIBSVM cannot do.

    Each step leaves two rows tied, and their order picks the next step. So the order moves decision
    values by about the tolerance, in one fit of six at large costs.
    """

    def separate(
        self, x: Floats, leads: Bools, costs: Sequence[float], weights: tuple[float, float] = (1, 1)
    ) -> tuple[Floats, Floats]:
        order = np.argsort(leads, kind="stable")
        signs = np.where(leads[order], 1.0, -1.0)
        cache = new_cache(self.similarity, x[order], self._room(costs))
        coefficients, intercepts = np.empty((len(x), len(costs))), np.empty(len(costs))
        for k, cost in enumerate(costs):
            coefficients[order, k], intercepts[k] = minimise(
                cache, signs, cost, self.tolerance, self.shrinking
            )
        return coefficients, intercepts
