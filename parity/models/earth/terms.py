"""A MARS model's terms: products of hinges, their values and their names."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Bools, Floats, Ints

#: R's codes in `dirs`: max(0, x - cut), max(0, cut - x) and plain x.
ABOVE, BELOW, LINEAR = 1, -1, 2


class Hinge(NamedTuple):
    """One factor of a term. A linear factor holds its predictor's minimum as an unused `cut`."""

    predictor: int
    direction: int
    cut: float

    def values(self, columns: Floats) -> Floats:
        x = columns[self.predictor]
        if self.direction == LINEAR:
            return x
        return np.maximum(x - self.cut if self.direction == ABOVE else self.cut - x, 0.0)

    def name(self, predictor: str, is_count: bool) -> str:
        if self.direction == BELOW:
            return f"h({self.cut:g}-{predictor})"
        if self.direction == LINEAR or (self.cut == 0 and is_count):
            return predictor
        return f"h({predictor}-{self.cut:g})"


#: The intercept is the empty product.
Term = tuple[Hinge, ...]


@dataclass(frozen=True)
class Terms:
    """Terms over named predictors. `is_count` marks those whose hinge at 0 R prints bare."""

    terms: tuple[Term, ...]
    predictors: list[str]
    is_count: Bools

    def __len__(self) -> int:
        return len(self.terms)

    def take(self, positions: Ints) -> "Terms":
        return Terms(tuple(self.terms[k] for k in positions), self.predictors, self.is_count)

    def values(self, x: Floats) -> Floats:
        """The basis matrix, of shape (n_rows, n_terms)."""
        basis = np.ones((len(self), len(x)))
        for column, term in zip(basis, self.terms, strict=True):
            for hinge in term:
                column *= hinge.values(x.T)
        return basis.T

    @cached_property
    def names(self) -> list[str]:
        return [
            "*".join(
                hinge.name(self.predictors[hinge.predictor], self.is_count[hinge.predictor])
                for hinge in sorted(term)
            )
            or "(Intercept)"
            for term in self.terms
        ]

    def tables(self) -> tuple[Ints, Floats]:
        """R's `dirs` and `cuts`, each of shape (n_terms, n_predictors)."""
        shape = len(self), len(self.predictors)
        dirs, cuts = np.zeros(shape, np.int64), np.zeros(shape)
        for k, term in enumerate(self.terms):
            for predictor, direction, cut in term:
                dirs[k, predictor], cuts[k, predictor] = direction, cut
        return dirs, cuts


def name_terms(terms: list[Term], columns: Floats, predictors: list[str]) -> Terms:
    """Attach to `terms` what their names need to know of the training columns."""
    is_count = np.zeros(len(predictors), bool)
    for j in {hinge.predictor for term in terms for hinge in term if hinge.cut == 0}:
        x = columns[j]
        is_count[j] = x.min() == 0 and x.max() < 100 and (x == np.floor(x)).all()
    return Terms(tuple(terms), predictors, is_count)
