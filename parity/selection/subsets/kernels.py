"""Dropping columns from a QR triangle, and the branch-and-bound search built on that.

A triangle here is square, with the response last. A column that earlier ones explain has a row of
zeros, so the squares of the last column from row k down are always the residual sum of squares of
the first k columns. The search is that of Gatu and Kontoghiorghes (2006).
"""

import numpy as np

from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel


@kernel
def absorb_row(triangle: Floats, row: Floats, first: int, size: int, negligible: Floats) -> None:
    """Rotate row[first:size + 1] into the triangle of `size` predictors and the response."""
    for j in range(first, size + 1):
        if row[j] == 0.0:
            continue
        length = np.sqrt(triangle[j, j] ** 2 + row[j] ** 2)
        if j < size and length <= negligible[j]:
            continue
        cosine, sine = triangle[j, j] / length, row[j] / length
        triangle[j, j] = length
        for k in range(j + 1, size + 1):
            upper = triangle[j, k]
            triangle[j, k] = cosine * upper + sine * row[k]
            row[k] = cosine * row[k] - sine * upper


@kernel
def absorb_rows(triangle: Floats, rows: Floats, negligible: Floats) -> None:
    for i in range(len(rows)):
        absorb_row(triangle, rows[i], 0, len(negligible), negligible)


@kernel
def drop_column(
    source: Floats, dropped: int, size: int, target: Floats, negligible: Floats, row: Floats
) -> None:
    """Write the triangle without one column, from that column on. `negligible` is the target's."""
    for i in range(dropped, size):
        row[i] = source[dropped, i + 1]
        for k in range(i, size):
            target[i, k] = source[i + 1, k + 1]
    absorb_row(target, row, dropped, size - 1, negligible)


@kernel
def rss_without_each(triangle: Floats, negligible: Floats) -> Floats:
    """The residual sum of squares after dropping each predictor alone."""
    size = len(negligible)
    rss, row, target = np.empty(size), np.empty(size), np.empty((size, size))
    for j in range(size):
        drop_column(triangle, j, size, target, negligible[1:], row)
        rss[j] = target[size - 1, size - 1] ** 2
    return rss


@kernel
def record_leading(
    triangle: Floats, columns: Ints, first: int, size: int, best_rss: Floats, best_columns: Ints
) -> None:
    """Offer the first k columns, for each k above `first`, to the sorted lists of the best."""
    rss = triangle[size, size] ** 2
    for last in range(size - 1, first - 1, -1):
        place = best_rss.shape[1] - 1
        if last < len(best_rss) and rss < best_rss[last, place]:
            while place > 0 and rss < best_rss[last, place - 1]:
                best_rss[last, place] = best_rss[last, place - 1]
                for k in range(last + 1):
                    best_columns[last, place, k] = best_columns[last, place - 1, k]
                place -= 1
            best_rss[last, place] = rss
            for k in range(last + 1):
                best_columns[last, place, k] = columns[k]
        rss += triangle[last, size] ** 2


@kernel
def search_branches(
    triangles: Floats,
    columns: Ints,
    negligible: Floats,
    next_drop: Ints,
    depth: int,
    budget: int,
    best_rss: Floats,
    best_columns: Ints,
) -> int:
    """Search depth first for `budget` nodes; return the depth to resume at, or -1 when done.

    The node at a depth has lost that many columns. Its child j drops column j and fixes those
    before it, so every subset is the leading columns of exactly one node.
    """
    n_columns, n_sizes = columns.shape[1], len(best_rss)
    row = np.empty(n_columns + 1)
    while depth >= 0 and budget > 0:
        size, j = n_columns - depth, next_drop[depth]
        fixed = next_drop[depth - 1] + 1 if depth else 0
        if j < fixed:
            depth -= 1
            continue
        next_drop[depth] -= 1
        # No subset below this node fits better than all its columns together.
        to_beat = 0.0
        for last in range(j, min(size - 1, n_sizes)):
            to_beat = max(to_beat, best_rss[last, -1])
        if triangles[depth, size, size] ** 2 >= to_beat:
            continue
        child = depth + 1
        for k in range(size - 1):
            columns[child, k] = columns[depth, k + (k >= j)]
            negligible[child, k] = negligible[depth, k + (k >= j)]
        drop_column(triangles[depth], j, size, triangles[child], negligible[child], row)
        record_leading(triangles[child], columns[child], j, size - 1, best_rss, best_columns)
        next_drop[child] = min(size - 2, n_sizes) - 1
        depth, budget = child, budget - 1
    return depth
