"""R's ``lm.fit``: least squares by QR, where a column that earlier ones explain is left out.

LAPACK's pivoting keeps the largest columns; R keeps the leftmost. So the data are reduced to a
triangle once, without pivoting, and R's rule is applied to that small matrix.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from parity.rcore.arrays import Floats, Ints

#: A column is aliased when the columns to its left leave less than this share of its norm.
ALIAS_TOLERANCE = 1e-7


@dataclass(frozen=True)
class LeastSquares:
    """A solved least-squares problem with p columns.

    Attributes
    ----------
    solution : ndarray of shape (p,)
        The coefficients, with 0 for aliased columns: ``x @ solution`` predicts.
    kept : ndarray of shape (rank,)
        Positions of the columns that are not aliased, ascending.
    triangle : ndarray of shape (rank, rank)
        The R of the kept columns' QR decomposition.
    effects : ndarray of shape (rank,)
        Their squares are what each kept column in turn takes off the sum of squares.
    rss : float
        The (weighted) residual sum of squares.
    """

    solution: Floats
    kept: Ints
    triangle: Floats
    effects: Floats
    rss: float

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def coefficients(self) -> Floats:
        """The coefficients as R shows them, with NaN for aliased columns."""
        shown = np.full(len(self.solution), np.nan)
        shown[self.kept] = self.solution[self.kept]
        return shown

    @property
    def inverse_triangle(self) -> Floats:
        return lapack.dtrtri(self.triangle)[0] if self.rank else self.triangle

    @property
    def unscaled_covariance(self) -> Floats:
        """(X'WX)^-1 of the kept columns."""
        inverse = self.inverse_triangle
        return inverse @ inverse.T


def least_squares(
    x: Floats, y: Floats, weights: Floats | None = None, tolerance: float = ALIAS_TOLERANCE
) -> LeastSquares:
    """``lm.fit(x, y)`` or ``lm.wfit(x, y, weights)``. No intercept is added."""
    return solve_reduced(reduce_rows(x, y, weights), tolerance)


def reduce_rows(x: Floats, y: Floats, weights: Floats | None = None) -> Floats:
    """The triangle of [x, y]: at most p + 1 rows with the cross-products of all n.

    Any choice of its columns poses the same problem as those columns of the data.
    """
    joined = np.empty((len(y), x.shape[1] + 1), order="F")
    joined[:, :-1], joined[:, -1] = x, y
    if weights is not None:
        joined *= np.sqrt(weights)[:, None]
    return triangulate(joined)


def triangulate(matrix: Floats) -> Floats:
    """The R of an unpivoted QR decomposition. `matrix` may be overwritten."""
    size = min(matrix.shape)
    if size < 40:
        packed = lapack.dgeqrf(matrix, overwrite_a=True)[0]
    else:
        # dgeqrf works column by column up to 128 of them; this works in blocks throughout.
        packed = lapack.dgeqrt(min(32, size // 4), matrix, overwrite_a=True)[0]
    return np.triu(packed[:size])


def solve_reduced(reduced: Floats, tolerance: float = ALIAS_TOLERANCE) -> LeastSquares:
    """Regress the last column of an upper triangular matrix on the others."""
    kept, reduced_kept = _drop_aliased(reduced, tolerance)
    rank = len(kept)
    triangle, effects, rest = reduced_kept[:rank, :rank], *np.split(reduced_kept[:, -1], [rank])
    solution = np.zeros(reduced.shape[1] - 1)
    if rank:
        solution[kept] = lapack.dtrtrs(triangle, effects)[0]
    return LeastSquares(solution, kept, triangle, effects, float(rest @ rest))


def _drop_aliased(reduced: Floats, tolerance: float) -> tuple[Ints, Floats]:
    """The columns that R keeps, and the triangle of those and the response."""
    n_rows, n_columns = reduced.shape[0], reduced.shape[1] - 1
    norms = np.sqrt(np.einsum("ij,ij->j", reduced, reduced))[:-1]
    negligible = tolerance * np.where(norms > 0, norms, 1.0)
    if n_rows >= n_columns and (np.abs(reduced.diagonal()[:n_columns]) >= negligible).all():
        return np.arange(n_columns), reduced
    work = reduced.copy(order="F")
    kept: list[int] = []
    for j in range(n_columns):
        # The column's part outside the span of the kept ones; all rows after j are still zero.
        block = work[len(kept) : j + 1, j:]
        if np.linalg.norm(block[:, 0]) >= negligible[j]:
            _reflect_first_column(block)
            kept.append(j)
    return np.array(kept, dtype=np.intp), work[:, [*kept, n_columns]]


def _reflect_first_column(block: Floats) -> None:
    """Apply in place the Householder reflection that zeroes the first column below its top."""
    if len(block) > 1:
        top, tail, tau = lapack.dlarfg(len(block), block[0, 0], block[1:, 0])
        direction = np.concatenate([[1.0], tail])
        block -= np.outer(tau * direction, direction @ block)
        block[0, 0], block[1:, 0] = top, 0.0
