"""The data as `Train` hands them to a method: read and checked once, then only sliced."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.factors import Factor
from parity.rcore.frame import Column, Schema


@dataclass(frozen=True)
class Rows:
    """Training rows.

    Attributes
    ----------
    values : ndarray of shape (n, p)
        The predictors, with factors as codes from 0.
    schema : Schema
        Their names and levels.
    outcome : Factor or ndarray of shape (n,)
        Classes, or numbers for a regression.
    weights : ndarray of shape (n,) or None
    named : bool
        Whether `X` must carry the column names, which costs time in every fit.
    """

    values: Floats
    schema: Schema
    outcome: Factor | Floats
    weights: Floats | None = None
    named: bool = True

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_predictors(self) -> int:
        return self.values.shape[1]

    @property
    def classes(self) -> Array:
        """The levels of the outcome; empty for a regression."""
        return self.outcome.levels if isinstance(self.outcome, Factor) else np.empty(0)

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @cached_property
    def X(self) -> Any:
        """The predictors as an estimator's ``fit`` takes them."""
        return as_input(self.values, self.schema, self.named)

    @cached_property
    def y(self) -> Any:
        """The outcome as an estimator's ``fit`` takes it: a Categorical, or numbers."""
        if isinstance(self.outcome, Factor):
            return pd.Categorical.from_codes(self.outcome.codes, self.outcome.levels)
        return self.outcome

    @property
    def n_empty_classes(self) -> int:
        """How many classes have no row here, as can happen to a rare one in a resample."""
        return int((self.outcome.counts == 0).sum()) if isinstance(self.outcome, Factor) else 0

    @property
    def y_without_empty_classes(self) -> Any:
        return self.y.remove_unused_categories() if self.n_empty_classes else self.y

    def coded(self, predictions: Array) -> Array:
        """Predicted classes as their positions in `classes`. Numbers stay as they are."""
        if not self.n_classes:
            return predictions
        matches = predictions[..., None] == self.classes
        if not matches.any(axis=-1).all():
            raise ValueError(f"the method predicted something other than {self.classes.tolist()}")
        return matches.argmax(axis=-1)

    def take(self, positions: Ints) -> "Rows":
        outcome = self.outcome
        return replace(
            self,
            values=self.values[positions],
            outcome=(
                replace(outcome, codes=outcome.codes[positions])
                if isinstance(outcome, Factor)
                else outcome[positions]
            ),
            weights=None if self.weights is None else self.weights[positions],
        )


def as_input(values: Floats, schema: Schema, named: bool) -> Any:
    """A DataFrame if names or factors need one, and otherwise the array itself."""
    if schema.has_factors:
        return pd.DataFrame(
            {c.name: _decode(c, values[:, j]) for j, c in enumerate(schema.columns)}
        )
    return pd.DataFrame(values, columns=schema.names, copy=False) if named else values


def _decode(column: Column, values: Floats) -> Any:
    if column.levels is None:
        return values
    codes = np.nan_to_num(values, nan=-1).astype(np.int64)
    return pd.Categorical.from_codes(codes, column.levels, column.ordered)
