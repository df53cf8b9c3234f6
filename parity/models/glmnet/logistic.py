"""The binomial and the multinomial model at one λ, by Newton steps without halving."""

import math

from parity.models.glmnet.descent import admit, descend, has_failed, score_by_rows
from parity.models.glmnet.state import (
    LAST_SWEEPS,
    N_ACTIVE,
    N_ELIGIBLE,
    N_SWEEPS,
    OUT_OF_SWEEPS,
    UNKNOWN,
    Columns,
    Model,
    Problem,
    Quadratic,
)
from parity.models.glmnet.vectors import (
    add_four,
    add_multiple,
    bare_kernel,
    dot,
    exp,
    log,
    row_kernel,
    weighted_dot,
)
from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel

#: ``glmnet.control()$pmin``: probabilities nearer than this to 0 or 1 count as 0 or 1.
SMALLEST_PROBABILITY = 1e-9
#: Working weights that sum to no more than this leave nothing to fit.
SATURATED = SMALLEST_PROBABILITY * (1 - SMALLEST_PROBABILITY**2)
_LARGEST_ODDS = 1 / SMALLEST_PROBABILITY - 1
_LARGEST_LOGIT = math.log(_LARGEST_ODDS)
_LARGEST_EXPONENT = 250.0
# A class probability that was held at a bound, give or take rounding.
_AT_LOWER_BOUND = SMALLEST_PROBABILITY * (1 + SMALLEST_PROBABILITY)
_AT_UPPER_BOUND = (1 - SMALLEST_PROBABILITY) ** 2


@bare_kernel
def solve_binomial(
    problem: Problem, columns: Columns, quadratic: Quadratic, model: Model, penalty: float
) -> float:
    """Move `model` to the solution at `penalty`, and return its mean negative log-likelihood."""
    beta, fitted = model.beta[0], model.fitted[0]
    while True:
        _newton_step(problem, columns, quadratic, model, 0, penalty)
        _linear_predictor(problem, columns, beta, fitted)
        total_weight = weigh_binomial(problem, quadratic, fitted)
        if has_failed(problem, columns) or total_weight <= SATURATED:
            break
        if not _has_moved(problem, columns, quadratic, beta, model.before):
            score_by_rows(problem, columns, quadratic.residual, False)
            if not admit(problem, columns, penalty):
                break
    return _binomial_loss(problem.y[0], problem.weights, fitted)


@bare_kernel
def solve_multinomial(
    problem: Problem, columns: Columns, quadratic: Quadratic, model: Model, penalty: float
) -> float:
    """As `solve_binomial`. A round gives each class in turn one Newton step."""
    while True:
        moved, saturated = False, True
        for k in range(len(model.beta)):
            if _weigh_class(problem, quadratic, model, k) <= SATURATED:
                continue
            saturated = False
            _newton_step(problem, columns, quadratic, model, k, penalty)
            if has_failed(problem, columns):
                return math.nan
            moved |= _has_moved(problem, columns, quadratic, model.beta[k], model.before)
            _refit_class(problem, columns, model, k)
        _recentre(problem, columns, model)
        if saturated:
            break
        if not moved:
            score_multinomial(problem, columns, quadratic, model)
            if not admit(problem, columns, penalty):
                break
    return _multinomial_loss(problem.y, problem.weights, model.fitted, model.totals)


