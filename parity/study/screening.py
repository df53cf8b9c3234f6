"""Columns that would flatter a model: identifiers, and predictors that give away the target."""

import re

import numpy as np
import pandas as pd

_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|uid|uuid|mrn|rownames?)($|[\W_]))|[a-z](ID|Id)$")
# A leak survives a few mistyped rows; an honest predictor is seldom this good alone.
_LEAK_ERROR_RATE = 0.01
_LEAK_CORRELATION = 0.999


def is_identifier(column: pd.Series) -> bool:
    """Whether the column names the rows: by its name, as a counter, or as unrepeated text."""
    values = column.dropna()
    distinct_share = values.nunique() / len(values)
    is_named = bool(_IDENTIFIER_NAME.search(str(column.name)))
    if isinstance(column.dtype, pd.CategoricalDtype):
        return distinct_share > (0.2 if is_named else 0.5) and values.nunique() > 15
    if (values % 1).any():
        return False
    is_counter = np.ptp(values) < 1.2 * len(values) or values.is_monotonic_increasing
    return (is_named and distinct_share > 0.5) or (distinct_share == 1 and is_counter)


def describe_leak(column: pd.Series, target: pd.Series) -> str | None:
    """How this predictor alone gives away the target, if it does."""
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    if not isinstance(target.dtype, pd.CategoricalDtype):
        if is_factor:
            fitted = target.groupby(column, observed=True).transform("mean")
            strength = np.sqrt(fitted.var() / target.var()) if _has_full_groups(column) else 0
        else:
            strength = max(abs(column.corr(target)), abs(column.rank().corr(target.rank())))
        return (
            f"its correlation with it is {strength:.4f}" if strength >= _LEAK_CORRELATION else None
        )
    table = pd.crosstab(column.to_numpy(), target.cat.codes.to_numpy())
    counts, n = table.to_numpy(), len(target)
    rules = [(int(counts.max(axis=1).sum()), "its value")] if _has_full_groups(column) else []
    if not is_factor:
        rules.insert(0, _best_cuts(counts, table.index.to_numpy()))
    right, rule = max(rules, key=lambda found: found[0], default=(0, ""))
    # With a rare class, naming the commonest one is nearly always right too.
    guessing_errors = n - counts.sum(axis=0).max()
    if n - right <= min(_LEAK_ERROR_RATE * n, 0.05 * guessing_errors):
        return f"{rule} gives the class in {right:,} of {n:,} rows"
    return None


def _has_full_groups(column: pd.Series) -> bool:
    """With few rows per value, any column would seem to determine the target."""
    return column.nunique() <= len(column) / 5


def _best_cuts(counts: np.ndarray, values: np.ndarray) -> tuple[int, str]:
    """The rows that come right when each class takes one stretch of the sorted values."""
    mean_rank = np.arange(len(counts)) @ counts / counts.sum(axis=0)
    below = np.vstack([np.zeros(counts.shape[1]), counts.cumsum(axis=0)])[:, mean_rank.argsort()]
    best = below[:, 0]
    for column in below.T[1:]:
        last_cut = int((best - column).argmax())
        best = np.maximum.accumulate(best - column) + column
    if counts.shape[1] > 2:
        return int(best[-1]), "cutting it into ranges"
    return int(best[-1]), f"whether it exceeds {values[max(last_cut - 1, 0)]:g}"
