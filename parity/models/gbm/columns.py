"""The predictors, sorted and binned once for all trees of a fit."""

from typing import NamedTuple

import numpy as np

from parity.models.gbm.trees import lean_kernel
from parity.rcore.arrays import Bools, Floats, Ints

MISSING_BIN = 0
_MOST_BINS = 1200  # At 32 bytes each, one histogram stays in the fastest cache.


class Columns(NamedTuple):
    """One row per predictor. `order` and `bins` cover the training rows, which come first."""

    values: Floats  #: (p, n_rows)
    order: Ints  #: (p, n_train): rows by value, missing first, ties in data order
    bins: Ints  #: (p, n_train): consecutive ranges of values, counted from 1
    is_mixed: Bools  #: (p, most bins + 1): whether a bin holds several distinct values
    n_bins: Ints  #: (p,), the missing bin included
    n_levels: Ints  #: (p,); 0 for a column that is cut as a number
    monotone: Ints  #: (p,) of -1, 0, 1


def prepare_columns(values: Floats, n_train: int, n_levels: Ints, monotone: Ints) -> Columns:
    """Sort and bin `values` (p, n_rows), which must be in C order."""
    p = len(values)
    n_bins = int(np.clip(1.5 * np.sqrt(n_train), 12, _MOST_BINS))
    # Narrow bins at the ends, where a few rows move the gain most, keep all bounds equally tight.
    ends = np.rint(n_train * np.sin(np.linspace(0, np.pi / 2, n_bins + 1)[1:]) ** 2)
    columns = Columns(
        values,
        np.empty((p, n_train), np.uint32),
        np.empty((p, n_train), np.uint16),
        np.zeros((p, n_bins + 1), bool),
        np.empty(p, np.int64),
        n_levels,
        monotone,
    )
    run_of, run_start = np.empty(n_train, np.uint32), np.empty(n_train, np.uint32)
    for variable in range(p):
        keys = np.fmax(values[variable, :n_train], -np.inf)
        # numpy's unstable sort and a pass to order the ties are far quicker than its stable sort.
        n_runs = _order_ties(keys, keys.argsort(), run_of, run_start, columns.order[variable])
        _assign_bins(columns, variable, keys, run_start[:n_runs], ends)
    return columns


@lean_kernel
def _order_ties(keys: Floats, ranked: Ints, run_of: Ints, cursor: Ints, order: Ints) -> int:
    """Write the stable order. Return the number of runs of equal keys; `cursor` has their ends."""
    n_runs = 0
    for place in range(keys.size):
        if place == 0 or keys[ranked[place]] != keys[ranked[place - 1]]:
            cursor[n_runs] = place
            n_runs += 1
        run_of[ranked[place]] = n_runs - 1
    for row in range(keys.size):
        order[cursor[run_of[row]]] = row
        cursor[run_of[row]] += 1
    return n_runs


@lean_kernel
def _assign_bins(
    columns: Columns, variable: int, keys: Floats, run_ends: Ints, bin_ends: Floats
) -> None:
    """Give each distinct value a bin if there are few, and otherwise close bins at `bin_ends`."""
    order, bins = columns.order[variable], columns.bins[variable]
    current, is_open, target, start = MISSING_BIN, False, 0, 0
    for stop in run_ends:
        if keys[order[start]] > -np.inf:
            current += not is_open
            columns.is_mixed[variable, current] = is_open
            is_open = run_ends.size > bin_ends.size and stop < bin_ends[target]
        while target < bin_ends.size - 1 and bin_ends[target] <= stop:
            target += 1
        for place in range(start, stop):
            bins[order[place]] = current
        start = stop
    columns.n_bins[variable] = current + 1
