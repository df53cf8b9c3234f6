"""A QR factorisation of the model's terms that grows a column at a time."""

import math
from dataclasses import dataclass

import numpy as np

from parity.rcore.arrays import Floats, Ints

#: R drops a term whose residual norm is under this share of its own norm.
DEPENDENT = 1e-8


@dataclass(frozen=True)
class Triangle:
    """All that least squares on any subset of the terms needs to know of the rows."""

    r: Floats
    #: Q'y of the centred responses, of shape (n_terms, n_responses).
    qty: Floats
    y_means: Floats
    #: The residual sum of squares with every term in.
    rss: float

    def coefficients(self, subset: Ints) -> Floats:
        """Least squares on `subset`, which starts with the intercept: (n_subset, n_responses)."""
        size = len(subset)
        reduced = np.linalg.qr(np.hstack([self.r[:, subset], self.qty]), mode="r")
        coefficients = np.linalg.solve(reduced[:size, :size], reduced[:size, size:])
        coefficients[0] += self.y_means
        return coefficients


class Basis:
    """Orthonormal rows `q[:size]` that span the terms so far, the intercept first."""

    def __init__(self, n_rows: int, capacity: int) -> None:
        self.q = np.empty((capacity, n_rows))
        self.r = np.zeros((capacity, capacity))
        self.q[0], self.r[0, 0] = 1 / math.sqrt(n_rows), math.sqrt(n_rows)
        self.size = 1

    def append(self, column: Floats) -> bool:
        """Add a column by Gram-Schmidt, unless it depends on the earlier ones."""
        q = self.q[: self.size]
        along = q @ column
        residual = column - along @ q
        # One pass loses orthogonality where much cancels; a second restores it.
        correction = q @ residual
        residual -= correction @ q
        norm = math.sqrt(residual @ residual)
        if self.size == len(self.q) or norm <= DEPENDENT * math.sqrt(along @ along):
            return False
        np.divide(residual, norm, out=self.q[self.size])
        self.r[: self.size, self.size], self.r[self.size, self.size] = along + correction, norm
        self.size += 1
        return True

    def triangle(self, centred_y: Floats, y_means: Floats) -> Triangle:
        q = self.q[: self.size]
        qty = q @ centred_y.T
        rss = float(np.square(centred_y - qty.T @ q).sum())
        return Triangle(self.r[: self.size, : self.size].copy(), qty, y_means, rss)
