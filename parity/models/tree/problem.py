"""What a tree is grown from: the rows, and the options that control growth."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.frame import Schema

#: R's limit on a factor's levels.
MOST_LEVELS = 32
#: Three or more classes need a search of all groups of levels, which doubles with each level.
MOST_SEARCHED_LEVELS = 24


@dataclass(frozen=True)
class Rows:
    """Predictors with factors as codes, and a response: numbers, or class codes as doubles."""

    x: Floats
    y: Floats
    weights: Floats

    def take(self, chosen: Bools) -> "Rows":
        return Rows(self.x[chosen], self.y[chosen], self.weights[chosen])


@dataclass(frozen=True)
class Layout:
    """What kind of thing each predictor and the response are."""

    #: 0 for a numeric predictor.
    n_levels: Ints
    #: The factors that may only be cut between consecutive levels.
    in_order: Bools
    #: 0 for regression.
    n_classes: int


def read_layout(schema: Schema, rows: Rows, n_classes: int, y_is_ordered: bool) -> Layout:
    """Describe the predictors, and refuse a factor with too many levels.

    R looks one column too far left for whether a factor is ordered: at the predictor before it, or
    for the first predictor at the response.
    """
    n_levels = np.array([len(column.levels or ()) for column in schema.columns], np.int64)
    in_order = np.array([y_is_ordered, *(column.ordered for column in schema.columns[:-1])])
    for j in np.flatnonzero(n_levels > MOST_SEARCHED_LEVELS):
        name = schema.names[j]
        if n_levels[j] > MOST_LEVELS:
            raise ValueError(f"factor {name!r} has {n_levels[j]} levels; the most is {MOST_LEVELS}")
        searched = n_classes > 2 and not in_order[j]
        if searched and len(np.unique(rows.x[:, j])) > MOST_SEARCHED_LEVELS:
            raise ValueError(
                f"factor {name!r} has over {MOST_SEARCHED_LEVELS} levels in use: with three or "
                "more classes there are too many groups of them to search"
            )
    return Layout(n_levels, in_order, n_classes)


@dataclass(frozen=True)
class Control:
    """R's ``tree.control`` and `split`, at R's defaults."""

    mincut: int = 5
    minsize: int = 10
    mindev: float = 0.01
    gini: bool = False
    keep_r_faults: bool = False


class Problem(NamedTuple):
    """The rows, the layout and the control as the kernels take them."""

    #: Of shape (n_predictors, n_rows).
    columns: Floats
    y: Floats
    weights: Floats
    n_levels: Ints
    in_order: Bools
    n_classes: int
    #: k log k for every possible count, or empty if the weights are not all 1.
    xlogx: Floats
    mincut: int
    gini: bool
    keep_r_faults: bool
