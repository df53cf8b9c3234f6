"""Data that a sceptical reviewer would try, generated from a seed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TRAITS = (
    *("ties", "duplicate rows", "constant", "collinear", "wide", "tiny", "rare class"),
    *("separation", "scales", "factors", "many levels", "unused levels", "ordered", "missing"),
)
# Mixed case and accents sort differently by locale; quotes and markup must stay text.
LABELS = ("a", "B", "é", "Z", "b c", "Ä", "10", "9", "<i>", 'q"', "no", "Yes")
_N_NEW = 15


@dataclass(frozen=True)
class Awkward:
    x: pd.DataFrame
    y: pd.Series
    new_x: pd.DataFrame
    weights: np.ndarray
    traits: frozenset
    seed: int
    sample_kind: str


def awkward_data(rng, *, classes=2, without=(), most_rows=150):
    """Draw a data set with a few of `TRAITS`, leaving out those in `without`.

    `rng` is a numpy Generator. y is a Categorical with `classes` levels, all present, or numeric
    if `classes` is 0. The new rows hold no level that the training rows lack.
    """
    traits = frozenset(t for t in TRAITS if rng.random() < 0.2) - set(without)
    n = int(rng.integers(8, 20) if "tiny" in traits else rng.integers(30, most_rows))
    if "wide" in traits:
        n = min(n, 40)
    p = n + int(rng.integers(1, 15)) if "wide" in traits else int(rng.integers(2, 9))
    numbers = rng.normal(size=(n + _N_NEW, p))
    if "ties" in traits:
        numbers = np.round(numbers * rng.choice([1, 2], p)) * rng.choice([1, 0.1], p) + 0.0
    signal = numbers[:, 0] / numbers[:, 0].std() + numbers[:, -1] * (numbers[:, 1] > 0)
    columns = {f"x{j + 1}": numbers[:, j] for j in range(p)}
    if "collinear" in traits:
        columns["twin"] = numbers[:, 0] * 2 if rng.random() < 0.5 else numbers[:, :2].sum(axis=1)
    if "constant" in traits:
        columns["flat"] = np.full(n + _N_NEW, rng.choice([0.0, 1.0, 0.1]))
    if "scales" in traits:
        columns = {name: v * 10.0 ** rng.integers(-6, 7) for name, v in columns.items()}
    for name, factor in _factors(rng, n, traits).items():
        columns[name] = factor
        signal = signal + 0.7 * rng.normal(size=len(factor.categories))[factor.codes]
    x = pd.DataFrame(columns)
    x, new_x, signal = x[:n], x[n:].reset_index(drop=True), signal[:n]
    if "missing" in traits:
        x, new_x = (part.mask(rng.random(part.shape) < 0.1) for part in (x, new_x))
    y = _response(rng, x, signal, classes, traits)
    if "duplicate rows" in traits:
        rows = np.append(np.arange(n), rng.integers(0, n, n // 3))
        x, y = x.iloc[rows].reset_index(drop=True), y.iloc[rows].reset_index(drop=True)
    weights = (
        rng.integers(1, 4, len(x)) * 1.0 if rng.random() < 0.5 else rng.uniform(0.2, 3, len(x))
    )
    kind = "Rounding" if rng.random() < 0.3 else "Rejection"
    return Awkward(x, y, new_x, weights, traits, int(rng.integers(-(10**6), 10**6)), kind)


def _factors(rng, n, traits):
    factors = {}
    for name in ("factors", "many levels", "unused levels", "ordered"):
        if name in traits:
            count = min(
                int(rng.integers(11, 25) if name == "many levels" else rng.integers(2, 6)), n
            )
            levels = [*rng.permutation(LABELS).tolist(), *(f"level {k}" for k in range(15))]
            codes = np.append(rng.permutation(np.arange(n) % count), rng.integers(0, count, _N_NEW))
            if name == "unused levels":
                codes, count = codes + (codes >= rng.integers(0, count + 1)), count + 1
            factor = pd.Categorical.from_codes(codes, levels[:count], ordered=name == "ordered")
            factors[name.replace(" ", "_")] = factor
    return factors


def _response(rng, x, signal, classes, traits):
    n = len(x)
    separated = "separation" in traits and classes
    score = x["x1"].fillna(0).to_numpy() if separated else signal + rng.normal(size=n)
    if not classes:
        score = np.round(score) + 0.0 if "ties" in traits else score
        return pd.Series(
            score * (10.0 ** rng.integers(-6, 7) if "scales" in traits else 1), name="y"
        )
    ranks = score.argsort(kind="stable").argsort()
    if "rare class" in traits:
        rare = int(rng.integers(1, 4))
        codes = np.where(ranks < rare, 0, 1 + (ranks - rare) * (classes - 1) // (n - rare))
    else:
        codes = ranks * classes // n
    return pd.Series(pd.Categorical.from_codes(codes, rng.permutation(LABELS)[:classes]), name="y")
