"""The rows that one tree is grown on, and the leaves that they are in."""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.trees import first_child, lean_kernel, view_kernel
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.twister import fill_uniform

OUT_OF_BAG = 255

#: `total`, `weight` and `count` are the running sums that the parent's split search left behind,
#: as in R; summing the node's rows again would round differently. The rows are `start:stop`.
NODE = np.dtype(
    [("total", "f8"), ("weight", "f8"), ("count", "i8"), ("start", "i8"), ("stop", "i8")]
)


class Bag(NamedTuple):
    """Work space for the tree being grown."""

    weights: Floats  #: (n_rows,)
    residuals: Floats  #: (n_train,), set for the rows in the bag
    rows: Ints  #: (n_bag,): leaf by leaf, and within a leaf in data order
    nodes: Array  #: (3 depth + 1,) of NODE
    leaf_of: Ints  #: (n_rows,)
    bag_leaf_of: Ints  #: (n_train,): `leaf_of`, or OUT_OF_BAG
    last_leaf_count: Ints  #: (1,): rows in the last leaf of the latest tree that had a split
    spare_rows: Ints  #: (n_train + 1,)
    spare_numbers: Floats  #: (n_train,)


def empty_bag(weights: Floats, n_train: int, n_bag: int, depth: int) -> Bag:
    return Bag(
        weights,
        np.zeros(n_train),
        np.empty(n_bag, np.uint32),
        np.zeros(3 * depth + 1, NODE),
        np.empty(weights.size, np.uint8),
        np.empty(n_train, np.uint8),
        np.zeros(1, np.int64),
        np.empty(n_train + 1, np.uint32),
        np.empty(n_train),
    )


@lean_kernel
def draw_bag(bag: Bag, state: State) -> None:
    """Selection sampling. R draws for every training row, even once the bag is full."""
    draws, taken = bag.spare_numbers, 0
    fill_uniform(state, draws)
    for row in range(draws.size):
        # Against a whole number, the product's whole part decides as the product would.
        is_taken = int(draws[row] * (draws.size - row)) < bag.rows.size - taken
        bag.bag_leaf_of[row] = OUT_OF_BAG * (not is_taken)
        bag.spare_rows[np.uint32(taken)] = row
        taken += is_taken
    for i in range(bag.rows.size):
        bag.rows[i] = bag.spare_rows[i]
    for row in range(bag.leaf_of.size):
        bag.leaf_of[row] = 0


@lean_kernel
def sum_root(bag: Bag) -> None:
    total = weight = 0.0
    for row in bag.rows:
        total += bag.weights[row] * bag.residuals[row]
        weight += bag.weights[row]
    root = bag.nodes[0]
    root.total, root.weight, root.count = total, weight, bag.rows.size
    root.start, root.stop = 0, bag.rows.size


@view_kernel
def rows_of(bag: Bag, node: int) -> Ints:
    return bag.rows[bag.nodes[node].start : bag.nodes[node].stop]


@lean_kernel
def partition(bag: Bag, parent: int, s: int) -> None:
    """Share the parent's rows among the children of split `s`, once `leaf_of` has moved on."""
    rows, spare, offset = rows_of(bag, parent), bag.spare_rows, bag.nodes[parent].start
    n_placed = 0
    for child in range(first_child(s), first_child(s) + 3):
        bag.nodes[child].start = offset + n_placed
        if n_placed < rows.size:
            for row in rows:
                spare[np.uint32(n_placed)] = row
                n_placed += bag.leaf_of[row] == child
        bag.nodes[child].stop = offset + n_placed
    for i in range(rows.size):
        rows[i] = spare[i]
    for row in range(bag.bag_leaf_of.size):
        leaf = bag.leaf_of[row]
        bag.bag_leaf_of[row] = np.uint8(OUT_OF_BAG) if bag.bag_leaf_of[row] == OUT_OF_BAG else leaf
