"""Growing one regression tree, breadth first."""

from typing import NamedTuple

import numpy as np

from parity.models.forest.ranking import Predictors, SortSpace
from parity.models.forest.trees import Growth
from parity.models.forest.variance_split import VarianceSpace, average_levels, best_split, sort_as_r
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.jit import kernel


class VarianceTree(NamedTuple):
    """The tree being grown. Node i holds ``entries[spans[i, 0]:spans[i, 1]]``, with repeats."""

    entries: Ints
    spans: Ints
    spare_entries: Ints


def variance_tree(n_drawn: int, max_nodes: int) -> VarianceTree:
    entries, spare = np.empty((2, n_drawn), np.uint32)
    return VarianceTree(entries, np.empty((max_nodes, 2), np.int64), spare)


@kernel(_nrt=False)
def grow_variance_tree(
    state: State,
    x: Predictors,
    y: Floats,
    drawn: Ints,
    growth: Growth,
    tree: VarianceTree,
    space: VarianceSpace,
    sorting: SortSpace,
    nodes: Array,
    gains: Floats,
) -> int:
    """Grow a tree on the `drawn` rows into `nodes`, add to `gains`, and return its size."""
    for i in range(drawn.size):
        tree.entries[i] = drawn[i]
    tree.spans[0, 0], tree.spans[0, 1] = 0, drawn.size
    nodes[0].value = _running_means(y, drawn, drawn[:0])[0]
    current, n_nodes = 0, 1
    while current < n_nodes:
        node = nodes[current]
        start, stop = tree.spans[current, 0], tree.spans[current, 1]
        node.variable, node.left, node.split = 0, 0, 0.0
        is_open = current == 0 or stop - start > growth.nodesize
        current += 1
        if not is_open or n_nodes + 2 > growth.max_nodes:
            continue
        entries = tree.entries[start:stop]
        variable, threshold, gain, last_picked = best_split(
            state, x, y, entries, entries.size * node.value, growth.mtry, space, sorting
        )
        if variable < 0:
            continue
        gains[variable] += gain
        node.variable, node.left, node.split = variable, n_nodes, threshold
        ranks, values = x.ranks[variable], x.distinct[variable]
        if x.n_levels[variable]:
            average_levels(ranks, x.n_levels[variable], y, entries, space)
            values = space.level_means[: x.n_levels[variable]]
            node.split = _levels_below(values, threshold)
        n_left = _partition(ranks, values, threshold, entries, tree.spare_entries)
        # A stale threshold can leave a side empty, and R then makes up a child of one entry.
        if n_left == entries.size:
            n_left -= 1
        elif n_left == 0:
            sort_as_r(x, last_picked, y, entries, space)
            for i in range(entries.size - 1, 0, -1):
                entries[i] = entries[i - 1]
            entries[0], n_left = drawn[start + space.order[0]], 1
        left, right = n_nodes, n_nodes + 1
        tree.spans[left, 0], tree.spans[left, 1] = start, start + n_left
        tree.spans[right, 0], tree.spans[right, 1] = start + n_left, stop
        nodes[left].value, nodes[right].value = _running_means(
            y, entries[:n_left], entries[n_left:]
        )
        n_nodes += 2
    return n_nodes


@kernel(_nrt=False)
def _levels_below(means: Floats, threshold: float) -> int:
    levels = 0
    for level in range(means.size):
        levels |= (means[level] < threshold) << level
    return levels


@kernel(_nrt=False)
def _partition(ranks: Array, values: Floats, threshold: float, entries: Ints, spare: Ints) -> int:
    """Move the entries that go left to the front, keeping each side's order, and count them."""
    n_left, n_right = np.uint64(0), np.uint64(0)
    for i in range(entries.size):
        row = entries[i]
        goes_left = values[ranks[row].grade] <= threshold
        entries[n_left], spare[n_right] = row, row
        n_left += np.uint64(goes_left)
        n_right += np.uint64(not goes_left)
    for j in range(n_right):
        entries[n_left + j] = spare[j]
    return np.int64(n_left)  # type: ignore[return-value]


@kernel(_nrt=False)
def _running_means(y: Floats, left: Ints, right: Ints) -> tuple[float, float]:
    """Both sides' means by R's recurrence, together so that their divisions overlap."""
    left_mean, right_mean = 0.0, 0.0
    for i in range(max(left.size, right.size)):
        if i < left.size:
            left_mean = (i * left_mean + y[left[i]]) / (i + 1)
        if i < right.size:
            right_mean = (i * right_mean + y[right[i]]) / (i + 1)
    return left_mean, right_mean
