"""Upper bounds on the gain of a leaf's best cut on each numeric variable, from histograms.

Histograms are quick, but they skip cuts and round otherwise than R, so they cannot choose a split.
They can rule variables out: one whose bound is below a gain already found needs no exact search.
"""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.bag import Bag, rows_of
from parity.models.gbm.columns import MISSING_BIN, Columns
from parity.models.gbm.simd import add_four
from parity.models.gbm.trees import lean_kernel
from parity.rcore.arrays import Floats, Ints

# A bin sums the positive and the negative values of weight × residual, the weights and the rows.
_ABOVE, _BELOW, _WEIGHT, _COUNT = range(4)
_EPSILON = 2.0**-53


class Histograms(NamedTuple):
    """A histogram per leaf. The largest child takes over its parent's slot."""

    sums: Floats  #: (2 depth + 1, p, most bins + 1, 4)
    slot_of: Ints  #: (3 depth + 1,)
    terms: Floats  #: (n_bag, 4): what each row of a leaf adds to its bins


class Rounding(NamedTuple):
    """What a bound must allow for in the current bag."""

    margin: float  #: on the square root of a gain; infinite if no bound can be trusted
    least_weight: float


def empty_histograms(columns: Columns, n_bag: int, depth: int) -> Histograms:
    sums = np.empty((2 * depth + 1, *columns.is_mixed.shape, 4))
    return Histograms(sums, np.zeros(3 * depth + 1, np.int64), np.empty((n_bag, 4)))


@lean_kernel
def rounding_in(bag: Bag) -> Rounding:
    """Bound how far rounding can set R's gains apart from those of a histogram.

    Any sum here comes from at most `steps` operations, each wrong by at most ε times the bag's
    total. The root of a gain is the length of a projection of the sides' total/√weight, so it moves
    by at most a small multiple of that error over √weight, as long as weights keep some digits.
    """
    largest, lightest, heaviest = 0.0, np.inf, 0.0
    for row in bag.rows:
        largest = max(largest, abs(bag.residuals[row]))
        lightest, heaviest = min(lightest, bag.weights[row]), max(heaviest, bag.weights[row])
    steps = bag.rows.size * bag.nodes.size
    error = 16 * steps * _EPSILON * bag.nodes[0].weight
    weights_are_sound = lightest == heaviest == 1 or error < 0.01 * lightest
    return Rounding(error * largest / np.sqrt(lightest) if weights_are_sound else np.inf, lightest)


@lean_kernel
def fill_histogram(histograms: Histograms, columns: Columns, bag: Bag, leaf: int) -> None:
    rows, terms = rows_of(bag, leaf), histograms.terms
    for i, row in enumerate(rows):
        total = bag.weights[row] * bag.residuals[row]
        terms[i, _ABOVE], terms[i, _BELOW] = max(total, 0.0), min(total, 0.0)
        terms[i, _WEIGHT], terms[i, _COUNT] = bag.weights[row], 1.0
    for variable in range(columns.n_bins.size):
        if not columns.n_levels[variable]:
            sums, bins = histograms.sums[histograms.slot_of[leaf], variable], columns.bins[variable]
            for b in range(columns.n_bins[variable]):
                for k in range(4):
                    sums[b, k] = 0.0
            for i, row in enumerate(rows):
                add_four(sums[bins[row]], terms[i])


@lean_kernel
def split_histogram(
    histograms: Histograms, columns: Columns, bag: Bag, parent: int, first: int
) -> None:
    """Count the two smaller children, from node `first` on; the largest is what remains."""
    largest = first
    for child in range(first + 1, first + 3):
        if bag.nodes[child].count > bag.nodes[largest].count:
            largest = child
    histograms.slot_of[largest] = histograms.slot_of[parent]
    remainder = histograms.sums[histograms.slot_of[parent]]
    slot = 2 * (first // 3)
    for child in range(first, first + 3):
        if child != largest and bag.nodes[child].count:
            slot += 1
            histograms.slot_of[child] = slot
            fill_histogram(histograms, columns, bag, child)
            for variable in range(columns.n_bins.size):
                if not columns.n_levels[variable]:
                    for b in range(columns.n_bins[variable]):
                        for k in range(4):
                            remainder[variable, b, k] -= histograms.sums[slot, variable, b, k]


@lean_kernel
def bound_gains(
    histograms: Histograms,
    columns: Columns,
    bag: Bag,
    leaf: int,
    min_rows: int,
    rounding: Rounding,
    bounds: Floats,
) -> None:
    """Write a bound per variable; a factor gets none, as its exact search is as quick."""
    node = bag.nodes[leaf]
    for variable in range(bounds.size):
        if node.count < 2 * min_rows:
            bounds[variable] = 0.0
        elif columns.n_levels[variable] or rounding.margin == np.inf:
            bounds[variable] = np.inf
        else:
            sums = histograms.sums[histograms.slot_of[leaf], variable][: columns.n_bins[variable]]
            gain = _largest_gain(sums, columns.is_mixed[variable], node, min_rows, rounding)
            bounds[variable] = (np.sqrt(gain) + rounding.margin) ** 2 if gain >= 0 else 0.0


@lean_kernel
def _largest_gain(
    sums: Floats, is_mixed: Ints, node: np.void, min_rows: int, rounding: Rounding
) -> float:
    """Bound the gain of all cuts, or return -1 if none leaves `min_rows` on both sides.

    A gain is the sum of squares between missing and other rows, which no cut changes, plus
    excess² W / (W_left W_right), where the excess is the left total less its share of the whole.
    """
    missing_total = sums[MISSING_BIN, _ABOVE] + sums[MISSING_BIN, _BELOW]
    missing_weight = sums[MISSING_BIN, _WEIGHT]
    weight, count = node["weight"] - missing_weight, node["count"] - sums[MISSING_BIN, _COUNT]
    mean = (node["total"] - missing_total) / weight
    least = min_rows * rounding.least_weight
    best, excess, left_weight, left_count = -1.0, 0.0, 0.0, 0.0
    for b in range(MISSING_BIN + 1, len(sums)):
        above, below, share = sums[b, _ABOVE], sums[b, _BELOW], mean * sums[b, _WEIGHT]
        # A cut inside a mixed bin may take any of its rows; otherwise it takes all of them.
        high, low = excess + (above - min(share, 0.0)), excess + (below - max(share, 0.0))
        weight_before, count_before = left_weight, left_count
        excess += above + below - share
        left_weight += sums[b, _WEIGHT]
        left_count += sums[b, _COUNT]
        if not is_mixed[b]:
            high, low, weight_before, count_before = excess, excess, left_weight, left_count
        if left_count >= min_rows and count - count_before >= min_rows:
            lightest = max(least, min(weight_before, weight - left_weight))
            lightest = min(lightest, 0.5 * weight)
            best = max(best, max(high, -low) ** 2 / (lightest * (weight - lightest)))
    if best < 0:
        return -1.0
    if sums[MISSING_BIN, _COUNT] == 0:
        return best * weight
    gap = missing_total / missing_weight - mean
    return weight * (best + missing_weight * gap * gap / node["weight"])
