"""The out-of-bag choice of the number of trees, with the ``loess`` smoother that it rests on."""

import numpy as np

from parity.rcore.arrays import Floats

_FEWEST_TREES = 10


def best_out_of_bag(improvements: Floats) -> int:
    """The number of trees after which the smoothed improvements add up to the most."""
    if len(improvements) < _FEWEST_TREES or not np.isfinite(improvements).all():
        raise ValueError(
            f"method 'OOB' needs at least {_FEWEST_TREES} trees and a finite oobag_improve_, "
            "and so bag_fraction below 1"
        )
    return int(np.cumsum(smooth_improvements(improvements)).argmax()) + 1


def smooth_improvements(y: Floats) -> Floats:
    """R's default ``loess`` of y on 1, 2, ..., n, with gbm's ``enp.target``.

    Local quadratics are fitted at a few knots only, and joined by cubics.
    """
    from scipy.interpolate import CubicHermiteSpline

    n = len(y)
    x = np.arange(1.0, n + 1)
    span = 1.2 * 3 / min(max(4, n / 10), 50)
    margin = 0.005 * (n - 1)
    knots = [1 - margin, *_halving_points(1, n, int(n * (span * 0.2))), n + margin]
    fits = np.array([_local_quadratic(x - knot, y, int(n * span + 1e-5)) for knot in knots])
    return CubicHermiteSpline(knots, fits[:, 0], fits[:, 1])(x)


def _halving_points(first: int, last: int, most_points: int) -> list[int]:
    """Where a k-d tree cuts the whole numbers from `first` to `last` into small enough cells."""
    if last - first < most_points:
        return []
    middle = (first + last) // 2
    below = _halving_points(first, middle, most_points)
    return [*below, middle, *_halving_points(middle + 1, last, most_points)]


def _local_quadratic(offsets: Floats, y: Floats, n_neighbours: int) -> Floats:
    """The value, slope and curvature at offset 0, with tricube weights on the nearest points."""
    distances = np.abs(offsets)
    radius = np.partition(distances, n_neighbours - 1)[n_neighbours - 1]
    near = distances < radius
    weights = (1 - (distances[near] / radius) ** 3) ** 3
    return np.polynomial.polynomial.polyfit(offsets[near], y[near], 2, w=np.sqrt(weights))