@bare_kernel
def _newton_step(
    problem: Problem, columns: Columns, quadratic: Quadratic, model: Model, k: int, penalty: float
) -> None:
    """Solve the least-squares problem of the current working weights for linear predictor k."""
    x, counts, beta = problem.x, columns.counts, model.beta[k]
    for j in range(beta.size):
        model.before[j] = beta[j]
    n_eligible = counts[N_ELIGIBLE]
    # Cross-products cost a pass per pair of columns, and rows a longer one per column and sweep.
    by_rows = n_eligible >= len(quadratic.gram) or n_eligible > 3 * counts[LAST_SWEEPS]
    for a in range(n_eligible + 1):
        j = columns.eligible[a] if a < n_eligible else len(x) - 1
        if by_rows:
            quadratic.curvature[j] = UNKNOWN
            continue
        quadratic.curvature[j] = weighted_dot(quadratic.weights, x[j], x[j])
        quadratic.slot[j] = a
        quadratic.gradient[a] = dot(quadratic.residual, x[j])
        quadratic.gram[a, a] = quadratic.curvature[j]
        for b in range(a):
            product = weighted_dot(quadratic.weights, x[j], x[columns.eligible[b]])
            quadratic.gram[a, b] = quadratic.gram[b, a] = product
    sweeps_before = counts[N_SWEEPS]
    descend(problem, columns, quadratic, beta, penalty, 0 if by_rows else n_eligible + 1, False)
    counts[LAST_SWEEPS] = counts[N_SWEEPS] - sweeps_before
    counts[OUT_OF_SWEEPS] = counts[N_SWEEPS] > problem.max_sweeps


@bare_kernel
def _has_moved(
    problem: Problem, columns: Columns, quadratic: Quadratic, beta: Floats, before: Floats
) -> bool:
    n_active = columns.counts[N_ACTIVE]
    for a in range(n_active + 1):
        j = columns.active[a] if a < n_active else beta.size - 1
        if quadratic.curvature[j] * (beta[j] - before[j]) ** 2 >= problem.threshold:
            return True
    return False


@bare_kernel
def _linear_predictor(problem: Problem, columns: Columns, beta: Floats, out: Floats) -> None:
    intercept = beta[-1]
    for i in range(out.size):
        out[i] = intercept
    x, active, n_active = problem.x, columns.active, columns.counts[N_ACTIVE]
    # Four columns a pass spare three in four of the loads and stores of `out`.
    for a in range(0, n_active - 3, 4):
        j, k, m, n = active[a], active[a + 1], active[a + 2], active[a + 3]
        add_four(out, (beta[j], beta[k], beta[m], beta[n]), (x[j], x[k], x[m], x[n]))
    for a in range(n_active - n_active % 4, n_active):
        add_multiple(out, beta[active[a]], x[active[a]])


@row_kernel
def weigh_binomial(problem: Problem, quadratic: Quadratic, fitted: Floats) -> float:
    """Turn `fitted` from η into probabilities, and set the working weights. Returns their sum."""
    y, weights = problem.y[0], problem.weights
    for i in range(fitted.size):
        logit = fitted[i]
        probability = 1 / (1 + _bounded_exp(-logit))
        probability = 0.0 if logit < -_LARGEST_LOGIT else probability
        fitted[i] = 1.0 if logit > _LARGEST_LOGIT else probability
    return _weigh(y, weights, fitted, quadratic)


@row_kernel
def _weigh_class(problem: Problem, quadratic: Quadratic, model: Model, k: int) -> float:
    fitted, totals, probabilities = model.fitted[k], model.totals, model.scratch
    for i in range(totals.size):
        probability = fitted[i] / totals[i]
        probability = 0.0 if probability < _AT_LOWER_BOUND else probability
        probabilities[i] = 1.0 if probability > _AT_UPPER_BOUND else probability
    return _weigh(problem.y[k], problem.weights, probabilities, quadratic)


@row_kernel
def _weigh(y: Floats, weights: Floats, probabilities: Floats, quadratic: Quadratic) -> float:
    working, residual = quadratic.weights, quadratic.residual
    total = 0.0
    for i in range(y.size):
        working[i] = weights[i] * probabilities[i] * (1 - probabilities[i])
        total += working[i]
        residual[i] = weights[i] * (y[i] - probabilities[i])
    quadratic.curvature[-1] = total
    return total


