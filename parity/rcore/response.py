"""The response and the case weights, as every model takes them."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from parity.rcore.arrays import Floats
from parity.rcore.factors import Factor, as_factor


def read_classes(y: Any, n_rows: int, *, drop_empty_classes: bool = False) -> Factor:
    """Read class labels as an R factor with at least two classes."""
    factor = as_factor(_one_column(y, n_rows))
    if (factor.codes < 0).any():
        raise ValueError(
            f"y contains a missing value (NaN) at row position {factor.codes.argmin()}"
        )
    levels = factor.levels
    if levels.dtype.kind == "f":
        if np.isinf(levels).any():
            raise ValueError("y contains infinity")
        if (levels != np.round(levels)).any() and getattr(y, "dtype", None) != "category":
            raise ValueError(
                "Unknown label type: y is continuous; use a regressor or a Categorical"
            )
    used = factor.drop_unused_levels()
    if len(used.levels) < 2:
        raise ValueError(f"y has only one class ({used.labels[0]!r}); at least two are needed")
    if len(used.levels) < len(levels) and not drop_empty_classes:
        empty = factor.labels[factor.counts.argmin()]
        raise ValueError(f"class {empty!r} has no rows; use y.cat.remove_unused_categories()")
    return used


def read_numbers(y: Any, n_rows: int, name: str = "y") -> Floats:
    """Read one finite number per row into a new array."""
    column = _one_column(y, n_rows, name)
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise ValueError(f"{name} is a factor, but numbers are needed")
    try:
        values = np.array(column, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from error
    if not np.isfinite(values).all():
        row = np.isfinite(values).argmin()
        what = "a missing value (NaN)" if np.isnan(values[row]) else "infinity"
        raise ValueError(f"{name} contains {what} at row position {row}")
    return values


def read_weights(sample_weight: Any, n_rows: int, name: str = "sample_weight") -> Floats:
    """Read case weights into a new array; None means 1 for every row."""
    if sample_weight is None:
        return np.ones(n_rows)
    weights = read_numbers(sample_weight, n_rows, name)
    if (weights < 0).any():
        raise ValueError(f"{name} is negative at row position {(weights < 0).argmax()}")
    if not weights.any():
        raise ValueError(f"{name} is zero for every row; at least one weight must be non-zero")
    return weights


def _one_column(values: Any, n_rows: int, name: str = "y") -> Any:
    if values is None:
        raise ValueError("this method requires y to be passed, but the target y is None")
    if isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    is_pandas = isinstance(values, pd.Series | pd.Categorical)
    if not is_pandas and not (type(values) is np.ndarray and values.ndim == 1):
        if isinstance(values, list) and np.ndim(values) == 1:
            # numpy would turn a NaN among text into the label "nan".
            values = pd.Series(values)
        else:
            values = column_or_1d(values, warn=True, input_name=name)
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported in {name}")
    if len(values) != n_rows:
        raise ValueError(f"X and {name} have inconsistent numbers of rows: {n_rows}, {len(values)}")
    return values
