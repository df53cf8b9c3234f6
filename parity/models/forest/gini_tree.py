"""Growing one classification tree, breadth first."""

from typing import NamedTuple

import numpy as np

from parity.models.forest.gini_split import GiniSpace, Sample, best_split, sum_and_squares
from parity.models.forest.ranking import Predictors, SortSpace, sort_rows
from parity.models.forest.trees import Growth
from parity.models.forest.votes import choose_class
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.jit import kernel


class GiniTree(NamedTuple):
    """The tree being grown. Node i holds ``rows[spans[i, 0]:spans[i, 1]]``, each row once."""

    rows: Ints
    spans: Ints
    #: Weight by node and class.
    totals: Floats
    spare_rows: Ints


def gini_tree(n_rows: int, n_classes: int, max_nodes: int) -> GiniTree:
    return GiniTree(
        rows=np.empty(n_rows, np.uint32),
        spans=np.empty((max_nodes, 2), np.int64),
        totals=np.empty((max_nodes, n_classes)),
        spare_rows=np.empty(n_rows, np.uint32),
    )


@kernel(_nrt=False)
def plant(tree: GiniTree, sample: Sample, class_weights: Floats, drawn: Ints) -> int:
    """Weigh the `drawn` rows and put them in the root. Returns how many classes they hold."""
    weights, totals = sample.weights, tree.totals[0]
    for row in range(weights.size):
        weights[row] = 0.0
    for k in range(totals.size):
        totals[k] = 0.0
    for i in range(drawn.size):
        label = sample.labels[drawn[i]]
        weights[drawn[i]] += class_weights[label]
        totals[label] += class_weights[label]
    count = np.uint64(0)
    for row in range(weights.size):
        tree.rows[count] = row
        count += np.uint64(weights[row] > 0)
    tree.spans[0, 0], tree.spans[0, 1] = 0, count
    return _count_classes(totals)


@kernel(_nrt=False)
def _count_classes(totals: Floats) -> int:
    count = 0
    for k in range(totals.size):
        count += totals[k] > 0
    return count


@kernel(_nrt=False)
def grow_gini_tree(
    state: State,
    x: Predictors,
    sample: Sample,
    growth: Growth,
    tree: GiniTree,
    space: GiniSpace,
    sorting: SortSpace,
    nodes: Array,
    gains: Floats,
) -> int:
    """Grow a planted tree into `nodes`, add to each variable's `gains`, and return its size."""
    current, n_nodes = 0, 1
    while current < n_nodes:
        node, totals = nodes[current], tree.totals[current]
        start, stop = tree.spans[current, 0], tree.spans[current, 1]
        node.variable, node.left, node.split, node.value = 0, 0, 0.0, 0.0
        is_open = current == 0 or (stop - start > growth.nodesize and _count_classes(totals) > 1)
        current += 1
        if not is_open or n_nodes + 2 > growth.max_nodes:
            continue
        rows = tree.rows[start:stop]
        variable, cut, score = best_split(
            state, x, sample, rows, totals, growth.mtry, space, sorting
        )
        if variable < 0:
            continue
        weight, squares = sum_and_squares(totals)
        gains[variable] += max(0.0, score - squares / weight)
        node.variable, node.left = variable, n_nodes
        is_factor = x.n_levels[variable] > 0
        if is_factor:
            node.split = cut
        else:
            values = x.distinct[variable]
            node.split = (values[cut & 0xFFFFFFFF] + values[cut >> 32]) / 2
            if not sample.has_whole_weights:
                # R sums the children's weights in the order of the split variable.
                sort_rows(x.ranks[variable], rows, sorting)
                for i in range(rows.size):
                    rows[i] = sorting.ordered[i].row
        middle = start + _partition(x.ranks[variable], is_factor, cut, rows, tree.spare_rows)
        _add_child(tree, sample, n_nodes, start, middle)
        _add_child(tree, sample, n_nodes + 1, middle, stop)
        n_nodes += 2
    for i in range(n_nodes):
        if nodes[i].left == 0:
            nodes[i].value = choose_class(state, tree.totals[i], 0, True)
    return n_nodes


@kernel(_nrt=False)
def _partition(ranks: Array, is_factor: bool, cut: int, rows: Ints, spare: Ints) -> int:
    """Move the rows that go left to the front, keeping each side's order, and count them."""
    n_left, n_right = np.uint64(0), np.uint64(0)
    for i in range(rows.size):
        row = rows[i]
        grade = np.int64(ranks[row].grade)
        goes_left = (cut >> grade) & 1 == 1 if is_factor else grade < cut >> 32
        rows[n_left], spare[n_right] = row, row
        n_left += np.uint64(goes_left)
        n_right += np.uint64(not goes_left)
    for j in range(n_right):
        rows[n_left + j] = spare[j]
    return np.int64(n_left)  # type: ignore[return-value]


@kernel(_nrt=False)
def _add_child(tree: GiniTree, sample: Sample, child: int, start: int, stop: int) -> None:
    tree.spans[child, 0], tree.spans[child, 1] = start, stop
    rows, totals = tree.rows[start:stop], tree.totals[child]
    for k in range(totals.size):
        totals[k] = 0.0
    for i in range(rows.size):
        totals[sample.labels[rows[i]]] += sample.weights[rows[i]]
