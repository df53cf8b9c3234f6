"""The gaussian model at one λ."""

from parity.models.glmnet.descent import admit, descend, has_failed, score_by_rows
from parity.models.glmnet.state import HAS_SWEPT_ACTIVE, Columns, Problem, Quadratic
from parity.models.glmnet.vectors import bare_kernel
from parity.rcore.arrays import Floats


@bare_kernel
def solve_gaussian(
    problem: Problem, columns: Columns, quadratic: Quadratic, beta: Floats, penalty: float
) -> float:
    """Move `beta` to the solution at `penalty`, and return the rise in R²."""
    n_slots = len(quadratic.gram)
    only_active = columns.counts[HAS_SWEPT_ACTIVE] > 0
    rise = 0.0
    while True:
        rise += descend(problem, columns, quadratic, beta, penalty, n_slots, only_active)
        score_gaussian(problem, columns, quadratic)
        if has_failed(problem, columns) or not admit(problem, columns, penalty):
            return rise
        only_active = False


@bare_kernel
def score_gaussian(problem: Problem, columns: Columns, quadratic: Quadratic) -> None:
    if len(quadratic.gram) == 0:
        score_by_rows(problem, columns, quadratic.residual, False)
        return
    for j in range(columns.scores.size):
        if not (problem.screens and columns.is_eligible[j]):
            columns.scores[j] = abs(quadratic.gradient[j])
