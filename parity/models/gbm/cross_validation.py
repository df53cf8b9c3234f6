"""gbm's own cross-validation: its folds, its seeds and its error curve."""

from dataclasses import dataclass

import numpy as np

from parity.models.gbm.boosting import Boosted, Settings, fit_boosted
from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.random import LARGEST_SEED, RRandom
from parity.rcore.sums import r_sum
from parity.rcore.work import run_all


@dataclass(frozen=True)
class CrossValidated:
    """The error per tree, each row's held-out score at its minimum, and the last fold's stream."""

    error: Floats
    fitted: Floats
    last_stream: RRandom


def draw_folds(strata: Ints, n_folds: int, stream: RRandom) -> Ints:
    """Each row's fold: the labels in turn, shuffled within each stratum."""
    folds = np.empty(len(strata), np.int64)
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        if len(rows) < n_folds:
            group = "rows in a class" if strata.any() else "training rows"
            raise ValueError(f"cv_folds is {n_folds}, but there are only {len(rows)} {group}")
        folds[rows] = stream.sample(len(rows)) % n_folds
    return folds


def cross_validate(
    values: Floats,
    y: Floats,
    weights: Floats,
    folds: Ints,
    settings: Settings,
    stream: RRandom,
    *,
    n_jobs: int | None = None,
    progress: str | None = None,
) -> CrossValidated:
    """Fit each fold from a seed of its own. `folds` covers the training rows, which come first."""
    sizes = np.bincount(folds)
    seeds = stream.runif(len(sizes), -LARGEST_SEED, 2**31).astype(np.int64).tolist()
    tasks = [
        (values, y, weights, folds == fold, settings, RRandom(seed, stream.sample_kind))
        for fold, seed in enumerate(seeds)
    ]
    results = run_all(_fit_fold, tasks, n_jobs=n_jobs, progress=progress)
    curves = np.array([fit.curves.valid_error for fit, _ in results])
    error = r_sum(curves * sizes[:, None]) / len(folds)
    fitted = np.empty(len(folds))
    for fold, (fit, _) in enumerate(results):
        rows = np.flatnonzero(folds == fold)
        fitted[rows] = fit.predict(values.take(rows, axis=1), [first_minimum(error)])[0]
    return CrossValidated(error, fitted, results[-1][1])


def first_minimum(error: Floats) -> int:
    """The number of trees with the least error."""
    if np.isnan(error).all():
        raise ValueError("the held-out error is undefined: do the held-out rows have any weight?")
    return int(np.nanargmin(error)) + 1


def fold_weights(weights: Floats, order: Ints) -> Floats:
    """Weights follow their rows. gbm 2.2.3 reorders the rows and leaves the weights behind."""
    return weights[order]


def _fit_fold(
    values: Floats, y: Floats, weights: Floats, held_out: Bools, settings: Settings, stream: RRandom
) -> tuple[Boosted, RRandom]:
    order = np.argsort(held_out, kind="stable")
    n_train = len(order) - int(held_out.sum())
    data = values.take(order, axis=1), y[order], fold_weights(weights, order)
    return fit_boosted(*data, n_train, settings, stream, track_training=False), stream
