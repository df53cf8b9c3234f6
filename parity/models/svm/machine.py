"""Fitted machines: one decision function per pair of classes, and the vote among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parity.models.svm.similarity import Similarity
from parity.models.svm.solver import Solver
from parity.rcore.arrays import Floats, Ints


@dataclass(frozen=True)
class Machine:
    """Decision functions that share their support vectors.

    Attributes
    ----------
    support : ndarray of shape (n_vectors,)
        Positions among the training rows, ascending.
    coefficients : ndarray of shape (n_vectors, n_functions, n_costs)
    intercepts : ndarray of shape (n_functions, n_costs)
    """

    similarity: Similarity
    support: Ints
    vectors: Floats
    coefficients: Floats
    intercepts: Floats

    def decide(self, x: Floats) -> Floats:
        """Decision values of shape (n, n_functions, n_costs)."""
        weights = self.coefficients.reshape(len(self.vectors), self.intercepts.size)
        sums = self.similarity.weighted_sums(x, self.vectors, weights)
        return sums.reshape(len(x), *self.intercepts.shape) + self.intercepts


def fit_pairs(
    solver: Solver, x: Floats, codes: Ints, pairs: Ints, costs: Sequence[float], weights: Floats
) -> Machine:
    """A function for each row of `pairs`, positive for the first class of the two."""
    coefficients = np.zeros((len(x), len(pairs), len(costs)))
    intercepts = np.empty((len(pairs), len(costs)))
    for k, (leading, other) in enumerate(pairs):
        rows = (codes == leading) | (codes == other)
        coefficients[rows, k], intercepts[k] = solver.separate(
            x[rows], codes[rows] == leading, costs, (weights[leading], weights[other])
        )
    return _keep_support(solver, x, coefficients, intercepts)


def fit_regression(
    solver: Solver, x: Floats, y: Floats, costs: Sequence[float], epsilon: float
) -> Machine:
    coefficients, intercepts = solver.regress(x, y, costs, epsilon)
    return _keep_support(solver, x, coefficients[:, None], intercepts[None])


def vote(decisions: Floats, pairs: Ints, precedence: Ints) -> Ints:
    """The winning classes, of shape (n, n_costs). A tie goes to the earliest in `precedence`."""
    winners = np.where(decisions > 0, pairs[:, :1], pairs[:, 1:])
    if len(pairs) == 1:
        return winners[:, 0]
    votes = [(winners == code).sum(axis=1) for code in precedence]
    return precedence[np.argmax(votes, axis=0)]


def _keep_support(solver: Solver, x: Floats, coefficients: Floats, intercepts: Floats) -> Machine:
    support = np.flatnonzero(coefficients.any(axis=(1, 2)))
    return Machine(solver.similarity, support, x[support], coefficients[support], intercepts)
