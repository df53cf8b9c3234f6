"""R's sums, means and quantiles, to the last bit.

R adds left to right in extended precision; numpy adds pairwise in double. The difference decides
ties, so use these wherever a result is compared for equality or seeds a tree.
"""

from typing import Any

import numpy as np

from parity.rcore.arrays import Array, Floats


def _extended_sum(values: Any) -> Any:
    array = np.asarray(values)
    if len(array) == 0:
        return np.zeros(array.shape[1:], np.longdouble)
    return np.add.accumulate(array, axis=0, dtype=np.longdouble)[-1]


def r_sum(values: Any) -> Any:
    """``sum`` of a vector, or ``colSums`` of a matrix."""
    return _extended_sum(values).astype(float)


def r_col_means(matrix: Array) -> Floats:
    """``colMeans``, which unlike ``mean`` makes one pass."""
    return (_extended_sum(matrix) / len(matrix)).astype(float)


def r_mean(values: Any) -> Any:
    """``mean`` of a vector of doubles, or of each column of a matrix."""
    array = np.asarray(values, dtype=np.longdouble)
    first_pass = _extended_sum(array) / len(array)
    return (first_pass + _extended_sum(array - first_pass) / len(array)).astype(float)


def r_var(values: Any) -> Any:
    """``var`` of a vector, or of each column of a matrix."""
    deviations = np.asarray(values, dtype=np.longdouble) - r_mean(values)
    return (_extended_sum(deviations * deviations) / (len(deviations) - 1)).astype(float)


def r_sd(values: Any) -> Any:
    """``sd`` of a vector, or of each column of a matrix."""
    return np.sqrt(r_var(values))


def r_scale(matrix: Floats) -> tuple[Floats, Floats]:
    """The centres and the scales that ``scale(matrix)`` uses."""
    centres = r_col_means(matrix)
    return centres, np.sqrt(r_sum((matrix - centres) ** 2) / max(1, len(matrix) - 1))


def r_quantile(values: Any, probabilities: Any) -> Floats:
    """``quantile`` of type 7. numpy's interpolates by another formula."""
    ordered = np.sort(np.asarray(values, dtype=float))
    position = 1 + (len(ordered) - 1) * np.asarray(probabilities, dtype=float)
    share = position - np.floor(position)
    low = ordered[np.floor(position).astype(int) - 1]
    high = ordered[np.ceil(position).astype(int) - 1]
    return np.where(low == high, low, (1 - share) * low + share * high)
