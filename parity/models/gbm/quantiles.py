"""Weighted quantiles, for the robust losses."""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.trees import lean_kernel
from parity.rcore.arrays import Floats, Ints


class Sample(NamedTuple):
    """Work space whose first entries hold the values and weights of interest."""

    values: Floats
    weights: Floats
    orders: Ints  #: (2, capacity)


def new_sample(values: Floats, weights: Floats) -> Sample:
    return Sample(values.copy(), weights.copy(), np.empty((2, len(values)), np.uint32))


@lean_kernel
def _sort_stably(sample: Sample, n: int) -> int:
    """Merge sort, bottom up. Return which row of `sample.orders` holds the result."""
    values, current, width = sample.values, 0, 1
    for i in range(n):
        sample.orders[current, i] = i
    while width < n:
        order, merged = sample.orders[current], sample.orders[1 - current]
        for start in range(0, n, 2 * width):
            middle, stop = min(start + width, n), min(start + 2 * width, n)
            i, j = start, middle
            for place in range(start, stop):
                take_left = j == stop or (i < middle and values[order[i]] <= values[order[j]])
                merged[place] = order[i if take_left else j]
                i += take_left
                j += not take_left
        current, width = 1 - current, 2 * width
    return current


@lean_kernel
def weighted_quantile(sample: Sample, n: int, level: float, average: bool) -> float:
    """The least of the first `n` values at which the weight reaches `level` of its total.

    If it reaches it exactly and `average` is set, the midpoint to the next value with weight.
    Without any weight, 0.
    """
    values, weights = sample.values, sample.weights
    order = sample.orders[_sort_stably(sample, n)][:n]
    total = 0.0
    for weight in weights[:n]:
        total += weight
    if total == 0:
        return 0.0
    place, reached = 0, weights[order[0]]
    while reached < level * total and place + 1 < n:
        place += 1
        reached += weights[order[place]]
    if average and reached == level * total:
        for following in order[place + 1 :]:
            if weights[following] > 0:
                return 0.5 * (values[order[place]] + values[following])
    return values[order[place]]
