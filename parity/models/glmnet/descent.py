"""Coordinate descent on a penalised least-squares problem, in glmnet's order of visits.

R stops well short of the optimum, so the order and the stopping rule are part of the answer.
"""

from parity.models.glmnet.state import (
    HAS_SWEPT_ACTIVE,
    N_ACTIVE,
    N_ELIGIBLE,
    N_SWEEPS,
    OUT_OF_SWEEPS,
    UNKNOWN,
    Columns,
    Problem,
    Quadratic,
)
from parity.models.glmnet.vectors import add_multiple, bare_kernel, dot, step_then_dot, weighted_dot
from parity.rcore.arrays import Floats


@bare_kernel
def descend(
    problem: Problem,
    columns: Columns,
    quadratic: Quadratic,
    beta: Floats,
    penalty: float,
    n_slots: int,
    only_active: bool,
) -> float:
    """Sweep until a full sweep is quiet; after one that is not, sweep the active columns until
    they are. Returns the fall in the weighted sum of squares.

    `n_slots` is the size of the cross-product matrix, or 0 to work by rows.
    """
    fall = 0.0
    while True:
        largest, gain = _sweep(problem, columns, quadratic, beta, penalty, n_slots, only_active)
        fall += gain
        columns.counts[N_SWEEPS] += 1
        columns.counts[HAS_SWEPT_ACTIVE] |= only_active
        quiet = largest < problem.threshold
        columns.counts[OUT_OF_SWEEPS] = not quiet and columns.counts[N_SWEEPS] > problem.max_sweeps
        if (quiet and not only_active) or has_failed(problem, columns):
            return fall
        only_active = not quiet


@bare_kernel
def has_failed(problem: Problem, columns: Columns) -> bool:
    """Whether ``maxit`` or ``pmax`` is exceeded."""
    counts = columns.counts
    return counts[OUT_OF_SWEEPS] > 0 or counts[N_ACTIVE] > problem.max_active


@bare_kernel
def _sweep(
    problem: Problem,
    columns: Columns,
    quadratic: Quadratic,
    beta: Floats,
    penalty: float,
    n_slots: int,
    only_active: bool,
) -> tuple[float, float]:
    """Update each column once, then the intercept. Returns the largest step's size and the gain."""
    x, residual, weights = problem.x, quadratic.residual, quadratic.weights
    visits = columns.active if only_active else columns.eligible
    n_visits = columns.counts[N_ACTIVE if only_active else N_ELIGIBLE]
    intercept = len(x) - 1
    largest = gain = 0.0
    # By rows, a step reaches the residual in the pass that finds the next gradient.
    step, moved = 0.0, intercept
    for visit in range(n_visits + problem.fits_intercept):
        j = visits[visit] if visit < n_visits else intercept
        if n_slots:
            gradient = quadratic.gradient[quadratic.slot[j]]
        elif step:
            gradient = step_then_dot(residual, step, weights, x[moved], x[j])
        else:
            gradient = dot(residual, x[j])
        lasso = problem.factors[j] * (problem.alpha * penalty)
        if beta[j] == 0 and abs(gradient) <= lasso:
            step = 0.0
            continue
        if quadratic.curvature[j] == UNKNOWN:
            quadratic.curvature[j] = weighted_dot(weights, x[j], x[j])
        curvature = quadratic.curvature[j]
        pull = gradient + curvature * beta[j]
        excess = abs(pull) - lasso
        updated = 0.0
        if excess > 0:
            ridge = problem.factors[j] * ((1 - problem.alpha) * penalty)
            updated = (excess if pull > 0 else -excess) / (curvature + ridge)
            updated = max(problem.lower[j], min(problem.upper[j], updated))
        step, moved = updated - beta[j], j
        if step == 0:
            continue
        beta[j] = updated
        largest = max(largest, curvature * step * step)
        gain += step * (2 * gradient - curvature * step)
        if n_slots:
            add_multiple(quadratic.gradient[:n_slots], -step, quadratic.gram[quadratic.slot[j]])
        if j != intercept and not columns.is_active[j]:
            columns.is_active[j] = True
            columns.active[columns.counts[N_ACTIVE]] = j
            columns.counts[N_ACTIVE] += 1
    if step and not n_slots:
        step_then_dot(residual, step, weights, x[moved], x[moved])
    return largest, gain


@bare_kernel
def admit(problem: Problem, columns: Columns, penalty: float) -> bool:
    """Make eligible the columns whose score exceeds their lasso penalty. Were there any?"""
    count = 0
    for j in range(columns.scores.size):
        if problem.usable[j] and columns.scores[j] > problem.alpha * penalty * problem.factors[j]:
            columns.is_eligible[j] = True
        if columns.is_eligible[j]:
            columns.eligible[count] = j
            count += 1
    grew = count > columns.counts[N_ELIGIBLE]
    columns.counts[N_ELIGIBLE] = count
    return grew


@bare_kernel
def score_by_rows(problem: Problem, columns: Columns, residual: Floats, keep_larger: bool) -> None:
    """Refresh the scores of the ineligible columns."""
    for j in range(columns.scores.size):
        if problem.usable[j] and not columns.is_eligible[j]:
            score = abs(dot(residual, problem.x[j]))
            columns.scores[j] = max(score, columns.scores[j]) if keep_larger else score
