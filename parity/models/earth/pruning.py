"""The pruning pass: backward elimination on the triangular factor, then the choice by GCV."""

import math
from dataclasses import dataclass

import numpy as np

from parity.models.earth.basis import Triangle
from parity.models.earth.settings import gcv
from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.jit import kernel

#: A sum of squares under this share of the total is the rounding noise of a perfect fit.
NOISE = 1e-24


@dataclass(frozen=True)
class Subsets:
    """Row k of `members` marks the best k + 1 terms found; `rss` and `gcv` are theirs."""

    members: Bools
    rss: Floats
    gcv: Floats

    def select(self, pmethod: str, nprune: int | None) -> Ints:
        """The terms of the final model, which has at most `nprune`."""
        allowed = self.gcv[:nprune]
        if pmethod == "none":
            return np.arange(len(allowed))
        return np.flatnonzero(self.members[allowed.argmin()])


def backward_subsets(triangle: Triangle, n_rows: int, penalty: float, nested: bool) -> Subsets:
    """Delete the least useful term again and again.

    Unless `nested`, the first k terms of every list met on the way compete to be the subset of
    size k, as they do in the leaps package, which R prunes with.
    """
    n_terms = len(triangle.r)
    members, rss = np.zeros((n_terms, n_terms), bool), np.full(n_terms, np.inf)
    noise = NOISE * (triangle.rss + np.square(triangle.qty).sum())
    _eliminate(np.hstack([triangle.r, triangle.qty]), triangle.rss, noise, nested, members, rss)
    # Left as noise, a perfect fit would keep whichever idle terms happened to lower it.
    rss[rss < noise] = 0.0
    scores = [gcv(value, k + 1, n_rows, penalty) for k, value in enumerate(rss.tolist())]
    return Subsets(members, rss, np.array(scores))


@kernel
def _eliminate(
    system: Floats, rss: float, noise: float, nested: bool, members: Bools, best_rss: Floats
) -> None:
    """`system` is [R | Q'y]. Its leading `size` rows and columns belong to the terms left."""
    n_terms = len(system)
    terms = np.arange(n_terms)
    for size in range(n_terms, 0, -1):
        prefix_rss = rss
        for last in range(size - 1, size - 2 if nested else -1, -1):
            if prefix_rss < best_rss[last]:
                best_rss[last] = prefix_rss
                for k in range(n_terms):
                    members[last, terms[k]] = k <= last
            prefix_rss += _explained(system, last)
        if size > 1:
            for k in range(_least_useful(system, size, noise), size - 1):
                _swap_with_next(system, k)
                terms[k], terms[k + 1] = terms[k + 1], terms[k]
            rss += _explained(system, size - 1)


@kernel
def _explained(system: Floats, position: int) -> float:
    """The sum of squares that a term adds to those before it."""
    total = 0.0
    for column in range(len(system), system.shape[1]):
        total += system[position, column] ** 2
    return total


@kernel
def _least_useful(system: Floats, size: int, noise: float) -> int:
    """The term whose deletion raises the RSS least: by its coefficient² over that of (X'X)⁻¹."""
    n_terms = len(system)
    inverse_row = np.empty(size)
    least, smallest_rise = 1, np.inf
    for term in range(1, size):
        for k in range(term, size):
            inverse_row[k] = k == term
        variance = 0.0
        for i in range(term, size):
            entry = inverse_row[i] = inverse_row[i] / system[i, i]
            variance += entry * entry
            for k in range(i + 1, size):
                inverse_row[k] -= entry * system[i, k]
        rise = 0.0
        for response in range(n_terms, system.shape[1]):
            coefficient = 0.0
            for i in range(term, size):
                coefficient += inverse_row[i] * system[i, response]
            rise += coefficient * coefficient / variance
        if max(rise, noise) < smallest_rise:
            least, smallest_rise = term, max(rise, noise)
    return least


@kernel
def _swap_with_next(system: Floats, k: int) -> None:
    """Exchange columns k and k + 1, and restore the triangle by a Givens rotation."""
    for i in range(k + 2):
        system[i, k], system[i, k + 1] = system[i, k + 1], system[i, k]
    radius = math.hypot(system[k, k], system[k + 1, k])
    cos, sin = system[k, k] / radius, system[k + 1, k] / radius
    for column in range(k, system.shape[1]):
        upper, lower = system[k, column], system[k + 1, column]
        system[k, column] = cos * upper + sin * lower
        system[k + 1, column] = cos * lower - sin * upper
    system[k + 1, k] = 0.0
