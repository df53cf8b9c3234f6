"""The stored trees, and what is read from them: scores, influence and partial dependence."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.jit import kernel

#: For kernels that allocate nothing. Without it, numba counts references to every array in a
#: tuple at every call, which costs more than growing a small tree.
lean_kernel = kernel(_nrt=False)
#: A lean kernel can return a view only if it is inlined.
view_kernel = kernel(inline="always")

LEFT, RIGHT, MISSING = 0, 1, 2
NONE = -1

#: Split s of a tree divides the node `parent` into the nodes 3s + 1 + (LEFT, RIGHT, MISSING).
#: The root is node 0. A tree that stopped early has the variable NONE in its remaining splits.
SPLIT = np.dtype([("parent", "i4"), ("variable", "i4"), ("threshold", "f8"), ("gain", "f8")])

_BLOCK_ROWS = 1024


class Trees(NamedTuple):
    """All trees of a fit."""

    splits: Array  #: (n_trees, depth) of SPLIT
    goes_left: Bools  #: (n_trees, depth, most levels), for splits on a factor
    values: Floats  #: (n_trees, 3 depth + 1), already shrunk
    weights: Floats  #: (n_trees, 3 depth + 1)
    n_levels: Ints  #: (n_features,); 0 for a column that is cut as a number


def empty_trees(n_trees: int, depth: int, n_levels: Ints) -> Trees:
    splits = np.zeros((n_trees, depth), SPLIT)
    splits["variable"] = NONE
    goes_left = np.zeros((n_trees, depth, n_levels.max()), bool)
    shape = (n_trees, 3 * depth + 1)
    return Trees(splits, goes_left, np.zeros(shape), np.zeros(shape), n_levels)


@lean_kernel
def first_child(split: int) -> int:
    return 3 * split + 1


@lean_kernel
def count_splits(trees: Trees, tree: int) -> int:
    count = 0
    while count < trees.splits.shape[1] and trees.splits[tree, count].variable != NONE:
        count += 1
    return count


@lean_kernel
def last_leaf(trees: Trees, tree: int) -> int:
    """The leaf of a row that lacks every value, which is the last in depth-first order."""
    node = 0
    for s in range(count_splits(trees, tree)):
        if trees.splits[tree, s].parent == node:
            node = first_child(s) + MISSING
    return node


@lean_kernel
def route(trees: Trees, tree: int, s: int, column: Floats, node_of: Ints) -> None:
    """Move the rows that are in the parent of split `s` on to its children.

    Passing over all rows without a branch is quicker than following each row down the tree.
    """
    split = trees.splits[tree, s]
    parent, threshold, child = np.uint8(split.parent), split.threshold, first_child(s)
    if trees.n_levels[split.variable]:
        goes_left = trees.goes_left[tree, s]
        for i in range(node_of.size):
            code = column[i]
            side = MISSING if np.isnan(code) else RIGHT - goes_left[np.uint32(code)]
            node_of[i] += (node_of[i] == parent) * (child + side - parent)
    else:
        for i in range(node_of.size):
            side = MISSING if np.isnan(column[i]) else RIGHT - (column[i] < threshold)
            node_of[i] = np.uint8(child + side) if node_of[i] == parent else node_of[i]


@kernel
def add_trees(trees: Trees, start: int, stop: int, columns: Floats, scores: Floats) -> None:
    """Add the trees `start` to `stop` - 1 to the scores of the rows in `columns` (p, n)."""
    nodes = np.empty(_BLOCK_ROWS, np.uint8)
    for low in range(0, scores.size, _BLOCK_ROWS):
        _add_to_block(trees, start, stop, columns, low, scores[low : low + _BLOCK_ROWS], nodes)


@lean_kernel
def _add_to_block(
    trees: Trees, start: int, stop: int, columns: Floats, low: int, scores: Floats, nodes: Ints
) -> None:
    node_of = nodes[: scores.size]
    for tree in range(start, stop):
        for i in range(scores.size):
            node_of[i] = 0
        for s in range(count_splits(trees, tree)):
            route(trees, tree, s, columns[trees.splits[tree, s].variable][low:], node_of)
        values = trees.values[tree]
        for i in range(scores.size):
            scores[i] += values[node_of[i]]


def relative_influence(trees: Trees, n_trees: int) -> Floats:
    """Each variable's total gain in the first `n_trees` trees."""
    splits = trees.splits[:n_trees]
    made = splits[splits["variable"] != NONE]
    return np.bincount(made["variable"], made["gain"], len(trees.n_levels)).astype(float)


def partial_dependence(trees: Trees, n_trees: int, grid: dict[int, Floats]) -> Floats:
    """Friedman's weighted walk, for grid points given as one array per plotted variable."""
    points = np.arange(len(next(iter(grid.values()))))
    total = np.zeros(points.size)
    for tree in range(n_trees):
        shares = {0: np.ones(points.size)}
        for s in range(count_splits(trees, tree)):
            parent, variable, _, _ = trees.splits[tree, s].item()
            children = first_child(s) + np.arange(3)
            if variable in grid:
                node_of = np.full(points.size, parent, np.uint8)
                route(trees, tree, s, grid[variable], node_of)
                parts = children[:, None] == node_of
            else:
                left, right, _ = trees.weights[tree, children]
                parts = np.array([[left], [right], [0.0]]) / (left + right)
            shares.update(zip(children.tolist(), parts * shares.pop(parent), strict=True))
        for leaf, share in shares.items():
            total += share * trees.values[tree, leaf]
    return total


def tree_table(trees: Trees, tree: int) -> pd.DataFrame:
    """One tree as ``pretty.gbm.tree`` shows it, plus the factor levels that go left."""
    split_of = {int(trees.splits[tree, s]["parent"]): s for s in range(count_splits(trees, tree))}
    rows: list[dict[str, Any]] = []

    def visit(node: int) -> int:
        place, value = len(rows), trees.values[tree, node]
        row = {"split_var": NONE, "split_code_pred": value}
        row |= {"left_node": NONE, "right_node": NONE, "missing_node": NONE}
        row |= {"error_reduction": 0.0, "weight": trees.weights[tree, node], "prediction": value}
        row["left_levels"] = ()
        rows.append(row)
        if node in split_of:
            s = split_of[node]
            _, variable, threshold, gain = trees.splits[tree, s].item()
            row |= {"split_var": variable, "split_code_pred": threshold, "error_reduction": gain}
            row["left_levels"] = tuple(np.flatnonzero(trees.goes_left[tree, s]).tolist())
            for side, name in enumerate(["left_node", "right_node", "missing_node"]):
                row[name] = visit(first_child(s) + side)
        return place

    visit(0)
    return pd.DataFrame(rows)
