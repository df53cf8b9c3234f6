"""A whole MARS fit: both passes, and the model chosen from them."""

import math
from dataclasses import dataclass

import numpy as np

from parity.models.earth.forward import ALMOST_ZERO, ForwardPass, forward_pass
from parity.models.earth.pruning import Subsets, backward_subsets
from parity.models.earth.settings import Settings
from parity.models.earth.terms import Terms
from parity.rcore.arrays import Floats, Ints


@dataclass(frozen=True)
class EarthFit:
    """The forward terms at positions `selected` are the model's `terms`."""

    settings: Settings
    forward: ForwardPass
    subsets: Subsets
    selected: Ints
    terms: Terms
    #: Least squares, of shape (n_selected, n_responses).
    coefficients: Floats

    def prune(self, pmethod: str, nprune: int | None) -> "EarthFit":
        """Choose again among the same subsets, without a pass over the rows."""
        return _choose(self.settings, self.forward, self.subsets, pmethod, nprune)

    @property
    def rss_per_subset(self) -> Floats:
        return _as_reported(self.subsets.rss)

    @property
    def gcv_per_subset(self) -> Floats:
        return _as_reported(self.subsets.gcv)

    def share_explained(self, per_subset: Floats) -> float:
        """RSq from the RSS of each subset, or GRSq from their GCV."""
        null, chosen = float(per_subset[0]), float(per_subset[len(self.selected) - 1])
        return 1 - chosen / null if null else math.nan


def fit_earth(
    x: Floats, y: Floats, names: list[str], settings: Settings, pmethod: str, nprune: int | None
) -> EarthFit:
    """Fit x of shape (n_rows, n_predictors) to y of shape (n_responses, n_rows)."""
    forward = forward_pass(x, y, names, settings)
    nested = settings.force_xtx_prune or len(y) > 1
    subsets = backward_subsets(forward.triangle, len(x), settings.penalty, nested)
    return _choose(settings, forward, subsets, pmethod, nprune)


def _choose(
    settings: Settings, forward: ForwardPass, subsets: Subsets, pmethod: str, nprune: int | None
) -> EarthFit:
    selected = subsets.select(pmethod, nprune)
    terms, coefficients = forward.terms.take(selected), forward.triangle.coefficients(selected)
    return EarthFit(settings, forward, subsets, selected, terms, coefficients)


def _as_reported(per_subset: Floats) -> Floats:
    return np.where(per_subset < ALMOST_ZERO, 0.0, per_subset)
