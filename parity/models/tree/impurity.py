"""The impurity of a division of classes in two.

Small nodes often have several equally good splits, and R takes whichever rounds lowest. It groups
its sums differently for each kind of predictor, so each grouping here must stay as it is.
"""

import math

from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel


@kernel(inline="always")
def _xlogx(count: float, table: Floats) -> float:
    if len(table):
        return table[int(count)]
    return count * math.log(count) if count > 0 else 0.0


@kernel(inline="always")
def purity(counts: Floats, total: float) -> float:
    """The sum of the squared class shares."""
    result = 0.0
    for k in range(len(counts)):
        result += (counts[k] / total) * (counts[k] / total)
    return result


@kernel(inline="always")
def deviance(left: Floats, right: Floats, n_left: float, n_right: float, table: Floats) -> float:
    """For a numeric predictor, or a factor with three or more levels in the node."""
    result = _xlogx(n_left, table) + _xlogx(n_right, table)
    for k in range(len(left)):
        result -= _xlogx(left[k], table) + _xlogx(right[k], table)
    return 2 * result


@kernel
def gini_of_groups(
    left: Floats, right: Floats, n_left: float, n_right: float, total: float
) -> float:
    """For a factor with three or more levels in the node."""
    result = total
    for k in range(len(left)):
        result -= left[k] * left[k] / n_left + right[k] * right[k] / n_right
    return result


@kernel
def impurity_of_levels(counts: Floats, totals: Floats, gini: bool, table: Floats) -> float:
    """For a factor with two levels in the node, each with its row of `counts`."""
    result = 0.0
    for level in range(len(totals)):
        if gini:
            result += totals[level] * (1 - purity(counts[level], totals[level]))
        else:
            for count in counts[level]:
                result -= _xlogx(count, table)
            result += _xlogx(totals[level], table)
    return result if gini else 2 * result
