"""Permutation importance: how much worse a tree does out of bag with one variable shuffled."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.models.forest.ranking import Predictors
from parity.models.forest.trees import Routes, find_leaves, has_factors
from parity.rcore.arrays import Array, Bools, Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import uniform


class Permutation(NamedTuple):
    """Running sums over trees of the rise in loss, by variable and group of rows.

    The groups are the classes, if any, and last all rows together.
    """

    #: Shuffles per variable and tree; 0 if importance is not wanted.
    n_perm: int
    y: Floats
    sums: Floats
    squares: Floats
    is_used: Bools
    saved: Floats
    group_sizes: Floats
    loss_before: Floats
    loss_after: Floats


@dataclass(frozen=True)
class PermutationImportance:
    """The mean rise in loss and its standard error, each of shape (n_features, n_groups)."""

    mean: Floats
    sd: Floats


def start_permutation(n_perm: int, y: Array, n_features: int, n_classes: int) -> Permutation:
    """`n_classes` is 0 for regression."""
    shape = (n_features, n_classes + 1)
    return Permutation(
        n_perm,
        y.astype(np.float64),
        np.zeros(shape),
        np.zeros(shape),
        np.empty(n_features, np.bool_),
        np.empty(y.size),
        *np.empty((3, n_classes + 1)),
    )


def summarise(permutation: Permutation, ntree: int) -> PermutationImportance | None:
    if not permutation.n_perm:
        return None
    mean = permutation.sums / ntree
    variance = np.maximum(permutation.squares / ntree - mean * mean, 0)
    return PermutationImportance(mean, np.sqrt(variance / ntree))


@kernel(_nrt=False)
def add_permutation_losses(
    state: State, tree: Array, x: Predictors, rows: Ints, routes: Routes, tally: Permutation
) -> None:
    """Shuffle each variable of `tree` among the out-of-bag `rows`, whose leaves are in `routes`."""
    sizes, before, after = tally.group_sizes, tally.loss_before, tally.loss_after
    for group in range(sizes.size):
        sizes[group], before[group] = 0.0, 0.0
    if sizes.size > 1:
        for row in rows:
            sizes[int(tally.y[row])] += 1
    sizes[-1] = rows.size
    _add_losses(tree, routes.leaves, rows, tally.y, before)
    for variable in range(tally.is_used.size):
        tally.is_used[variable] = False
    for i in range(tree.size):
        tally.is_used[tree[i].variable] |= tree[i].left != 0
    any_factor = has_factors(x.n_levels)
    for variable in range(tally.is_used.size):
        if not tally.is_used[variable]:
            continue
        column = x.columns[variable]
        for i in range(rows.size):
            tally.saved[i] = column[rows[i]]
        for group in range(sizes.size):
            after[group] = 0.0
        for _ in range(tally.n_perm):
            _shuffle(state, column, rows)
            find_leaves(tree, x.n_levels, any_factor, x.columns, rows, routes)
            _add_losses(tree, routes.leaves, rows, tally.y, after)
        for i in range(rows.size):
            column[rows[i]] = tally.saved[i]
        for group in range(sizes.size):
            if sizes[group]:
                rise = (after[group] / tally.n_perm - before[group]) / sizes[group]
                tally.sums[variable, group] += rise
                tally.squares[variable, group] += rise * rise


@kernel(_nrt=False)
def _shuffle(state: State, column: Floats, rows: Ints) -> None:
    for remaining in range(rows.size, 0, -1):
        a, b = rows[remaining - 1], rows[int(remaining * uniform(state))]
        column[a], column[b] = column[b], column[a]


@kernel(_nrt=False)
def _add_losses(tree: Array, leaves: Ints, rows: Ints, y: Floats, losses: Floats) -> None:
    """Errors by class and in all; or, with a single group, squared errors."""
    total = losses[-1]
    for row in rows:
        residual = tree[leaves[row]].value - y[row]
        if losses.size == 1:
            total += residual * residual
        else:
            total += residual != 0
            losses[np.uint32(y[row])] += residual != 0
    losses[-1] = total
