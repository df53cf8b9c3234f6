"""The search for a classification node's best split.

A split's score is A_left / W_left + A_right / W_right, where W is a side's weight and A its sum of
squared class weights. The highest score is the lowest Gini impurity.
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
from parity.rcore.twister import fill_uniform, skip

_MAX_LEVELS_TRIED_IN_FULL = 10
#: All the splits of ten levels, and also the number that R draws for more.
_MOST_SETS = 512
_LEAST_WEIGHT, _LEAST_SET_WEIGHT = 1e-5, 1e-8

#: Weight of one class at one grade, which a rising cut moves from right to left.
_LOAD = np.dtype([("grade", np.uint32), ("label", np.uint32), ("weight", np.float64)], align=True)


class Sample(NamedTuple):
    """Each row's class, and its weight in the tree being grown."""

    labels: Ints
    weights: Floats
    #: With whole weights sums are exact, and the order of rows cannot matter.
    has_whole_weights: bool


class GiniSpace(NamedTuple):
    """Scratch space for `best_split`."""

    variables: Ints
    loads: Array
    #: Weight by grade and class, flat.
    table: Floats
    left: Floats
    right: Floats
    shares: Floats
    levels: Ints
    stack: Ints
    #: Candidate sets of levels, their weight by class and set, and their running sums.
    sets: Ints
    set_weights: Floats
    set_sums: Floats


def gini_space(n_rows: int, n_features: int, n_classes: int) -> GiniSpace:
    cells = max(2 * n_rows, MAX_LEVELS * n_classes)
    return GiniSpace(
        variables=np.empty(n_features, np.uint32),
        loads=np.empty(cells, _LOAD),
        table=np.empty(cells),
        left=np.empty(n_classes),
        right=np.empty(n_classes),
        shares=np.empty(MAX_LEVELS),
        levels=np.empty(MAX_LEVELS, np.uint32),
        stack=np.empty(STACK_SIZE, np.int64),
        sets=np.empty(_MOST_SETS, np.int64),
        set_weights=np.empty((n_classes, _MOST_SETS)),
        set_sums=np.empty((4, _MOST_SETS)),
    )


@kernel(_nrt=False)
def sum_and_squares(totals: Floats) -> tuple[float, float]:
    weight, squares = 0.0, 0.0
    for k in range(totals.size):
        weight += totals[k]
        squares += totals[k] * totals[k]
    return weight, squares


@kernel(_nrt=False)
def best_split(
    state: State,
    x: Predictors,
    sample: Sample,
    rows: Ints,
    totals: Floats,
    mtry: int,
    space: GiniSpace,
    sorting: SortSpace,
) -> tuple[int, int, float]:
    """The best of `mtry` random variables (-1 if none can split `rows`), its cut and its score.

    A factor's cut has a bit for each level that goes left. A number's cut holds the grades on
    either side of it, the upper one in the high 32 bits.
    """
    best_variable, best_cut, best = -1, 0, -np.inf
    refill(space.variables)
    for picked in range(mtry):
        variable = pick_variable(state, space.variables, picked)
        ranks, cells = x.ranks[variable], x.n_grades[variable] * totals.size
        if x.n_levels[variable]:
            _tabulate(ranks, sample, rows, totals.size, space.table[:cells])
            cut, best = _best_level_set(state, x.n_levels[variable], totals, best, space)
        else:
            if sample.has_whole_weights and cells <= 2 * rows.size:
                _tabulate(ranks, sample, rows, totals.size, space.table[:cells])
                n_loads = _loads_of_table(
                    space.table, x.n_grades[variable], totals.size, space.loads
                )
            else:
                sort_rows(ranks, rows, sorting)
                n_loads = _loads_of_rows(sorting.ordered[: rows.size], sample, space.loads)
            cut, best = _best_cut(
                state, space.loads[:n_loads], totals, best, space.left, space.right
            )
        if cut >= 0:
            best_variable, best_cut = variable, cut
    return best_variable, best_cut, best


