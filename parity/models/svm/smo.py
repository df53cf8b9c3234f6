"""Sequential minimal optimisation for two classes, with rows in the order given.

This is the algorithm of Chang and Lin (2011), sections 4 and 5: second-order choice of the pair,
shrinking, and kernel values in single precision. Ties go to the later row.
"""

from typing import NamedTuple

import numpy as np

from parity.models.svm.similarity import Similarity, TrainingRows, fill_row
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.jit import kernel

_LEAST_CURVATURE = 1e-12
_MOST_STEPS = 10_000_000


class Cache(NamedTuple):
    """Rows of the kernel matrix, computed when first needed. When full, the oldest goes."""

    rows: TrainingRows
    diagonal: Floats
    values: Array
    slot_of: Ints
    row_in: Ints
    next_slot: Ints
    scratch: Floats


class State(NamedTuple):
    """The variables, active ones first. `row` says which training row each place holds."""

    row: Array
    sign: Floats
    alpha: Floats
    #: Minus the sign times the gradient: at the optimum, the intercept for every free variable.
    pull: Floats
    #: The part of `pull` that comes from the variables at the upper bound.
    bound_pull: Floats
    #: 0 where sign times alpha may rise, or fall; elsewhere an infinity that rules the place out.
    rise_bar: Floats
    fall_bar: Floats
    diagonal: Floats


def new_cache(similarity: Similarity, x: Floats, room: float) -> Cache:
    """For the radial or the linear kernel, in about `room` bytes."""
    n, rows = len(x), similarity.training_rows(x)
    n_slots = int(np.clip(room / (4 * n), 3, n + 2))
    diagonal = np.ones(n) if similarity.kind == "radial" else rows.squares
    values = np.empty((n_slots, n), np.float32)
    slot_of, row_in = np.full(n, -1), np.full(n_slots, -1)
    return Cache(rows, diagonal, values, slot_of, row_in, np.zeros(1, np.int64), np.empty(n))


def minimise(
    cache: Cache, signs: Floats, cost: float, tolerance: float, shrinking: bool
) -> tuple[Floats, float]:
    """The rows' coefficients, sign times alpha, and the intercept."""
    n = len(signs)
    rise_bar, fall_bar = np.where(signs > 0, 0, -np.inf), np.where(signs > 0, np.inf, 0)
    row, diagonal = np.arange(n, dtype=np.uint32), cache.diagonal.copy()
    state = State(
        row, signs.copy(), np.zeros(n), signs.copy(), np.zeros(n), rise_bar, fall_bar, diagonal
    )
    if not _iterate(cache, state, cost, tolerance, shrinking):
        raise ValueError("the solver does not converge; scale the columns or lower the cost")
    free = (state.alpha > 0) & (state.alpha < cost)
    intercept = state.pull[free].mean() if free.any() else sum(_extremes(state, n)) / 2
    coefficients = np.empty(n)
    coefficients[row] = state.sign * state.alpha
    return coefficients, intercept


@kernel
def _iterate(cache: Cache, state: State, cost: float, tolerance: float, shrinking: bool) -> bool:
    n = active = len(state.row)
    countdown, has_unshrunk = min(n, 1000) + 1, False
    gains = np.empty(n)
    for _ in range(_MOST_STEPS):
        countdown -= 1
        if countdown == 0 and shrinking:
            countdown = min(n, 1000)
            highest, lowest = _extremes(state, active)
            if not has_unshrunk and highest - lowest <= 10 * tolerance:
                has_unshrunk = True
                _restore(cache, state, cost, active)
                active = n
            active = _shrink(state, active, highest, lowest)
        i, j = _choose_pair(cache, state, active, tolerance, gains)
        if j < 0:
            _restore(cache, state, cost, active)
            active, countdown = n, 1
            i, j = _choose_pair(cache, state, active, tolerance, gains)
            if j < 0:
                return True
        _step(cache, state, cost, active, i, j)
    return False


@kernel
def _kernel_row(cache: Cache, row: np.int64, in_use: np.int64) -> Array:
    """One row of the matrix, without evicting the row `in_use`."""
    if cache.slot_of[row] < 0:
        slot = cache.next_slot[0]
        if cache.row_in[slot] == in_use:
            slot = (slot + 1) % len(cache.row_in)
        cache.next_slot[0] = (slot + 1) % len(cache.row_in)
        if cache.row_in[slot] >= 0:
            cache.slot_of[cache.row_in[slot]] = -1
        cache.row_in[slot], cache.slot_of[row] = row, slot
        fill_row(cache.rows, int(row), cache.scratch)
        for j in range(len(cache.scratch)):
            cache.values[slot, j] = cache.scratch[j]
    return cache.values[cache.slot_of[row]]


@kernel
def _extremes(state: State, active: int) -> tuple[float, float]:
    """The highest pull that may rise and the lowest that may fall. They meet at the optimum."""
    pull, rise_bar, fall_bar = state.pull, state.rise_bar, state.fall_bar
    highest, lowest = -np.inf, np.inf
    for t in range(active):
        highest = max(highest, pull[t] + rise_bar[t])
        lowest = min(lowest, pull[t] + fall_bar[t])
    return highest, lowest


