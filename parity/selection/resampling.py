"""Estimates of a formula model's test error, and the choice among models by that error."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.models.linear import GeneralisedLinearModel, Model
from parity.rcore.arrays import Floats, Ints
from parity.rcore.options import require_integer, require_number
from parity.rcore.random import RandomState, as_stream
from parity.rcore.work import run_all

#: Takes the observed and the predicted responses.
Cost: TypeAlias = Callable[[Floats, Floats], Any]


def squared_error(y: Floats, predicted: Floats) -> float:
    """The default cost."""
    return float(np.mean((y - predicted) ** 2))


@dataclass(frozen=True, eq=False)
class Validation:
    """The `error` of `fit` on all rows but `train`, which are positions in the order drawn."""

    error: float
    train: Ints
    fit: Model
    seed: int


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The result of `cv_glm`.

    Attributes
    ----------
    K : int
        The number of folds used.
    delta : ndarray of shape (2,)
        The estimate of the test error, and that estimate adjusted for training on fewer rows.
    folds : ndarray of shape (n,)
        Each row's fold, from 0.
    fold_errors : ndarray
        The cost on each fold that has rows.
    """

    K: int
    delta: Floats
    folds: Ints
    fold_errors: Floats
    seed: int

    @property
    def std_error(self) -> float:
        """The standard deviation of `fold_errors` over the root of their number."""
        return float(self.fold_errors.std(ddof=1) / math.sqrt(len(self.fold_errors)))


def validation_set(
    data: pd.DataFrame,
    fit: Model,
    size: float | None = None,
    *,
    cost: Cost = squared_error,
    random_state: RandomState = None,
) -> Validation:
    """Refit an `lm` or `glm` to the rows ``sample(n, size)``, by default half; test on the rest."""
    y = _fit_all_rows(data, fit).y
    size = len(y) / 2 if size is None else require_number("size", size, low=1, below=len(y))
    stream = as_stream(random_state)
    train = stream.sample(len(y), int(size))
    test = np.setdiff1d(np.arange(len(y)), train)
    trained = fit.refit(data.take(train))
    return Validation(_apply(cost, y[test], trained, data.take(test)), train, trained, stream.seed)


def cv_glm(
    data: pd.DataFrame,
    glmfit: Model,
    cost: Cost = squared_error,
    K: int | None = None,
    *,
    n_jobs: int | None = None,
    random_state: RandomState = None,
) -> CrossValidation:
    """R's ``boot::cv.glm``: K-fold cross-validation of a `glm` or an `lm`.

    Parameters
    ----------
    cost : callable
        Of the observed and the predicted responses; for a binomial model, 0 or 1 and a probability.
    K : int, optional
        By default one fold per row. As in R, it moves with a warning to the nearest number that
        gives folds of about equal size.
    n_jobs : int, optional
        Folds fitted at once. It never changes a result.
    """
    full = _fit_all_rows(data, glmfit)
    n = len(data)
    K = n if K is None else _even_fold_count(require_integer("K", K, low=2, high=n), n)
    stream = as_stream(random_state)
    folds = stream.sample(K * math.ceil(n / K), n) % K
    labels, sizes = np.unique(folds, return_counts=True)
    tasks = [(data, full, cost, folds, label) for label in labels]
    held_out, overall = np.array(run_all(_score_fold, tasks, n_jobs=n_jobs)).T
    raw = sizes @ held_out / n
    # Davison and Hinkley (1997), equation 6.48.
    adjusted = raw + _apply(cost, full.y, full, None) - sizes @ overall / n
    return CrossValidation(K, np.array([raw, adjusted]), folds, held_out, stream.seed)


def one_standard_error(errors: Any, std_errors: Any) -> int:
    """The position of the simplest model whose error is within one standard error of the least.

    Both arguments list the models from the simplest to the most complex.
    """
    means, spreads = np.asarray(errors, dtype=float), np.asarray(std_errors, dtype=float)
    if means.ndim != 1 or means.shape != spreads.shape or not means.size:
        raise ValueError("errors and std_errors must each hold one number per model")
    if not np.isfinite([means, spreads]).all() or (spreads < 0).any():
        raise ValueError("errors and std_errors must be finite, and std_errors not negative")
    best = means.argmin()
    return int(np.argmax(means <= means[best] + spreads[best]))


def _fit_all_rows(data: pd.DataFrame, fit: Model) -> Model:
    """The model on `data`, so that its responses belong to those rows whatever it was given."""
    if not isinstance(fit, Model):
        raise ValueError(f"the model must be the result of lm or glm, not {type(fit).__name__}")
    full = fit if fit.data.equals(data) else fit.refit(data)
    if n_incomplete := len(data) - len(full.y):
        raise ValueError(f"{n_incomplete} rows lack a value that the model needs; drop them first")
    if len(data) < 2:
        raise ValueError("resampling needs at least 2 rows")
    return full


def _even_fold_count(wanted: int, n: int) -> int:
    """The nearest of n over a whole fold size; the larger of two that are equally near."""
    counts = np.rint(n / np.arange(1, n // 2 + 1)).astype(int)
    nearest = int(counts[np.abs(counts - wanted).argmin()])
    if nearest != wanted:
        warnings.warn(f"K has been set to {nearest}, for folds of about equal size", stacklevel=3)
    return nearest


def _score_fold(
    data: pd.DataFrame, full: Model, cost: Cost, folds: Ints, fold: int
) -> tuple[float, float]:
    """The cost on the fold, and on all rows, of the model fitted without the fold."""
    inside = np.flatnonzero(folds == fold)
    trained = full.refit(data.take(np.flatnonzero(folds != fold)))
    on_fold = _apply(cost, full.y[inside], trained, data.take(inside))
    return on_fold, _apply(cost, full.y, trained, data)


def _apply(cost: Cost, y: Floats, fit: Any, rows: pd.DataFrame | None) -> float:
    scale = {"type": "response"} if isinstance(fit, GeneralisedLinearModel) else {}
    value = np.asarray(cost(y.copy(), fit.predict(rows, **scale).to_numpy()), dtype=float)
    if value.size != 1:
        raise ValueError(f"cost must return one number, but returned {value.size}")
    return value.item()
