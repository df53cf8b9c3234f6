"""Python values as R values.

None is NULL; scalars, arrays and lists of scalars are vectors; a Categorical is a factor; a dict is
a named list; a DataFrame is a data.frame. Missing values are NA, and a text index gives names.
Dates are Date; times are POSIXct, in the zone "GMT" if they had none.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from rpy2 import rinterface as ri

from parity.rcore.factors import as_factor

NA_INTEGER = np.iinfo(np.int32).min
NO_ZONE = "GMT"
# R tells NA from NaN by this payload, and some packages refuse NaN.
_NA_REAL_BITS = 0x7FF80000000007A2


def to_r(value: Any) -> Any:
    if isinstance(value, ri.Sexp):
        return value
    if value is None:
        return ri.NULL
    if isinstance(value, str):
        return ri.StrSexpVector([str(value)])
    if isinstance(value, pd.DataFrame):
        return _data_frame(value)
    if isinstance(value, Mapping):
        return _with(_list(value.values()), names=_text(value))
    if isinstance(value, pd.Series):
        vector = _vector(value)
        return _with(vector, names=_text(value.index)) if _is_text(value.index) else vector
    if isinstance(value, np.ndarray):
        vector = _vector(pd.Series(value.ravel(order="F")))
        return _with(vector, dim=ri.IntSexpVector(value.shape)) if value.ndim > 1 else vector
    if isinstance(value, list | tuple | range):
        is_vector = len(value) > 0 and all(map(pd.api.types.is_scalar, value))
        return _vector(pd.Series(value)) if is_vector else _list(value)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _vector(pd.Series(value))
    if pd.api.types.is_scalar(value) or isinstance(value, date):
        return _vector(pd.Series([value]))
    raise TypeError(f"cannot pass a {type(value).__name__} to R")


def _data_frame(frame: pd.DataFrame) -> Any:
    columns = ri.ListSexpVector([_vector(series) for _, series in frame.items()])
    named = _is_text(frame.index) and frame.index.is_unique
    rows = _text(frame.index) if named else ri.IntSexpVector([NA_INTEGER, -len(frame)])
    attributes = {"names": _text(frame.columns), "class": _text(["data.frame"]), "row.names": rows}
    return _with(columns, **attributes)


def _vector(series: pd.Series) -> Any:
    kind = infer_dtype(series)
    if kind == "categorical":
        factor = as_factor(series)
        codes = np.where(factor.codes < 0, NA_INTEGER, factor.codes + 1).astype(np.int32)
        classes = ["ordered", "factor"] if factor.ordered else ["factor"]
        vector = ri.IntSexpVector.from_object(codes)
        return _with(vector, **{"levels": _text(factor.labels), "class": _text(classes)})
    if kind == "string":
        return ri.StrSexpVector([str(v) if isinstance(v, str) else ri.NA_Character for v in series])
    if kind in ("date", "datetime", "datetime64"):
        return _times(pd.to_datetime(series))
    if kind not in ("floating", "integer", "mixed-integer-float", "boolean", "empty"):
        raise TypeError(f"cannot pass {kind} values to R (column {series.name!r})")
    numbers = series.to_numpy(dtype=float, na_value=np.nan)
    if kind in ("floating", "mixed-integer-float") or (np.abs(numbers) >= 2**31).any():
        return _doubles(numbers)
    integers = ri.IntSexpVector.from_object(np.nan_to_num(numbers, nan=NA_INTEGER).astype(np.int32))
    return integers if kind == "integer" else ri.baseenv["as.logical"](integers)


def _doubles(numbers: Any) -> Any:
    copy = np.array(numbers, dtype=np.float64)
    copy.view(np.uint64)[np.isnan(copy)] = _NA_REAL_BITS
    return ri.FloatSexpVector.from_object(copy)


def _times(times: pd.Series) -> Any:
    zone = times.dt.tz
    seconds = (times - pd.Timestamp(0, unit="s", tz=zone and "UTC")).dt.total_seconds()
    if zone is None and not (seconds.dropna() % 86400).any():
        return _with(_doubles(seconds / 86400), **{"class": _text(["Date"])})
    # A fixed offset has no name that R knows; the instants stay the same in UTC.
    name = NO_ZONE if zone is None else getattr(zone, "key", getattr(zone, "zone", "UTC"))
    attributes = {"class": _text(["POSIXct", "POSIXt"]), "tzone": _text([name])}
    return _with(_doubles(seconds), **attributes)


def _list(values: Any) -> Any:
    return ri.ListSexpVector([to_r(value) for value in values])


def _text(labels: Any) -> Any:
    return ri.StrSexpVector([str(label) for label in labels])


def _is_text(index: pd.Index) -> bool:
    return index.inferred_type == "string"


def _with(vector: Any, **attributes: Any) -> Any:
    for name, value in attributes.items():
        # Not a slot assignment, after which R would not dispatch on the class.
        vector = ri.baseenv["attr<-"](vector, name, value)
    return vector
