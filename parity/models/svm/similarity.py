"""The kernel function, between training rows and between those and new rows."""

import math
from dataclasses import dataclass

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel

KINDS = ("linear", "polynomial", "radial", "sigmoid")
_POLYNOMIAL, _RADIAL, _SIGMOID = 1, 2, 3
# New rows are taken in blocks whose kernel values stay in the processor's cache.
_BLOCK_CELLS = 100_000


@dataclass(frozen=True)
class Similarity:
    """u·v, (γ u·v + coef0)^degree, exp(-γ |u - v|²) or tanh(γ u·v + coef0)."""

    kind: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def among(self, x: Floats) -> Floats:
        """The matrix of the training rows. The solver's path depends on its every bit."""
        matrix = np.empty((len(x), len(x)))
        kind = KINDS.index(self.kind)
        _fill(np.ascontiguousarray(x.T), kind, self.gamma, self.degree, self.coef0, matrix)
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
            if self.kind == "radial":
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
def _fill(columns: Floats, kind: int, gamma: float, degree: int, coef0: float, out: Floats) -> None:
    n = len(out)
    squares = np.empty(n)
    for i in range(n):
        row = out[i, : i + 1]
        row[:] = 0.0
        # Each product is summed left to right, as in R; the vectors run across rows instead.
        for column in columns:
            value = column[i]
            for j in range(i + 1):
                row[j] += value * column[j]
        squares[i] = row[i]
        if kind == _RADIAL:
            for j in range(i + 1):
                row[j] = math.exp(-gamma * (squares[i] + squares[j] - 2 * row[j]))
        elif kind == _SIGMOID:
            for j in range(i + 1):
                row[j] = math.tanh(gamma * row[j] + coef0)
        elif kind == _POLYNOMIAL:
            for j in range(i + 1):
                row[j] = gamma * row[j] + coef0
            powers = _power(row, degree)
            for j in range(i + 1):
                row[j] = powers[j]
    _mirror(out)


@kernel
def _mirror(matrix: Floats) -> None:
    """Copy the lower triangle to the upper, a strip at a time for the cache's sake."""
    for start in range(0, len(matrix), 32):
        for j in range(min(start + 32, len(matrix))):
            for i in range(max(start, j + 1), min(start + 32, len(matrix))):
                matrix[j, i] = matrix[i, j]
