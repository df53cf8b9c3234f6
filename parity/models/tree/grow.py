"""Growing a tree by recursive partitioning."""

import math

import numpy as np
from scipy.special import xlogy

from parity.models.tree.factor_splits import best_division
from parity.models.tree.impurity import purity
from parity.models.tree.nodes import LEAF, NODE, Tree
from parity.models.tree.numeric_splits import best_cut, shell_sort
from parity.models.tree.problem import Control, Layout, Problem, Rows
from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.jit import kernel

#: R numbers its nodes with 32-bit integers.
MOST_DEPTH = 30
#: A split must be able to beat this share of the root's deviance.
NEGLIGIBLE = 1e-6
_EPSILON = float(np.finfo(float).eps)


def grow_tree(rows: Rows, layout: Layout, control: Control) -> Tree:
    """Grow a tree on complete rows of positive weight."""
    columns = np.ascontiguousarray(rows.x.T)
    counts = np.arange(len(rows.y) + 1.0 if (rows.weights == 1).all() else 0.0)
    problem = Problem(
        columns=columns,
        y=rows.y,
        weights=rows.weights,
        n_levels=layout.n_levels,
        in_order=layout.in_order,
        n_classes=layout.n_classes,
        xlogx=xlogy(counts, counts),
        mincut=control.mincut,
        gini=control.gini,
        keep_r_faults=control.keep_r_faults,
    )
    # Each node owns one stretch of every list: its rows by each predictor and, last, in row order.
    lists = np.empty((len(columns) + 1, len(rows.y)), np.uint32)
    lists[-1] = np.arange(len(rows.y))
    for j in np.flatnonzero(layout.n_levels == 0):
        lists[j] = np.argsort(columns[j])
    nodes = np.empty(2 * len(rows.y), NODE)
    shares = np.empty((len(nodes), layout.n_classes))
    size = _grow(problem, control.minsize, control.mindev, lists, nodes, shares)
    if size < 0:
        raise ValueError(
            f"maximum depth reached: the tree is more than {MOST_DEPTH} splits deep; "
            "raise mindev, mincut or minsize"
        )
    tree = Tree(nodes[:size].copy(), shares[:size].copy())
    _round_cuts(tree.nodes, control.keep_r_faults)
    return tree


def _round_cuts(nodes: Array, keep_r_faults: bool) -> None:
    """R predicts from its labels, which hold 6 digits, even if that moves training rows across."""
    rounded = np.array([float(f"{cut:g}") for cut in nodes["cut"].tolist()])
    harmless = (nodes["below"] < rounded) & (rounded <= nodes["above"])
    nodes["cut"] = np.where(harmless | keep_r_faults, rounded, nodes["cut"])


@kernel
def _grow(
    problem: Problem, minsize: int, mindev: float, lists: Ints, nodes: Array, shares: Floats
) -> int:
    """Fill in `nodes` and `shares`, and return how many there are; -1 if the tree is too deep."""
    goes_left = np.empty(len(problem.y), np.bool_)
    spare = np.empty(lists.shape[1], np.uint32)
    pending = [(1, -1, 0, lists.shape[1])]
    size = 0
    while pending:
        number, parent, start, stop = pending.pop()
        node, rows = nodes[size], lists[-1, start:stop]
        node.number, node.predictor, node.left_levels, node.right_levels = number, LEAF, 0, 0
        node.cut = node.below = node.above = np.nan
        _describe(problem, rows, parent, node, shares[size])
        if problem.gini:
            to_beat = node.weight * (1 - purity(shares[size], 1.0))
        else:
            to_beat = node.deviance - mindev * nodes[0].deviance
        if node.weight >= minsize and to_beat > NEGLIGIBLE * nodes[0].deviance:
            _choose_split(problem, lists, start, stop, to_beat, node)
        if node.predictor != LEAF:
            if number >> MOST_DEPTH:
                return -1
            middle = start + _mark_left(problem, rows, node, goes_left)
            for j in range(len(lists)):
                if j == len(lists) - 1 or problem.n_levels[j] == 0:
                    _partition(lists[j, start:stop], goes_left, spare)
            pending.append((2 * number + 1, size, middle, stop))
            pending.append((2 * number, size, start, middle))
        size += 1
    return size


