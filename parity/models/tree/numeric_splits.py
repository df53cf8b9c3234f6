"""The best cut of a node on one numeric predictor."""

import numpy as np

from parity.models.tree.impurity import deviance, purity
from parity.models.tree.problem import Problem
from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel


@kernel
def shell_sort(keys: Floats, items: Ints) -> None:
    """Sort `items` by ``keys[item]`` with gaps 1, 4, 13, ..., which leaves ties in R's order."""
    gap = 1
    while gap <= len(items) // 9:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(gap, len(items)):
            item, place = items[i], i
            while place >= gap and keys[items[place - gap]] > keys[item]:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
        gap //= 3


@kernel
def best_cut(problem: Problem, predictor: int, ordered: Ints, total: float) -> tuple[float, int]:
    """The least impurity of a cut, and how many rows go left; the lowest cut wins a tie.

    `ordered` holds the node's rows sorted by the predictor, and `total` is their weight. Here
    `mincut` counts rows, whatever their weights.

    R has two faults. After the first cut it adds to the left side's weight that of training row i
    for the node's i-th lowest row. And its Gini index of the first cut is the right side's purity.
    """
    x, y, weights = problem.columns[predictor], problem.y, problem.weights
    first, last = problem.mincut, len(ordered) - problem.mincut
    while first <= last and x[ordered[first - 1]] == x[ordered[first]]:
        first += 1
    if first > last:
        return np.inf, 0

    regression = problem.n_classes == 0
    left, right = np.zeros(problem.n_classes), np.zeros(problem.n_classes)
    sum_y = sum_yy = left_y = n_left = 0.0
    for i, row in enumerate(ordered):
        if regression:
            sum_y += weights[row] * y[row]
            sum_yy += weights[row] * y[row] * y[row]
        elif i >= first:
            right[int(y[row])] += weights[row]

    least, best_size = np.inf, 0
    for i in range(last):
        row = ordered[i]
        n_left += weights[i] if problem.keep_r_faults and i >= first else weights[row]
        if regression:
            left_y += weights[row] * y[row]
        else:
            left[int(y[row])] += weights[row]
            right[int(y[row])] -= weights[row] if i >= first else 0.0
        if i + 1 < first or x[row] == x[ordered[i + 1]]:
            continue
        n_right = total - n_left
        if regression:
            right_y = sum_y - left_y
            value = sum_yy - left_y * left_y / n_left - right_y * right_y / n_right
        elif not problem.gini:
            value = deviance(left, right, n_left, n_right, problem.xlogx)
        elif problem.keep_r_faults and i + 1 == first:
            value = n_right * purity(right, n_right)
        else:
            value = total - n_left * purity(left, n_left) - n_right * purity(right, n_right)
        if value < least:
            least, best_size = value, i + 1
    return least, best_size
