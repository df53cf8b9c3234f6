"""Standardising the training rows into the layout that the solver reads."""

from dataclasses import dataclass

import numpy as np

from parity.models.glmnet.options import PathOptions
from parity.models.glmnet.vectors import aligned, dot, row_kernel, weighted_dot
from parity.rcore.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Design:
    """`x` has shape (p + 1, n): a row per column, then ones. Columns not `usable` are zero."""

    x: Floats
    centres: Floats
    scales: Floats
    usable: Bools


def standardise(columns: Floats, rows: Ints, weights: Floats, options: PathOptions) -> Design:
    """Centre and scale `columns[:, rows]` by moments under `weights`, which sum to 1."""
    p = len(columns)
    design = Design(aligned(p + 1, len(rows)), np.zeros(p), np.ones(p), ~options.excluded)
    design.x[p] = 1
    _fill(
        columns,
        rows.view(np.uint64),
        weights,
        options.intercept,
        options.standardize,
        design.x,
        design.centres,
        design.scales,
        design.usable,
    )
    if not design.usable.any():
        raise ValueError("every column of X that is not excluded is constant")
    return design


@row_kernel
def _fill(
    columns: Floats,
    rows: Ints,
    weights: Floats,
    centre: bool,
    scale: bool,
    x: Floats,
    centres: Floats,
    scales: Floats,
    usable: Bools,
) -> None:
    heaviest = 0
    for i in range(weights.size):
        if weights[i] > weights[heaviest]:
            heaviest = i
    for j in range(len(columns)):
        source, column = columns[j], x[j]
        for i in range(rows.size):
            column[i] = source[rows[i]]
        varies = False
        for i in range(rows.size):
            varies |= (column[i] != column[heaviest]) & (weights[i] > 0)
        usable[j] &= varies
        mean = dot(weights, column)
        for i in range(rows.size):
            column[i] -= mean
        if usable[j] and scale:
            scales[j] = np.sqrt(weighted_dot(weights, column, column))
        centres[j] = mean if centre else 0.0
        kept, multiplier = mean - centres[j], usable[j] / scales[j]
        for i in range(rows.size):
            column[i] = (column[i] + kept) * multiplier