@kernel
def _describe(problem: Problem, rows: Ints, parent: int, node: np.record, shares: Floats) -> None:
    """Fill in a node's weight, prediction and deviance, adding in row order as R does."""
    y, weights = problem.y, problem.weights
    total = sum_y = deviance = misclassified = 0.0
    shares[:] = 0.0
    for row in rows:
        total += weights[row]
        if problem.n_classes:
            shares[int(y[row])] += weights[row]
        else:
            sum_y += weights[row] * y[row]
    if problem.n_classes:
        # R gives a tie to the class of the training row whose position is that of the parent node.
        majority = int(y[parent]) if 0 <= parent < len(y) else 0
        most = shares[majority]
        log_shares = np.empty(len(shares))
        for k in range(len(shares)):
            if shares[k] > most:
                majority, most = k, shares[k]
            shares[k] /= total
            log_shares[k] = np.log(shares[k])
        for row in rows:
            deviance -= 2 * weights[row] * log_shares[int(y[row])]
            misclassified += weights[row] * (y[row] != majority)
        node.value = majority
    else:
        node.value = mean = sum_y / total
        for row in rows:
            deviance += weights[row] * (y[row] - mean) * (y[row] - mean)
    node.weight, node.deviance, node.misclassified = total, deviance, misclassified


@kernel
def _choose_split(
    problem: Problem, lists: Ints, start: int, stop: int, to_beat: float, node: np.record
) -> None:
    """Give the node the split of least impurity under `to_beat`; the first predictor wins a tie.

    The order of tied values reaches the last bits of R's sums, and those settle close contests. So
    the presorted lists only pick out the contenders, which are then sorted as R sorts them.
    """
    rows, n_predictors = lists[-1, start:stop], len(problem.columns)
    screened = np.empty(n_predictors)
    least = to_beat
    for j in range(n_predictors):
        if problem.n_levels[j]:
            screened[j] = best_division(problem, j, rows)[0]
        else:
            screened[j] = best_cut(problem, j, lists[j, start:stop], node.weight)[0]
        least = min(least, screened[j])

    contending = least + _rounding_slack(problem, node, len(rows))
    for j in range(n_predictors):
        if screened[j] > contending:
            continue
        if problem.n_levels[j]:
            value, left, right = best_division(problem, j, rows)
            if value < to_beat:
                to_beat, node.predictor, node.left_levels, node.right_levels = value, j, left, right
            continue
        x, ordered = problem.columns[j], lists[j, start:stop]
        if contending > least and _has_ties(x, ordered):
            ordered = rows.copy()
            shell_sort(x, ordered)
        value, n_left = best_cut(problem, j, ordered, node.weight)
        if value < to_beat:
            to_beat, node.predictor, node.left_levels, node.right_levels = value, j, 0, 0
            node.below, node.above = x[ordered[n_left - 1]], x[ordered[n_left]]
            # Between neighbouring doubles the midpoint may round down to the lower one.
            node.cut = max((node.below + node.above) / 2, np.nextafter(node.below, np.inf))


@kernel
def _rounding_slack(problem: Problem, node: np.record, n_rows: int) -> float:
    """A bound on how far the order of tied values can move an impurity."""
    unweighted = len(problem.xlogx) > 0
    if problem.keep_r_faults and not unweighted:
        return np.inf
    if problem.n_classes == 0:
        return 16 * n_rows * _EPSILON * (node.deviance + node.weight * node.value**2)
    if unweighted:
        return 0.0
    return 16 * n_rows * _EPSILON * node.weight * (abs(math.log(node.weight)) - math.log(_EPSILON))


@kernel
def _has_ties(x: Floats, ordered: Ints) -> bool:
    ties = 0
    for i in range(1, len(ordered)):
        ties += x[ordered[i]] == x[ordered[i - 1]]
    return ties > 0


@kernel
def _mark_left(problem: Problem, rows: Ints, node: np.record, goes_left: Bools) -> int:
    x, n_left = problem.columns[node.predictor], 0
    for row in rows:
        if node.left_levels:
            goes_left[row] = node.left_levels >> int(x[row]) & 1
        else:
            goes_left[row] = x[row] < node.cut
        n_left += goes_left[row]
    return n_left


@kernel
def _partition(rows: Ints, goes_left: Bools, spare: Ints) -> None:
    """Move the rows that go left to the front, keeping the order on each side."""
    n_left = n_right = 0
    for i in range(len(rows)):
        row = rows[n_left] = spare[n_right] = rows[i]
        n_left += goes_left[row]
        n_right += not goes_left[row]
    for i in range(n_right):
        rows[n_left + i] = spare[i]
