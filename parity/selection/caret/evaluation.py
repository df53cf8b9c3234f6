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
    fits: list[SharedFit]
    summary: Summary
    class_probs: bool
    sample_kind: SampleKind


@dataclass(frozen=True)
class Evaluation:
    """`scores` has shape (metrics, candidates), with NaN for the fits that raised `errors`."""

    scores: Floats
    errors: list[str]


def evaluate(plan: Plan, rows: Rows, training: Ints, seeds: Ints) -> Evaluation:
    """Fit on the `training` positions, one seed to a fit, and score on all other rows.

    The classes of `rows` must be their own codes, so that predictions need no translation.
    """
    scores = np.full((len(plan.summary.metrics), sum(len(f.tunes) for f in plan.fits)), np.nan)
    held_out = rows.take(np.flatnonzero(np.bincount(training, minlength=len(rows)) == 0))
    if not len(held_out):
        return Evaluation(scores, ["a resample holds out no rows"])
    try:
        prepared, transform = plan.recipe.prepare(rows.take(training))
    except ValueError as error:
        return Evaluation(scores, [str(error)])
    if plan.method.takes_one_class and prepared.n_classes - prepared.n_empty_classes == 1:
        only = np.full((scores.shape[1], len(held_out)), prepared.y[0])
        certain = np.eye(rows.n_classes)[only]
        return Evaluation(plan.summary.score(held_out.outcome, only, certain), [])
    new_values = transform.apply(held_out.values) if transform else held_out.values
    new_X = as_input(new_values, prepared.schema, rows.named)

    positions, predictions, probabilities, errors = [], [], [], []
    for fit, seed in zip(plan.fits, seeds.tolist(), strict=True):
        context = Context(RRandom(seed, plan.sample_kind), plan.options, plan.class_probs)
        try:
            model = plan.method.fit(prepared, fit.tune, context)
            predicted = plan.method.predict(model, new_X, fit.tunes)
            if plan.summary.needs_probabilities:
                classes = np.arange(rows.n_classes)
                probabilities.append(
                    probabilities_of(classes, plan.method, model, new_X, fit.tunes)
                )
        except ValueError as error:
            errors.append(str(error))
        else:
            positions += fit.positions
            predictions.append(predicted)
    if positions:
        scores[:, positions] = plan.summary.score(
            held_out.outcome,
            np.concatenate(predictions),
            np.concatenate(probabilities) if probabilities else None,
        )
    return Evaluation(scores, errors)


def probabilities_of(
    classes: Array, method: Method, model: Any, X: Any, tunes: list[Tune]
) -> Floats:
    """Probabilities in the order of `classes`. A model may order them otherwise, or lack some."""
    own = method.predict_proba(model, X, tunes)
    aligned = np.zeros((*own.shape[:2], len(classes)))
    aligned[:, :, [classes.tolist().index(label) for label in model.classes_.tolist()]] = own
    return aligned
