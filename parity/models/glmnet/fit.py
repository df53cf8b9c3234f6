"""`fit_path`: set up the standardised problem, trace the path, and return to the data's units."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from parity.models.glmnet.design import Design, standardise
from parity.models.glmnet.logistic import SMALLEST_PROBABILITY
from parity.models.glmnet.options import PathOptions
from parity.models.glmnet.path import Path
from parity.models.glmnet.state import (
    BINOMIAL,
    GAUSSIAN,
    MULTINOMIAL,
    N_SWEEPS,
    OUT_OF_SWEEPS,
    UNKNOWN,
    Columns,
    Model,
    Problem,
    Quadratic,
    Trace,
    no_columns,
)
from parity.models.glmnet.tracing import extend_path
from parity.models.glmnet.vectors import aligned, padded
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.work import batches

# From ``glmnet.control()``: eps and fdev.
_SMALLEST_RATIO = 1e-6
_SMALLEST_RISE = 1e-5
#: Newton steps on more columns than this always work by rows.
_LARGEST_NEWTON_GRAM = 256


@dataclass(frozen=True)
class Data:
    """`columns` is the transposed design. `y` holds codes into `labels`, or numbers if none."""

    columns: Floats
    y: Array
    weights: Floats
    labels: tuple[str, ...] = ()

    @property
    def family(self) -> int:
        return {0: GAUSSIAN, 2: BINOMIAL}.get(len(self.labels), MULTINOMIAL)


@dataclass(frozen=True)
class _Response:
    """y as the solver sees it, and the model without predictors."""

    values: Floats
    null_intercepts: Floats
    null_loss: float
    null_deviance: float
    centre: float = 0.0
    scale: float = 1.0


def fit_path(data: Data, options: PathOptions, rows: Ints | None = None) -> Path:
    """R's ``glmnet`` on `rows` of the data, by default all."""
    rows = np.arange(len(data.y)) if rows is None else rows
    _require_variation(data, rows, options.intercept)
    total_weight = data.weights[rows].sum()
    ratio = options.lambda_min_ratio
    if ratio is None:
        ratio = 0.01 if len(rows) < len(data.columns) else 1e-4
    # The extra rows weigh nothing.
    weights, rows = padded(data.weights[rows] / total_weight, 0), padded(rows, rows[0])
    if data.family == GAUSSIAN:
        response = _scale_numbers(data.y[rows], weights, options.intercept)
    else:
        response = _indicate_classes(data.y[rows], data.labels, weights, options.intercept)
    design = standardise(data.columns, rows, weights, options)
    problem = _pose(data.family, design, response, weights, options)
    trace, n_passes = _trace(problem, response, options, max(ratio, _SMALLEST_RATIO))

    coefficients = np.empty_like(trace.beta)
    slopes = coefficients[:, :, 1:]
    np.multiply(trace.beta[:, :, :-1], response.scale / design.scales, out=slopes)
    intercepts = trace.beta[:, :, -1] + response.centre - slopes @ design.centres
    if data.family == MULTINOMIAL:
        intercepts -= intercepts.mean(axis=1, keepdims=True)
    coefficients[:, :, 0] = intercepts
    lambdas = trace.lambdas * response.scale
    if options.lambdas is not None:
        lambdas = options.lambdas[: len(lambdas)]
    elif len(lambdas) > 2:
        if lambdas[2] == 0:
            raise ValueError("no penalised column is correlated with y, so there is no λ sequence")
        lambdas[0] = np.exp(2 * np.log(lambdas[1]) - np.log(lambdas[2]))
    return Path(
        lambdas, coefficients, trace.dev_ratio, response.null_deviance * total_weight, n_passes
    )


def _require_variation(data: Data, rows: Ints, intercept: bool) -> None:
    y = data.y[rows]
    counted = y[data.weights[rows] > 0]
    if len(counted) == 0:
        raise ValueError("every training row has a weight of zero")
    if data.family == GAUSSIAN:
        if (counted == (counted[0] if intercept else 0)).all():
            raise ValueError(f"y is constant over the {len(y)} sample(s), and cannot be scaled")
        return
    counts = np.bincount(y, minlength=len(data.labels))
    if counts.min() < 2:
        raise ValueError(
            f"class {data.labels[counts.argmin()]!r} has {counts.min()} training row(s); "
            "glmnet needs at least 2 in each class"
        )


def _scale_numbers(y: Floats, weights: Floats, intercept: bool) -> _Response:
    centre = float(weights @ y) if intercept else 0.0
    variance = float(weights @ (y - centre) ** 2)
    scale = np.sqrt(variance)
    return _Response(((y - centre) / scale)[None], np.zeros(1), 1.0, variance, centre, scale)


