"""Where the forward pass may place knots: R's spans, and its scan down each predictor."""

import math
from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel


class Spans(NamedTuple):
    """Counts of rows: left free at the low end, before the first knot, and between knots."""

    end: int
    first: int
    between: int


def knot_spans(
    n_rows: int, n_positive: int, n_predictors: int, minspan: int, endspan: int, widening: float
) -> Spans:
    """The spans under a parent that is positive on `n_positive` rows.

    The automatic values are Friedman's (1991) equations 43 and 45 at alpha = 0.05, with the
    constants rounded as R has them.
    """
    end = endspan or int(7.32193 + math.log(n_predictors) / 0.69315)
    end = max(1, min(end + int(widening * end + 0.5), n_rows // 2 - 1))
    if minspan < 0:
        between = -(n_rows // (minspan - 1))
        return Spans(end, max(1, -(end // -between) * between - 1), between)
    between = minspan or int((2.9702 + math.log(n_predictors * max(n_positive, 1))) / 1.7329)
    available = max(0, n_rows - 2 * end)
    slack = available if available <= between else available % between or between
    return Spans(end, end + slack // 2, between)


def stable_order(columns: Floats) -> Ints:
    """For each predictor, the rows in ascending order, with ties in row order."""
    order = np.empty(columns.shape, np.uint32)
    # numpy's unstable sort is vectorised: with the repair it is several times the quicker.
    block = max(1, 2**16 // columns.shape[1])
    for start in range(0, len(columns), block):
        part = columns[start : start + block]
        _order_ties_by_row(part, np.argsort(part), order[start : start + block])
    return order


@kernel
def _order_ties_by_row(columns: Floats, unstable: Ints, order: Ints) -> None:
    n_rows = columns.shape[1]
    run_of_row = np.empty(n_rows, np.uint32)
    next_place = np.empty(n_rows, np.uint32)
    for j in range(len(columns)):
        run, value = 0, np.nan
        for place in range(n_rows):
            row = unstable[j, place]
            if columns[j, row] != value:
                run, value = place, columns[j, row]
            run_of_row[row], next_place[place] = run, place
        for row in range(n_rows):
            order[j, next_place[run_of_row[row]]] = row
            next_place[run_of_row[row]] += 1


@kernel
def scan_knots(
    x: Floats, order: Ints, parent: Floats, spans: Spans, rows: Ints, knots: Floats, ends: Ints
) -> tuple[int, float]:
    """List one predictor's distinct knots from high to low.

    Fills `rows` with the parent's support in descending order of x, and `ends` with how many of
    those lie above each knot. Returns the number of knots, and the mean of x weighted by parent².

    A row counts towards the spans once the hinge's sum of squares, by Friedman's running update,
    is positive. Among tied top values that sum is only rounding residue, and its sign shifts all
    later knots: the grouping of these operations must stay as it is.
    """
    n = len(x)
    sum_b = sum_bx = sum_bb = sum_bbx = hinge_sum = spread = 0.0
    n_knots = n_support = 0
    countdown = spans.first
    for i in range(n - 1, -1, -1):
        row = order[i]
        b, upper = parent[row], x[row]
        rows[n_support] = row
        n_support += b != 0
        sum_b += b
        sum_bx += b * upper
        sum_bb += b * b
        sum_bbx += b * b * upper
        if i <= spans.end:
            continue
        knot = x[order[i - 1]]
        previous_sum, hinge_sum = hinge_sum, sum_bx - sum_b * knot
        spread += (upper - knot) * (2 * sum_bbx - sum_bb * (knot + upper)) + (
            previous_sum * previous_sum - hinge_sum * hinge_sum
        ) / n
        countdown -= (b > 0) & (spread > 0)
        if countdown == 0:
            countdown = spans.between
            if n_knots == 0 or knot != knots[n_knots - 1]:
                knots[n_knots], ends[n_knots] = knot, n_support
                n_knots += 1
    return n_knots, sum_bbx / sum_bb if sum_bb > 0 else 0.0
