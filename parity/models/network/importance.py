"""Gedeon's importance of the inputs, from the first two layers of weights."""

import numpy as np

from parity.rcore.arrays import Array, Bools, Floats


def gedeon_importance(first: Array, second: Array, ignored: Bools) -> Floats:
    """Each input's share of the absolute weight that reaches the second layer; the largest is 1.

    `first` and `second` have shape (units, channels, inputs), and a Maxout unit's two channels are
    added. The inputs that are `ignored` get 0. Like h2o's, the sums run in single precision.
    """
    first, second = (np.abs(layer).sum(axis=1) for layer in (first, second))
    into_first, into_second = _totals(first), _totals(second)
    paths = np.zeros((len(second), first.shape[1]), np.float32)
    for unit, shares in enumerate(first / into_first):
        paths += shares * second[:, [unit]] / into_second
    importance = _totals((paths / _totals(paths)).T).ravel()
    importance = np.where(ignored, 0, importance / importance.max()).astype(float)
    return importance / importance.max()


def _totals(matrix: Array) -> Array:
    """Row sums as a column, added from left to right."""
    return matrix.cumsum(axis=1)[:, -1:]
