"""caret's ``filterVarImp``: importances that look at one predictor at a time, without a model."""

from itertools import combinations

import numpy as np
import pandas as pd

from parity.rcore.arrays import Floats
from parity.rcore.factors import Factor
from parity.selection.caret.loess import loess_fitted
from parity.selection.caret.rows import Rows

# With a smaller share of distinct values, a predictor gets a line instead of a smoother.
_SMOOTHED_FROM = 0.2


def filter_importance(rows: Rows) -> pd.DataFrame:
    """For each predictor and class, the largest area under a ROC curve against another class.

    For a regression, each predictor's R². Factors count as their codes.
    """
    if not isinstance(rows.outcome, Factor):
        shares = [_r_squared(column, rows.outcome) for column in rows.values.T]
        return overall(np.array(shares), rows.schema.names)
    classes = [rows.values[rows.outcome.codes == code] for code in range(rows.n_classes)]
    importances = np.zeros((rows.n_predictors, rows.n_classes))
    for first, second in combinations(range(rows.n_classes), 2):
        areas = np.array(list(map(_area, classes[first].T, classes[second].T)))
        either_way = np.maximum(areas, 1 - areas)[:, None]
        importances[:, [first, second]] = np.maximum(importances[:, [first, second]], either_way)
    if rows.n_classes == 2:
        return overall(importances[:, 0], rows.schema.names)
    return pd.DataFrame(importances, rows.schema.names, rows.outcome.levels)


def overall(importances: Floats, names: list[str]) -> pd.DataFrame:
    """The table for a measure that has one value per predictor."""
    return pd.DataFrame({"Overall": importances}, names)


def _r_squared(x: Floats, y: Floats) -> float:
    n_distinct = len(np.unique(x))
    if n_distinct == 1:
        return np.nan
    if n_distinct / len(x) < _SMOOTHED_FROM:
        return float(np.corrcoef(x, y)[0, 1] ** 2)
    return float(np.maximum(1 - np.mean((y - loess_fitted(x, y)) ** 2) / y.var(), 0))


def _area(first: Floats, second: Floats) -> float:
    """The chance that a value of `second` exceeds one of `first`, ties counting half."""
    ordered = np.sort(first)
    below, at_most = ordered.searchsorted(second, "left"), ordered.searchsorted(second, "right")
    return float((below + at_most).sum() / (2 * len(first) * len(second)))
