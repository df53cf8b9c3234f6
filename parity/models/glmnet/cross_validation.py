"""R's ``cv.glmnet``: a path per fold, scored at the λ values of the full fit."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.models.glmnet.fit import Data, fit_path
from parity.models.glmnet.measures import MEASURES, areas_under_curve, row_losses
from parity.models.glmnet.options import PathOptions
from parity.models.glmnet.path import Path
from parity.models.glmnet.vectors import bare_kernel
from parity.rcore.arrays import Floats, Ints
from parity.rcore.options import require_choice, require_integer
from parity.rcore.random import RRandom
from parity.rcore.response import read_numbers
from parity.rcore.sums import r_sum
from parity.rcore.work import run_all


@dataclass(frozen=True)
class CrossValidation:
    """The full fit, its error curve, and the two chosen positions on it.

    `held_out` has each row's out-of-fold linear predictors, of shape (n, k, n_lambdas), if kept.
    """

    path: Path
    measure: str
    cvm: Floats
    cvsd: Floats
    index_min: int
    index_1se: int
    held_out: Floats | None


def draw_folds(stream: RRandom, n_rows: int, nfolds: int) -> Ints:
    """``sample(rep(seq(nfolds), length = n)) - 1``."""
    return stream.sample(n_rows) % require_integer("nfolds", nfolds, low=3)


def read_folds(foldid: Any, n_rows: int) -> Ints:
    """The user's fold numbers, from 0 or from 1, renumbered from 0."""
    numbers = read_numbers(foldid, n_rows, "foldid")
    distinct, folds = np.unique(numbers, return_inverse=True)
    if len(distinct) < 3 or (distinct != np.round(distinct)).any():
        raise ValueError("foldid must hold whole numbers that name at least 3 folds")
    return folds


def cross_validate(
    data: Data,
    options: PathOptions,
    folds: Ints,
    *,
    measure: str = "default",
    grouped: bool = True,
    keep: bool = False,
    n_jobs: int | None = None,
) -> CrossValidation:
    """Fit all rows and each training set, then score and choose λ."""
    if options.lambdas is not None and len(options.lambdas) < 2:
        raise ValueError("cross-validation needs more than one value in lambdas")
    members = [np.flatnonzero(folds == k) for k in range(folds.max() + 1)]
    measure, grouped = _settle_measure(data, measure, grouped, len(folds) / len(members))
    training = [None, *(np.flatnonzero(folds != k) for k in range(len(members)))]
    path, *paths = run_all(fit_path, [(data, options, rows) for rows in training], n_jobs=n_jobs)

    losses, weights = [], []
    held_out = np.empty((len(folds), *path.coefficients.shape[1::-1])) if keep else None
    for rows, fold_path in zip(members, paths, strict=True):
        link = _predict_rows(data.columns, rows, fold_path.at(path.lambdas))
        if held_out is not None:
            held_out[rows] = link
        fold_losses, fold_weights = _score(data, rows, link, measure, grouped)
        losses.append(fold_losses)
        weights.append(fold_weights)
    cvm, cvsd = _mean_and_error(np.vstack(losses), np.hstack(weights), measure)
    risk = -cvm if measure == "auc" else cvm
    index_min = int(risk.argmin())
    index_1se = int((risk <= risk[index_min] + cvsd[index_min]).argmax())
    return CrossValidation(path, measure, cvm, cvsd, index_min, index_1se, held_out)


def _settle_measure(data: Data, measure: str, grouped: bool, fold_size: float) -> tuple[str, bool]:
    """What R really uses, given folds of this size."""
    offered = MEASURES[data.family]
    require_choice("type_measure", measure, ("default", *offered))
    if measure == "auc" and fold_size < 10:
        warnings.warn("under 10 rows a fold: using deviance instead of auc", stacklevel=6)
        measure = "deviance"
    if grouped and fold_size < 3:
        warnings.warn("under 3 rows a fold: using grouped=False", stacklevel=6)
        grouped = False
    return offered[0] if measure == "default" else measure, grouped


def _score(
    data: Data, rows: Ints, link: Floats, measure: str, grouped: bool
) -> tuple[Floats, Floats]:
    """A fold's losses and their weights: one for the fold if `grouped`, else one for each row."""
    y, weights = data.y[rows], data.weights[rows]
    if measure == "auc":
        return areas_under_curve(y, weights, link), r_sum(weights)
    losses = row_losses(data.family, measure, y, link)
    if not grouped:
        return losses, weights
    losses *= weights[:, None]
    # Error rates tie often, and then R's extended-precision sums decide.
    totals = r_sum(losses) if measure == "class" else losses.sum(axis=0)
    with np.errstate(invalid="ignore"):
        return totals / r_sum(weights), r_sum(weights)


def _mean_and_error(losses: Floats, weights: Floats, measure: str) -> tuple[Floats, Floats]:
    """The weighted mean of the rows of `losses`, and its standard error."""
    count = len(losses)
    scored = ~np.isnan(losses[:, 0])
    if not scored.any():
        raise ValueError(f"no fold has the rows that {measure} needs")
    losses, weights = losses[scored], weights[scored, None]
    total = r_sum(weights)
    mean = r_sum(losses * weights) / total
    return mean, np.sqrt(r_sum((losses - mean) ** 2 * weights) / total / (count - 1))


def _predict_rows(columns: Floats, rows: Ints, coefficients: Floats) -> Floats:
    n_lambdas, k, width = coefficients.shape
    by_column = np.ascontiguousarray(coefficients.T).reshape(width, k * n_lambdas)
    link = np.empty((len(rows), k * n_lambdas))
    _accumulate(columns, rows, np.flatnonzero(by_column[1:].any(axis=1)), by_column, link)
    return link.reshape(len(rows), k, n_lambdas)


@bare_kernel
def _accumulate(columns: Floats, rows: Ints, used: Ints, by_column: Floats, link: Floats) -> None:
    """A matrix product in which, unlike in BLAS, equal rows and equal models tie exactly."""
    for i in range(rows.size):
        out = link[i]
        for m in range(out.size):
            out[m] = by_column[0, m]
        for j in used:
            value, slopes = columns[j, rows[i]], by_column[j + 1]
            for m in range(out.size):
                out[m] += value * slopes[m]
