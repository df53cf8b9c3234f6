"""R's ``prcomp``."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from parity.rcore.arrays import Floats
from parity.rcore.frame import Schema, read_new_predictors, read_predictors
from parity.rcore.least_squares import triangulate
from parity.rcore.options import require_flag, require_integer, require_number
from parity.rcore.products import product


@dataclass(frozen=True)
class PrincipalComponents:
    """The k principal components of n rows and p columns.

    Attributes
    ----------
    sdev : ndarray of shape (min(n, p),)
        The standard deviations of all components, also of those beyond ``rank`` or ``tol``.
    axes : ndarray of shape (p, k)
        The loadings; `rotation` labels them.
    center, scale : ndarray of shape (p,)
        What was subtracted from each column and what it was divided by: 0 and 1 if nothing.
    """

    sdev: Floats
    axes: Floats
    center: Floats
    scale: Floats
    schema: Schema = field(repr=False)
    standardised: Floats = field(repr=False)
    row_labels: pd.Index | None = field(default=None, repr=False)

    @property
    def rotation(self) -> pd.DataFrame:
        """The loadings, a row per variable and a column per component."""
        return _by_component(self.axes, self.schema.names)

    @property
    def x(self) -> pd.DataFrame:
        """The scores of the training rows."""
        return _by_component(self.standardised @ self.axes, self.row_labels)

    @property
    def importance(self) -> pd.DataFrame:
        """``summary(pca)$importance``, whose proportions R rounds to five decimals."""
        share = self.sdev**2 / (self.sdev @ self.sdev)
        return _by_component(
            np.vstack([self.sdev, share.round(5), share.cumsum().round(5)]),
            ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"],
        )

    @property
    def n_informative(self) -> int:
        """How many components are more than rounding noise."""
        size = max(self.sdev[0], np.abs(self.center / self.scale).max())
        return int((self.sdev > size * max(self.standardised.shape) * np.finfo(float).eps).sum())

    def predict(self, X: Any) -> pd.DataFrame:
        """The scores of new rows. A DataFrame's columns are matched by name, as in R."""
        labels = None
        if isinstance(X, pd.DataFrame):
            labels = X.index
            if self.row_labels is not None:
                X = X.rename(columns=str)
                if absent := [name for name in self.schema.names if name not in X.columns]:
                    raise ValueError(f"X lacks the columns {absent}")
                X = X[self.schema.names]
        values = read_new_predictors(X, self.schema, allow_missing=True)
        return _by_component(product((values - self.center) / self.scale, self.axes), labels)


def prcomp(
    X: Any,
    *,
    center: bool = True,
    scale: bool = False,
    tol: float | None = None,
    rank: int | None = None,
) -> PrincipalComponents:
    """Principal components analysis, as R's ``prcomp``.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        Numbers only; `parity.model_matrix` turns factors into numbers.
    center, scale : bool
        Whether to shift each column to mean 0, and to scale it to a mean square of 1.
    tol : float, optional
        Leave out components whose standard deviation is at most `tol` times the first one's.
    rank : int, optional
        Keep at most this many components.
    """
    schema, values = read_predictors(X)
    for column in schema.columns:
        if column.levels is not None:
            raise ValueError(f"column {column.name!r} is a factor, but prcomp needs numbers")
    full = decompose(values, schema, center=require_flag("center", center), scale=scale)
    n_kept = len(full.sdev) if rank is None else require_integer("rank", rank, low=1)
    if tol is not None:
        n_kept = min(n_kept, (full.sdev > full.sdev[0] * require_number("tol", tol, low=0)).sum())
    labels = X.index if isinstance(X, pd.DataFrame) else None
    return replace(full, axes=full.axes[:, :n_kept], row_labels=labels)


def decompose(
    values: Floats, schema: Schema, *, center: bool = True, scale: bool = False
) -> PrincipalComponents:
    """All principal components of a matrix of finite numbers, which `schema` names."""
    n_rows, n_columns = values.shape
    standardised = np.array(values, order="F")
    centres, scales = np.zeros(n_columns), np.ones(n_columns)
    if center:
        # Averaged about the first row, so that a constant column becomes exactly 0.
        centres = values[0] + (standardised - values[0]).mean(axis=0)
        standardised -= centres
    if require_flag("scale", scale):
        scales = np.sqrt(np.einsum("ij,ij->j", standardised, standardised) / max(1, n_rows - 1))
        if not scales.all():
            name = schema.names[scales.argmin()]
            raise ValueError(f"cannot rescale the constant column {name!r} to unit variance")
        standardised /= scales
    # From this shape on LAPACK itself starts with a QR step, so taking it here keeps the signs of
    # the axes while the n-row factor is never formed.
    tall = n_rows >= n_columns * 11 // 6
    small = triangulate(standardised.copy(order="F")) if tall else standardised
    _, singular_values, axes = linalg.svd(small, full_matrices=False, check_finite=False)
    sdev = singular_values / np.sqrt(max(1, n_rows - 1))
    return PrincipalComponents(sdev, axes.T, centres, scales, schema, standardised)


def _by_component(values: Floats, index: Any) -> pd.DataFrame:
    return pd.DataFrame(values, index, [f"PC{k + 1}" for k in range(values.shape[1])])
