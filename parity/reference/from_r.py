"""R values as Python values: the reverse of `parity.reference.to_r`.

A vector is an array, a scalar if it has one element, or a Series if it has names. A matrix is an
array, or a DataFrame if it has names. A list is a dict if it has names. Functions, calls and S4
objects stay rpy2 objects.
"""

from typing import Any

import numpy as np
import pandas as pd
from rpy2 import rinterface as ri

from parity.reference.to_r import NA_INTEGER, NO_ZONE

_ATOMIC = (ri.RTYPES.REALSXP, ri.RTYPES.INTSXP, ri.RTYPES.LGLSXP, ri.RTYPES.STRSXP)


def from_r(value: Any) -> Any:
    if value.typeof == ri.RTYPES.NILSXP:
        return None
    if value.typeof == ri.RTYPES.VECSXP:
        if "data.frame" in value.rclass:
            return _data_frame(value)
        items, names = [from_r(item) for item in value], _names(value)
        return dict(zip(names, items, strict=True)) if _are_keys(names) else items
    if value.typeof not in _ATOMIC:
        return value
    vector, shape = _vector(value), _attribute(value, "dim")
    if shape is not None and len(shape) > 1:
        return _array(value, np.asarray(vector).reshape(tuple(shape), order="F"))
    if (names := _names(value)) is not None:
        return pd.Series(vector, index=names)
    if len(vector) == 1:
        return vector[0].item() if isinstance(vector[0], np.generic) else vector[0]
    return vector


def _data_frame(value: Any) -> pd.DataFrame:
    rows = ri.baseenv["attr"](value, "row.names")
    columns = {j: _column(column, len(rows)) for j, column in enumerate(value)}
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(rows)))
    frame.columns = _names(value) or []
    if rows.typeof == ri.RTYPES.STRSXP:
        frame.index = list(rows)
    return frame


def _column(column: Any, n_rows: int) -> Any:
    if column.typeof not in _ATOMIC or len(column) != n_rows:
        raise TypeError("a data.frame with a list or matrix column has no DataFrame equivalent")
    return _vector(column)


def _array(value: Any, array: Any) -> Any:
    names = _attribute(value, "dimnames")
    if names is None or array.ndim > 2:
        return array
    rows, columns = (list(labels) if labels else None for labels in names)
    frame = pd.DataFrame(array, index=rows, columns=columns)
    # Compared as one array, not column by column.
    frame.attrs["matrix"] = True
    return frame


def _vector(value: Any) -> Any:
    if value.typeof == ri.RTYPES.STRSXP:
        return np.array([None if v is ri.NA_Character else v for v in value], dtype=object)
    is_real = value.typeof == ri.RTYPES.REALSXP
    if len(value) == 0:
        numbers = np.empty(0, float if is_real else np.int32)
    else:
        # R stores arrays by column, and the view says so.
        numbers = np.array(value.memoryview()).ravel(order="F")
    missing = np.isnan(numbers) if is_real else numbers == NA_INTEGER
    classes = list(value.rclass)
    if "factor" in classes:
        levels = list(value.do_slot("levels"))
        codes = np.where(missing, 0, numbers) - 1
        return pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        return _times(
            value, np.where(missing, np.nan, numbers) * (86400 if "Date" in classes else 1)
        )
    if is_real:
        # R's NA can be a signalling NaN, on which numpy warns.
        return np.where(missing, np.nan, numbers)
    if value.typeof == ri.RTYPES.LGLSXP:
        return pd.arrays.BooleanArray(numbers == 1, missing) if missing.any() else numbers == 1
    numbers = numbers.astype(np.int64)
    return pd.arrays.IntegerArray(numbers, missing) if missing.any() else numbers


def _times(value: Any, seconds: Any) -> Any:
    times = pd.DatetimeIndex(np.round(seconds * 1e6).astype("datetime64[us]"))
    zone = _attribute(value, "tzone")
    if "Date" in value.rclass or (zone and zone[0] == NO_ZONE):
        return times.array
    return times.tz_localize("UTC").tz_convert(zone[0] if zone and zone[0] else "UTC").array


def _names(value: Any) -> Any:
    names = ri.baseenv["names"](value)
    return list(_vector(names)) if names.typeof == ri.RTYPES.STRSXP else None


def _are_keys(names: Any) -> bool:
    """A dict would silently lose items with empty or repeated names."""
    return names is not None and all(names) and len(set(names)) == len(names)


def _attribute(value: Any, name: str) -> Any:
    return value.do_slot(name) if name in value.list_attrs() else None