@kernel
def _choose_pair(
    cache: Cache, state: State, active: int, tolerance: float, gains: Floats
) -> tuple[int, int]:
    """The worst violator, and the partner that promises most; -1 and -1 at the optimum."""
    pull, fall_bar, row, diagonal = state.pull, state.fall_bar, state.row, state.diagonal
    highest, lowest = _extremes(state, active)
    if not highest - lowest >= tolerance:
        return -1, -1
    i = active - 1
    while pull[i] + state.rise_bar[i] != highest:
        i -= 1
    similarity, own = _kernel_row(cache, np.int64(row[i]), np.int64(row[i])), diagonal[i]
    for t in range(active):
        gap = max(highest - (pull[t] + fall_bar[t]), 0.0)
        curvature = own + diagonal[t] - 2.0 * similarity[row[t]]
        gains[t] = gap * gap / (curvature if curvature > 0 else _LEAST_CURVATURE)
    j, best = 0, 0.0
    for t in range(active):
        if gains[t] >= best:
            j, best = t, gains[t]
    return i, j


@kernel
def _step(cache: Cache, state: State, cost: float, active: int, i: int, j: int) -> None:
    row, sign, alpha, pull = state.row, state.sign, state.alpha, state.pull
    row_i, row_j = np.int64(row[i]), np.int64(row[j])
    with_i, with_j = _kernel_row(cache, row_i, row_i), _kernel_row(cache, row_j, row_i)
    curvature = state.diagonal[i] + state.diagonal[j] - 2.0 * with_i[row_j]
    length = (pull[i] - pull[j]) / (curvature if curvature > 0 else _LEAST_CURVATURE)
    old_i, old_j = alpha[i], alpha[j]
    alpha[i], alpha[j] = _move_within_box(old_i, old_j, sign[i], sign[j], length, cost)
    change_i, change_j = sign[i] * (alpha[i] - old_i), sign[j] * (alpha[j] - old_j)
    for t in range(active):
        pull[t] -= with_i[row[t]] * change_i + with_j[row[t]] * change_j
    _note_bounds(state, i, old_i, cost, with_i)
    _note_bounds(state, j, old_j, cost, with_j)


@kernel
def _move_within_box(
    a: float, b: float, sign_a: float, sign_b: float, length: float, cost: float
) -> tuple[float, float]:
    """Two alphas after the step, clipped to [0, cost] along the line that keeps them feasible."""
    new_a, new_b = a + sign_a * length, b - sign_b * length
    if sign_a != sign_b:
        if a - b > 0:
            if new_a > cost:
                return cost, cost - (a - b)
            return (a - b, 0.0) if new_b < 0 else (new_a, new_b)
        if new_b > cost:
            return cost + (a - b), cost
        return (0.0, b - a) if new_a < 0 else (new_a, new_b)
    if a + b > cost:
        if new_a > cost:
            return cost, a + b - cost
        return (a + b - cost, cost) if new_b > cost else (new_a, new_b)
    if new_b < 0:
        return a + b, 0.0
    return (0.0, a + b) if new_a < 0 else (new_a, new_b)


@kernel
def _note_bounds(state: State, t: int, old: float, cost: float, similarity: Array) -> None:
    alpha, sign = state.alpha[t], state.sign[t]
    state.rise_bar[t] = 0.0 if (alpha < cost if sign > 0 else alpha > 0) else -np.inf
    state.fall_bar[t] = 0.0 if (alpha > 0 if sign > 0 else alpha < cost) else np.inf
    if (old >= cost) != (alpha >= cost):
        change, bound_pull, row = (
            sign * (cost if alpha >= cost else -cost),
            state.bound_pull,
            state.row,
        )
        for u in range(len(row)):
            bound_pull[u] -= change * similarity[row[u]]


@kernel
def _is_idle(state: State, t: int, highest: float, lowest: float) -> bool:
    """Whether a variable sits at a bound that its pull will not let it leave."""
    if state.fall_bar[t]:
        return state.pull[t] < lowest
    return state.rise_bar[t] != 0 and state.pull[t] > highest


@kernel
def _shrink(state: State, active: int, highest: float, lowest: float) -> int:
    """Swap idle variables to the end, and return how many stay active."""
    t = 0
    while t < active:
        if not _is_idle(state, t, highest, lowest):
            t += 1
            continue
        active -= 1
        state.row[t], state.row[active] = state.row[active], state.row[t]
        for values in (
            *(state.sign, state.alpha, state.pull, state.bound_pull),
            *(state.rise_bar, state.fall_bar, state.diagonal),
        ):
            values[t], values[active] = values[active], values[t]
    return active


@kernel
def _restore(cache: Cache, state: State, cost: float, active: int) -> None:
    """Bring the pulls of the inactive variables up to date."""
    pull, row = state.pull[active:], state.row[active:]
    for t in range(len(row)):
        pull[t] = state.bound_pull[active + t] + state.sign[active + t]
    for u in range(active if len(row) else 0):
        if 0 < state.alpha[u] < cost:
            similarity = _kernel_row(cache, np.int64(state.row[u]), np.int64(state.row[u]))
            weight = state.sign[u] * state.alpha[u]
            for t in range(len(row)):
                pull[t] -= weight * similarity[row[t]]
