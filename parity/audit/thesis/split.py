"""The thesis's training and test rows, and what every recipe reports about a model."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from parity.audit.printed import Value
from parity.datasets import LOADERS, TRAINING_ROWS
from parity.metrics.confusion import confusion_matrix
from parity.rcore.arrays import Floats, Ints
from parity.rcore.random import RRandom

SPLIT_SEED = 218


@dataclass(frozen=True, eq=False)
class Split:
    """One data set under ``set.seed(218); sample(n, k)``. In `all_y`, 1 is the disease."""

    name: str
    all_x: pd.DataFrame
    all_y: pd.Series
    train: Ints
    _stream: RRandom

    @property
    def x(self) -> pd.DataFrame:
        return self.all_x.iloc[self.train]

    @property
    def y(self) -> pd.Series:
        return self.all_y.iloc[self.train]

    @property
    def test_x(self) -> pd.DataFrame:
        return self.all_x.drop(index=self.train)

    @property
    def test_y(self) -> pd.Series:
        return self.all_y.drop(index=self.train)

    def stream(self) -> RRandom:
        """R's generator as drawing the split left it."""
        return self._stream.copy()

    def without(self, column: str) -> "Split":
        return replace(self, all_x=self.all_x.drop(columns=column))


@dataclass(frozen=True)
class Outcome:
    """A recipe's quantities, and what the figures draw.

    Attributes
    ----------
    risk : ndarray of shape (n_test,), optional
        Rises with the chance of disease.
    profile : DataFrame, optional
        A score over tuning values.
    """

    quantities: dict[str, Value]
    model: Any = None
    risk: Floats | None = None
    importance: pd.Series | None = None
    profile: pd.DataFrame | None = field(default=None, repr=False)


@cache
def thesis_split(name: str) -> Split:
    x, y = LOADERS[name]()
    stream = RRandom(SPLIT_SEED)
    return Split(name, x, y, stream.sample(len(x), TRAINING_ROWS[name]), stream)


def scores_on_test(split: Split, predicted: Any) -> dict[str, Value]:
    """A row of the summary tables, with the disease as the positive class."""
    matrix = confusion_matrix(predicted=predicted, reference=split.test_y, positive=1)
    lower, upper = matrix.accuracy_interval
    return {
        "accuracy": matrix.accuracy,
        "lower": lower,
        "upper": upper,
        "sensitivity": matrix.sensitivity,
        "specificity": matrix.specificity,
        "positive predictive value": matrix.pos_pred_value,
        "negative predictive value": matrix.neg_pred_value,
    }


def leaders(importance: pd.Series) -> dict[str, Value]:
    """The variables that an importance plot puts first and last."""
    ranked = importance.index[np.argsort(-importance.to_numpy(), kind="stable")].tolist()
    return {"most important": ranked[:1], "top three": ranked[:3], "least important": ranked[-1:]}


def labelled(prefix: str, values: pd.Series) -> dict[str, Value]:
    return {f"{prefix} {name}": float(value) for name, value in values.items()}
