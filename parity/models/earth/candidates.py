"""The terms that one parent could bring into the model, and the best of them.

A parent's candidates never change, and the model's orthonormal basis only grows. So each candidate
keeps the inner products of its residual, and a step corrects them for the new basis columns alone.
"""

from typing import NamedTuple

import numpy as np

from parity.models.earth.knots import Spans, scan_knots
from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.jit import kernel

#: R ignores a linear candidate whose residual sum of squares is this or less, in x's own units.
SMALLEST_LINEAR_SQUARE = 0.01
#: Below this share of its starting value, a sum of squares found by subtraction is noise.
CANCELLED = 1e-12
#: Gains this close are equal but for rounding, and the earlier candidate keeps the lead.
TIED = 1 + 1e-10


class Candidates(NamedTuple):
    """Predictor j owns entries ``first[j]:first[j + 1]``: its hinges, then its linear term.

    Entry k is ``parent * (x - knots[k])`` on the first ``ends[k]`` of ``rows[j]``, and 0 elsewhere.
    The linear term takes all rows; its knot only centres it, since the parent is in the model.
    """

    parent: Floats
    rows: Ints
    first: Ints
    ends: Ints
    knots: Floats
    #: The centred sum of squares.
    spread: Floats
    #: Inner products of the residual: with itself, with the linear term, with each response.
    square: Floats
    with_linear: Floats
    with_y: Floats


class Leader(NamedTuple):
    """The best candidate so far in a step. `cut` is NaN for a linear one."""

    gain: float
    predictor: int
    cut: float
    #: Whether the last knot to hold the lead came with a usable linear term.
    paired: bool


