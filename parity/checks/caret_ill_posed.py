"""When train cannot give R's numbers: a criterion for each cause, and what must still hold.

A criterion is consulted only after a comparison has failed. ``test_caret_ill_posed.py`` shows
the causes.
"""

from contextlib import suppress
from unittest.mock import patch

import numpy as np
import pandas as pd

from parity import RRandom, Train
from parity.checks import mars_ill_posed
from parity.checks.caret import compare_train, train_fit
from parity.reference.bridge import reference
from parity.reference.referee import Referee
from parity.reference.tolerances import CLOSE, Tolerance
from parity.selection.caret import preprocess
from parity.selection.caret.methods import find_method


def known(reason):
    return Tolerance(CLOSE.bound, reason, known_difference=True)


ONE_CLASS = known(
    "A resample's training rows hold one class, which Python then predicts. R's glm predicts the "
    "first level even if that is the absent one, and R's gbm can crash. The resamples must agree."
)
SEPARATED = known(
    "A logistic fit separates the classes, so its coefficients grow without limit and magnify "
    "rounding. The resamples and the generator's state must agree."
)
SEPARATED_AT_LAST = known(
    "The final logistic fit separates the classes, so its probabilities and z values magnify "
    "rounding. The tuning table, the choice and the predicted classes must agree."
)
PERFECT_FIT = known(
    "The final fit is exact, so its errors and t values are made of rounding. The resamples, the "
    "generator's state and the predictions must agree."
)
ARBITRARY_COMPONENTS = known(
    "Two principal components have the same variance, or a component lies beyond the rank, so "
    "rounding sets R's directions. The resamples must agree."
)
TIED_SCORES = known(
    "Rows have the same score on a principal component but for the rounding of a matrix product, "
    "and a tree can cut between them. The resamples must agree."
)
ILL_POSED_MARS = known(
    "One of the earth fits is ill-posed by the criteria of earth's own checks. The resamples and "
    "the generator's state must agree."
)

TIE, CERTAIN = 1e-7, 1e-6
RESAMPLES, DRAWS = ("training_rows",), ("training_rows", "random_seed")
TUNING = (*DRAWS, "results", "best_row", "predictions")


def compare_or_explain(against_r, dataset, inputs, *, tolerances=None, **options):
    """Assert that all of train's results are R's, or return the cause why they cannot be."""
    method, attempt = options["method"], Referee()
    if method == "gbm" and has_resample_of_one_class(inputs, options):
        # R's gbm is not run, since it could take the process down.
        cause, kept = ONE_CLASS, RESAMPLES
    else:
        try:
            compare_train(
                attempt, dataset, inputs, tolerances=tolerances, may_refuse=True, **options
            )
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
    x = pd.DataFrame({"odd": np.arange(len(inputs["y"])) % 2 * 1.0})
    names = ("y", "seed", "sample_kind", "resampling", "number", "repeats")
    shared = {name: value for name, value in (inputs | options).items() if name in names}
    return shared | {"x": x, "new_x": x, "method": "glm", "importance": False}


def explain(inputs, options, comparisons):
    """The cause of a difference and the results that must agree all the same, or two Nones."""
    method = options["method"]
    failed = {c["quantity"].split(".")[0] for c in comparisons if c["grade"] == "failed"}
    fits, decompositions = watch(inputs, options)
    if any(map(has_arbitrary_axes, decompositions)):
        return ARBITRARY_COMPONENTS, RESAMPLES
    if method in ("gbm", "rf") and decompositions and any(has_tied_scores(*fit) for fit in fits):
        return TIED_SCORES, RESAMPLES
    if method in ("pcr", "pls") and any(has_arbitrary_components(*fit) for fit in fits):
        return ARBITRARY_COMPONENTS, RESAMPLES
    if method in ("glm", "pcr") and has_resample_of_one_class(inputs, options):
        return ONE_CLASS, RESAMPLES
    if method in ("glm", "pcr") and fits and fits[0][0].n_classes:
        if failed <= {"probabilities", "importance"}:
            return (SEPARATED_AT_LAST, TUNING) if separates(*fits[-1]) else (None, None)
        if any(separates(*fit) for fit in fits):
            return SEPARATED, DRAWS
    if method == "glm" and fits and not fits[0][0].n_classes and fits_exactly(*fits[-1]):
        return PERFECT_FIT, (*DRAWS, "predictions")
    if method == "earth" and any(is_ill_posed_mars(*fit) for fit in fits):
        return ILL_POSED_MARS, DRAWS
    return None, None


def watch(inputs, options):
    """Run Python's side again, keeping the rows and the model of each fit, and each PCA."""
    method = find_method(options["method"])
    method = type(method.for_classes() if inputs["y"].dtype == "category" else method)
    fits, decompositions = [], []

    def fit(self, rows, *rest, original=method.fit):
        fits.append((rows, original(self, rows, *rest)))
        return fits[-1][1]

    def rotation(self, standardised, schema, original=preprocess.Recipe._rotation):
        axes = original(self, standardised, schema)
        decompositions.append((np.linalg.svd(standardised, compute_uv=False), axes.shape[1]))
        return axes

    with (
        patch.object(method, "fit", fit),
        patch.object(preprocess.Recipe, "_rotation", rotation),
        suppress(ValueError),
    ):
        train_fit(**inputs, **options)
    return fits, decompositions


def has_resample_of_one_class(inputs, options):
    y = pd.Series(inputs["y"])
    if y.dtype != "category":
        return False
    given = resampling_alone(inputs, options)
    scheme = {name: given[name] for name in ("resampling", "number", "repeats") if name in given}
    stream = RRandom(given["seed"], given.get("sample_kind", "Rejection"))
    folds = Train(method="glm", **scheme, random_state=stream).fit(given["x"], y).index_
    return any(y.iloc[rows].nunique() == 1 for rows in folds)


def has_arbitrary_axes(decomposition):
    """Whether a kept singular value ties with the next one, or with 0."""
    singular_values, n_kept = decomposition
    gaps = -np.diff(np.append(singular_values, 0))[:n_kept]
    return gaps.min() < TIE * singular_values[0]


def has_arbitrary_components(rows, model):
    if hasattr(model, "pca_"):
        return has_arbitrary_axes((model.pca_.sdev, model.ncomp))
    # For PLS, a component that has nothing left to explain.
    explained = model.fit_.y_variance.sum(axis=0)
    return explained.min() < TIE**2 * explained.sum()


def has_tied_scores(rows, model):
    scores = rows.values[:, [name.startswith("PC") for name in rows.schema.names]]
    gaps = np.diff(np.sort(scores, axis=0), axis=0)
    return (gaps < 1e-12).any()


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
