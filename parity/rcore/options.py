"""Checks of option values, with errors that name the parameter and the value."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np


def require_choice(name: str, value: Any, choices: Iterable[Any]) -> Any:
    """Return `value` if it is one of `choices`."""
    listed = list(choices)
    if np.ndim(value) != 0 or value not in listed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, listed))}, not {value!r}")
    return value


def require_flag(name: str, value: Any) -> bool:
    """Return `value` if it is True or False: the text "FALSE" must not count as true."""
    return bool(require_choice(name, value, (True, False)))


def require_number(
    name: str,
    value: Any,
    *,
    low: float = -math.inf,
    high: float = math.inf,
    above: float = -math.inf,
    below: float = math.inf,
) -> float:
    """Return a finite `value` as a float. `low` and `high` are allowed; `above`, `below` not."""
    if not _is_number(value) or not (low <= value <= high and above < value < below):
        limits = {"at least": low, "above": above, "at most": high, "below": below}
        raise ValueError(f"{name} must be a finite number{_describe(limits)}, not {value!r}")
    return float(value)


def require_integer(
    name: str, value: Any, *, low: float = -math.inf, high: float = math.inf
) -> int:
    """Return a whole `value` as an int. Whole floats count, since R's grids hold them."""
    if not _is_number(value) or value != int(value) or not low <= value <= high:
        limits = {"at least": low, "at most": high}
        raise ValueError(f"{name} must be a whole number{_describe(limits)}, not {value!r}")
    return int(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _describe(limits: dict[str, float]) -> str:
    stated = [f"{word} {limit}" for word, limit in limits.items() if math.isfinite(limit)]
    return f" ({' and '.join(stated)})" if stated else ""
