"""Partial least squares with orthogonal scores (Martens and Næs, 1989)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dger

from parity.rcore.arrays import Floats
from parity.rcore.products import product
from parity.rcore.sums import r_col_means, r_sum

#: NIPALS, which R calls "oscorespls", gives up on a direction after this many rounds.
NIPALS_ROUNDS = 100
# The ratio of the two largest eigenvalues up to which those rounds reach machine precision.
_CONVERGES_BELOW = np.finfo(float).eps ** (1 / NIPALS_ROUNDS)
# A column that deflation has shrunk by this factor holds nothing but rounding error.
_EXHAUSTED = 1e-12


@dataclass(frozen=True)
class PlsFit:
    """A fit with p predictors, m responses and a components.

    Attributes
    ----------
    x_means, x_scales : ndarray of shape (p,)
    y_means : ndarray of shape (m,)
    loading_weights, loadings : ndarray of shape (p, a)
    scores : ndarray of shape (n, a)
    y_loadings : ndarray of shape (m, a)
    coefficients : ndarray of shape (a, p, m)
        For the scaled predictors, with 1, 2, ... components.
    x_variance, y_variance : ndarray of shape (a,), (m, a)
        The sums of squares that each component explains.
    x_total_variance : float
    """

    x_means: Floats
    x_scales: Floats
    y_means: Floats
    loading_weights: Floats
    loadings: Floats
    scores: Floats
    y_loadings: Floats
    coefficients: Floats
    x_variance: Floats
    y_variance: Floats
    x_total_variance: float

    def linear_form(self, ncomp: int) -> tuple[Floats, Floats]:
        """Slopes of shape (p, m) and intercepts of shape (m,), in the predictors' own units."""
        slopes = self.coefficients[ncomp - 1] / self.x_scales[:, None]
        return slopes, self.y_means - self.x_means @ slopes

    def predict(self, x: Floats, ncomp: int) -> Floats:
        """Predictions of shape (n, m)."""
        slopes, intercepts = self.linear_form(ncomp)
        return product(x, slopes) + intercepts


def fit_pls(x: Floats, y: Floats, ncomp: int, x_scales: Floats, *, nipals: bool) -> PlsFit:
    """Extract `ncomp` components from x of shape (n, p) for responses y of shape (n, m).

    Components beyond the rank of x are zero, where R's are made of rounding error.
    """
    (n, p), m = x.shape, y.shape[1]
    # Averaged about the first row, so that a constant column becomes exactly 0.
    x_means, y_means = x[0] + np.subtract(x, x[0], order="F").mean(axis=0), r_col_means(y)
    x_left, y_left = np.subtract(x, x_means, order="F"), y - y_means
    x_left /= x_scales
    column_squares = np.einsum("ij,ij->j", x_left, x_left)
    noise = _EXHAUSTED * np.sqrt(column_squares)
    weights, loadings, projection = np.zeros((3, p, ncomp))
    scores, y_loadings = np.zeros((n, ncomp), order="F"), np.zeros((m, ncomp))
    for a in range(ncomp):
        weight = _direction(x_left.T @ y_left, y_left, nipals)
        score = x_left @ weight
        squares = score @ score
        if not np.sqrt(squares) > noise @ np.abs(weight):
            break
        weights[:, a], scores[:, a] = weight, score
        loadings[:, a], y_loadings[:, a] = score @ x_left / squares, score @ y_left / squares
        # The same direction, expressed for x before deflation.
        projection[:, a] = weight - projection[:, :a] @ (weight @ loadings[:, :a])
        x_left = dger(-1.0, score, loadings[:, a], a=x_left, overwrite_a=True)
        y_left -= score[:, None] * y_loadings[:, a]
    score_squares = np.einsum("ij,ij->j", scores, scores)
    return PlsFit(
        x_means=x_means,
        x_scales=x_scales,
        y_means=y_means,
        loading_weights=weights,
        loadings=loadings,
        scores=scores,
        y_loadings=y_loadings,
        coefficients=np.cumsum(projection.T[:, :, None] * y_loadings.T[:, None, :], axis=0),
        x_variance=(loadings**2).sum(axis=0) * score_squares,
        y_variance=y_loadings**2 * score_squares,
        x_total_variance=float(column_squares.sum()),
    )


def _direction(covariances: Floats, y_left: Floats, nipals: bool) -> Floats:
    """The unit combination of predictors that covaries most with the responses; zero if none."""
    if covariances.shape[1] == 1:
        weight = covariances[:, 0]
    else:
        values, vectors = np.linalg.eigh(covariances.T @ covariances)
        mixture = vectors[:, -1]
        if nipals and values[-2] > _CONVERGES_BELOW * values[-1] > 0:
            # NIPALS is the power method, started from the response with most left to explain.
            # It gives up before it can tell such close directions apart; this is where it stops.
            start = r_sum(y_left**2).argmax()
            mixture = vectors @ ((values / values[-1]) ** (NIPALS_ROUNDS - 1) * vectors[start])
        weight = covariances @ mixture
    length = np.sqrt(weight @ weight)
    return weight / length if length else weight
