"""Comparing printed text with computed values.

A computed value is a number, a text, or a list of names whose order does not matter.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import TypeAlias

import numpy as np

Value: TypeAlias = float | str | list[str]

CENTRAL_SHARE = 0.95

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_WORDS = {word: n for n, word in enumerate(_COUNTS)} | {"first": 1, "second": 2, "third": 3}
#: How tables mark a coefficient that is exactly zero.
_DROPPED = ("*", "(blank)")
#: A ratio such as 21/25 may fall an ulp short of the decimal that it equals.
_ULPS = 1e-12


def matches(printed: str, value: Value, tolerance: float = 0.0) -> bool:
    """Whether `value`, rounded or truncated, prints as `printed`."""
    if isinstance(value, str):
        return printed.casefold() == value.casefold()
    if np.ndim(value):
        return _as_set(split_names(printed)) == _as_set(value)  # type: ignore[arg-type]
    return _reaches(printed, float(value), float(value), tolerance)  # type: ignore[arg-type]


def is_typical(printed: str, values: Sequence[Value]) -> bool:
    """Whether `printed` lies in the central 95% of `values`.

    Names have no centre: there it must be among the commonest outcomes that make up 95%.
    """
    if is_numeric(values):
        return _reaches(printed, *central_range(values))
    counts = outcomes(values)
    own = sum(matches(printed, value) for value in values)
    commoner = sum(count for count in counts.values() if count > own)
    return own > 0 and commoner < CENTRAL_SHARE * len(values)


def central_range(values: Sequence[Value]) -> tuple[float, float]:
    """The 2.5% and 97.5% points, which are values that occurred."""
    tail = (1 - CENTRAL_SHARE) / 2
    low, high = np.quantile(np.array(values, float), [tail, 1 - tail], method="inverted_cdf")
    return float(low), float(high)


def outcomes(values: Sequence[Value]) -> Counter[str]:
    """How often each text, or set of names, occurs."""
    return Counter(", ".join(sorted(v)) if isinstance(v, list) else str(v) for v in values)


def is_numeric(values: Sequence[Value]) -> bool:
    return not isinstance(values[0], str | list)


def read_number(printed: str) -> tuple[float, float]:
    """The number, and the size of its last digit: 0 for a word or for a dropped coefficient."""
    if printed in _DROPPED:
        return 0.0, 0.0
    if printed.casefold() in _WORDS:
        return float(_WORDS[printed.casefold()]), 0.0
    try:
        number = Decimal(printed.removesuffix("%").replace(",", "").replace("−", "-"))
    except InvalidOperation:
        number = Decimal("NaN")
    if not number.is_finite():
        raise ValueError(f"the printed text {printed!r} is not a number")
    if printed.endswith("%"):
        number = number.scaleb(-2)
    return float(number), 10.0 ** int(number.as_tuple().exponent)


def split_names(printed: str) -> list[str]:
    """The names in "a, b and c"."""
    return [name.strip() for name in re.split(r",|\band\b", printed) if name.strip()]


def _reaches(printed: str, low: float, high: float, tolerance: float = 0.0) -> bool:
    """Whether some value from `low` to `high` prints as `printed`."""
    number, digit = read_number(printed)
    if not digit:
        return low <= number <= high
    if printed.startswith(("-", "−")):
        number, low, high = -number, -high, -low
    slack = _ULPS * number
    # Rounding reaches half a digit down; truncation reaches up to, but not, the next digit.
    start = number - max(digit / 2, tolerance) - slack
    stop = number + max(digit, tolerance) - slack
    return high >= start and low < stop


def _as_set(names: Sequence[str]) -> set[str]:
    # In print, I and l look alike: the text has "BI.cromatin" for Bl.cromatin.
    return {name.casefold().replace(" ", "").replace("l", "i") for name in names}
