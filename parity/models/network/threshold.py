"""The probability threshold with the best F1, searched as h2o does over at most 400 bins."""

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel

_MAX_BINS = 400
_QUICK_LOOK = 1000
# The columns of the table of bins. _MERGE_COST is that of merging a bin with the next one.
_CENTRE, _POSITIVES, _NEGATIVES, _COST, _MERGE_COST = range(5)


def best_f1(probabilities: Floats, is_positive: Floats) -> tuple[float, float]:
    """The threshold with the highest F1, and the share of rows that it gets wrong."""
    if not is_positive.any():
        return 0.5, np.nan  # F1 is undefined.
    bins = _bin_rows(np.ascontiguousarray(probabilities), is_positive)[:, ::-1]
    true, false = np.cumsum(bins[_POSITIVES]), np.cumsum(bins[_NEGATIVES])
    precision, recall = true / (true + false), true / true[-1]
    f1 = 2 * (precision * recall) / np.where(true > 0, precision + recall, 1)
    best = f1.argmax()
    return float(bins[_CENTRE, best]), (false[best] + true[-1] - true[best]) / len(probabilities)


def least_error(probabilities: Floats, is_positive: Floats) -> float:
    """A quick floor for `best_f1`'s error: bins are never split, so mixed ones stay wrong."""
    if len(probabilities) <= _QUICK_LOOK:
        return 0.0
    bins = _bin_rows(np.ascontiguousarray(probabilities[:_QUICK_LOOK]), is_positive[:_QUICK_LOOK])
    return np.minimum(bins[_POSITIVES], bins[_NEGATIVES]).sum() / len(probabilities)


@kernel
def _bin_rows(probabilities: Floats, is_positive: Floats) -> Floats:
    """Give each new value a bin, in rising order, and merge the cheapest pair when over the cap."""
    bins = np.zeros((5, _MAX_BINS + 1))
    count = 0
    for row in range(len(probabilities)):
        place = _first_at_least(bins[_CENTRE], count, probabilities[row])
        if place == count or bins[_CENTRE, place] != probabilities[row]:
            _open_bin(bins, count, place, probabilities[row])
            count += 1
        bins[_POSITIVES if is_positive[row] else _NEGATIVES, place] += 1
        _price_merges(bins, count, place)
        if count > _MAX_BINS:
            place = _cheapest(bins[_MERGE_COST], count - 1)
            _merge_with_next(bins, count, place)
            count -= 1
            _price_merges(bins, count, place)
    return bins[:, :count]


@kernel(_nrt=False)
def _first_at_least(centres: Floats, count: int, value: float) -> int:
    low, high = 0, count
    while low < high:
        middle = (low + high) // 2
        if centres[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@kernel(_nrt=False)
def _open_bin(bins: Floats, count: int, place: int, centre: float) -> None:
    for field in range(len(bins)):
        tail = bins[field][place : count + 1]
        for i in range(len(tail) - 1, 0, -1):
            tail[np.uint64(i)] = tail[np.uint64(i - 1)]
        tail[0] = 0.0
    bins[_CENTRE, place] = centre


@kernel(_nrt=False)
def _size(bins: Floats, place: int) -> float:
    return bins[_POSITIVES, place] + bins[_NEGATIVES, place]


@kernel(_nrt=False)
def _merged_cost(bins: Floats, place: int) -> tuple[float, float]:
    """The squared error within a bin and the next together, and their gap in single precision."""
    gap = float(np.float32(bins[_CENTRE, place + 1]) - np.float32(bins[_CENTRE, place]))
    one, other = _size(bins, place), _size(bins, place + 1)
    spread = gap * gap * one * other / (one + other)
    return bins[_COST, place] + bins[_COST, place + 1] + spread, gap


@kernel(_nrt=False)
def _price_merges(bins: Floats, count: int, changed: int) -> None:
    for place in range(max(changed - 1, 0), min(changed + 1, count - 1)):
        cost, gap = _merged_cost(bins, place)
        bins[_MERGE_COST, place] = cost if gap else -1.0  # Equal centres go first.


@kernel(_nrt=False)
def _cheapest(costs: Floats, count: int) -> int:
    best, lowest = 0, costs[0]
    for place in range(count):
        if costs[place] < lowest:
            best, lowest = place, costs[place]
    return best


@kernel(_nrt=False)
def _merge_with_next(bins: Floats, count: int, place: int) -> None:
    one, other = _size(bins, place), _size(bins, place + 1)
    bins[_COST, place], _ = _merged_cost(bins, place)
    weighted = bins[_CENTRE, place] * one + bins[_CENTRE, place + 1] * other
    bins[_CENTRE, place] = weighted / (one + other)
    bins[_POSITIVES, place] += bins[_POSITIVES, place + 1]
    bins[_NEGATIVES, place] += bins[_NEGATIVES, place + 1]
    for field in range(len(bins)):
        tail = bins[field][place + 1 : count]
        for i in range(len(tail) - 1):
            tail[i] = tail[i + 1]
