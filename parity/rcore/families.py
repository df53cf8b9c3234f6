"""R's error distributions and link functions, with the clamps that keep fitted means in range."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from parity.rcore.arrays import Floats
from parity.rcore.options import require_choice

EPSILON = float(np.finfo(float).eps)
_LOGIT_LIMIT = 30.0
_PROBIT_LIMIT = -special.ndtri(EPSILON)
_CAUCHIT_LIMIT = 1 / np.tan(np.pi * EPSILON)

Transform = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Link:
    """eta = `apply`(mu), mu = `inverse`(eta), and `slope`(eta) is the derivative of mu."""

    name: str
    apply: Transform
    inverse: Transform
    slope: Transform
    needs_positive_eta: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return _link_named, (self.name,)


def _link_named(name: str) -> Link:
    return _LINKS[name]


def logistic(eta: Floats) -> Floats:
    """``binomial()$linkinv``, which beyond |eta| = 30 stays one rounding error short of 0 and 1."""
    odds = np.exp(np.minimum(eta, _LOGIT_LIMIT))
    odds[eta < -_LOGIT_LIMIT] = EPSILON
    odds[eta > _LOGIT_LIMIT] = 1 / EPSILON
    return odds / (1 + odds)


def _logistic_slope(eta: Floats) -> Floats:
    odds = np.exp(np.minimum(eta, _LOGIT_LIMIT))
    slope = odds / np.square(1 + odds)
    slope[np.abs(eta) > _LOGIT_LIMIT] = EPSILON
    return slope


def _floored(values: Floats) -> Floats:
    return np.maximum(values, EPSILON)


def _cloglog_slope(eta: Floats) -> Floats:
    hazard = np.exp(np.minimum(eta, 700))
    return _floored(hazard * np.exp(-hazard))


def _cauchy_probability(eta: Floats) -> Floats:
    eta = np.clip(eta, -_CAUCHIT_LIMIT, _CAUCHIT_LIMIT)
    tail = np.arctan2(1, np.abs(eta)) / np.pi
    return np.where(eta > 0, 1 - tail, tail)


_LINKS = {
    link.name: link
    for link in (
        Link("identity", np.copy, np.copy, np.ones_like),
        Link("log", np.log, lambda eta: _floored(np.exp(eta)), lambda eta: _floored(np.exp(eta))),
        Link("logit", lambda mu: np.log(mu / (1 - mu)), logistic, _logistic_slope),
        Link(
            "probit",
            special.ndtri,
            lambda eta: special.ndtr(np.clip(eta, -_PROBIT_LIMIT, _PROBIT_LIMIT)),
            lambda eta: _floored(np.exp(-eta * eta / 2) / np.sqrt(2 * np.pi)),
        ),
        Link(
            "cloglog",
            lambda mu: np.log(-np.log(1 - mu)),
            lambda eta: np.clip(-np.expm1(-np.exp(eta)), EPSILON, 1 - EPSILON),
            _cloglog_slope,
        ),
        Link(
            "cauchit",
            lambda mu: np.tan(np.pi * (mu - 0.5)),
            _cauchy_probability,
            lambda eta: _floored(1 / (np.pi * (1 + eta * eta))),
        ),
        Link("inverse", np.reciprocal, np.reciprocal, lambda eta: -1 / (eta * eta)),
        Link("sqrt", np.sqrt, np.square, lambda eta: 2 * eta, needs_positive_eta=True),
        Link(
            "1/mu^2",
            lambda mu: 1 / (mu * mu),
            lambda eta: 1 / np.sqrt(eta),
            lambda eta: -1 / (2 * eta**1.5),
            needs_positive_eta=True,
        ),
    )
}


@dataclass(frozen=True)
class Family:
    """An error distribution with its link. The methods here are those of the normal one."""

    name: str
    link: Link
    #: The dispersion is 1, so tests use z and chi-squared in place of t and F.
    fixed_dispersion: bool = False

    def check_response(self, y: Floats) -> None:
        """Raise a ValueError if the distribution cannot produce `y`."""

    def initial_mean(self, y: Floats, weights: Floats) -> Floats:
        return y

    def accepts(self, mu: Floats) -> bool:
        return True

    def variance(self, mu: Floats) -> Floats:
        return np.ones_like(mu)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu)

    def boundary_warning(self, mu: Floats) -> str | None:
        return None

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        """At the dispersion that R's AIC uses. Only the binomial family reads `trials`."""
        spread = 2 * np.pi * (weights @ self.unit_deviances(y, mu)) / len(y)
        return float(np.log(weights).sum() - len(y) * (np.log(spread) + 1)) / 2