def list_candidates(
    columns: Floats,
    order: Ints,
    y: Floats,
    parent: Floats,
    spans: Spans,
    allowed: Bools,
    linear_only: Bools,
) -> Candidates:
    """The candidates on the `allowed` predictors, with only the intercept projected out."""
    n_support = np.count_nonzero(parent)
    rows = np.empty((len(columns), n_support + 1), np.uint32)
    first = np.zeros(len(columns) + 1, np.int64)
    room = len(columns) * (n_support // spans.between + 2)
    knots, ends = np.empty(room), np.empty(room, np.uint32)
    _place_knots(columns, order, parent, spans, allowed, linear_only, rows, first, knots, ends)
    size = first[-1]
    ends, knots, with_y = ends[:size].copy(), knots[:size].copy(), np.empty((len(y), size))
    spread, square, with_linear = np.empty(size), np.empty(size), np.empty(size)
    candidates = Candidates(parent, rows, first, ends, knots, spread, square, with_linear, with_y)
    _start_sums(candidates, columns, y)
    return candidates


@kernel
def _place_knots(
    columns: Floats,
    order: Ints,
    parent: Floats,
    spans: Spans,
    allowed: Bools,
    linear_only: Bools,
    rows: Ints,
    first: Ints,
    knots: Floats,
    ends: Ints,
) -> None:
    k = 0
    for j in range(len(columns)):
        if allowed[j]:
            n_knots, centre = scan_knots(
                columns[j], order[j], parent, spans, rows[j], knots[k:], ends[k:]
            )
            k += 0 if linear_only[j] else n_knots
            knots[k], ends[k] = centre, rows.shape[1] - 1
            k += 1
        first[j + 1] = k


@kernel
def _start_sums(c: Candidates, columns: Floats, y: Floats) -> None:
    """Fill in the inner products of the centred candidates. `y` is centred."""
    weights = _weighted_pairs(y, c.parent)
    products = np.empty((2, c.rows.shape[1] + 1))
    for j in range(len(columns)):
        start, stop = c.first[j], c.first[j + 1]
        if start == stop:
            continue
        x, rows, knots, ends = columns[j], c.rows[j], c.knots[start:stop], c.ends[start:stop]
        _centred_squares(
            x, c.parent, rows, knots, ends, c.spread[start:stop], c.with_linear[start:stop]
        )
        for k in range(start, stop):
            c.square[k] = c.spread[k]
        for response in range(len(y)):
            if response % 2 == 0:
                _inner_products(x, weights[response // 2], rows, knots, ends, products)
            for k in range(start, stop):
                c.with_y[response, k] = products[response % 2, k - start]


@kernel
def _centred_squares(
    x: Floats,
    parent: Floats,
    rows: Ints,
    knots: Floats,
    ends: Ints,
    spread: Floats,
    with_linear: Floats,
) -> None:
    """Each candidate's centred inner products with itself and with the linear term."""
    n, centre = len(x), knots[-1]
    linear_sum = linear_square = 0.0
    for row in rows[: ends[-1]]:
        z = parent[row] * (x[row] - centre)
        linear_sum += z
        linear_square += z * z
    spread[-1] = with_linear[-1] = linear_square - linear_sum * linear_sum / n

    # Sums of b, b², h, bh and h² over the rows passed, moved down from knot to knot.
    sum_b = sum_bb = sum_h = sum_bh = sum_hh = 0.0
    passed, previous = np.uint32(0), knots[0]
    for k in range(len(knots) - 1):
        knot = knots[k]
        step = previous - knot
        sum_hh += step * (2 * sum_bh + step * sum_bb)
        sum_bh += step * sum_bb
        sum_h += step * sum_b
        for i in range(passed, ends[k]):
            b = parent[rows[i]]
            h = b * (x[rows[i]] - knot)
            sum_b += b
            sum_bb += b * b
            sum_h += h
            sum_bh += b * h
            sum_hh += h * h
        spread[k] = sum_hh - sum_h * sum_h / n
        with_linear[k] = sum_hh + (knot - centre) * sum_bh - sum_h * linear_sum / n
        passed, previous = ends[k], knot


@kernel
def _weighted_pairs(vectors: Floats, parent: Floats) -> Floats:
    """Multiply vectors by the parent, and interleave them so that one scan serves two."""
    pairs = np.zeros(((len(vectors) + 1) // 2, len(parent), 2))
    for m in range(len(vectors)):
        for row in range(len(parent)):
            pairs[m // 2, row, m % 2] = vectors[m, row] * parent[row]
    return pairs


# Fusing changes the products by one rounding, far less than TIED.
@kernel(fastmath={"contract"})
def _inner_products(
    x: Floats, weights: Floats, rows: Ints, knots: Floats, ends: Ints, products: Floats
) -> None:
    """Inner products of one predictor's candidates with a pair from `_weighted_pairs`."""
    flat = weights.ravel()
    sum_u = sum_v = product_u = product_v = 0.0
    passed, previous = np.uint32(0), knots[0]
    for k in range(len(knots)):
        knot = knots[k]
        more_u, more_v = (previous - knot) * sum_u, (previous - knot) * sum_v
        for i in range(passed, ends[k]):
            row = rows[i]
            u, v, height = flat[2 * row], flat[2 * row + 1], x[row] - knot
            sum_u += u
            sum_v += v
            more_u += u * height
            more_v += v * height
        product_u += more_u
        product_v += more_v
        products[0, k], products[1, k] = product_u, product_v
        passed, previous = ends[k], knot


@kernel
def project_out(c: Candidates, columns: Floats, basis: Floats, basis_y: Floats) -> None:
    """Correct the candidates for orthonormal rows `basis`, whose products with y are `basis_y`."""
    weights = _weighted_pairs(basis, c.parent)
    products = np.empty((2, c.rows.shape[1] + 1))
    for j in range(len(columns)):
        start, stop = c.first[j], c.first[j + 1]
        if start == stop:
            continue
        x, rows, knots, ends = columns[j], c.rows[j], c.knots[start:stop], c.ends[start:stop]
        square, with_linear = c.square[start:stop], c.with_linear[start:stop]
        for m in range(len(basis)):
            if m % 2 == 0:
                _inner_products(x, weights[m // 2], rows, knots, ends, products)
            along = products[m % 2]
            linear_along = along[len(knots) - 1]
            for k in range(len(knots)):
                square[k] -= along[k] * along[k]
                with_linear[k] -= along[k] * linear_along
            for response in range(len(c.with_y)):
                with_y, y_along = c.with_y[response, start:stop], basis_y[m, response]
                for k in range(len(knots)):
                    with_y[k] -= along[k] * y_along


@kernel
def challenge(
    c: Candidates, leader_gain: float, paired: bool, discounts: Floats, novelty: float, cap: float
) -> tuple[float, float, int, float, bool]:
    """Run a parent's candidates against the leader: its own best gain, then a `Leader`'s fields.

    The predictor is -1 if the lead did not change. Gains on predictor j are multiplied by
    ``discounts[j]``. A knot must keep more than the share `novelty` of its sum of squares after
    projection, and gain less than `cap`.
    """
    own_best, predictor, cut = 0.0, -1, np.nan
    for j in range(len(discounts)):
        linear = c.first[j + 1] - 1
        if linear < c.first[j]:
            continue
        usable = c.square[linear] > max(SMALLEST_LINEAR_SQUARE, CANCELLED * c.spread[linear])
        inverse = 1 / c.square[linear] if usable else 0.0
        linear_gain = 0.0
        for response in range(len(c.with_y)):
            linear_gain += c.with_y[response, linear] ** 2 * inverse
        gain = linear_gain * discounts[j]
        own_best = max(own_best, gain)
        if gain > leader_gain * TIED:
            leader_gain, predictor, cut = gain, j, np.nan
        for k in range(c.first[j], linear):
            slope = c.with_linear[k] * inverse
            square = c.square[k] - slope * c.with_linear[k]
            if square <= novelty * c.spread[k]:
                continue
            explained = 0.0
            for response in range(len(c.with_y)):
                explained += (c.with_y[response, k] - slope * c.with_y[response, linear]) ** 2
            gain = (linear_gain + explained / square) * discounts[j]
            if gain < cap:
                own_best = max(own_best, gain)
                if gain > leader_gain * TIED:
                    leader_gain, predictor, cut, paired = gain, j, c.knots[k], usable
    return own_best, leader_gain, predictor, cut, paired
