"""What a tree is grown from: the rows, and the options that control growth."""

from dataclasses import dataclass
from typing import NamedTuple

from parity.rcore.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Rows:
    """Predictors with factors as codes, and a response: numbers, or class codes as doubles."""

    x: Floats
    y: Floats
    weights: Floats

    def take(self, chosen: Bools) -> "Rows":
        return Rows(self.x[chosen], self.y[chosen], self.weights[chosen])


@dataclass(frozen=True)
class Control:
    """R's ``tree.control`` and `split`, at R's defaults."""

    mincut: int = 5
    minsize: int = 10
    mindev: float = 0.01
    gini: bool = False
    keep_r_faults: bool = False


class Problem(NamedTuple):
    """The rows and the control as the kernels take them."""

    #: Of shape (n_predictors, n_rows).
    columns: Floats
    #: 0 for a numeric predictor.
    n_levels: Ints
    y: Floats
    weights: Floats
    #: 0 for regression.
    n_classes: int
    #: k log k for every possible count, or empty if the weights are not all 1.
    xlogx: Floats
    mincut: int
    gini: bool
    keep_r_faults: bool
