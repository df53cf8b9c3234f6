"""Gedeon's importance of the inputs, from the first two layers of weights."""

import numpy as np

from parity.rcore.arrays import Array, Floats


def gedeon_importance(first: Array, second: Array) -> Floats:
    """Each input's share of the absolute weight that reaches the second layer; the largest is 1.

    Both arguments have shape (units, channels, inputs). A Maxout unit's channels are added.
    """
    first, second = (_shares(np.abs(layer).sum(axis=1, dtype=float)) for layer in (first, second))
    importance = _shares(second @ first).sum(axis=0)
    return importance / importance.max()


def _shares(matrix: Floats) -> Floats:
    return matrix / matrix.sum(axis=1, keepdims=True)
