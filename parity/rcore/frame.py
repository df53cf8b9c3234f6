"""Predictors as every model takes them: one matrix of doubles, with factors as codes from 0."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils import check_array

from parity.rcore.arrays import Floats, Ints
from parity.rcore.factors import as_factor, as_label

_NUMBER_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class Column:
    """One predictor. `levels` holds a factor's labels, and is None for a number or a logical."""

    name: str
    levels: tuple[str, ...] | None = None
    ordered: bool = False
    logical: bool = False


@dataclass(frozen=True)
class Schema:
    """The predictors seen at fit time."""

    columns: tuple[Column, ...]

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def has_factors(self) -> bool:
        return any(column.levels is not None for column in self.columns)

    @property
    def n_unordered_levels(self) -> Ints:
        """Levels per column; 0 for numbers and for ordered factors, which trees cut as numbers."""
        return np.array([0 if c.ordered else len(c.levels or ()) for c in self.columns], np.int64)

    def index(self, column: str | int) -> int:
        """The position of a column given by name, or by position from 0."""
        if isinstance(column, str) and column in self.names:
            return self.names.index(column)
        if isinstance(column, int | np.integer) and 0 <= column < len(self.columns):
            return int(column)
        raise ValueError(f"{column!r} is not a predictor; they are {self.names}")


def read_predictors(
    X: Any, *, allow_missing: bool = False, drop_unused_levels: bool = False
) -> tuple[Schema, Floats]:
    """Read training predictors. Categorical and text columns are factors; missing is NaN.

    The matrix may be the caller's own memory, in either order: never write to it.
    """
    if not isinstance(X, pd.DataFrame):
        values = _numeric_matrix(X)
        schema = Schema(tuple(Column(f"V{j + 1}") for j in range(values.shape[1])))
        return schema, _require_finite(values, schema, allow_missing)
    _require_cells(X)
    names = [str(name) for name in X.columns]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"X has more than one column named {repeated!r}")
    plain = _plain_numbers(X)
    if plain is not None:
        logical = [dtype.kind == "b" for dtype in X.dtypes]
        schema = Schema(tuple(Column(n, logical=b) for n, b in zip(names, logical, strict=True)))
        return schema, _require_finite(plain, schema, allow_missing)
    values = np.empty(X.shape, order="F")
    columns = []
    for j, (_, series) in enumerate(X.items()):
        column, values[:, j] = _read_column(names[j], series, drop_unused_levels)
        columns.append(column)
    schema = Schema(tuple(columns))
    return schema, _require_finite(values, schema, allow_missing)


def read_new_predictors(
    X: Any, schema: Schema, *, allow_missing: bool = False, unseen_as_missing: bool = False
) -> Floats:
    """Read predictors as `schema` coded them. Columns match by position, levels by label."""
    if isinstance(X, pd.DataFrame):
        _require_cells(X)
        values = None if schema.has_factors else _plain_numbers(X)
    elif schema.has_factors:
        raise ValueError("the model was fitted with factors, so X must be a DataFrame")
    else:
        values = _numeric_matrix(X)
    width = (X if values is None else values).shape[1]
    if width != len(schema.columns):
        raise ValueError(
            f"X has {width} features, but the model is expecting {len(schema.columns)} features"
        )
    if values is None:
        values = np.empty(X.shape, order="F")
        for j, (_, series) in enumerate(X.items()):
            values[:, j] = _recode_column(schema.columns[j], series, unseen_as_missing)
    return _require_finite(values, schema, allow_missing)


def _numeric_matrix(X: Any) -> Floats:
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        values = X
    else:
        values = check_array(X, dtype=np.float64, ensure_all_finite=False, input_name="X")
    return _writeable(values)


def _plain_numbers(frame: pd.DataFrame) -> Floats | None:
    """The frame as doubles if all its columns are numpy numbers: the common and quick case."""
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in frame.dtypes.array):
        return _writeable(frame.to_numpy(dtype=np.float64))
    return None


def _writeable(values: Floats) -> Floats:
    # numba would compile every kernel again for a read-only array.
    return values if values.flags.writeable else values.copy(order="K")


def _require_cells(frame: pd.DataFrame) -> None:
    if 0 in frame.shape:
        raise ValueError(f"X needs at least one row and one column, but has shape {frame.shape}")


def _read_column(name: str, series: pd.Series, drop_unused_levels: bool) -> tuple[Column, Floats]:
    kind = infer_dtype(series)
    if kind in _NUMBER_KINDS:
        return Column(name, logical=kind == "boolean"), _as_doubles(series)
    if kind not in ("categorical", "string", "mixed", "mixed-integer"):
        raise ValueError(f"column {name!r} holds {kind} values; convert it to numbers or text")
    factor = as_factor(series, f"column {name!r}")
    if drop_unused_levels:
        factor = factor.drop_unused_levels()
    column = Column(name, tuple(factor.labels), factor.ordered)
    return column, np.where(factor.codes < 0, np.nan, factor.codes)


def _recode_column(column: Column, series: pd.Series, unseen_as_missing: bool) -> Floats:
    if column.levels is None:
        if infer_dtype(series) not in _NUMBER_KINDS and not series.isna().all():
            raise ValueError(f"column {column.name!r} was numeric at fit time, but is not now")
        return _as_doubles(series)
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, distinct = series.array.codes, series.array.categories
    else:
        codes, distinct = pd.factorize(series)
    known = {label: float(code) for code, label in enumerate(column.levels)}
    lookup = [known.get(as_label(value), np.nan) for value in distinct.tolist()]
    values = np.array([*lookup, np.nan])[codes]
    unseen = np.isnan(values) & (codes >= 0)
    if unseen.any() and not unseen_as_missing:
        level = as_label(distinct[codes[unseen.argmax()]])
        raise ValueError(f"column {column.name!r} has the level {level!r}, unseen at fit time")
    return values


def _as_doubles(series: pd.Series) -> Floats:
    return series.to_numpy(dtype=np.float64, na_value=np.nan)


def _require_finite(values: Floats, schema: Schema, allow_missing: bool) -> Floats:
    refused = np.isinf(values) if allow_missing else ~np.isfinite(values)
    if refused.any():
        row, j = np.argwhere(refused)[0]
        what = "a missing value (NaN)" if np.isnan(values[row, j]) else "infinity"
        raise ValueError(
            f"X contains {what} in column {schema.names[j]!r} at row position {row}, "
            "which this method does not accept"
        )
    return values
