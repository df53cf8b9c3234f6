"""The training rows of each resample, as ``trainControl`` describes them."""

from typing import Any, Literal, get_args

import numpy as np

from parity.rcore.arrays import Ints
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.random import RRandom
from parity.selection.caret.folds import assign_folds, partition, rows_by_fold
from parity.selection.caret.rows import Rows

Resampling = Literal["cv", "repeatedcv", "boot", "LGOCV"]


def draw_resamples(
    rows: Rows, resampling: Resampling, number: int | None, repeats: int, p: float, stream: RRandom
) -> list[Ints]:
    """`Train` describes the options."""
    require_choice("resampling", resampling, get_args(Resampling))
    repeats = require_integer("repeats", repeats, low=1)
    if resampling in ("cv", "repeatedcv"):
        k = 10 if number is None else require_integer("number", number, low=2)
        rounds = [assign_folds(rows.outcome, k, stream) for _ in range(repeats)]
        return [training for folds in rounds for training in rows_by_fold(folds, outside=True)]
    if repeats > 1:
        raise ValueError(f"repeats has no meaning with resampling={resampling!r}; raise number")
    times = 25 if number is None else require_integer("number", number, low=1)
    if resampling == "boot":
        return [np.sort(stream.sample(len(rows), replace=True)) for _ in range(times)]
    share = require_number("p", p, above=0, below=1)
    return [partition(rows.outcome, share, stream) for _ in range(times)]


def read_resamples(index: Any, n_rows: int) -> list[Ints]:
    """Check the training positions that a user gave."""
    resamples = [np.array(positions) for positions in index]
    if not resamples:
        raise ValueError("index must hold at least one array of training positions")
    for number, positions in enumerate(resamples):
        is_positions = positions.ndim == 1 and positions.size and positions.dtype.kind in "iu"
        if not is_positions or positions.min() < 0 or positions.max() >= n_rows:
            raise ValueError(f"index[{number}] must hold row positions from 0 to {n_rows - 1}")
    return resamples
