"""Cost-complexity pruning (Breiman, Friedman, Olshen and Stone, 1984, chapter 10)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from parity.models.tree.nodes import Tree
from parity.models.tree.problem import Rows
from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel

Method = Literal["deviance", "misclass"]

#: Links this close to the weakest, relative to 1 plus its strength, are cut with it.
SAME_STRENGTH = 1e-4


@dataclass(frozen=True)
class Subtrees:
    """A nested sequence from `tree` down to its root. Subtree i is the best from ``k[i]`` up.

    ``cut_at[node]`` is the first subtree without that node's split, or 0 for a leaf.
    """

    tree: Tree
    k: Floats
    cut_at: Ints

    @property
    def sizes(self) -> Ints:
        return 1 + self._while_split(np.ones(len(self.cut_at))).astype(np.int64)

    def subtree(self, position: int) -> Tree:
        return self.tree.snip(self.cut_at > position)

    def position_at(self, k: Floats) -> Ints:
        return np.searchsorted(self.k, k, side="right") - 1

    def totals(self, losses: "Losses") -> Floats:
        """Each subtree's loss: that of its leaves, and of the rows that stop above them."""
        tree, passing = self.tree, losses.passing
        splits = np.flatnonzero(~tree.is_leaf)
        change = np.zeros(len(passing))
        children = passing[splits + 1] + passing[tree.right_child[splits]]
        change[splits] = children + losses.stopping[splits] - passing[splits]
        return passing[0] + self._while_split(change)

    def _while_split(self, per_node: Floats) -> Floats:
        """For each subtree, the sum of `per_node` over its splits."""
        by_cut = np.bincount(self.cut_at, per_node, minlength=len(self.k) + 1)
        return np.cumsum(by_cut[:0:-1])[::-1]


@dataclass(frozen=True)
class Losses:
    """Each node's loss on all the rows that reach it, and on those that go no further."""

    passing: Floats
    stopping: Floats


def training_losses(tree: Tree, method: Method) -> Losses:
    passing = tree.nodes["misclassified" if method == "misclass" else "deviance"].copy()
    return Losses(passing, np.where(tree.is_leaf, passing, 0.0))


def losses_on(tree: Tree, rows: Rows, method: Method, eps: float) -> Losses:
    """The losses of new rows. `eps` stands in for a predicted probability of zero."""
    predicted, ends = tree.nodes["value"], tree.descend(rows.x)
    n_nodes, n_classes = tree.shares.shape
    if n_classes == 0:
        passing, stopping = np.zeros(n_nodes), np.zeros(n_nodes)
        _squared_errors(
            tree.parent, predicted.copy(), ends, rows.y, rows.weights, passing, stopping
        )
        return Losses(passing, stopping)
    if method == "misclass":
        unit_loss = (predicted[:, None] != np.arange(n_classes)).astype(float)
    else:
        unit_loss = -2 * np.log(np.where(tree.shares > 0, tree.shares, eps))
    cells = ends * n_classes + rows.y.astype(np.int64)
    stopped = np.bincount(cells, rows.weights, unit_loss.size).reshape(unit_loss.shape)
    passed = stopped.copy()
    for node in range(n_nodes - 1, 0, -1):
        passed[tree.parent[node]] += passed[node]
    return Losses((passed * unit_loss).sum(axis=1), (stopped * unit_loss).sum(axis=1))


@kernel
def _squared_errors(
    parent: Ints,
    means: Floats,
    ends: Ints,
    y: Floats,
    weights: Floats,
    passing: Floats,
    stopping: Floats,
) -> None:
    for row, node in enumerate(ends):
        stopping[node] += weights[row] * (y[row] - means[node]) ** 2
        while node >= 0:
            passing[node] += weights[row] * (y[row] - means[node]) ** 2
            node = parent[node]


def weakest_links(tree: Tree, method: Method) -> Subtrees:
    """Cut the splits that save the least loss per extra leaf, until only the root is left."""
    if len(tree.nodes) == 1:
        raise ValueError("cannot prune a tree that is a single node")
    cut_at, k = np.zeros(len(tree.nodes), np.int64), np.full(len(tree.nodes), -np.inf)
    loss = training_losses(tree, method).passing
    length = _cut_weakest_links(tree.parent, tree.right_child, loss, cut_at, k)
    return Subtrees(tree, k[:length], cut_at)


@kernel
def _cut_weakest_links(
    parent: Ints, right_child: Ints, loss: Floats, cut_at: Ints, k: Floats
) -> int:
    n_nodes = len(loss)
    branch_loss, leaves, strength = loss.copy(), np.ones(n_nodes), np.empty(n_nodes)
    splits = [node for node in range(n_nodes) if right_child[node]]
    step = 0
    while splits:
        step += 1
        weakest = np.inf
        for node in splits[::-1]:
            branch_loss[node] = branch_loss[node + 1] + branch_loss[right_child[node]]
            leaves[node] = leaves[node + 1] + leaves[right_child[node]]
            strength[node] = (loss[node] - branch_loss[node]) / (leaves[node] - 1)
            weakest = min(weakest, strength[node])
        k[step] = weakest
        for node in splits:
            is_weak = strength[node] - weakest < SAME_STRENGTH * (1 + abs(weakest))
            if is_weak or (node > 0 and cut_at[parent[node]] > 0):
                cut_at[node], branch_loss[node], leaves[node] = step, loss[node], 1
        splits = [node for node in splits if cut_at[node] == 0]
    return step + 1
