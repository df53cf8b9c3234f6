"""Grade a Python value against R's, whole, naming the first element that differs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array
from parity.rcore.factors import as_label
from parity.reference.tolerances import CLOSE, EXACT, Tolerance

Grade: TypeAlias = Literal["identical", "close", "known_difference", "failed", "not_run"]
#: From best to worst.
GRADES: tuple[Grade, ...] = ("identical", "close", "known_difference", "failed", "not_run")
FAILING: tuple[Grade, ...] = ("failed", "not_run")


@dataclass(frozen=True)
class Graded:
    """How one array fared. `error` is None where the two sides cannot be subtracted."""

    quantity: str
    grade: Grade
    error: float | None = None
    tolerance: float = 0.0
    size: int = 0
    #: What differs, or why the tolerance is not the usual one.
    note: str = ""


def grade(
    quantity: str,
    python: Any,
    r: Any,
    *,
    tolerance: Tolerance = CLOSE,
    tolerances: Mapping[str, Tolerance] | None = None,
    keys: Sequence[str] = (),
) -> Iterator[Graded]:
    """Grade each array within R's value against its counterpart in Python's.

    Parameters
    ----------
    tolerance, tolerances
        The bound for floats, and others for parts by name: "tree", or "tree.gain" for one column.
        Integers, logicals and text must always be equal.
    keys
        Columns of a table by which to name a differing row.
    """
    tolerance = (tolerances or {}).get(quantity, tolerance)
    if _is_table(r) and isinstance(python, pd.DataFrame | Mapping):
        for name, column in r.items():
            part = f"{quantity}.{name}"
            if name not in python:
                yield Graded(part, "failed", note="Python's table has no such column")
                continue
            bound = (tolerances or {}).get(part, tolerance)
            places = r[[key for key in keys if key in r]]
            yield _grade_array(part, _as_array(python[name]), _as_array(column), bound, places)
    elif isinstance(r, dict | list) and len(r):
        parts = r if isinstance(r, dict) else dict(enumerate(r))
        if isinstance(r, list) and len(python) != len(r):
            yield Graded(quantity, "failed", note=f"Python has {len(python)} items, R {len(r)}")
            return
        for name, value in parts.items():
            part = f"{quantity}.{name}".lstrip(".")
            try:
                ours = python[name]
            except (KeyError, IndexError, TypeError):
                yield Graded(part, "failed", note="Python's result has no such element")
                continue
            yield from grade(
                part, ours, value, tolerance=tolerance, tolerances=tolerances, keys=keys
            )
    elif note := _differing_names(python, r):
        yield Graded(quantity, "failed", note=note)
    else:
        yield _grade_array(quantity, _as_array(python), _as_array(r), tolerance, r)


def _is_table(value: Any) -> bool:
    return isinstance(value, pd.DataFrame) and not value.attrs.get("matrix")


def _differing_names(python: Any, r: Any) -> str:
    """Where both sides name their entries, the same numbers under other names are a difference."""
    for ours, theirs in zip(getattr(python, "axes", ()), getattr(r, "axes", ()), strict=False):
        if ours.inferred_type == theirs.inferred_type == "string":
            for position, (a, b) in enumerate(zip(ours, theirs, strict=False)):
                if a != b:
                    return f"names first differ at [{position}]: Python {a!r}, R {b!r}"
    return ""


def _as_array(value: Any) -> Array:
    array = np.atleast_1d(np.asarray([] if value is None else value))
    if array.dtype != object:
        return array
    flat = pd.Series(array.ravel())
    if pd.api.types.infer_dtype(flat) in ("floating", "mixed-integer-float", "integer", "boolean"):
        return flat.to_numpy(dtype=float, na_value=np.nan).reshape(array.shape)
    return array


def _grade_array(quantity: str, ours: Array, theirs: Array, bound: Tolerance, named: Any) -> Graded:
    if ours.size == theirs.size and ours.squeeze().shape == theirs.squeeze().shape:
        ours = ours.reshape(theirs.shape)
    elif ours.size or theirs.size:
        note = f"Python has shape {ours.shape}, R {theirs.shape}"
        if ours.ndim == theirs.ndim == 1 and (shared := min(ours.size, theirs.size)):
            start = _grade_array(quantity, ours[:shared], theirs[:shared], bound, named)
            note += f"; {start.note}" if start.grade == "failed" else ""
        return Graded(quantity, "failed", size=theirs.size, note=note)
    if not (ours.dtype.kind == theirs.dtype.kind == "f" or bound.known_difference):
        bound = EXACT
    errors = _errors(ours, theirs) if theirs.size else np.zeros(1)
    largest = float(errors.max())
    error = largest if np.isfinite(largest) else None
    if largest > bound.bound:
        differing = np.argwhere(errors > bound.bound)
        index = tuple(differing[0].tolist())
        note = (
            f"{len(differing)} of {theirs.size} differ, first at {_place(index, named)}: "
            f"Python {_show(ours[index])}, R {_show(theirs[index])}"
        )
        return Graded(quantity, "failed", error, bound.bound, theirs.size, note)
    passed: Grade = "close" if largest else "identical"
    if bound.known_difference:
        passed = "known_difference"
    note = "" if bound in (EXACT, CLOSE) else bound.reason
    return Graded(quantity, passed, error, bound.bound, theirs.size, note)


def _errors(ours: Array, theirs: Array) -> Array:
    """Per element, the gap relative to R's largest entry; infinite where no gap is defined."""
    if ours.dtype.kind not in "fiub" or theirs.dtype.kind not in "fiub":
        if ours.dtype.kind == theirs.dtype.kind == "M":
            ours, theirs = ours.astype("datetime64[us]"), theirs.astype("datetime64[us]")
        same = [_label(a) == _label(b) for a, b in zip(ours.flat, theirs.flat, strict=True)]
        return np.where(same, 0.0, np.inf).reshape(theirs.shape)
    ours, theirs = ours.astype(float), theirs.astype(float)
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0.0) or 1.0
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.abs(ours - theirs) / scale
    same_number = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(same_number, 0.0, np.where(np.isnan(gaps), np.inf, gaps))


def _label(value: Any) -> str | None:
    return None if pd.isna(value) else as_label(value)


def _show(value: Any) -> str:
    return repr(value.item() if isinstance(value, np.generic) else value)


def _place(index: tuple[int, ...], named: Any) -> str:
    """The position from 0, and what R or the table's keys call it."""
    if _is_table(named) and len(index) == 1:
        names = [f"{key} {column.iloc[index[0]]}" for key, column in named.items()]
    else:
        axes = zip(getattr(named, "axes", ()), index, strict=False)
        names = [axis[i] for axis, i in axes if axis.inferred_type == "string"]
    return f"{list(index)}" + (f" ({', '.join(names)})" if names else "")
