"""How trees are stored, and how rows find their leaves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.jit import kernel

#: `left` counts from the tree's root and is 0 in a leaf; the right child follows the left one.
#: `split` is a threshold, or for a factor the sum of 2 ** level over the levels that go left.
#: `value` is a regression node's mean, or a classification leaf's class.
NODE = np.dtype(
    [("split", np.float64), ("variable", np.uint32), ("left", np.uint32), ("value", np.float64)],
    align=True,
)
#: The most levels of a factor: its split must fit the bits of a double.
MAX_LEVELS = 53
_TRAVELLER = np.dtype([("row", np.uint32), ("node", np.uint32)], align=True)
_BLOCK_CELLS = 2**17
#: From this many rows on, a node is worth a loop of its own.
_CROWD = 24


class Growth(NamedTuple):
    """What limits a tree."""

    mtry: int
    nodesize: int
    max_nodes: int


class Routes(NamedTuple):
    """Scratch space for `find_leaves`, which leaves each row's node in `leaves`."""

    leaves: Ints
    travellers: Array
    #: Two lists of rows, and the crowds in them that await a split: node, list, start and stop.
    lists: Ints
    crowds: Ints


def routes_for(n_rows: int) -> Routes:
    return Routes(
        np.empty(n_rows, np.uint32),
        np.empty(n_rows, _TRAVELLER),
        np.empty((2, n_rows), np.uint32),
        np.empty((n_rows.bit_length() + 2, 4), np.int64),
    )


@dataclass(frozen=True)
class Forest:
    """All trees end to end: tree t is ``nodes[starts[t]:starts[t + 1]]``, in R's node order."""

    nodes: Array
    starts: Ints
    n_levels: Ints

    @property
    def ntree(self) -> int:
        return self.starts.size - 1

    def table(self, tree: int) -> pd.DataFrame:
        """One tree's nodes. A leaf has -1 for its children and its variable."""
        nodes = self.nodes[self.starts[tree] : self.starts[tree + 1]]
        left, is_leaf = nodes["left"].astype(np.int64), nodes["left"] == 0
        table = {
            "left": np.where(is_leaf, -1, left),
            "right": np.where(is_leaf, -1, left + 1),
            "variable": np.where(is_leaf, -1, nodes["variable"].astype(np.int64)),
            "split": nodes["split"],
            "prediction": nodes["value"],
        }
        return pd.DataFrame(table).rename_axis("node")

    def leaves(self, x: Floats) -> Ints:
        """The leaf that each row reaches in each tree, of shape (n_rows, ntree)."""
        leaves = np.empty((len(x), self.ntree), np.int64)
        for rows, block, every_row, routes in blocks(x):
            _list_leaves(
                self.nodes, self.starts, self.n_levels, block, every_row, routes, leaves[rows]
            )
        return leaves

    def sum_values(self, x: Floats) -> Floats:
        """Each row's sum of leaf values, tree by tree in order."""
        sums = np.zeros(len(x))
        for rows, block, every_row, routes in blocks(x):
            _add_values(
                self.nodes, self.starts, self.n_levels, block, every_row, routes, sums[rows]
            )
        return sums

    def sum_shares(self, x: Floats, leaf_shares: Floats) -> Floats:
        """Each row's sum over trees of `leaf_shares`, which has a row for each leaf in turn."""
        leaf_number = np.cumsum(self.nodes["left"] == 0) - 1
        sums, size = np.zeros((len(x), leaf_shares.shape[1])), 4096
        for start in range(0, len(x), size):
            reached = leaf_number[self.leaves(x[start : start + size]) + self.starts[:-1]]
            for leaves in reached.T:
                sums[start : start + size] += leaf_shares[leaves]
        return sums

    def count_votes(self, x: Floats, n_classes: int) -> Floats:
        """The trees that vote for each class, of shape (n_rows, n_classes)."""
        votes = np.zeros((len(x), n_classes))
        for rows, block, every_row, routes in blocks(x):
            _add_votes(
                self.nodes, self.starts, self.n_levels, block, every_row, routes, votes[rows]
            )
        return votes


def join_trees(batches: list[Array], sizes: Ints, n_levels: Ints) -> Forest:
    return Forest(np.concatenate(batches), np.append(0, np.cumsum(sizes)), n_levels)


