"""A tree as a table of nodes, each before its left branch and that before its right."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.jit import kernel

LEAF = -1

NODE = np.dtype(
    [
        # R's numbering: the root is 1, and the children of k are 2k and 2k + 1.
        ("number", np.int64),
        ("weight", np.float64),
        ("deviance", np.float64),
        ("misclassified", np.float64),
        # The mean, or the code of the predicted class.
        ("value", np.float64),
        ("predictor", np.int64),
        # A number goes left if it is under `cut`, which lies between these two training values.
        ("cut", np.float64),
        ("below", np.float64),
        ("above", np.float64),
        # Bit masks of a factor's levels; both are 0 for a numeric predictor.
        ("left_levels", np.int64),
        ("right_levels", np.int64),
    ]
)


@dataclass(frozen=True)
class Tree:
    """`nodes` is an array of `NODE`; `shares` has shape (n_nodes, n_classes), 0 for regression."""

    nodes: Array
    shares: Floats

    @cached_property
    def is_leaf(self) -> Bools:
        return self.nodes["predictor"] == LEAF

    @cached_property
    def right_child(self) -> Ints:
        """The position of each node's right child, or 0 for a leaf. The left child comes next."""
        numbers = self.nodes["number"].tolist()
        position = {number: k for k, number in enumerate(numbers)}
        return np.array([position.get(2 * number + 1, 0) for number in numbers])

    @cached_property
    def parent(self) -> Ints:
        """The position of each node's parent, or -1 for the root."""
        parent, splits = np.full(len(self.nodes), -1), np.flatnonzero(~self.is_leaf)
        parent[splits + 1] = parent[self.right_child[splits]] = splits
        return parent

    def descend(self, x: Floats) -> Ints:
        """Where each row ends: at a leaf, or earlier if its value is missing or new to a node."""
        ends = np.empty(len(x), np.int64)
        layout = x if x.flags.c_contiguous or x.flags.f_contiguous else np.ascontiguousarray(x)
        row_step, column_step = (stride // x.itemsize for stride in layout.strides)
        _descend(self.nodes, self.right_child, layout.ravel("K"), row_step, column_step, ends)
        return ends

    def snip(self, splits_kept: Bools) -> "Tree":
        """The subtree with only these splits, which include the ancestors of each."""
        kept = splits_kept[self.parent] | (self.parent < 0)
        nodes = self.nodes[kept]
        nodes["predictor"][~splits_kept[kept]] = LEAF
        return Tree(nodes, self.shares[kept])


@kernel
def _descend(
    nodes: Array, right_child: Ints, x: Floats, row_step: int, column_step: int, ends: Ints
) -> None:
    for row in range(len(ends)):
        k = 0
        while nodes[k].predictor != LEAF:
            node = nodes[k]
            value = x[row * row_step + node.predictor * column_step]
            if np.isnan(value):
                break
            if node.left_levels == 0:
                k = k + 1 if value < node.cut else right_child[k]
            elif node.left_levels >> int(value) & 1:
                k += 1
            elif node.right_levels >> int(value) & 1:
                k = right_child[k]
            else:
                break
        ends[row] = k
