"""How h2o turns a table into a network's inputs: indicators first, then standardised numbers."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.models.network.upload import Scaling, learn_scaling
from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.frame import Column, Schema


class Rows(NamedTuple):
    """Encoded rows. A factor takes one entry: the input that its level switches on."""

    indicators: Ints
    numbers: Floats
    #: What training puts for a missing number: its column's mean. Scoring and prediction put 0,
    #: which is the same only in standardised columns.
    stand_ins: Floats


@dataclass(frozen=True)
class Encoding:
    """The columns in use, in the network's order, and what each input is called."""

    factors: list[int]
    #: Per factor, the input for each level code; the last entry serves missing and unseen levels.
    level_inputs: list[Ints]
    numeric: Ints
    #: For the numeric columns.
    scaling: Scaling
    names: list[str]
    #: True for the missing-value indicator of a factor that was never missing.
    never_on: Bools

    def encode(self, values: Floats) -> Rows:
        indicators = np.empty((len(values), len(self.factors)), np.int32)
        for k, (j, inputs) in enumerate(zip(self.factors, self.level_inputs, strict=True)):
            indicators[:, k] = inputs[np.nan_to_num(values[:, j], nan=-1).astype(np.intp)]
        numbers = self.scaling.apply(values.take(self.numeric, axis=1))
        return Rows(indicators, numbers, self.scaling.means - self.scaling.centres)


def learn_encoding(schema: Schema, values: Floats, standardize: bool) -> Encoding:
    """Drop constant columns, order the rest, and take the moments of the numeric ones."""
    varying = [j for j in range(values.shape[1]) if _varies(values[:, j])]
    if not varying:
        raise ValueError("every column of X is constant, so a network has nothing to learn from")
    labels = [_labels(column) for column in schema.columns]
    levels = {j: _levels_in_use(labels[j], values[:, j]) for j in varying if labels[j]}
    factors = _most_levels_first({j: len(codes) for j, codes in levels.items()})
    names: list[str] = []
    level_inputs = []
    for j in factors:
        inputs = np.full(len(labels[j]) + 1, len(names) + len(levels[j]))
        inputs[levels[j]] = len(names) + np.arange(len(levels[j]))
        level_inputs.append(inputs)
        suffixes = [*(labels[j][code] for code in levels[j]), "missing(NA)"]
        names += [f"{schema.names[j]}.{suffix}" for suffix in suffixes]
    numeric = np.array([j for j in varying if j not in levels], dtype=np.intp)
    if not standardize and np.isnan(values[:, numeric]).any():
        warnings.warn(
            "with standardize=False, h2o trains on a column's mean where a number is missing but "
            "predicts from 0, and so does this model; impute first, or standardize",
            stacklevel=3,
        )
    scaling = learn_scaling(values[:, numeric], standardize)
    names += [schema.names[j] for j in numeric]
    never_on = np.zeros(len(names), np.bool_)
    for j, inputs in zip(factors, level_inputs, strict=True):
        never_on[inputs[-1]] = not np.isnan(values[:, j]).any()
    return Encoding(factors, level_inputs, numeric, scaling, names, never_on)


def h2o_order(labels: list[str] | tuple[str, ...]) -> Ints:
    """The positions of `labels` as h2o sorts them: by their bytes, whatever R's order was."""
    return np.array(sorted(range(len(labels)), key=lambda code: labels[code].encode()))


def _varies(column: Floats) -> bool:
    present = column[~np.isnan(column)]
    return len(present) > 0 and bool(present.min() < present.max())


def _labels(column: Column) -> tuple[str, ...]:
    if column.ordered:
        raise ValueError(
            f"column {column.name!r} is an ordered factor, which h2o does not accept; "
            "use .cat.as_unordered() or .cat.codes"
        )
    return ("FALSE", "TRUE") if column.logical else column.levels or ()


def _levels_in_use(labels: tuple[str, ...], codes: Floats) -> Ints:
    order = h2o_order(labels)
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.intp), minlength=len(labels))
    return order[counts[order] > 0]


def _most_levels_first(n_levels: dict[int, int]) -> list[int]:
    """An exchange sort, which is not stable: its order among equals decides the weights."""
    order = list(n_levels)
    for i in range(len(order)):
        for later in range(i + 1, len(order)):
            if n_levels[order[later]] > n_levels[order[i]]:
                order[i], order[later] = order[later], order[i]
    return order
