"""The kernel function, between training rows and between those and new rows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel

KINDS = ("linear", "polynomial", "radial", "sigmoid")
_POLYNOMIAL, _RADIAL, _SIGMOID = 1, 2, 3
# New rows are taken in blocks whose kernel values stay in the processor's cache.
_BLOCK_CELLS = 100_000
# Past this, as on unscaled columns, distances from products would keep under 12 digits.
_LARGEST_SAFE_SQUARE = 1e4


class TrainingRows(NamedTuple):
    """All that a compiled kernel needs to compute any row of the matrix."""

    columns: Floats
    squares: Floats
    kind: int
    gamma: float
    degree: int
    coef0: float


@dataclass(frozen=True)
class Similarity:
    """u·v, (γ u·v + coef0)^degree, exp(-γ |u - v|²) or tanh(γ u·v + coef0)."""

    kind: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def forgives_rounding(self, x: Floats) -> bool:
        """Whether the order of a product's sum is lost when kernel values are stored as singles."""
        return self.kind == "radial" and self.gamma * np.square(x).sum(axis=1).mean() < 10

    def training_rows(self, x: Floats) -> TrainingRows:
        columns = np.array(x.T, order="C")
        squares = np.add.accumulate(columns * columns)[-1]
        kind = KINDS.index(self.kind)
        return TrainingRows(columns, squares, kind, self.gamma, self.degree, self.coef0)

    def among(self, x: Floats) -> Floats:
        """The matrix of the training rows. The solver's path depends on its every bit."""
        matrix = np.empty((len(x), len(x)))
        _fill(self.training_rows(x), matrix)
        return matrix

    def weighted_sums(self, new_x: Floats, vectors: Floats, weights: Floats) -> Floats:
        """``K(new_x, vectors) @ weights``, by matrix products."""
        if self.kind == "linear":
            return new_x @ (vectors.T @ weights)
        if self.kind == "radial" and len(vectors):
            # Distances from products lose digits far from the origin.
            centre = vectors[0]
            new_x, vectors = new_x - centre, vectors - centre
        sums = np.empty((len(new_x), weights.shape[1]))
        scaled, squares = self.gamma * vectors.T, self.gamma * (vectors**2).sum(axis=1)
        step = max(_BLOCK_CELLS // max(len(vectors), 1), 32)
        for start in range(0, len(new_x), step):
            block = new_x[start : start + step]
            values = block @ scaled
            if self.kind == "radial" and squares.max(initial=0) > _LARGEST_SAFE_SQUARE:
                values = np.exp(-self.gamma * cdist(block, vectors, "sqeuclidean"))
            elif self.kind == "radial":
                values *= 2
                values -= squares
                values -= self.gamma * (block**2).sum(axis=1, keepdims=True)
                np.exp(values, out=values)
            elif self.kind == "sigmoid":
                values = np.tanh(values + self.coef0)
            else:
                values = _power(values.ravel() + self.coef0, self.degree).reshape(values.shape)
            sums[start : start + step] = values @ weights
        return sums


@kernel
def _power(bases: Floats, degree: int) -> Floats:
    """Whole powers by repeated squaring, which rounds as LIBSVM's do. Overwrites `bases`."""
    powers = np.ones(bases.size)
    while degree:
        for i in range(bases.size):
            powers[i] *= bases[i] if degree & 1 else 1.0
            bases[i] *= bases[i]
        degree >>= 1
    return powers


@kernel
def fill_row(rows: TrainingRows, i: int, out: Floats) -> None:
    """The kernel between row `i` and the first ``len(out)`` rows."""
    out[:] = 0.0
    # Each product is summed left to right, as in R; the vectors run across rows instead.
    for column in rows.columns:
        value = column[i]
        for j in range(out.size):
            out[j] += value * column[j]
    gamma, squares = rows.gamma, rows.squares
    if rows.kind == _RADIAL:
        for j in range(out.size):
            out[j] = math.exp(-gamma * (squares[i] + squares[j] - 2 * out[j]))
    elif rows.kind == _SIGMOID:
        for j in range(out.size):
            out[j] = math.tanh(gamma * out[j] + rows.coef0)
    elif rows.kind == _POLYNOMIAL:
        for j in range(out.size):
            out[j] = gamma * out[j] + rows.coef0
        powers = _power(out, rows.degree)
        for j in range(out.size):
            out[j] = powers[j]


@kernel
def _fill(rows: TrainingRows, out: Floats) -> None:
    for i in range(len(out)):
        fill_row(rows, i, out[i, : i + 1])
    _mirror(out)


@kernel
def _mirror(matrix: Floats) -> None:
    """Copy the lower triangle to the upper, a strip at a time for the cache's sake."""
    for start in range(0, len(matrix), 32):
        for j in range(min(start + 32, len(matrix))):
            for i in range(max(start, j + 1), min(start + 32, len(matrix))):
                matrix[j, i] = matrix[i, j]