class Binomial(Family):
    """y is a share of successes, and the weights count the trials."""

    def check_response(self, y: Floats) -> None:
        if y.min() < 0 or y.max() > 1:
            raise ValueError(f"y values must be 0 <= y <= 1 for the {self.name} family")

    def initial_mean(self, y: Floats, weights: Floats) -> Floats:
        return (weights * y + 0.5) / (weights + 1)

    def accepts(self, mu: Floats) -> bool:
        return bool(mu.min() > 0 and mu.max() < 1)

    def variance(self, mu: Floats) -> Floats:
        return mu * (1 - mu)

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        if ((y == 0) | (y == 1)).all():
            return 2 * np.log(1 / np.abs(1 - y - mu))
        return 2 * (special.xlogy(y, y / mu) + special.xlogy(1 - y, (1 - y) / (1 - mu)))

    def boundary_warning(self, mu: Floats) -> str | None:
        reached = mu.min() < 10 * EPSILON or mu.max() > 1 - 10 * EPSILON
        return "fitted probabilities numerically 0 or 1 occurred" if reached else None

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        counts = trials if (trials > 1).any() else weights
        size, hits = np.round(counts), np.round(counts * y)
        log_mass = hits * np.log(mu) + (size - hits) * np.log1p(-mu)
        if (size > 1).any():
            log_mass -= np.log1p(size) + special.betaln(hits + 1, size - hits + 1)
        return float(np.divide(weights, counts, out=np.zeros(len(y)), where=counts > 0) @ log_mass)


class Poisson(Family):
    def check_response(self, y: Floats) -> None:
        if y.min() < 0:
            raise ValueError(f"negative values of y are not allowed for the {self.name} family")

    def initial_mean(self, y: Floats, weights: Floats) -> Floats:
        return y + 0.1

    def accepts(self, mu: Floats) -> bool:
        return bool(mu.min() > 0 and mu.max() < np.inf)

    def variance(self, mu: Floats) -> Floats:
        return mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return 2 * (special.xlogy(y, y / mu) - (y - mu))

    def boundary_warning(self, mu: Floats) -> str | None:
        return "fitted rates numerically 0 occurred" if mu.min() < 10 * EPSILON else None

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        if (np.abs(y - np.round(y)) > 1e-7 * np.maximum(y, 1)).any():
            return -np.inf
        return float(weights @ (y * np.log(mu) - mu - special.gammaln(y + 1)))


class _Positive(Family):
    def check_response(self, y: Floats) -> None:
        if y.min() <= 0:
            raise ValueError(f"only positive values of y are allowed for the {self.name} family")


class Gamma(_Positive):
    def accepts(self, mu: Floats) -> bool:
        return bool(mu.min() > 0 and mu.max() < np.inf)

    def variance(self, mu: Floats) -> Floats:
        return mu * mu

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return -2 * (np.log(y / mu) - (y - mu) / mu)

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        shape = weights.sum() / (weights @ self.unit_deviances(y, mu))
        scaled = shape * y / mu
        return float(
            weights @ (shape * np.log(scaled) - scaled - np.log(y) - special.gammaln(shape))
        )


class InverseGaussian(_Positive):
    def variance(self, mu: Floats) -> Floats:
        return mu**3

    def unit_deviances(self, y: Floats, mu: Floats) -> Floats:
        return np.square(y - mu) / (y * mu * mu)

    def log_likelihood(self, y: Floats, mu: Floats, weights: Floats, trials: Floats) -> float:
        spread = 2 * np.pi * (weights @ self.unit_deviances(y, mu)) / weights.sum()
        return -float(weights.sum() * (np.log(spread) + 1) + 3 * weights @ np.log(y)) / 2


BINOMIAL = Binomial("binomial", _LINKS["logit"], fixed_dispersion=True)
_FAMILIES = {
    family.name: family
    for family in (
        Family("gaussian", _LINKS["identity"]),
        BINOMIAL,
        Poisson("poisson", _LINKS["log"], fixed_dispersion=True),
        Gamma("Gamma", _LINKS["inverse"]),
        InverseGaussian("inverse.gaussian", _LINKS["1/mu^2"]),
        Binomial("quasibinomial", _LINKS["logit"]),
        Poisson("quasipoisson", _LINKS["log"]),
    )
}


def as_family(name: str, link: str | None = None) -> Family:
    """R's family of that name, as in ``binomial(link = "probit")``."""
    family = _FAMILIES[require_choice("family", name, _FAMILIES)]
    if link is None:
        return family
    return replace(family, link=_LINKS[require_choice("link", link, _LINKS)])
