"""Profile-likelihood intervals for a ``glm`` (Venables and Ripley 2002, section 8.4).

R does not solve for the bounds. It traces the signed root of the rise in deviance on a coarse grid
and interpolates, which shows in the fourth digit; so the same grid and interpolation are used.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from parity.models.linear.model import Model
from parity.rcore.arrays import Floats
from parity.rcore.irls import GlmFit

_STEPS_TO_REACH = 5
_MOST_STEPS = 9

#: Fits the model's response to (columns, offset, starting linear predictor).
Refit = Callable[[Floats, Floats, Floats], GlmFit]


def profile_bounds(model: Model, refit: Refit, eta: Floats, tails: Floats) -> Floats:
    """The bounds of the coefficients not aliased, of shape (rank, 2); NaN if not reached."""
    # The profile is followed until it leaves an interval with a quarter of the error rate.
    beyond = 1 - tails[0] / 4
    df = len(model.y) - len(model.solution)
    reach = special.ndtri(beyond) if model.fixed_dispersion else special.stdtrit(df, beyond)
    x = model.frame.design.x[:, model.solved.kept]
    bounds = np.empty((model.rank, 2))
    for j, (estimate, error) in enumerate(model.coefficient_table.to_numpy()[:, :2]):
        others, points = np.delete(x, j, axis=1), [(estimate, 0.0)]
        for sign in (-1, 1):
            start = eta
            for step in range(1, _MOST_STEPS + 1):
                value = estimate + sign * step * reach / _STEPS_TO_REACH * error
                fit = refit(others, model.frame.offset + x[:, j] * value, start)
                rise, start = (fit.deviance - model.deviance) / model.dispersion, fit.eta
                if not rise > -1e-3:
                    raise ValueError("profiling found a better fit, so the model had not converged")
                points.append((value, sign * np.sqrt(max(rise, 0))))
                if rise >= reach**2:
                    break
        values, roots = np.array(sorted(points)).T
        bounds[j] = estimate + error * _invert(
            (values - estimate) / error, roots, special.ndtri(tails)
        )
    return bounds


def _invert(x: Floats, y: Floats, targets: Floats) -> Floats:
    """Where a spline through evenly spaced points, read at three times as many, meets `targets`."""
    grid = np.linspace(x[0], x[-1], 3 * len(x))
    curve = _spline(y, (grid - x[0]) / (x[1] - x[0]))
    order = np.argsort(curve)
    return np.interp(targets, curve[order], grid[order], left=np.nan, right=np.nan)


def _spline(y: Floats, at: Floats) -> Floats:
    """The cubic spline through y at 0, 1, ... of Forsythe, Malcolm and Moler.

    At each end its third derivative is that of the cubic through the last four points.
    """
    n = len(y)
    system = 4 * np.eye(n) + np.eye(n, k=1) + np.eye(n, k=-1)
    system[0, :2], system[-1, -2:] = (-1, 1), (-1, 1)
    third = np.diff(y, 3) if n > 3 else np.zeros(1)
    curvature = np.linalg.solve(system, [third[0], *(6 * np.diff(y, 2)), third[-1]])
    left = np.minimum(at.astype(int), n - 2)
    after, before = at - left, left + 1 - at
    bend = (before**3 - before) * curvature[left] + (after**3 - after) * curvature[left + 1]
    return before * y[left] + after * y[left + 1] + bend / 6
