"""R's factors: which values are levels, in which order, under which labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array, Ints
from parity.rcore.collation import sort_text


@dataclass(frozen=True)
class Factor:
    """`codes` index `levels` from 0; -1 is a missing value."""

    codes: Ints
    levels: Array
    ordered: bool = False

    @property
    def labels(self) -> list[str]:
        """The levels as R prints them."""
        return [as_label(level) for level in self.levels]

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))

    def drop_unused_levels(self) -> "Factor":
        used = self.counts > 0
        renumbered = np.append(np.cumsum(used) - 1, -1)
        return Factor(renumbered[self.codes], self.levels[used], self.ordered)


def as_factor(values: Any, name: str = "y") -> Factor:
    """R's ``as.factor``: a Categorical keeps its levels, and other values are sorted."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        categorical = pd.Categorical(values)
        levels = categorical.categories.to_numpy()
        return Factor(categorical.codes.astype(np.int64), levels, bool(categorical.ordered))
    codes, distinct = pd.factorize(values if hasattr(values, "dtype") else pd.Series(values))
    levels = np.asarray(distinct)
    is_text = [isinstance(level, str) for level in levels]
    if all(is_text):
        order = pd.Index(levels).get_indexer(sort_text(levels))
    elif any(is_text):
        text, other = levels[is_text.index(True)], levels[is_text.index(False)]
        raise ValueError(f"{name} mixes text ({text!r}) with other values ({other!r})")
    else:
        levels = np.array(levels.tolist()) if levels.dtype == object else levels
        order = np.argsort(levels)
    return Factor(np.append(np.argsort(order), -1)[codes], levels[order])


def as_label(value: Any) -> str:
    """R's ``as.character`` of one value."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return format_number(float(value))
    return str(value)


def format_number(value: float, digits: int = 15) -> str:
    """R's ``format(value, digits = digits)``: fixed notation unless scientific is shorter."""
    if not np.isfinite(value):
        return "NaN" if np.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    fixed, scientific = f"{value + 0.0:.{decimals}f}", f"{mantissa}e{exponent}"
    return fixed if len(fixed) <= len(scientific) else scientific