@kernel(_nrt=False)
def _tabulate(ranks: Array, sample: Sample, rows: Ints, n_classes: int, table: Floats) -> None:
    for cell in range(table.size):
        table[cell] = 0.0
    for i in range(rows.size):
        row = rows[i]
        table[ranks[row].grade * np.uint64(n_classes) + sample.labels[row]] += sample.weights[row]


@kernel(_nrt=False)
def _loads_of_table(table: Floats, n_grades: int, n_classes: int, loads: Array) -> int:
    count = np.uint64(0)
    for grade in range(n_grades):
        for label in range(n_classes):
            load = loads[count]
            load.grade, load.label = grade, label
            load.weight = table[np.uint64(grade * n_classes + label)]
            count += np.uint64(load.weight > 0)
    return int(np.int64(count))


@kernel(_nrt=False)
def _loads_of_rows(ordered: Array, sample: Sample, loads: Array) -> int:
    for i in range(ordered.size):
        load, row = loads[i], ordered[i].row
        load.grade, load.label = ordered[i].grade, sample.labels[row]
        load.weight = sample.weights[row]
    return ordered.size


@kernel(_nrt=False)
def _best_cut(
    state: State, loads: Array, totals: Floats, best: float, left: Floats, right: Floats
) -> tuple[int, float]:
    """Scan a number's cuts upward against the `best` score so far; -1 if none takes the lead."""
    for k in range(totals.size):
        left[k], right[k] = 0.0, totals[k]
    left_weight, left_squares = 0.0, 0.0
    right_weight, right_squares = sum_and_squares(totals)
    leader, counter, wasted = -1, FRESH, 0
    for i in range(loads.size - 1):
        label, weight = loads[i].label, loads[i].weight
        left_squares += weight * (2 * left[label] + weight)
        right_squares += weight * (weight - 2 * right[label])
        left[label] += weight
        right[label] -= weight
        left_weight += weight
        right_weight -= weight
        score = left_squares / left_weight + right_squares / right_weight
        is_cut = (loads[i].grade < loads[i + 1].grade) & (
            min(left_weight, right_weight) > _LEAST_WEIGHT
        )
        if is_cut & (score >= best):
            if score > best:
                best, leader, counter, wasted = score, i, AFTER_RECORD, wasted + 1
            else:
                counter += 1
                if wins_tie(state, wasted, counter, True):
                    leader = i
                wasted = 0
    skip(state, wasted)
    if leader < 0:
        return -1, best
    return loads[leader + 1].grade * 2**32 + loads[leader].grade, best


@kernel(_nrt=False)
def _best_level_set(
    state: State, n_levels: int, totals: Floats, best: float, space: GiniSpace
) -> tuple[int, float]:
    """The set of a tabulated factor's levels that beats `best`, or -1. Ties never win."""
    n_classes, table = totals.size, space.table
    present = 0
    for level in range(n_levels):
        weight, _ = sum_and_squares(table[level * n_classes : (level + 1) * n_classes])
        present |= (weight > 0) << level
        space.shares[level] = table[level * n_classes] / weight if weight > 0 else 0.0
    if present & (present - 1) == 0:
        return -1, best
    if n_levels <= _MAX_LEVELS_TRIED_IN_FULL:
        n_sets = _list_all_sets(present & ((1 << (n_levels - 1)) - 1), totals, space)
    elif n_classes == 2:
        return _try_levels_in_order(n_levels, totals, best, space)
    else:
        n_sets = _list_random_sets(state, n_levels, totals, space)
    return _best_listed_set(n_sets, totals, best, space)


