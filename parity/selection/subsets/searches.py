"""Forward, backward and exhaustive search on a matrix whose last column is the response.

Each takes the norm below which a column counts as explained by others, and returns subsets as
column positions, by size and then from the best.
"""

import numpy as np

from parity.rcore.arrays import Floats, Ints
from parity.selection.subsets.kernels import (
    absorb_rows,
    record_leading,
    rss_without_each,
    search_branches,
)

#: Python sees Ctrl-C only between kernel calls.
_NODES_PER_CALL = 100_000


def forward_order(matrix: Floats, negligible: Floats, n_steps: int) -> Ints:
    """Add in turn the column that most lowers the residual sum of squares."""
    rest, order = matrix.copy(), np.empty(n_steps, dtype=np.int64)
    free = np.ones(len(negligible), dtype=bool)
    for position in range(n_steps):
        norms = np.sqrt(np.einsum("ij,ij->j", rest, rest))[:-1]
        gains = np.abs(rest[:, -1] @ rest)[:-1] / np.where(norms > negligible, norms, np.inf)
        best = order[position] = np.argmax(np.where(free, gains, -1))
        free[best] = False
        if norms[best] > negligible[best]:
            direction = rest[:, best] / norms[best]
            rest -= np.outer(direction, direction @ rest)
    return order


def backward_order(matrix: Floats, negligible: Floats) -> Ints:
    """Drop in turn the column that least raises it; the first in the result is dropped last."""
    triangle = _square_triangle(matrix, negligible)
    remaining, dropped = list(range(len(negligible))), []
    while remaining:
        rss = rss_without_each(triangle, negligible[remaining])
        # Of columns that cost nothing, the last goes first, as lm would alias it.
        costless = np.flatnonzero(triangle.diagonal()[:-1] == 0)
        worst = int(costless[-1] if len(costless) else rss.argmin())
        dropped.append(remaining.pop(worst))
        triangle = _square_triangle(np.delete(triangle, worst, axis=1), negligible[remaining])
    return np.array(dropped[::-1], dtype=np.int64)


def best_subsets(matrix: Floats, negligible: Floats, n_sizes: int, n_best: int) -> list[Ints]:
    """The `n_best` subsets of each size from 1 to `n_sizes`."""
    # With the strongest columns first, the large branches are those that lack them, and are cut.
    order = backward_order(matrix, negligible)
    n_columns = len(order)
    triangles = np.zeros((n_columns, n_columns + 1, n_columns + 1))
    triangles[0] = _square_triangle(matrix[:, [*order, n_columns]], negligible[order])
    columns, limits = np.tile(order, (n_columns, 1)), np.tile(negligible[order], (n_columns, 1))
    best_rss = np.full((n_sizes, n_best), np.inf)
    best_columns = np.zeros((n_sizes, n_best, n_sizes), dtype=np.int64)
    record_leading(triangles[0], order, 0, n_columns, best_rss, best_columns)
    next_drop = np.full(n_columns, min(n_columns - 1, n_sizes) - 1)
    depth = 0
    while depth >= 0:
        depth = search_branches(
            triangles, columns, limits, next_drop, depth, _NODES_PER_CALL, best_rss, best_columns
        )
    return [best_columns[last, place, : last + 1] for last, place in np.argwhere(best_rss < np.inf)]


def _square_triangle(matrix: Floats, negligible: Floats) -> Floats:
    triangle = np.zeros((matrix.shape[1], matrix.shape[1]))
    absorb_rows(triangle, matrix.copy(order="C"), negligible)
    return triangle
