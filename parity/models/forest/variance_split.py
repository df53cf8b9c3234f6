"""The search for a regression node's best split.

R quicksorts the node afresh for every variable, and the rounding of its sums in that order decides
between equal gains. Here each variable is first screened with sums in any convenient order. Only
if two gains lie within the rounding error of each other is R's sort replayed to tell them apart.
"""

from typing import NamedTuple

import numpy as np

from parity.models.forest.ranking import Predictors, SortSpace, sort_rows
from parity.models.forest.sampling import pick_variable, refill
from parity.models.forest.trees import MAX_LEVELS
from parity.models.forest.votes import AFTER_RECORD, FRESH, wins_tie
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.quicksort import STACK_SIZE, quicksort
from parity.rcore.twister import skip

# With m entries of size at most Y, a side's sum is off by under 2 m² Y u in either order, where u
# is 2⁻⁵³. That moves a gain by under 16 m² Y² u, and a difference of two by twice as much. The
# rest covers the rounding of the gain's own formula.
_ROUNDING_BOUND = 64 * 2.0**-53
_EXACT = -1.0
_CONSTANT, _NO_GAIN, _IN_DOUBT = -1, -2, -3


class VarianceSpace(NamedTuple):
    """Scratch space for `best_split`."""

    variables: Ints
    #: The node's distinct rows, and per row its entries in the node (all zero between calls).
    rows: Ints
    repeats: Floats
    #: The loads that a rising cut moves from right to left: their keys, entries and sums of y.
    keys: Floats
    counts: Floats
    sums: Floats
    order: Ints
    level_means: Floats
    level_counts: Floats
    level_sums: Floats
    stack: Ints


def variance_space(n_rows: int, n_drawn: int, n_features: int) -> VarianceSpace:
    size = max(2 * n_drawn, MAX_LEVELS)
    return VarianceSpace(
        variables=np.empty(n_features, np.uint32),
        rows=np.empty(n_drawn, np.uint32),
        repeats=np.zeros(n_rows),
        keys=np.empty(size),
        counts=np.empty(size),
        sums=np.empty(size),
        order=np.empty(size, np.uint32),
        level_means=np.empty(MAX_LEVELS),
        level_counts=np.empty(MAX_LEVELS),
        level_sums=np.empty(MAX_LEVELS),
        stack=np.empty(STACK_SIZE, np.int64),
    )


@kernel(_nrt=False)
def best_split(
    state: State,
    x: Predictors,
    y: Floats,
    entries: Ints,
    total: float,
    mtry: int,
    space: VarianceSpace,
    sorting: SortSpace,
) -> tuple[int, float, float, int]:
    """The best of `mtry` random variables (or -1), its threshold and gain, and the last picked.

    `entries` lists the node's rows with repeats. A factor's threshold applies to its level means.
    """
    n_rows, largest = _count_repeats(entries, y, space.rows, space.repeats)
    rows = space.rows[:n_rows]
    size = entries.size
    margin = _ROUNDING_BOUND * (size * largest) ** 2
    leader, leader_threshold, best, best_is_exact, counter = -1, 0.0, 0.0, True, FRESH
    # A variable without any gain competes with the threshold of the one before it.
    variable, threshold = -1, 0.0
    refill(space.variables)
    for picked in range(mtry):
        variable = pick_variable(state, space.variables, picked)
        if x.n_levels[variable]:
            n_loads = _load_levels(x, variable, y, entries, space)
        else:
            n_loads = _load_grades(x, variable, y, rows, space, sorting)
        cut, gain, wasted = _best_cut(state, space, n_loads, size, total, margin)
        if cut == _CONSTANT:
            continue
        is_exact = cut == _IN_DOUBT or abs(gain - best) <= margin
        if is_exact:
            if not best_is_exact:
                # It was not in doubt among its own cuts, so this draws nothing.
                sort_as_r(x, leader, y, entries, space)
                best, best_is_exact = _best_cut(state, space, size, size, total, _EXACT)[1], True
            sort_as_r(x, variable, y, entries, space)
            cut, gain, wasted = _best_cut(state, space, size, size, total, _EXACT)
        if cut >= 0:
            below, above = space.keys[cut], space.keys[cut + 1]
            if not is_exact and not x.n_levels[variable]:
                below, above = x.distinct[variable, int(below)], x.distinct[variable, int(above)]
            threshold = (below + above) / 2
        if gain == best:
            counter += 1
            if wins_tie(state, wasted, counter, False):
                leader, leader_threshold = variable, threshold
            continue
        if gain > best:
            leader, leader_threshold, best, best_is_exact = variable, threshold, gain, is_exact
            counter, wasted = AFTER_RECORD, wasted + 1
        skip(state, wasted)
    for i in range(rows.size):
        space.repeats[rows[i]] = 0.0
    return leader, leader_threshold, best, variable


@kernel(_nrt=False)
def _count_repeats(entries: Ints, y: Floats, rows: Ints, repeats: Floats) -> tuple[int, float]:
    """List the distinct rows in `rows`. Returns their number, and the largest size of their y."""
    n_rows, largest = np.uint64(0), 0.0
    for i in range(entries.size):
        row = rows[n_rows] = entries[i]
        n_rows += np.uint64(repeats[row] == 0)
        repeats[row] += 1
        largest = max(largest, abs(y[row]))
    return int(np.int64(n_rows)), largest