def _indicate_classes(
    codes: Ints, labels: tuple[str, ...], weights: Floats, intercept: bool
) -> _Response:
    indicators = (codes == np.arange(len(labels))[:, None]).astype(float)
    shares = indicators @ weights
    if shares.min() <= SMALLEST_PROBABILITY:
        raise ValueError(f"class {labels[shares.argmin()]!r} has next to none of the weight")
    logs = np.log(shares if intercept else np.full(len(labels), 1 / len(labels)))
    loss = float(-shares @ logs)
    if len(labels) == 2:
        return _Response(indicators[1:], logs[1:] - logs[0], loss, 2 * loss)
    return _Response(indicators, (logs - logs.mean()) * intercept, loss, 2 * loss)


def _pose(
    family: int, design: Design, response: _Response, weights: Floats, options: PathOptions
) -> Problem:
    to_standard = design.scales / response.scale
    return Problem(
        family=family,
        x=design.x,
        y=response.values,
        weights=weights,
        usable=design.usable,
        factors=np.append(options.penalty_factor, 0.0),
        lower=np.append(options.lower_limits * to_standard, -np.inf),
        upper=np.append(options.upper_limits * to_standard, np.inf),
        alpha=options.alpha,
        # Centring has already fitted the gaussian intercept.
        fits_intercept=options.intercept and family != GAUSSIAN,
        screens=family != GAUSSIAN or options.type_gaussian == "naive",
        null_loss=response.null_loss,
        threshold=options.thresh * response.null_loss,
        max_sweeps=options.maxit,
        max_active=options.pmax,
        max_nonzero=options.dfmax,
    )


def _trace(
    problem: Problem, response: _Response, options: PathOptions, ratio: float
) -> tuple[Trace, int]:
    """The path in standard units, and the number of sweeps that it took."""
    width, n = problem.x.shape
    columns = no_columns(width - 1)
    if not problem.screens:
        columns.is_eligible[:] = problem.usable
    model = _null_model(problem, response.null_intercepts)
    if options.lambdas is None:
        lambdas, decay = np.empty(options.nlambda), ratio ** (1 / max(options.nlambda - 1, 1))
    else:
        lambdas, decay = options.lambdas / response.scale, 0.0
    trace = Trace(lambdas, np.empty((len(lambdas), *model.beta.shape)), np.empty(len(lambdas)))
    # Against a limit of 0 the path can stall and then move on.
    can_stall = not (options.lower_limits.all() and options.upper_limits.all())
    smallest_rise = 0.0 if can_stall else _SMALLEST_RISE
    quadratic = _least_squares(problem)
    for start, stop in batches(len(lambdas), 5 * n * model.beta.size):
        length, ended = extend_path(
            problem, columns, quadratic, model, trace, decay, smallest_rise, start, stop
        )
        if ended:
            break
    _report_failure(problem, columns, length)
    return Trace(*(part[:length] for part in trace)), int(columns.counts[N_SWEEPS])


def _null_model(problem: Problem, intercepts: Floats) -> Model:
    width, n = problem.x.shape
    beta = np.zeros((len(intercepts), width))
    beta[:, -1] = intercepts
    # The first weighing turns the binomial's η into probabilities.
    start = np.exp(intercepts) if problem.family == MULTINOMIAL else intercepts
    model = Model(beta, np.empty(width), aligned(len(beta), n), aligned(n), aligned(n))
    model.fitted[:], model.totals[:] = start[:, None], start.sum()
    return model


def _least_squares(problem: Problem) -> Quadratic:
    """The gaussian problem itself, or room for the problems of Newton steps."""
    x, weights = problem.x, problem.weights
    width, n = x.shape
    slots = np.arange(width)
    if problem.family != GAUSSIAN:
        size = min(width, _LARGEST_NEWTON_GRAM)
        gram = np.empty((size, size))
        return Quadratic(aligned(n), aligned(n), np.empty(width), gram, np.empty(size), slots)
    residual = np.multiply(weights, problem.y[0], out=aligned(n))
    if problem.screens and width > n:
        curvature = np.full(width, UNKNOWN)
        return Quadratic(weights, residual, curvature, np.empty((0, 0)), np.empty(0), slots)
    n_counted = np.count_nonzero(weights)
    if (weights[:n_counted] == weights.max()).all():
        gram = weights[0] * (x[:, :n_counted] @ x[:, :n_counted].T)
    else:
        rooted = x * np.sqrt(weights)
        gram = rooted @ rooted.T
    return Quadratic(weights, residual, gram.diagonal().copy(), gram, x @ residual, slots)


def _report_failure(problem: Problem, columns: Columns, length: int) -> None:
    if columns.counts[OUT_OF_SWEEPS]:
        cause = f"no convergence within maxit={problem.max_sweeps} sweeps"
    elif columns.is_active.sum() > problem.max_active:
        cause = f"more than pmax={problem.max_active} columns have entered"
    else:
        return
    if length == 0:
        raise ValueError(f"{cause} at the first λ")
    warnings.warn(f"{cause}; the path ends after {length} models", ConvergenceWarning, stacklevel=2)
