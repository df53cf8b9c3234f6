"""What the kernels share: the standardised problem, and the solver's state along the path.

Columns are rows of `x`. The intercept is one more column, the last: all ones, free and unbounded.
"""

from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Bools, Floats, Ints

GAUSSIAN, BINOMIAL, MULTINOMIAL = range(3)
#: Positions in `Columns.counts`.
N_ELIGIBLE, N_ACTIVE, N_SWEEPS, LAST_SWEEPS, HAS_SWEPT_ACTIVE, OUT_OF_SWEEPS = range(6)
#: A curvature left until its column moves, when the column is in cache anyway.
UNKNOWN = -1.0


class Problem(NamedTuple):
    """Constant along a path. `y` has a row per linear predictor; `weights` sum to 1."""

    family: int
    x: Floats
    y: Floats
    weights: Floats
    usable: Bools
    factors: Floats
    lower: Floats
    upper: Floats
    alpha: float
    fits_intercept: bool
    screens: bool
    null_loss: float
    threshold: float
    max_sweeps: int
    max_active: int
    max_nonzero: int


class Columns(NamedTuple):
    """`eligible` lists left to right the columns that may move; `active` those that ever have, in
    order of first movement. `scores` holds each column's |gradient| when it was last ineligible.
    """

    eligible: Ints
    is_eligible: Bools
    active: Ints
    is_active: Bools
    scores: Floats
    counts: Ints


class Quadratic(NamedTuple):
    """A weighted least-squares problem, in one of two forms that give the same steps.

    By rows, a column's gradient is its product with `residual`, which includes the weights. By
    cross-products, it is `gradient[slot[j]]`, kept current from `gram`.
    """

    weights: Floats
    residual: Floats
    curvature: Floats
    gram: Floats
    gradient: Floats
    slot: Ints


class Model(NamedTuple):
    """The current solution, with a row per linear predictor.

    `fitted` holds the binomial's probabilities, or the multinomial's exp(η), whose sum over classes
    is `totals`. `before` is where a Newton step began, and `scratch` is room for a value per row.
    """

    beta: Floats
    before: Floats
    fitted: Floats
    totals: Floats
    scratch: Floats


class Trace(NamedTuple):
    """The path so far, with a row per λ."""

    lambdas: Floats
    beta: Floats
    dev_ratio: Floats


def no_columns(n_columns: int) -> Columns:
    return Columns(
        eligible=np.zeros(n_columns, np.int64),
        is_eligible=np.zeros(n_columns, bool),
        active=np.zeros(n_columns, np.int64),
        is_active=np.zeros(n_columns, bool),
        scores=np.zeros(n_columns),
        counts=np.zeros(6, np.int64),
    )
