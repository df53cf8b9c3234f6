"""The best division of a node by one factor."""

import numpy as np

from parity.models.tree.impurity import deviance, gini_of_groups, impurity_of_levels
from parity.models.tree.numeric_splits import shell_sort
from parity.models.tree.problem import Problem
from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel


@kernel
def best_division(problem: Problem, predictor: int, rows: Ints) -> tuple[float, int, int]:
    """The least impurity, and the levels that go left and right, as bit masks.

    Here `mincut` is a weight.
    """
    x, y, weights = problem.columns[predictor], problem.y, problem.weights
    # Per level: its weight, and its weight in each class or else its weighted sum of y.
    totals = np.zeros(problem.n_levels[predictor])
    sums = np.zeros((len(totals), max(problem.n_classes, 1)))
    total = sum_y = sum_yy = 0.0
    for row in rows:
        total += weights[row]
        totals[int(x[row])] += weights[row]
        if problem.n_classes:
            sums[int(x[row]), int(y[row])] += weights[row]
        else:
            sums[int(x[row]), 0] += weights[row] * y[row]
            sum_y += weights[row] * y[row]
            sum_yy += weights[row] * y[row] * y[row]

    levels = np.empty(len(totals), np.int64)
    m = 0
    for level in range(len(totals)):
        if totals[level] > 0:
            levels[m], totals[m] = level, totals[level]
            for k in range(sums.shape[1]):
                sums[m, k] = sums[level, k]
            m += 1
    if m < 2:
        return np.inf, 0, 0
    if m == 2:
        least, chosen = _two_levels(problem, totals[:2], sums[:2], sum_yy), 1
    else:
        in_order = problem.in_order[predictor]
        least, chosen = _many_levels(problem, in_order, totals[:m], sums[:m], total, sum_y, sum_yy)
    left = right = 0
    for i in range(m):
        if chosen >> i & 1:
            left |= 1 << levels[i]
        else:
            right |= 1 << levels[i]
    return least, left, right


@kernel
def _two_levels(problem: Problem, totals: Floats, sums: Floats, sum_yy: float) -> float:
    if min(totals[0], totals[1]) < problem.mincut:
        return np.inf
    if problem.n_classes:
        return impurity_of_levels(sums, totals, problem.gini, problem.xlogx)
    return sum_yy - (sums[0, 0] * sums[0, 0] / totals[0] + sums[1, 0] * sums[1, 0] / totals[1])


@kernel
def _many_levels(
    problem: Problem,
    in_order: bool,
    totals: Floats,
    sums: Floats,
    total: float,
    sum_y: float,
    sum_yy: float,
) -> tuple[float, int]:
    """Try every group that holds the first level or, where that suffices, only cuts of a ranking.

    For regression and for two classes the best group is a run of the levels ranked by their mean
    (Breiman, Friedman, Olshen and Stone, 1984).
    """
    m, width = sums.shape
    ranking, exhaustive = np.empty(m, np.uint32), problem.n_classes > 2 and not in_order
    keys = np.empty(m)
    for i in range(m):
        ranking[i], keys[i] = i, i if in_order else sums[i, width - 1] / totals[i]
    if not exhaustive:
        shell_sort(keys, ranking)

    least, best_group, group = np.inf, 0, 0
    left, right = np.empty(width), np.empty(width)
    for trial in range(2 ** (m - 1) - 1 if exhaustive else m - 1):
        group = 2 * trial + 1 if exhaustive else group | 1 << int(ranking[trial])
        if not exhaustive and keys[ranking[trial]] == keys[ranking[trial + 1]]:
            continue
        n_left = n_right = 0.0
        left[:] = right[:] = 0.0
        for i in range(m):
            if group >> i & 1:
                n_left += totals[i]
                for k in range(width):
                    left[k] += sums[i, k]
            else:
                n_right += totals[i]
                for k in range(width):
                    right[k] += sums[i, k]
        if min(n_left, n_right) < problem.mincut:
            continue
        if problem.n_classes == 0:
            right_y = sum_y - left[0]
            value = sum_yy - left[0] * left[0] / n_left - right_y * right_y / n_right
        elif problem.gini:
            value = gini_of_groups(left, right, n_left, n_right, total)
        else:
            value = deviance(left, right, n_left, n_right, problem.xlogx)
        if value < least:
            least, best_group = value, group
    return least, best_group
