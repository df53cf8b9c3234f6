"""caret's stratified folds and partitions."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from parity.rcore.arrays import Floats, Ints
from parity.rcore.collation import sort_text
from parity.rcore.factors import Factor, as_factor
from parity.rcore.options import require_flag, require_integer, require_number
from parity.rcore.random import RandomState, RRandom, as_stream
from parity.rcore.response import read_numbers
from parity.rcore.sums import r_quantile

#: Classes, or numbers that are stratified by their quantiles.
Outcome = Factor | Floats

_MOST_BREAKS = 5


def create_folds(
    y: Any, k: int = 10, *, return_train: bool = False, random_state: RandomState = None
) -> list[Ints]:
    """caret's ``createFolds``: each fold's row positions, from 0.

    Parameters
    ----------
    y : array-like of shape (n,)
        Text, booleans and Categoricals are stratified by class. As in R, numbers are stratified
        by quantile, also 0 and 1: pass ``pd.Categorical(y)`` for R's ``factor(y)``.
    k : int
        The number of folds. There are fewer if some would be empty.
    return_train : bool
        Whether to return the rows outside each fold instead.
    """
    outcome = _read_outcome(y)
    fold_of_row = assign_folds(outcome, require_integer("k", k, low=1), as_stream(random_state))
    return rows_by_fold(fold_of_row, outside=require_flag("return_train", return_train))


def create_data_partition(
    y: Any, *, times: int = 1, p: float = 0.5, groups: int = 5, random_state: RandomState = None
) -> list[Ints]:
    """caret's ``createDataPartition``: `times` sorted arrays of training positions, from 0.

    Parameters
    ----------
    y : array-like of shape (n,)
        As for `create_folds`.
    p : float
        The share of each stratum to take, rounded up.
    groups : int
        For numbers, how many quantiles bound the strata.
    """
    outcome, stream = _read_outcome(y), as_stream(random_state)
    share = require_number("p", p, above=0, high=1)
    breaks = max(2, require_integer("groups", groups, low=1))
    times = require_integer("times", times, low=1)
    return [partition(outcome, share, stream, breaks) for _ in range(times)]


def assign_folds(outcome: Outcome, k: int, stream: RRandom) -> Ints:
    """Each row's fold, from 0."""
    if not isinstance(outcome, Factor):
        outcome = _cut_at_quantiles(outcome, min(max(len(outcome) // k, 2), _MOST_BREAKS))
    folds = np.arange(len(outcome.codes))
    if k >= len(folds):
        return folds
    strata = outcome.drop_unused_levels()
    code_of = {label: code for code, label in enumerate(strata.labels)}
    # caret turns the strata into text, so the locale orders them and the levels do not.
    for label in sort_text(code_of):
        rows = np.flatnonzero(strata.codes == code_of[label])
        rounds, spare = divmod(len(rows), k)
        places = np.append(np.tile(np.arange(k), rounds), stream.sample(k, spare))
        folds[rows] = places[stream.sample(len(rows))] if rounds else places
    return folds


def rows_by_fold(fold_of_row: Ints, *, outside: bool) -> list[Ints]:
    return [np.flatnonzero((fold_of_row == fold) != outside) for fold in np.unique(fold_of_row)]


def partition(outcome: Outcome, share: float, stream: RRandom, breaks: int = _MOST_BREAKS) -> Ints:
    """The sorted rows of one stratified sample."""
    if not isinstance(outcome, Factor):
        outcome = _cut_at_quantiles(outcome, min(breaks, len(outcome)))
    taken = []
    for code in range(len(outcome.levels)):
        rows = np.flatnonzero(outcome.codes == code)
        if len(rows) > 1:
            rows = rows[stream.sample(len(rows), math.ceil(share * len(rows)))]
        taken.append(rows)
    return np.sort(np.concatenate(taken))


def _read_outcome(y: Any) -> Outcome:
    if np.ndim(y) != 1 or len(y) < 2:
        raise ValueError(f"y must be one column of at least 2 values, but has shape {np.shape(y)}")
    column = pd.Series(y)
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        return read_numbers(column, len(column))
    factor = as_factor(column)
    if (factor.codes < 0).any():
        raise ValueError(f"y has a missing value at row position {factor.codes.argmin()}")
    return factor


def _cut_at_quantiles(values: Floats, n_breaks: int) -> Factor:
    """R's ``cut(values, unique(quantile(...)), include.lowest = TRUE)``, with its labels."""
    breaks = np.unique(r_quantile(values, np.linspace(0, 1, n_breaks)))
    codes = np.searchsorted(breaks[1:-1], values)
    for digits in range(3, 13):
        texts = [f"{value + 0.0:.{digits}g}" for value in breaks]
        if len(set(texts)) == len(texts) > 1:
            labels = [f"({low},{high}]" for low, high in pairwise(texts)]
            return Factor(codes, np.array(["[" + labels[0][1:], *labels[1:]]))
    return Factor(codes, np.array([f"Range_{k + 1}" for k in range(codes.max() + 1)]))