@kernel(_nrt=False)
def _load_grades(
    x: Predictors, variable: int, y: Floats, rows: Ints, space: VarianceSpace, sorting: SortSpace
) -> int:
    """Load a number's rows with their grades as keys, pooled if it has few distinct values."""
    keys, counts, sums, repeats = space.keys, space.counts, space.sums, space.repeats
    ranks, n_grades = x.ranks[variable], x.n_grades[variable]
    if n_grades > 2 * rows.size:
        sort_rows(ranks, rows, sorting)
        for i in range(rows.size):
            row = sorting.ordered[i].row
            keys[i], counts[i], sums[i] = (
                sorting.ordered[i].grade,
                repeats[row],
                repeats[row] * y[row],
            )
        return rows.size
    for grade in range(n_grades):
        counts[grade], sums[grade] = 0.0, 0.0
    for i in range(rows.size):
        row = rows[i]
        counts[ranks[row].grade] += repeats[row]
        sums[ranks[row].grade] += repeats[row] * y[row]
    n_loads = np.uint64(0)
    for grade in range(n_grades):
        count = counts[grade]
        keys[n_loads], counts[n_loads], sums[n_loads] = grade, count, sums[grade]
        n_loads += np.uint64(count > 0)
    return np.int64(n_loads)  # type: ignore[return-value]


@kernel(_nrt=False)
def average_levels(
    ranks: Array, n_levels: int, y: Floats, entries: Ints, space: VarianceSpace
) -> None:
    """Put the mean of y at each level of a factor in `space.level_means`; 0 where the level is absent."""
    counts, sums, means = space.level_counts, space.level_sums, space.level_means
    for level in range(n_levels):
        counts[level], sums[level] = 0.0, 0.0
    for i in range(entries.size):
        grade = ranks[entries[i]].grade
        counts[grade] += 1
        sums[grade] += y[entries[i]]
    for level in range(n_levels):
        means[level] = sums[level] / max(counts[level], 1.0)


@kernel(_nrt=False)
def _load_levels(
    x: Predictors, variable: int, y: Floats, entries: Ints, space: VarianceSpace
) -> int:
    """Load a factor's levels in order of their means."""
    average_levels(x.ranks[variable], x.n_levels[variable], y, entries, space)
    means = space.level_means[: x.n_levels[variable]]
    present, n_loads = space.order, 0
    for level in range(means.size):
        present[n_loads], means[n_loads] = level, means[level]
        n_loads += space.level_counts[level] > 0
    for i in range(n_loads):
        place = 0
        for j in range(n_loads):
            place += (means[j] < means[i]) | ((means[j] == means[i]) & (j < i))
        space.keys[place] = means[i]
        space.counts[place] = space.level_counts[present[i]]
        space.sums[place] = space.level_sums[present[i]]
    return n_loads


@kernel(_nrt=False)
def sort_as_r(x: Predictors, variable: int, y: Floats, entries: Ints, space: VarianceSpace) -> None:
    """Load the entries one by one in R's order; `space.order` gets their places in `entries`."""
    keys, order = space.keys[: entries.size], space.order[: entries.size]
    ranks, values = x.ranks[variable], x.distinct[variable]
    if x.n_levels[variable]:
        average_levels(ranks, x.n_levels[variable], y, entries, space)
        values = space.level_means[: x.n_levels[variable]]
    for i in range(entries.size):
        keys[i], order[i] = values[ranks[entries[i]].grade], i
    quicksort(keys, order, space.stack)
    for i in range(entries.size):
        space.counts[i], space.sums[i] = 1.0, y[entries[order[i]]]


@kernel(_nrt=False)
def _best_cut(
    state: State, space: VarianceSpace, n_loads: int, size: int, total: float, margin: float
) -> tuple[int, float, int]:
    """The last load left of the best cut, the gain, and the wasted draws still to be skipped.

    Gives up, having drawn nothing, if a gain comes within `margin` of the best so far.
    """
    keys, counts, sums = space.keys, space.counts, space.sums
    if keys[0] == keys[n_loads - 1]:
        return _CONSTANT, 0.0, 0
    left_count, left_sum, right_sum, unsplit = 0.0, 0.0, total, total * total / size
    leader, best, counter, wasted, slack = _NO_GAIN, 0.0, FRESH, 0, max(margin, 0.0)
    for i in range(n_loads - 1):
        left_count += counts[i]
        left_sum += sums[i]
        right_sum -= sums[i]
        gain = (
            left_sum * left_sum / left_count + right_sum * right_sum / (size - left_count) - unsplit
        )
        if (keys[i] < keys[i + 1]) & (gain >= best - slack):
            if gain > best + slack:
                leader, best, counter, wasted = i, gain, AFTER_RECORD, wasted + 1
            elif margin != _EXACT:
                return _IN_DOUBT, 0.0, 0
            else:
                counter += 1
                if wins_tie(state, wasted, counter, False):
                    leader = i
                wasted = 0
    return leader, best, wasted