@kernel(_nrt=False)
def _list_all_sets(movable: int, totals: Floats, space: GiniSpace) -> int:
    """List the subsets of `movable` in rising order. Absent levels would only repeat a score."""
    sets, n_sets = space.sets, 1
    sets[0] = 0
    for k in range(totals.size):
        space.set_weights[k, 0] = 0.0
    for level in range(_MAX_LEVELS_TRIED_IN_FULL):
        if movable >> level & 1:
            for k in range(totals.size):
                without, weight = space.set_weights[k], space.table[level * totals.size + k]
                with_level = without[n_sets:]
                for i in range(n_sets):
                    with_level[i] = without[i] + weight
            larger = sets[n_sets:]
            for i in range(n_sets):
                larger[i] = sets[i] | 1 << level
            n_sets *= 2
    return n_sets


@kernel(_nrt=False)
def _list_random_sets(state: State, n_levels: int, totals: Floats, space: GiniSpace) -> int:
    sets, draws = space.sets, space.shares[:n_levels]
    for i in range(_MOST_SETS):
        fill_uniform(state, draws)
        levels = 0
        for level in range(n_levels):
            levels |= (draws[level] > 0.5) << level
        sets[i] = levels
    for k in range(totals.size):
        weights = space.set_weights[k]
        for i in range(_MOST_SETS):
            weights[i] = 0.0
        for level in range(n_levels):
            weight = space.table[level * totals.size + k]
            for i in range(_MOST_SETS if weight else 0):
                weights[i] += weight if sets[i] >> level & 1 else 0.0
    return _MOST_SETS


@kernel(_nrt=False)
def _best_listed_set(
    n_sets: int, totals: Floats, best: float, space: GiniSpace
) -> tuple[int, float]:
    left_weights, left_squares, right_squares = (
        space.set_sums[0],
        space.set_sums[1],
        space.set_sums[2],
    )
    for i in range(n_sets):
        left_weights[i], left_squares[i], right_squares[i] = 0.0, 0.0, 0.0
    for k in range(totals.size):
        left, total = space.set_weights[k], totals[k]
        for i in range(n_sets):
            left_weights[i] += left[i]
            left_squares[i] += left[i] * left[i]
            right_squares[i] += (total - left[i]) * (total - left[i])
    leader, weight, scores = -1, sum_and_squares(totals)[0], space.set_sums[3]
    for i in range(n_sets):
        right_weight = weight - left_weights[i]
        score = left_squares[i] / left_weights[i] + right_squares[i] / right_weight
        is_split = (left_weights[i] > _LEAST_SET_WEIGHT) & (right_weight > _LEAST_WEIGHT)
        scores[i] = score if is_split else -np.inf
    for i in range(n_sets):
        if scores[i] > best:
            leader, best = space.sets[i], scores[i]
    return leader, best


@kernel(_nrt=False)
def _try_levels_in_order(
    n_levels: int, totals: Floats, best: float, space: GiniSpace
) -> tuple[int, float]:
    """With two classes, the best set is a run of the levels in order of one class's share."""
    shares, order, table = space.shares[:n_levels], space.levels[:n_levels], space.table
    refill(order)
    quicksort(shares, order, space.stack)
    left, right = space.left, space.right
    left[0], left[1], right[0], right[1] = 0.0, 0.0, totals[0], totals[1]
    left_weight, right_weight = 0.0, totals[0] + totals[1]
    midpoint = -1.0
    for i in range(n_levels - 1):
        weights = table[2 * order[i] : 2 * order[i] + 2]
        for k in range(2):
            left[k] += weights[k]
            right[k] -= weights[k]
        left_weight += weights[0] + weights[1]
        right_weight -= weights[0] + weights[1]
        if shares[i] < shares[i + 1] and min(left_weight, right_weight) > _LEAST_WEIGHT:
            score = (
                sum_and_squares(left)[1] / left_weight + sum_and_squares(right)[1] / right_weight
            )
            if score > best:
                best, midpoint = score, (shares[i] + shares[i + 1]) / 2
    if midpoint < 0:
        return -1, best
    levels = 0
    for i in range(n_levels):
        levels |= (shares[i] < midpoint) << order[i]
    return levels, best