@row_kernel
def _refit_class(problem: Problem, columns: Columns, model: Model, k: int) -> None:
    """Recompute exp(η) for class k. Its odds against the rest are bounded as the binomial's are."""
    fitted, totals, link = model.fitted[k], model.totals, model.scratch
    _linear_predictor(problem, columns, model.beta[k], link)
    for i in range(totals.size):
        others = totals[i] - fitted[i]
        fitted[i] = max(others / _LARGEST_ODDS, min(others * _LARGEST_ODDS, _bounded_exp(link[i])))
        totals[i] = others + fitted[i]


@kernel(_nrt=False, forceinline=True)
def _bounded_exp(link: float) -> float:
    return exp(max(-_LARGEST_EXPONENT, min(_LARGEST_EXPONENT, link)))


@bare_kernel
def score_multinomial(
    problem: Problem, columns: Columns, quadratic: Quadratic, model: Model
) -> None:
    """A column's score is its largest over the classes."""
    for k in range(len(model.beta)):
        y, fitted = problem.y[k], model.fitted[k]
        for i in range(y.size):
            quadratic.residual[i] = problem.weights[i] * (y[i] - fitted[i] / model.totals[i])
        score_by_rows(problem, columns, quadratic.residual, k > 0)


@bare_kernel
def _recentre(problem: Problem, columns: Columns, model: Model) -> None:
    """Shift each column's coefficients together, which changes the penalty and not the fit."""
    beta, shifts, factors = model.beta, model.before, model.scratch
    n_active = columns.counts[N_ACTIVE]
    for a in range(n_active + 1):
        j = columns.active[a] if a < n_active else beta.shape[1] - 1
        values = beta[:, j]
        shift = _cheapest_shift(values, problem.alpha if problem.factors[j] > 0 else 0.0)
        # R centres an unpenalised column whatever its limits, and may then never converge.
        if problem.factors[j] > 0:
            for value in values:
                shift = max(value - problem.upper[j], min(value - problem.lower[j], shift))
        for k in range(values.size):
            values[k] -= shift
        shifts[j] = shift
    _linear_predictor(problem, columns, shifts, factors)
    for i in range(factors.size):
        factors[i] = _bounded_exp(-factors[i])
        model.totals[i] = 0.0
    for k in range(len(beta)):
        fitted = model.fitted[k]
        for i in range(factors.size):
            fitted[i] *= factors[i]
            model.totals[i] += fitted[i]


@bare_kernel
def _cheapest_shift(values: Floats, alpha: float) -> float:
    """The s that minimises Σ α|v − s| + (1 − α)(v − s)²/2: the mean at α = 0, the median at 1."""
    size = values.size
    mean = 0.0
    for value in values:
        mean += value
    mean /= size
    # The slope in s rises, and jumps at each value: bracket its zero between two values.
    low, high, n_up_to_low = -math.inf, math.inf, 0
    for candidate in values:
        n_below = n_up_to = 0
        for value in values:
            n_below += value < candidate
            n_up_to += value <= candidate
        smooth = (1 - alpha) * size * (candidate - mean)
        if smooth + alpha * (2 * n_below - size) >= 0:
            high = min(high, candidate)
        elif smooth + alpha * (2 * n_up_to - size) > 0:
            return candidate
        elif candidate > low:
            low, n_up_to_low = candidate, n_up_to
    if alpha == 1:
        return (low + high) / 2
    return mean + alpha * (size - 2 * n_up_to_low) / ((1 - alpha) * size)


@row_kernel
def _binomial_loss(y: Floats, weights: Floats, fitted: Floats) -> float:
    total = 0.0
    for i in range(y.size):
        probability = max(SMALLEST_PROBABILITY, min(1 - SMALLEST_PROBABILITY, fitted[i]))
        total -= weights[i] * log(probability if y[i] else 1 - probability)
    return total


@row_kernel
def _multinomial_loss(y: Floats, weights: Floats, fitted: Floats, totals: Floats) -> float:
    total = 0.0
    for k in range(len(y)):
        for i in range(totals.size):
            total -= weights[i] * y[k, i] * log(fitted[k, i] / totals[i])
    return total
