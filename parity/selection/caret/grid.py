"""Grids of candidates, and the fits that candidates share."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from parity.selection.caret.method import Method, Tune


@dataclass(frozen=True)
class SharedFit:
    """A fit at `tune` that predicts for the candidates `tunes`, at `positions` in the grid."""

    tune: Tune
    tunes: list[Tune]
    positions: list[int]


def expand_grid(axes: Mapping[str, Any]) -> list[Tune]:
    """R's ``expand.grid``: all combinations, with the first parameter varying fastest."""
    names = list(axes)[::-1]
    values = [pd.Series(axes[name]).tolist() for name in names]
    return [dict(zip(names, combination, strict=True)) for combination in product(*values)]


def whole_steps(first: float, last: float, length: int) -> list[int]:
    """R's ``unique(floor(seq(first, last, length.out = length)))``."""
    return list(dict.fromkeys(int(value) for value in np.linspace(first, last, length)))


def component_counts(n_predictors: int, length: int) -> list[Tune]:
    """caret's grid of `ncomp`, which stops short of the full rank."""
    return [{"ncomp": k + 1} for k in range(max(1, min(n_predictors - 1, length)))]


def doubling_costs(length: int) -> list[float]:
    """caret's grid of costs for a support vector machine: 1/4, 1/2, 1, ..."""
    return [2.0 ** (step - 2) for step in range(length)]


def read_grid(grid: Any, method: Method) -> list[Tune]:
    """Distinct candidates from a table, a list of dicts, or a dict of values to cross."""
    if isinstance(grid, pd.DataFrame):
        grid = grid.to_dict("records")
    elif isinstance(grid, Mapping):
        grid = expand_grid(grid)
    if not isinstance(grid, list | tuple) or not all(isinstance(tune, Mapping) for tune in grid):
        raise ValueError(f"tune_grid must be a dict, a DataFrame or a list of dicts, not {grid!r}")
    if not grid:
        raise ValueError("the tuning grid is empty")
    distinct: dict[tuple[Any, ...], None] = {}
    for given in grid:
        tune = {str(name).replace(".", "_"): value for name, value in given.items()}
        if tune.keys() != set(method.parameters):
            raise ValueError(
                f"tune_grid must have the columns {list(method.parameters)}, not {list(given)}"
            )
        for name in (name for name, value in tune.items() if pd.isna(value)):
            raise ValueError(f"a row of tune_grid has no value for {name!r}")
        distinct[tuple(tune[name] for name in method.parameters)] = None
    return [dict(zip(method.parameters, values, strict=True)) for values in distinct]


def share_fits(grid: list[Tune], method: Method) -> list[SharedFit]:
    """Group the candidates that differ only in the method's nested parameter."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for position, tune in enumerate(grid):
        others = tuple(value for name, value in tune.items() if name != method.nested)
        groups.setdefault(others, []).append(position)
    fits = []
    for positions in groups.values():
        tunes = [grid[position] for position in positions]
        largest = max(tunes, key=lambda tune: tune[method.nested] if method.nested else 0)
        fits.append(SharedFit(largest, tunes, positions))
    return sorted(fits, key=lambda fit: method.fit_order(fit.tune))
