"""The best cut of one leaf on one variable, with every sum rounded as R rounds it.

Equal gains are common on discrete data, and the last bit then picks the split.
"""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.bag import Bag, rows_of
from parity.models.gbm.columns import Columns
from parity.models.gbm.trees import lean_kernel, view_kernel
from parity.rcore.arrays import Floats, Ints


class Side(NamedTuple):
    """Sums over some rows: of weight × residual, of weight, and of 1."""

    total: float
    weight: float
    size: int


class Cut(NamedTuple):
    """For a factor, `threshold` is how many of the ranked levels go left."""

    gain: float
    threshold: float
    left: Side
    right: Side
    missing: Side


class Levels(NamedTuple):
    """Work space for one factor. The entry after the last level is for missing values."""

    sums: Floats  #: (most levels + 1, 3): as in `Side`
    means: Floats
    ranked: Ints


def empty_levels(most_levels: int) -> Levels:
    return Levels(
        np.empty((most_levels + 1, 3)), np.empty(most_levels), np.empty(most_levels, np.int64)
    )


@lean_kernel
def _move(part: Side, source: Side, target: Side) -> tuple[Side, Side]:
    return (
        Side(source.total - part.total, source.weight - part.weight, source.size - part.size),
        Side(target.total + part.total, target.weight + part.weight, target.size + part.size),
    )


@lean_kernel
def _separation(a: Side, b: Side) -> float:
    difference = a.total / a.weight - b.total / b.weight
    return a.weight * b.weight * difference * difference


@lean_kernel
def _gain(left: Side, right: Side, missing: Side) -> float:
    if missing.weight == 0:
        return _separation(left, right) / (left.weight + right.weight)
    pairs = _separation(left, right) + _separation(left, missing) + _separation(right, missing)
    return pairs / (left.weight + right.weight + missing.weight)


@lean_kernel
def _start_search(bag: Bag, leaf: int, variable_missing: Ints) -> Cut:
    """No cut yet: the rows that lack a value on their own side, and all others on the right."""
    node = bag.nodes[leaf]
    nothing = Side(0.0, 0.0, 0)
    right, missing = Side(node.total, node.weight, node.count), nothing
    for row in variable_missing:
        right, missing = _move(_side_of(bag, row), right, missing)
    return Cut(0.0, 0.0, nothing, right, missing)


@lean_kernel
def _side_of(bag: Bag, row: int) -> Side:
    return Side(bag.weights[row] * bag.residuals[row], bag.weights[row], 1)


@view_kernel
def _sorted_rows(bag: Bag, leaf: int, order: Ints) -> Ints:
    count = 0
    for row in order:
        bag.spare_rows[np.uint32(count)] = row
        count += bag.bag_leaf_of[row] == leaf
    return bag.spare_rows[:count]


@lean_kernel
def best_numeric_cut(columns: Columns, variable: int, bag: Bag, leaf: int, min_rows: int) -> Cut:
    values, direction = columns.values[variable], columns.monotone[variable]
    rows = _sorted_rows(bag, leaf, columns.order[variable])
    n_missing = 0
    while n_missing < rows.size and np.isnan(values[rows[n_missing]]):
        n_missing += 1
    best = _start_search(bag, leaf, rows[:n_missing])
    left, right, missing = best.left, best.right, best.missing
    previous = -np.inf
    for row in rows[n_missing:]:
        if values[row] != previous and left.size >= min_rows and right.size >= min_rows:
            gain = _gain(left, right, missing)
            rise = right.total * left.weight - left.total * right.weight
            if gain > best.gain and (direction == 0 or direction * rise > 0):
                best = Cut(gain, 0.5 * (previous + values[row]), left, right, missing)
        right, left = _move(_side_of(bag, row), right, left)
        previous = values[row]
    return best


@lean_kernel
def best_factor_cut(
    columns: Columns, variable: int, bag: Bag, leaf: int, min_rows: int, levels: Levels
) -> Cut:
    """Rank the levels by mean residual into `levels.ranked`, and cut that ranking."""
    n_levels, sums = columns.n_levels[variable], levels.sums
    missing_rows = _sum_levels(columns.values[variable], bag, leaf, sums[:n_levels])
    n_present = 0
    for level in range(n_levels):
        is_present = sums[level, 1] != 0
        levels.means[level] = sums[level, 0] / sums[level, 1] if is_present else np.inf
        levels.ranked[level] = level
        n_present += is_present
    _shell_sort(levels.means[:n_levels], levels.ranked)
    best = _start_search(bag, leaf, missing_rows)
    left, right, missing = best.left, best.right, best.missing
    for place in range(n_present - 1):
        level = levels.ranked[place]
        right, left = _move(Side(sums[level, 0], sums[level, 1], int(sums[level, 2])), right, left)
        if left.size >= min_rows and right.size >= min_rows:
            gain = _gain(left, right, missing)
            if gain > best.gain:
                best = Cut(gain, place + 1.0, left, right, missing)
    return best


@view_kernel
def _sum_levels(codes: Floats, bag: Bag, leaf: int, sums: Floats) -> Ints:
    """Sum the leaf's rows by level, and return those that have no level."""
    for level in range(len(sums)):
        sums[level, 0] = sums[level, 1] = sums[level, 2] = 0.0
    n_missing = 0
    for row in rows_of(bag, leaf):
        if np.isnan(codes[row]):
            bag.spare_rows[n_missing] = row
            n_missing += 1
        else:
            code, part = np.uint32(codes[row]), _side_of(bag, row)
            sums[code, 0] += part.total
            sums[code, 1] += part.weight
            sums[code, 2] += 1.0
    return bag.spare_rows[:n_missing]


@lean_kernel
def _shell_sort(keys: Floats, items: Ints) -> None:
    """Not stable: the order in which it leaves levels of equal mean decides the split."""
    gap = 1
    while gap <= keys.size // 9:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, keys.size):
            key, item, place = keys[i], items[i], i
            while place >= gap and keys[place - gap] > key:
                keys[place], items[place] = keys[place - gap], items[place - gap]
                place -= gap
            keys[place], items[place] = key, item
        gap //= 3
