"""Inputs of the shapes that the benchmarks cover."""

from functools import cache

import numpy as np
import pandas as pd

from parity.datasets import load_breast

SMALL, TALL, WIDE, FACTORS = "breast 683 × 9", "20,000 × 30", "500 × 2,000", "5,000 × 12 factors"


@cache
def simulated(n, p, n_factors=0):
    """x, a numeric y and a 0/1 y. The first `n_factors` columns are factors of 3 to 14 levels."""
    rng = np.random.default_rng(n + p)
    numbers = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))
    x = pd.DataFrame(numbers, columns=[f"x{j + 1}" for j in range(p)])
    score = numbers[:, :5] @ [1, -1, 0.5, 0.5, -0.5] + np.abs(numbers[:, 1]) * numbers[:, 2]
    for j in range(n_factors):
        x[f"x{j + 1}"] = pd.qcut(numbers[:, j], 3 + j % 12, [f"l{k}" for k in range(3 + j % 12)])
        x[f"x{j + 1}"] = x[f"x{j + 1}"].cat.as_unordered()
    y = pd.Series(score + rng.normal(size=n))
    return x, y, (y > y.median()).astype(int)


def data(size):
    """x, a numeric y and a 0/1 y for one of the four standard sizes."""
    if size == SMALL:
        x, y = load_breast()
        return x, y + np.random.default_rng(0).normal(size=len(y)) / 4, y
    return simulated(*{TALL: (20_000, 30), WIDE: (500, 2_000), FACTORS: (5_000, 12, 12)}[size])
