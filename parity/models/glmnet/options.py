"""glmnet's options, checked and spread over the columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.rcore.arrays import Bools, Floats
from parity.rcore.options import require_choice, require_flag, require_integer, require_number


@dataclass(frozen=True)
class PathOptions:
    """What `fit_path` needs besides the data. Arrays have an entry per column of the design."""

    alpha: float
    nlambda: int
    lambda_min_ratio: float | None
    lambdas: Floats | None
    standardize: bool
    intercept: bool
    thresh: float
    maxit: int
    dfmax: int
    pmax: int
    excluded: Bools
    penalty_factor: Floats
    lower_limits: Floats
    upper_limits: Floats
    type_gaussian: str


def read_options(given: Any, names: list[str]) -> PathOptions:
    """Check the attributes of an estimator against a design with the columns `names`."""
    p = len(names)
    if p < 2:
        raise ValueError(f"glmnet needs 2 or more columns, but X has {p} feature(s)")
    factors = _per_column("penalty_factor", given.penalty_factor, p)
    lower = _per_column("lower_limits", given.lower_limits, p)
    upper = _per_column("upper_limits", given.upper_limits, p)
    if (lower > 0).any() or (upper < 0).any():
        raise ValueError("lower_limits must be at most 0, and upper_limits at least 0")
    excluded = (factors == np.inf) | _read_exclusions(given.exclude, names)
    factors = np.where(excluded, 1.0, np.maximum(factors, 0))
    if not factors.any():
        raise ValueError("penalty_factor must be positive for at least one column")
    ratio = given.lambda_min_ratio
    if ratio is not None:
        ratio = require_number("lambda_min_ratio", ratio, below=1)
    dfmax = p + 1 if given.dfmax is None else require_integer("dfmax", given.dfmax, low=0)
    pmax = min(2 * dfmax + 20, p) if given.pmax is None else given.pmax
    solver = getattr(given, "type_gaussian", None) or ("covariance" if p < 500 else "naive")
    return PathOptions(
        alpha=require_number("alpha", given.alpha, low=0, high=1),
        nlambda=require_integer("nlambda", given.nlambda, low=1),
        lambda_min_ratio=ratio,
        lambdas=None
        if given.lambdas is None
        else -np.sort(-read_penalties("lambdas", given.lambdas)),
        standardize=require_flag("standardize", given.standardize),
        intercept=require_flag("intercept", given.intercept),
        thresh=require_number("thresh", given.thresh, above=0),
        maxit=require_integer("maxit", given.maxit, low=1),
        dfmax=dfmax,
        pmax=require_integer("pmax", pmax, low=1),
        excluded=excluded,
        penalty_factor=factors * p / factors.sum(),
        lower_limits=lower,
        upper_limits=upper,
        type_gaussian=require_choice("type_gaussian", solver, ("covariance", "naive")),
    )


def read_penalties(name: str, value: Any) -> Floats:
    """One λ or several, as a vector."""
    penalties = _as_vector(name, value)
    if penalties.size == 0 or not ((penalties >= 0) & (penalties < np.inf)).all():
        raise ValueError(f"{name} must hold finite numbers of at least 0, not {value!r}")
    return penalties


def _per_column(name: str, value: Any, n_columns: int) -> Floats:
    values = _as_vector(name, value)
    if values.size not in (1, n_columns):
        raise ValueError(
            f"{name} must hold 1 value or {n_columns}, one for each column of the model matrix, "
            f"not {values.size}"
        )
    return np.broadcast_to(values, n_columns)


def _as_vector(name: str, value: Any) -> Floats:
    try:
        values = np.array(value, dtype=float, ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, not {value!r}") from error
    if values.ndim > 1 or np.isnan(values).any():
        raise ValueError(f"{name} must be a number or a vector without NaN, not {value!r}")
    return values


def _read_exclusions(exclude: Any, names: list[str]) -> Bools:
    excluded = np.zeros(len(names), bool)
    if callable(exclude):
        raise ValueError("a function as exclude is not supported; give positions or names")
    for column in [] if exclude is None else np.array(exclude, dtype=object, ndmin=1):
        if column in names:
            excluded[names.index(column)] = True
        else:
            excluded[require_integer("exclude", column, low=0, high=len(names) - 1)] = True
    return excluded
