"""The checked options of a MARS fit, and the criterion that they define."""

import math
from dataclasses import dataclass

from parity.rcore.arrays import Bools


@dataclass(frozen=True)
class Settings:
    """R's arguments of the same names, with automatic defaults filled in."""

    degree: int
    penalty: float
    nk: int
    thresh: float
    minspan: int
    endspan: int
    newvar_penalty: float
    fast_k: int
    fast_beta: float
    linpreds: Bools
    adjust_endspan: float
    auto_linpreds: bool
    force_xtx_prune: bool


def gcv(rss: float, n_terms: int, n_rows: int, penalty: float) -> float:
    """Generalised cross-validation, which charges `penalty` for each knot; -1 charges nothing."""
    cost = 0 if penalty == -1 else n_terms + penalty * (n_terms - 1) / 2
    return rss / (n_rows * (1 - cost / n_rows) ** 2) if cost < n_rows else math.inf