def blocks(x: Floats) -> Iterator[tuple[slice, Floats, Ints, Routes]]:
    """Split `x` into blocks of columns that stay in the cache while all the trees pass."""
    size = min(len(x), max(512, _BLOCK_CELLS // x.shape[1]))
    every_row, routes = np.arange(size, dtype=np.uint32), routes_for(size)
    for start in range(0, len(x), size):
        rows = slice(start, start + size)
        block = np.array(x[rows].T, order="C")
        yield rows, block, every_row[: block.shape[1]], routes


@kernel(_nrt=False)
def has_factors(n_levels: Ints) -> bool:
    total = 0
    for variable in range(n_levels.size):
        total += n_levels[variable]
    return total > 0


@kernel(_nrt=False)
def find_leaves(
    tree: Array, n_levels: Ints, any_factor: bool, columns: Floats, rows: Ints, routes: Routes
) -> None:
    """Set ``routes.leaves[row]`` for each of `rows`.

    A node that a crowd of rows reaches splits them in one tight loop. The stragglers then descend
    together, so that no step waits for the one before it.
    """
    leaves, travellers, lists, crowds = routes
    for i in range(rows.size):
        lists[0, i] = rows[i]
    _note_crowd(crowds[0], 0, 0, 0, rows.size)
    n_crowds, under_way = 1, 0
    while n_crowds:
        n_crowds -= 1
        at, side, start, stop = (
            crowds[n_crowds, 0],
            crowds[n_crowds, 1],
            crowds[n_crowds, 2],
            crowds[n_crowds, 3],
        )
        node, crowd = tree[at], lists[side, start:stop]
        if node.left == 0:
            for i in range(crowd.size):
                leaves[crowd[i]] = at
        elif crowd.size < _CROWD:
            waiting = travellers[under_way:]
            for i in range(crowd.size):
                waiting[i].row, waiting[i].node = crowd[i], at
            under_way += crowd.size
        else:
            is_factor, target = n_levels[node.variable] > 0, lists[1 - side, start:stop]
            middle = start + _divide(columns[node.variable], node.split, is_factor, crowd, target)
            # The smaller side goes first, which keeps the stack shallow.
            left_is_larger = 2 * middle > start + stop
            _note_crowd(crowds[n_crowds + 1 - left_is_larger], node.left, 1 - side, start, middle)
            _note_crowd(crowds[n_crowds + left_is_larger], node.left + 1, 1 - side, middle, stop)
            n_crowds += 2
    _descend_together(tree, n_levels, any_factor, columns, travellers[:under_way], leaves)


@kernel(_nrt=False)
def _note_crowd(crowd: Ints, node: int, side: int, start: int, stop: int) -> None:
    crowd[0], crowd[1], crowd[2], crowd[3] = node, side, start, stop


@kernel(_nrt=False)
def _divide(column: Floats, split: float, is_factor: bool, rows: Ints, target: Ints) -> int:
    """Fill `target` from the front with the rows that go left, and from the back with the rest."""
    front, back, levels = np.uint64(0), np.uint64(rows.size - 1), np.int64(split * is_factor)
    for i in range(rows.size):
        row = target[front] = target[back] = rows[i]
        goes_left = levels >> np.int64(column[row]) & 1 == 1 if is_factor else column[row] <= split
        front += np.uint64(goes_left)
        back -= np.uint64(not goes_left)
    return np.int64(front)  # type: ignore[return-value]


@kernel(_nrt=False)
def _descend_together(
    tree: Array, n_levels: Ints, any_factor: bool, columns: Floats, travellers: Array, leaves: Ints
) -> None:
    """Advance every row one level at a time. Those that have arrived drop out without a branch."""
    under_way = travellers.size
    while under_way:
        kept = np.uint64(0)
        for i in range(under_way):
            row, node = travellers[i].row, tree[travellers[i].node]
            value = columns[node.variable, row]
            goes_right = value > node.split
            if any_factor:
                is_factor = n_levels[node.variable] > 0
                levels = np.int64(node.split * is_factor)
                is_listed = (levels >> np.int64(value * is_factor)) & 1
                goes_right = (is_factor & (is_listed == 0)) | (goes_right & (not is_factor))
            child = np.uint32(node.left + np.uint32(goes_right))
            travellers[kept].row, travellers[kept].node, leaves[row] = row, child, child
            kept += np.uint64(tree[child].left != 0)
        under_way = np.int64(kept)  # type: ignore[assignment]


@kernel(_nrt=False)
def _list_leaves(
    nodes: Array, starts: Ints, n_levels: Ints, block: Floats, rows: Ints, routes: Routes, out: Ints
) -> None:
    any_factor = has_factors(n_levels)
    for t in range(starts.size - 1):
        find_leaves(nodes[starts[t] :], n_levels, any_factor, block, rows, routes)
        for row in range(rows.size):
            out[row, t] = routes.leaves[row]


@kernel(_nrt=False)
def _add_values(
    nodes: Array,
    starts: Ints,
    n_levels: Ints,
    block: Floats,
    rows: Ints,
    routes: Routes,
    sums: Floats,
) -> None:
    any_factor = has_factors(n_levels)
    for t in range(starts.size - 1):
        tree = nodes[starts[t] :]
        find_leaves(tree, n_levels, any_factor, block, rows, routes)
        for row in range(rows.size):
            sums[row] += tree[routes.leaves[row]].value


@kernel(_nrt=False)
def _add_votes(
    nodes: Array,
    starts: Ints,
    n_levels: Ints,
    block: Floats,
    rows: Ints,
    routes: Routes,
    votes: Floats,
) -> None:
    any_factor = has_factors(n_levels)
    for t in range(starts.size - 1):
        tree = nodes[starts[t] :]
        find_leaves(tree, n_levels, any_factor, block, rows, routes)
        for row in range(rows.size):
            votes[row, np.uint32(tree[routes.leaves[row]].value)] += 1
