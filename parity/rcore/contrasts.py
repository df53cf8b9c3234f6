"""R's ``model.matrix``: factors as treatment contrasts, ordered factors as polynomial ones."""

import math
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import blas

from parity.rcore.arrays import Floats
from parity.rcore.frame import Column, Schema, read_predictors
from parity.rcore.sums import r_sum


def model_matrix(X: Any) -> pd.DataFrame:
    """``model.matrix(~ ., X)[, -1]``: the numeric columns that a linear model sees."""
    schema, values = read_predictors(X, allow_missing=True)
    index = X.index if isinstance(X, pd.DataFrame) else None
    return pd.DataFrame(expand(schema, values), columns=expanded_names(schema), index=index)


def expand(schema: Schema, values: Floats, *, first_factor_in_full: bool = False) -> Floats:
    """Replace factor codes by contrast columns.

    With `first_factor_in_full` the first factor keeps an indicator for every level, as it does in
    a formula without an intercept.
    """
    if not schema.has_factors and not first_factor_in_full:
        return values
    full = _in_full(schema, first_factor_in_full)
    blocks = [expand_column(c, values[:, j], j == full) for j, c in enumerate(schema.columns)]
    return np.concatenate([block.T for block in blocks]).T


def expanded_names(schema: Schema, *, first_factor_in_full: bool = False) -> list[str]:
    """The names of the columns of `expand`."""
    full = _in_full(schema, first_factor_in_full)
    return [
        column.name + suffix
        for j, column in enumerate(schema.columns)
        for suffix in contrast_suffixes(column, j == full)
    ]


def expand_column(column: Column, values: Floats, in_full: bool = False) -> Floats:
    """One predictor's columns, of shape (n, k). A missing value gives a row of NaN."""
    if column.levels is None and not (column.logical and in_full):
        return values[:, None]
    n_levels = len(contrast_suffixes(column, in_full)) + (not in_full)
    if column.ordered and not in_full:
        rows = polynomial_contrasts(n_levels)
    else:
        rows = np.eye(n_levels)[:, (0 if in_full else 1) :]
    rows = np.vstack([rows, np.full(rows.shape[1], np.nan)])
    return rows[np.where(np.isnan(values), n_levels, values).astype(np.intp)]


def contrast_suffixes(column: Column, in_full: bool = False) -> list[str]:
    """What R appends to a predictor's name for each of its columns."""
    levels = ("FALSE", "TRUE") if column.logical else column.levels
    if levels is None:
        return [""]
    if len(levels) < 2:
        raise ValueError(f"column {column.name!r} is a factor with fewer than 2 levels")
    if in_full:
        return list(levels)
    if column.ordered:
        return [".L", ".Q", ".C", *(f"^{k}" for k in range(4, len(levels)))][: len(levels) - 1]
    return list(levels[1:])


@cache
def polynomial_contrasts(n_levels: int) -> Floats:
    """``contr.poly(n_levels)``: orthonormal polynomials of the level number.

    Levels that are equal in theory differ in R's last bit, and earth sorts on that. So this is a
    column-by-column Householder QR in level-1 BLAS, which rounds as R's does up to 22 levels.
    """
    if n_levels > 95:
        raise ValueError(f"an ordered factor can have at most 95 levels, not {n_levels}")
    scores = np.arange(n_levels) - (n_levels - 1) / 2
    mirrors: list[Floats] = []
    columns = []
    for k in range(n_levels):
        column = np.array([math.pow(score, k) for score in scores])
        for mirror in mirrors:
            _reflect(column, mirror)
        residual = np.zeros(n_levels)
        residual[k] = column[k]
        if k < n_levels - 1:
            norm = math.copysign(blas.dnrm2(column[k:]), column[k] or 1.0)
            mirrors.append(column[k:] * (1 / norm))
            mirrors[-1][0] += 1
            residual[k] = -norm
        for mirror in reversed(mirrors):
            _reflect(residual, mirror)
        columns.append(residual / math.sqrt(r_sum(residual * residual)))
    return np.column_stack(columns[1:])


def _reflect(column: Floats, mirror: Floats) -> None:
    tail = column[-len(mirror) :]
    tail[:] = blas.daxpy(mirror, tail, a=-blas.ddot(mirror, tail) / mirror[0])


def _in_full(schema: Schema, wanted: bool) -> int | None:
    factors = (j for j, c in enumerate(schema.columns) if c.levels is not None or c.logical)
    return next(factors, None) if wanted else None
