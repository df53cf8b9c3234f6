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
_FEW_ENTRIES = 32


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
        if space.keys[0] == space.keys[n_loads - 1]:
            continue
        cut, gain, wasted, in_doubt = _screen_cuts(space, n_loads, size, total, margin)
        is_exact = in_doubt or abs(gain - best) <= margin
        if is_exact:
            if not best_is_exact:
                # It was not in doubt among its own cuts, so this draws nothing.
                _load_entries(x, leader, y, entries, space)
                best, best_is_exact = _best_cut(state, space, size, total)[1], True
            _load_entries(x, variable, y, entries, space)
            cut, gain, wasted = _best_cut(state, space, size, total)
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


@kernel(_nrt=False, forceinline=True)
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
    """Put each level's mean of y in `space.level_means`; 0 where the level is absent."""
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
    counts, sums, n_loads = space.level_counts, space.level_sums, 0
    for level in range(means.size):
        count = counts[level]
        means[n_loads], counts[n_loads], sums[n_loads] = means[level], count, sums[level]
        n_loads += count > 0
    _sort_few(means[:n_loads], space.keys, space.order)
    for i in range(n_loads):
        space.counts[i], space.sums[i] = counts[space.order[i]], sums[space.order[i]]
    return n_loads


@kernel(_nrt=False)
def sort_as_r(x: Predictors, variable: int, y: Floats, entries: Ints, space: VarianceSpace) -> None:
    """Sort the entries' values into `space.keys`; `space.order` gets their places in `entries`."""
    keys, order = space.keys[: entries.size], space.order[: entries.size]
    ranks, values = x.ranks[variable], x.distinct[variable]
    if x.n_levels[variable]:
        average_levels(ranks, x.n_levels[variable], y, entries, space)
        values = space.level_means
    for i in range(entries.size):
        keys[i], order[i] = values[ranks[entries[i]].grade], i
    quicksort(keys, order, space.stack)


@kernel(_nrt=False, forceinline=True)
def _load_entries(
    x: Predictors, variable: int, y: Floats, entries: Ints, space: VarianceSpace
) -> None:
    """Load the entries one by one, with their values as keys and their y in R's order."""
    has_ties = x.n_levels[variable] > 0 or x.n_grades[variable] < y.size
    if has_ties or entries.size > _FEW_ENTRIES:
        sort_as_r(x, variable, y, entries, space)
    else:
        # Only repeats of one row are tied, so any sort will do.
        values, column = space.counts[: entries.size], x.columns[variable]
        for i in range(entries.size):
            values[i] = column[entries[i]]
        _sort_few(values, space.keys, space.order)
    for i in range(entries.size):
        space.sums[i] = y[entries[space.order[i]]]


@kernel(_nrt=False)
def _sort_few(values: Floats, keys: Floats, order: Ints) -> None:
    """A stable sort without branches, into `keys` and `order`."""
    for i in range(values.size):
        place = np.uint64(0)
        for j in range(values.size):
            place += np.uint64((values[j] < values[i]) | ((values[j] == values[i]) & (j < i)))
        keys[place], order[place] = values[i], i


@kernel(_nrt=False)
def _gain(left_sum: float, left_count: float, right_sum: float, size: int, total: float) -> float:
    sides = left_sum * left_sum / left_count + right_sum * right_sum / (size - left_count)
    return sides - total * total / size


@kernel(_nrt=False, forceinline=True)
def _screen_cuts(
    space: VarianceSpace, n_loads: int, size: int, total: float, margin: float
) -> tuple[int, float, int, bool]:
    """What `_best_cut` would return, and whether rounding might make it return something else."""
    keys, counts, sums = space.keys, space.counts, space.sums
    left_count, left_sum, leader, best, records, closest = 0.0, 0.0, -1, 0.0, 0, np.inf
    for i in range(n_loads - 1):
        left_count += counts[i]
        left_sum += sums[i]
        gain = _gain(left_sum, left_count, total - left_sum, size, total)
        gain = gain if keys[i] < keys[i + 1] else -np.inf
        closest = min(closest, abs(gain - best))
        records += gain > best
        leader = max(leader, (i + 1) * (gain > best) - 1)
        best = max(best, gain)
    return leader, best, records, closest <= margin


@kernel(_nrt=False, forceinline=True)
def _best_cut(
    state: State, space: VarianceSpace, size: int, total: float
) -> tuple[int, float, int]:
    """The last entry left of the best cut (or -1), the gain, and the draws still to be skipped."""
    keys, y = space.keys, space.sums
    left_sum, right_sum, leader, best, counter, wasted = 0.0, total, -1, 0.0, FRESH, 0
    for i in range(size - 1):
        left_sum += y[i]
        right_sum -= y[i]
        gain = _gain(left_sum, i + 1.0, right_sum, size, total)
        if (keys[i] < keys[i + 1]) & (gain >= best):
            if gain > best:
                leader, best, counter, wasted = i, gain, AFTER_RECORD, wasted + 1
            else:
                counter += 1
                if wins_tie(state, wasted, counter, False):
                    leader = i
                wasted = 0
    return leader, best, wasted
