"""Scoring every candidate on one resample: the task that a worker runs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.random import RRandom, SampleKind
from parity.selection.caret.grid import SharedFit
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.preprocess import Recipe
from parity.selection.caret.rows import Rows, as_input
from parity.selection.caret.summaries import Summary


@dataclass(frozen=True)
class Plan:
    """What all resamples have in common."""

    method: Method
    options: Mapping[str, Any]
    recipe: Recipe
    grid: list[Tune]
    fits: list[SharedFit]
    summary: Summary
    class_probs: bool
    sample_kind: SampleKind


@dataclass(frozen=True)
class Evaluation:
    """`scores` has shape (metrics, candidates), with NaN for the fits that raised `errors`."""

    scores: Floats
    errors: list[str]


@dataclass(frozen=True)
class _Predicted:
    """Held-out predictions of the candidates at `positions` in the grid."""

    positions: list[int]
    predictions: Array
    probabilities: Floats | None = None


def evaluate(plan: Plan, rows: Rows, training: Ints, seeds: Ints) -> Evaluation:
    """Fit on the `training` positions, one seed to a fit, and score on all other rows."""
    scores = np.full((len(plan.summary.metrics), len(plan.grid)), np.nan)
    held_out = rows.take(np.flatnonzero(np.bincount(training, minlength=len(rows)) == 0))
    if not len(held_out):
        return Evaluation(scores, ["a resample holds out no rows"])
    try:
        prepared, transform = plan.recipe.prepare(rows.take(training))
        values = transform.apply(held_out.values) if transform else held_out.values
        X = as_input(values, prepared.schema, rows.named)
        whole = _predict_at_once(plan, prepared, X)
    except ValueError as error:
        return Evaluation(scores, [str(error)])
    parts, errors = ([whole], []) if whole else _predict_fit_by_fit(plan, prepared, X, seeds)
    if parts:
        probabilities = [part.probabilities for part in parts if part.probabilities is not None]
        scores[:, [position for part in parts for position in part.positions]] = plan.summary.score(
            held_out.outcome,
            rows.coded(np.concatenate([part.predictions for part in parts])),
            np.concatenate(probabilities) if probabilities else None,
        )
    return Evaluation(scores, errors)


def _predict_at_once(plan: Plan, rows: Rows, X: Any) -> _Predicted | None:
    """The whole grid's predictions, where they need no fit of their own."""
    everywhere = list(range(len(plan.grid)))
    if plan.method.takes_one_class and rows.n_classes - rows.n_empty_classes == 1:
        only = np.tile(np.asarray(rows.y[:1]), (len(plan.grid), len(X)))
        return _Predicted(everywhere, only, np.eye(rows.n_classes)[rows.coded(only)])
    if plan.class_probs:
        return None
    predictions = plan.method.predict_grid(rows, X, plan.grid, plan.options)
    return None if predictions is None else _Predicted(everywhere, predictions)


def _predict_fit_by_fit(
    plan: Plan, rows: Rows, X: Any, seeds: Ints
) -> tuple[list[_Predicted], list[str]]:
    parts, errors = [], []
    for fit, seed in zip(plan.fits, seeds.tolist(), strict=True):
        context = Context(RRandom(seed, plan.sample_kind), plan.options, plan.class_probs)
        try:
            model = plan.method.fit(rows, fit.tune, context)
            predictions, probabilities = plan.method.predict(model, X, fit.tunes), None
            if plan.summary.needs_probabilities:
                probabilities = probabilities_of(rows.classes, plan.method, model, X, fit.tunes)
        except ValueError as error:
            errors.append(str(error))
        else:
            parts.append(_Predicted(fit.positions, predictions, probabilities))
    return parts, errors


def probabilities_of(
    classes: Array, method: Method, model: Any, X: Any, tunes: list[Tune]
) -> Floats:
    """Probabilities in the order of `classes`. A model may order them otherwise, or lack some."""
    own = method.predict_proba(model, X, tunes)
    aligned = np.zeros((*own.shape[:2], len(classes)))
    aligned[:, :, [classes.tolist().index(label) for label in model.classes_.tolist()]] = own
    return aligned
