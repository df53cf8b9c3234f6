"""Following the path from one λ to the next, and deciding where it ends."""

from parity.models.glmnet.descent import admit, has_failed, score_by_rows
from parity.models.glmnet.gaussian import score_gaussian, solve_gaussian
from parity.models.glmnet.logistic import (
    SATURATED,
    score_multinomial,
    solve_binomial,
    solve_multinomial,
    weigh_binomial,
)
from parity.models.glmnet.state import (
    BINOMIAL,
    GAUSSIAN,
    N_ACTIVE,
    Columns,
    Model,
    Problem,
    Quadratic,
    Trace,
)
from parity.models.glmnet.vectors import bare_kernel

# From ``glmnet.control()``: big, mnlam and devmax.
INFINITE_PENALTY = 9.9e35
_FEWEST_MODELS = 5
_LARGEST_DEV_RATIO = 0.999
#: Ridge has no λ at which every coefficient is 0, so its path starts as this α's would.
_SMALLEST_ALPHA = 1e-3


@bare_kernel
def extend_path(
    problem: Problem,
    columns: Columns,
    quadratic: Quadratic,
    model: Model,
    trace: Trace,
    decay: float,
    smallest_rise: float,
    start: int,
    stop: int,
) -> tuple[int, bool]:
    """Fit models `start` to `stop` - 1. Returns how many the path has, and whether it has ended.

    Each λ is `decay` times the one before. With a `decay` of 0 they are the user's, in `trace`.
    """
    if start == 0:
        _score_null_model(problem, columns, quadratic, model)
    for m in range(start, stop):
        previous = trace.lambdas[m - 1] if m else 0.0
        if decay:
            if m == 1:
                previous = _entry_penalty(problem, columns)
            trace.lambdas[m] = decay * previous if m else INFINITE_PENALTY
        penalty = trace.lambdas[m]
        admit(problem, columns, 2 * penalty - previous)
        explained_before = trace.dev_ratio[m - 1] if m else 0.0
        if problem.family == GAUSSIAN:
            gain = solve_gaussian(problem, columns, quadratic, model.beta[0], penalty)
            explained = explained_before + gain
        elif problem.family == BINOMIAL:
            loss = solve_binomial(problem, columns, quadratic, model, penalty)
            explained = 1 - loss / problem.null_loss
        else:
            loss = solve_multinomial(problem, columns, quadratic, model, penalty)
            explained = 1 - loss / problem.null_loss
        if has_failed(problem, columns):
            return m, True
        trace.dev_ratio[m] = explained
        for k in range(len(model.beta)):
            for j in range(model.beta.shape[1]):
                trace.beta[m, k, j] = model.beta[k, j]
        rise = explained - explained_before
        if problem.family == GAUSSIAN:
            rise /= explained
        if (
            decay
            and m + 1 >= _FEWEST_MODELS
            and (
                rise < smallest_rise
                or explained > _LARGEST_DEV_RATIO
                or _count_nonzero(columns, model) > problem.max_nonzero
                or (problem.family == BINOMIAL and quadratic.curvature[-1] <= SATURATED)
            )
        ):
            return m + 1, True
    return stop, False


@bare_kernel
def _score_null_model(
    problem: Problem, columns: Columns, quadratic: Quadratic, model: Model
) -> None:
    if problem.family == GAUSSIAN:
        score_gaussian(problem, columns, quadratic)
    elif problem.family == BINOMIAL:
        weigh_binomial(problem, quadratic, model.fitted[0])
        score_by_rows(problem, columns, quadratic.residual, False)
    else:
        score_multinomial(problem, columns, quadratic, model)


@bare_kernel
def _entry_penalty(problem: Problem, columns: Columns) -> float:
    """The λ at which the first penalised column leaves 0."""
    largest = 0.0
    for j in range(columns.scores.size):
        if problem.usable[j] and problem.factors[j] > 0:
            largest = max(largest, columns.scores[j] / problem.factors[j])
    return largest / max(problem.alpha, _SMALLEST_ALPHA)


@bare_kernel
def _count_nonzero(columns: Columns, model: Model) -> int:
    """How many columns have a coefficient in some linear predictor."""
    count = 0
    for a in range(columns.counts[N_ACTIVE]):
        for value in model.beta[:, columns.active[a]]:
            if value:
                count += 1
                break
    return count
