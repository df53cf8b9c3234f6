"""R's ``loess(y ~ x)`` at its defaults, for one predictor (Cleveland and Grosse, 1991).

Local quadratics are fitted only at the cuts of a k-d tree, and joined by cubic interpolation.
"""

import numpy as np

from parity.rcore.arrays import Floats

_SPAN = 0.75
_CELL = 0.2
_MARGIN = 0.005


def loess_fitted(x: Floats, y: Floats) -> Floats:
    """The fitted values, of shape (n,). NaN if so many x are equal that R cannot fit."""
    from scipy.interpolate import CubicHermiteSpline  # Slow to import, and seldom needed.

    ordered = np.sort(x)
    margin = _MARGIN * (ordered[-1] - ordered[0])
    low, high = ordered[0] - margin, ordered[-1] + margin
    cuts = _cuts(ordered, low, high, int(len(x) * _SPAN * _CELL))
    vertices = np.unique([low, *cuts, high])
    values, slopes = zip(*(_local_quadratic(x - vertex, y) for vertex in vertices), strict=True)
    if np.isnan(values).any():
        return np.full(len(x), np.nan)
    return CubicHermiteSpline(vertices, values, slopes)(x)


def _cuts(ordered: Floats, low: float, high: float, most_per_cell: int) -> list[float]:
    """Halve the sorted points between `low` and `high`, again and again."""
    if len(ordered) <= most_per_cell:
        return []
    n_left = _nearest_gap(ordered)
    cut = ordered[n_left - 1]
    if cut in (low, high):
        return []
    left, right = ordered[:n_left], ordered[n_left:]
    return [*_cuts(left, low, cut, most_per_cell), cut, *_cuts(right, cut, high, most_per_cell)]


def _nearest_gap(ordered: Floats) -> int:
    """How many points go left: half, or the nearest count that keeps equal points together."""
    half = (len(ordered) + 1) // 2
    for count in sorted(range(len(ordered) + 1), key=lambda k: (abs(k - half), -k)):
        if not 1 <= count < len(ordered):
            break
        if ordered[count - 1] != ordered[count]:
            return count
    return half


def _local_quadratic(offsets: Floats, y: Floats) -> tuple[float, float]:
    """The value and the slope at offset 0, with tricube weights on the nearest points."""
    radius = np.sort(np.abs(offsets))[int(len(y) * _SPAN) - 1]
    if radius == 0:
        return np.nan, np.nan
    roots = np.sqrt(np.maximum(1 - np.abs(offsets / radius) ** 3, 0) ** 3)
    design = roots[:, None] * np.vander(offsets, 3, increasing=True)
    lengths = np.linalg.norm(design, axis=0)
    lengths[lengths == 0] = 1
    solution = np.linalg.lstsq(design / lengths, roots * y, 100 * np.finfo(float).eps)[0] / lengths
    return solution[0], solution[1]
