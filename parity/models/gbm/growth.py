"""Growing one tree, best leaf first."""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.bag import Bag, partition, rows_of, sum_root
from parity.models.gbm.bounds import (
    Histograms,
    Rounding,
    bound_gains,
    empty_histograms,
    fill_histogram,
    rounding_in,
    split_histogram,
)
from parity.models.gbm.columns import Columns
from parity.models.gbm.cuts import (
    Cut,
    Levels,
    Side,
    best_factor_cut,
    best_numeric_cut,
    empty_levels,
)
from parity.models.gbm.trees import (
    LEFT,
    MISSING,
    NONE,
    RIGHT,
    Trees,
    first_child,
    lean_kernel,
    route,
)
from parity.rcore.arrays import Floats, Ints


class Search(NamedTuple):
    """Work space for choosing splits."""

    leaves: Ints  #: (2 depth + 1,): in R's order, which breaks ties
    bounds: Floats  #: (3 depth + 1, p): on each node's best gain; the gain itself once searched
    histograms: Histograms
    levels: Levels
    min_rows: int


def empty_search(columns: Columns, n_bag: int, depth: int, min_rows: int) -> Search:
    return Search(
        np.zeros(2 * depth + 1, np.int64),
        np.empty((3 * depth + 1, len(columns.values))),
        empty_histograms(columns, n_bag, depth),
        empty_levels(int(columns.n_levels.max())),
        min_rows,
    )


@lean_kernel
def grow_tree(trees: Trees, tree: int, columns: Columns, bag: Bag, search: Search) -> int:
    """Choose the splits of `tree`, and return how many it has: twice that plus one leaves."""
    histograms, leaves, depth = search.histograms, search.leaves, trees.splits.shape[1]
    sum_root(bag)
    rounding = rounding_in(bag)
    leaves[0] = 0
    fill_histogram(histograms, columns, bag, leaves[0])
    bound_gains(histograms, columns, bag, leaves[0], search.min_rows, rounding, search.bounds[0])
    for s in range(depth):
        place, variable, cut = _best_split(columns, bag, search, leaves[: 2 * s + 1])
        if place == NONE:
            return s
        parent, first = leaves[place], first_child(s)
        _store_split(trees, tree, s, parent, variable, cut, columns, bag, search)
        route(trees, tree, s, columns.values[variable], bag.leaf_of)
        partition(bag, parent, s)
        leaves[place] = first + LEFT
        leaves[2 * s + 1], leaves[2 * s + 2] = first + RIGHT, first + MISSING
        if rows_of(bag, first).size != cut.left.size:
            # The midpoint of adjacent doubles is one of them, so R's sums no longer fit the rows.
            rounding = Rounding(np.inf, rounding.least_weight)
        if s + 1 < depth:
            split_histogram(histograms, columns, bag, parent, first)
            for child in range(first, first + 3):
                bounds = search.bounds[child]
                bound_gains(histograms, columns, bag, child, search.min_rows, rounding, bounds)
    return depth


@lean_kernel
def _best_split(columns: Columns, bag: Bag, search: Search, leaves: Ints) -> tuple[int, int, Cut]:
    """The place in `leaves`, variable and cut with the greatest gain; the earliest on a tie.

    Candidates are searched from the highest bound down, until no bound can beat the best cut.
    """
    nothing = Side(0.0, 0.0, 0)
    best, best_at = Cut(0.0, 0.0, nothing, nothing, nothing), (NONE, NONE)
    # The highest bound first: its gain rules out most of the others.
    highest, highest_at = 0.0, (NONE, NONE)
    for place, leaf in enumerate(leaves):
        for variable, bound in enumerate(search.bounds[leaf]):
            if highest < bound < np.inf:
                highest, highest_at = bound, (place, variable)
    if highest > 0:
        cut = _search(columns, highest_at[1], bag, leaves[highest_at[0]], search)
        if cut.gain > 0:
            best, best_at = cut, highest_at
    for place, leaf in enumerate(leaves):
        for variable, bound in enumerate(search.bounds[leaf]):
            wins_ties = (place, variable) < best_at
            if bound > best.gain or (bound == best.gain and wins_ties):
                cut = _search(columns, variable, bag, leaf, search)
                if cut.gain > best.gain or (cut.gain == best.gain and wins_ties):
                    best, best_at = cut, (place, variable)
    return best_at[0], best_at[1], best


@lean_kernel
def _search(columns: Columns, variable: int, bag: Bag, leaf: int, search: Search) -> Cut:
    if columns.n_levels[variable]:
        cut = best_factor_cut(columns, variable, bag, leaf, search.min_rows, search.levels)
    else:
        cut = best_numeric_cut(columns, variable, bag, leaf, search.min_rows)
    search.bounds[leaf, variable] = cut.gain
    return cut


@lean_kernel
def _store_split(
    trees: Trees,
    tree: int,
    s: int,
    parent: int,
    variable: int,
    cut: Cut,
    columns: Columns,
    bag: Bag,
    search: Search,
) -> None:
    split = trees.splits[tree, s]
    split.parent, split.variable = parent, variable
    split.threshold, split.gain = cut.threshold, cut.gain
    if columns.n_levels[variable]:
        # Other factors have overwritten this one's ranking since.
        _search(columns, variable, bag, parent, search)
        for level in search.levels.ranked[: int(cut.threshold)]:
            trees.goes_left[tree, s, level] = True
        split.threshold = np.nan
    for child, side in enumerate((cut.left, cut.right, cut.missing)):
        node = bag.nodes[first_child(s) + child]
        node.total, node.weight, node.count = side


@lean_kernel
def settle_values(trees: Trees, tree: int, n_splits: int, bag: Bag, min_rows: int) -> None:
    """Give inner nodes, and missing branches with too few rows, the mean of the nodes below."""
    values, weights = trees.values[tree], trees.weights[tree]
    for node in range(first_child(n_splits)):
        weights[node] = bag.nodes[node].weight
    for s in range(n_splits - 1, -1, -1):
        parent, first = trees.splits[tree, s].parent, first_child(s)
        left, right, missing = first + LEFT, first + RIGHT, first + MISSING
        total = weights[left] * values[left] + weights[right] * values[right]
        weight = weights[left] + weights[right]
        if bag.nodes[missing].count < min_rows:
            values[parent] = values[missing] = total / weight
        else:
            total += weights[missing] * values[missing]
            values[parent] = total / (weight + weights[missing])
        if bag.nodes[missing].count == 0:
            weights[missing] = weights[parent]
