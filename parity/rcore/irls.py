"""R's ``glm.fit``: iteratively reweighted least squares.

R stops short of the optimum, and takes standard errors from the weights *before* the last step.
Both show in the fifth digit, so its start and its stopping rule are followed exactly.
"""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.families import BINOMIAL, Family
from parity.rcore.least_squares import ALIAS_TOLERANCE, LeastSquares, least_squares
from parity.rcore.options import require_integer, require_number


class GlmWarning(UserWarning):
    """One of the warnings of R's ``glm.fit``."""


@dataclass(frozen=True)
class GlmFit:
    """A generalised linear model of n rows and p columns.

    Attributes
    ----------
    solution : ndarray of shape (p,)
        The coefficients, with 0 for aliased columns: ``x @ solution`` is the linear predictor.
    last_step : LeastSquares
        The final weighted fit, which holds the rank and the unscaled covariance.
    eta, mu, working_weights : ndarray of shape (n,)
        The linear predictor, the fitted means, and the weights of the final step.
    messages : tuple of str
        The warnings that R gives.
    """

    solution: Floats
    last_step: LeastSquares
    eta: Floats
    mu: Floats
    working_weights: Floats
    deviance: float
    iterations: int
    converged: bool
    messages: tuple[str, ...]

    @property
    def coefficients(self) -> Floats:
        """The coefficients as R shows them, with NaN for aliased columns."""
        return np.where(np.isnan(self.last_step.coefficients), np.nan, self.solution)


class _Point(NamedTuple):
    eta: Floats
    mu: Floats
    deviance: float
    valid: bool


def fit_glm(
    x: Floats,
    y: Floats,
    family: Family = BINOMIAL,
    *,
    weights: Floats | None = None,
    offset: Floats | float = 0.0,
    etastart: Floats | None = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
    warn: bool = True,
) -> GlmFit:
    """``glm.fit(x, y, family = family)``. No intercept is added."""
    epsilon, maxit = (
        require_number("epsilon", epsilon, above=0),
        require_integer("maxit", maxit, low=1),
    )
    y = np.asarray(y, dtype=float)
    prior = np.ones(len(y)) if weights is None else weights
    family.check_response(y)
    link, messages = family.link, []

    def evaluate(eta: Floats) -> _Point:
        mu = link.inverse(eta)
        deviance = float(prior @ family.unit_deviances(y, mu))
        in_range = family.accepts(mu) and not (link.needs_positive_eta and eta.min() <= 0)
        return _Point(eta, mu, deviance, in_range and bool(np.isfinite(deviance)))

    with np.errstate(all="ignore"):
        point = evaluate(
            link.apply(family.initial_mean(y, prior)) if etastart is None else etastart
        )
        if not (point.valid and np.isfinite(point.eta).all()):
            raise ValueError(f"cannot find valid starting values for the {link.name} link")
        previous: Floats | None = None
        iterations, converged = 0, False
        while iterations < maxit and not converged:
            iterations += 1
            slope = link.slope(point.eta)
            working_weights = prior * (slope * slope) / family.variance(point.mu)
            working_y = (point.eta - offset) + (y - point.mu) / slope
            tolerance = min(ALIAS_TOLERANCE, epsilon / 1000)
            step = least_squares(x, working_y, working_weights, tolerance)
            if not np.isfinite(step.solution).all():
                raise ValueError(f"non-finite coefficients at iteration {iterations}")
            solution, before, halvings = step.solution, point.deviance, 0
            while not (point := evaluate(x @ solution + offset)).valid:
                if previous is None or halvings >= maxit:
                    raise ValueError(
                        f"no valid set of coefficients has been found for the {link.name} link"
                    )
                solution, halvings = (solution + previous) / 2, halvings + 1
            if halvings:
                messages.append("step size truncated")
            previous = solution
            converged = abs(point.deviance - before) / (abs(point.deviance) + 0.1) < epsilon

    if not converged:
        messages.append("algorithm did not converge")
    if halvings:
        messages.append("algorithm stopped at boundary value")
    if family.fixed_dispersion and (at_boundary := family.boundary_warning(point.mu)):
        messages.append(at_boundary)
    distinct = tuple(f"glm.fit: {message}" for message in dict.fromkeys(messages))
    for message in distinct if warn else ():
        warnings.warn(message, GlmWarning, stacklevel=2)
    return GlmFit(
        solution,
        step,
        point.eta,
        point.mu,
        working_weights,
        point.deviance,
        iterations,
        converged,
        distinct,
    )
