"""When train cannot give R's numbers: a criterion for each cause, and what must still hold.

A criterion is consulted only after a comparison has failed. ``test_caret_ill_posed.py`` shows
the causes.
"""

from contextlib import suppress
from unittest.mock import patch

import numpy as np
import pandas as pd

from parity import EarthClassifier, EarthRegressor, RRandom, Train
from parity.checks import mars_ill_posed
from parity.checks.caret import compare_train, train_fit
from parity.reference.bridge import reference
from parity.reference.referee import Referee
from parity.reference.tolerances import (
    CARET_ABSENT_CLASS,
    CARET_ARBITRARY_COMPONENTS,
    CARET_ILL_POSED_MARS,
    CARET_ONE_CLASS,
    CARET_PERFECT_FIT,
    CARET_SEPARATED,
    CARET_SEPARATED_AT_LAST,
)
from parity.selection.caret.methods import find_method

TIE, CERTAIN = 1e-7, 1e-6
RESAMPLES, DRAWS = ("training_rows",), ("training_rows", "random_seed")
TUNING = (*DRAWS, "results", "best_row", "predictions")


def compare_or_explain(against_r, dataset, inputs, **options):
    """Assert that all of train's results are R's, or return the cause why they cannot be."""
    method, attempt = options["method"], Referee()
    if method == "gbm" and has_resample_of_one_class(inputs, options):
        # R's gbm is not run, since it could take the process down.
        cause, kept = CARET_ONE_CLASS, RESAMPLES
    else:
        try:
            compare_train(attempt, dataset, inputs, may_refuse=True, **options)
            against_r.checks += attempt.checks
            return None
        except AssertionError:
            cause, kept = explain(inputs, options, attempt.checks[-1]["comparisons"])
            if cause is None:
                against_r.checks += attempt.checks
                raise
    given = resampling_alone(inputs, options) if kept == RESAMPLES else inputs | options
    sides = train_fit(**given), reference("caret", "train_fit")(**given)
    python, r = ({name: side[name] for name in kept} for side in sides)
    against_r.compare(
        "fit", python=python, r=r, method=f"train {method}", dataset=dataset, tolerance=cause
    )
    return cause


def resampling_alone(inputs, options):
    """The inputs of a trivial model that has the same resamples."""
    x = pd.DataFrame(np.arange(len(inputs["y"]))[:, None] % [2.0, 3.0], columns=["a", "b"])
    names = ("y", "seed", "sample_kind", "resampling", "number", "repeats")
    shared = {name: value for name, value in (inputs | options).items() if name in names}
    method = "pls" if inputs["y"].dtype == "category" and inputs["y"].nunique() > 2 else "glm"
    return shared | {"x": x, "new_x": x, "method": method, "importance": False}


def explain(inputs, options, comparisons):
    """The cause of a difference and the results that must agree all the same, or two Nones."""
    method = options["method"]
    failed = {c["quantity"].split(".")[0] for c in comparisons if c["grade"] == "failed"}
    fits = watch(inputs, options)
    if method in ("pcr", "pls") and any(has_arbitrary_components(*fit) for fit in fits):
        return CARET_ARBITRARY_COMPONENTS, RESAMPLES
    if method == "svmRadial" and has_resample_lacking_a_class(inputs, options):
        return CARET_ABSENT_CLASS, RESAMPLES
    if method in ("glm", "pcr") and has_resample_of_one_class(inputs, options):
        return CARET_ONE_CLASS, RESAMPLES
    if method in ("glm", "pcr") and fits and fits[0][0].n_classes:
        if failed <= {"probabilities", "importance"}:
            return (CARET_SEPARATED_AT_LAST, TUNING) if separates(*fits[-1]) else (None, None)
        if any(separates(*fit) for fit in fits):
            return CARET_SEPARATED, DRAWS
    if method == "glm" and fits and not fits[0][0].n_classes and fits_exactly(*fits[-1]):
        return CARET_PERFECT_FIT, (*DRAWS, "predictions")
    if method == "earth" and any(is_ill_posed_mars(*fit) for fit in fits):
        return CARET_ILL_POSED_MARS, DRAWS
    return None, None


def watch(inputs, options):
    """Run Python's side again, keeping the rows and the model of each fit."""
    method = find_method(options["method"])
    method = type(method.for_classes() if inputs["y"].dtype == "category" else method)
    fits = []

    def fit(self, rows, *rest, original=method.fit):
        fits.append((rows, original(self, rows, *rest)))
        return fits[-1][1]

    def prune(self, nprune, original=EarthClassifier.prune):
        fits.append((fits[-1][0], original(self, nprune)))
        return fits[-1][1]

    with (
        patch.object(method, "fit", fit),
        patch.object(EarthClassifier, "prune", prune),
        patch.object(EarthRegressor, "prune", prune),
        suppress(ValueError),
    ):
        train_fit(**inputs, **options)
    return fits


def classes_per_resample(inputs, options):
    y = inputs["y"]
    if y.dtype != "category":
        return []
    given = resampling_alone(inputs, options)
    names = ("method", "resampling", "number", "repeats")
    stream = RRandom(given["seed"], given.get("sample_kind", "Rejection"))
    train = Train(**{name: given[name] for name in names if name in given}, random_state=stream)
    return [y.iloc[rows].nunique() for rows in train.fit(given["x"], y).index_]


def has_resample_of_one_class(inputs, options):
    return 1 in classes_per_resample(inputs, options)


def has_resample_lacking_a_class(inputs, options):
    return any(1 < count < inputs["y"].nunique() for count in classes_per_resample(inputs, options))


def has_arbitrary_components(rows, model):
    if hasattr(model, "pca_"):
        # A component that ties with the next one, or with 0.
        gaps = -np.diff(np.append(model.pca_.sdev, 0))[: model.ncomp]
        return gaps.min() < TIE * model.pca_.sdev[0]
    # For PLS, a component that has nothing left to explain.
    explained = model.fit_.y_variance.sum(axis=0)
    return explained.min() < TIE**2 * explained.sum()


def separates(rows, model):
    fitted = (model.irls if hasattr(model, "irls") else model.glm_).mu
    return np.minimum(fitted, 1 - fitted).min() < CERTAIN


def fits_exactly(rows, model):
    return model.irls.deviance < TIE**2 * np.square(rows.y).sum()


def is_ill_posed_mars(rows, model):
    x = pd.DataFrame(rows.X).set_axis([f"x{j}_" for j in range(rows.n_predictors)], axis=1)
    y = pd.Series(rows.y_without_empty_classes)
    limits = {"degree": model.degree} | ({"nprune": model.nprune} if model.nprune else {})
    return mars_ill_posed.compare_or_explain(Referee(), "", x=x, y=y, new_x=x, seed=1, **limits)
