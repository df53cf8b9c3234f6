"""``e1071::tune(svm, ...)``: a grid search by cross-validation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.utils import _safe_indexing

from parity.models.svm import SvmClassifier, SvmRegressor
from parity.rcore.arrays import Floats, Ints
from parity.rcore.frame import read_predictors
from parity.rcore.options import require_choice, require_integer
from parity.rcore.random import RandomState, as_stream
from parity.rcore.response import read_classes, read_numbers
from parity.rcore.sums import r_mean, r_sd
from parity.rcore.work import run_all


@dataclass(frozen=True)
class SvmTuning:
    """R's ``tune`` object.

    Attributes
    ----------
    performances : DataFrame
        A row per candidate, the first option changing fastest. `error` is the folds' mean share of
        wrong labels, or mean squared error; `dispersion` is their standard deviation.
    train_ind : list of ndarray
        Each fold's training positions, from 0.
    """

    best_parameters: dict[str, Any]
    best_performance: float
    performances: pd.DataFrame
    train_ind: list[Ints]
    best_model: SvmClassifier | SvmRegressor


def tune_svm(
    estimator: SvmClassifier | SvmRegressor,
    X: Any,
    y: Any,
    *,
    ranges: Mapping[str, Sequence[Any]],
    cross: int = 10,
    n_jobs: int | None = None,
    random_state: RandomState = None,
) -> SvmTuning:
    """Search every combination of `ranges`, with the other options as `estimator` has them.

    Within a fold, candidates that differ only in `cost` share one kernel matrix.
    """
    if not isinstance(estimator, SvmClassifier | SvmRegressor):
        raise ValueError(f"tune_svm takes an SvmClassifier or SvmRegressor, not {estimator!r}")
    if getattr(estimator, "probability", False):
        raise ValueError(
            "tuning with probability=True is not supported; refit the best model with it"
        )
    grid = _expand_grid(ranges, estimator)
    table, outcome = _with_fixed_levels(X, y, is_classifier(estimator))
    n = len(outcome)
    cross = require_integer("cross", cross, low=2, high=n)
    order = as_stream(random_state).sample(n)
    # The shuffled rows are cut into equal intervals of position, closed on the right.
    fold = np.searchsorted(1 + np.arange(1, cross) * ((n - 1) / cross), np.arange(1, n + 1))
    folds = [(order[fold != k], order[fold == k]) for k in range(cross)]
    tasks = [(estimator, grid, table, outcome, *rows) for rows in folds]
    errors = np.array(run_all(_fold_errors, tasks, n_jobs=n_jobs))
    means = r_mean(errors)
    best = grid[means.argmin()]
    return SvmTuning(
        best_parameters=best,
        best_performance=float(means.min()),
        performances=pd.DataFrame(grid).assign(error=means, dispersion=r_sd(errors)),
        train_ind=[training for training, _ in folds],
        best_model=clone(estimator).set_params(**best).fit(X, y),
    )


def _expand_grid(ranges: Mapping[str, Any], estimator: Any) -> list[dict[str, Any]]:
    values = {}
    for name in reversed(list(ranges)):
        require_choice("an option in ranges", name, estimator.get_params())
        values[name] = np.atleast_1d(ranges[name]).tolist()
        if not values[name]:
            raise ValueError(f"ranges has no values for {name!r}")
    return [dict(zip(ranges, row[::-1], strict=True)) for row in product(*values.values())]


def _with_fixed_levels(X: Any, y: Any, classifies: bool) -> tuple[Any, Any]:
    """X and y such that every fold has the whole table's levels."""
    schema, table = read_predictors(X)
    outcome = read_classes(y, len(table)).codes if classifies else read_numbers(y, len(table))
    if not any(column.levels or column.logical for column in schema.columns):
        return table, outcome
    columns = {
        c.name: pd.Categorical.from_codes(v.astype(int), c.levels, ordered=c.ordered)
        if c.levels
        else v.astype(bool if c.logical else float)
        for c, v in zip(schema.columns, table.T, strict=True)
    }
    return pd.DataFrame(columns), outcome


def _fold_errors(
    estimator: Any, grid: list[dict[str, Any]], X: Any, y: Any, training: Ints, held_out: Ints
) -> Floats:
    sharing: dict[tuple[Any, ...], list[int]] = {}
    for row, options in enumerate(grid):
        sharing.setdefault(tuple((options | {"cost": None}).values()), []).append(row)
    x, new_x, errors = _safe_indexing(X, training), _safe_indexing(X, held_out), np.empty(len(grid))
    for rows in sharing.values():
        model = clone(estimator).set_params(**grid[rows[0]])
        costs = [grid[row].get("cost", model.cost) for row in rows]
        predicted = model.predict_over_costs(x, y[training], new_x, costs)
        if is_classifier(model):
            errors[rows] = 1 - (predicted == y[held_out]).sum(axis=1) / len(held_out)
        else:
            errors[rows] = ((predicted - y[held_out]) ** 2).mean(axis=1)
    return errors
