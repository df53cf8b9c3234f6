"""Fisher's discriminants: the principal axes of the class means, once classes are spherical."""

import warnings
from dataclasses import dataclass

import numpy as np

from parity.rcore.arrays import Floats, Ints


@dataclass(frozen=True)
class Discriminants:
    """The class means, of shape (n_classes, p), and the axes that separate them, (p, n_axes)."""

    means: Floats
    scaling: Floats
    #: Per axis, the ratio of the standard deviation between classes to that within them.
    svd: Floats


def fit_lda(
    x: Floats, codes: Ints, prior: Floats, names: list[str], *, tol: float, unbiased: bool
) -> Discriminants:
    """Fit on classes coded from 0. `unbiased` divides by degrees of freedom rather than counts."""
    n, n_classes = len(x), len(prior)
    averaging = (codes == np.arange(n_classes)[:, None]) / np.bincount(codes)[:, None]
    means = averaging @ x
    means += averaging @ (x - means[codes])  # Like R's mean, a second pass corrects the rounding.
    sphering = _sphering(x - means[codes], n - n_classes if unbiased else n, names, tol)
    weights = np.sqrt(n * prior / (n_classes - 1 if unbiased else n_classes))
    between = (weights[:, None] * (means - (prior[:, None] * means).sum(axis=0))) @ sphering
    _, ratios, axes = np.linalg.svd(between, full_matrices=False)
    rank = np.count_nonzero(ratios > tol * ratios[0])
    if rank == 0:
        raise ValueError("the class means are identical, so nothing separates the classes")
    return Discriminants(means, sphering @ axes[:rank].T, ratios[:rank])


def _sphering(residuals: Floats, divisor: int, names: list[str], tol: float) -> Floats:
    """A matrix that takes `residuals` to uncorrelated columns of unit variance."""
    n, p = residuals.shape
    spread = np.sqrt(np.einsum("ij,ij->j", residuals, residuals) / (n - 1))
    if (spread < tol).any():
        constant = [name for name, sd in zip(names, spread, strict=True) if sd < tol]
        raise ValueError(
            f"{constant} are constant within classes: their standard deviation is below "
            f"tol={tol}. Drop or rescale them"
        )
    scaled = np.sqrt(1 / divisor) * residuals * (1 / spread)
    # LAPACK's SVD begins a tall matrix with this same step, so the axes keep R's signs.
    reduced = np.linalg.qr(scaled, mode="r") if n >= 2 * p else scaled
    _, lengths, axes = np.linalg.svd(reduced, full_matrices=False)
    rank = np.count_nonzero(lengths > tol)
    if rank == 0:
        raise ValueError(f"every direction is constant within classes at tol={tol}")
    if rank < p:
        warnings.warn(f"variables are collinear: {p} columns have rank {rank}", stacklevel=5)
    return axes[:rank].T / spread[:, None] / lengths[:rank]
