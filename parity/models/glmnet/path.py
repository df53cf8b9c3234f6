"""A fitted path, and its coefficients and predictions at any λ."""

from dataclasses import dataclass

import numpy as np

from parity.rcore.arrays import Floats, Ints


@dataclass(frozen=True)
class Path:
    """The models at each of `lambdas`, in the units of the data.

    `coefficients` has shape (n_lambdas, n_predictors, 1 + p), with the intercept first. There is
    one linear predictor, or one per class for three classes or more.
    """

    lambdas: Floats
    coefficients: Floats
    dev_ratio: Floats
    null_deviance: float
    n_passes: int

    @property
    def df(self) -> Ints:
        """How many columns have a coefficient in some linear predictor, at each λ."""
        return self.coefficients[:, :, 1:].any(axis=1).sum(axis=1)

    def at(self, penalties: Floats) -> Floats:
        """Coefficients interpolated linearly in λ. Beyond either end they are the end's."""
        lambdas = self.lambdas
        if len(lambdas) == 1:
            return np.repeat(self.coefficients, len(penalties), axis=0)
        right = np.searchsorted(-lambdas, -penalties).clip(1, len(lambdas) - 1)
        gap = lambdas[right - 1] - lambdas[right]
        share = np.divide(penalties - lambdas[right], gap, out=np.ones_like(gap), where=gap > 0)
        share = share.clip(0, 1)[:, None, None]
        return share * self.coefficients[right - 1] + (1 - share) * self.coefficients[right]


def to_probabilities(link: Floats) -> Floats:
    """Class probabilities from linear predictors, both along axis 1."""
    if link.shape[1] == 1:
        with np.errstate(over="ignore"):
            second = 1 / (1 + np.exp(-link))
        return np.concatenate([1 - second, second], axis=1)
    odds = np.exp(link - link.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def to_classes(link: Floats) -> Ints:
    """Class codes from linear predictors along axis 1. A tie goes to the earlier class."""
    return (link[:, 0] > 0).astype(np.intp) if link.shape[1] == 1 else link.argmax(axis=1)
