"""The Python twins of ``reference_r/pls.R``, and the criterion for components that R makes up."""

import numpy as np

from parity import PlsClassifier, PlsRegressor
from parity.reference.bridge import reference
from parity.reference.grading import FAILING, grade
from parity.reference.tolerances import PLS_STABLE


def plsr_fit(x, y, new_x, **options):
    fit = PlsRegressor(**options).fit(x, y)
    return {
        "coefficients": fit.fit_.coefficients[:, :, 0],
        "scores": fit.fit_.scores,
        "loadings": fit.fit_.loadings,
        "explained_variance": fit.explained_variance_,
        "predictions": np.column_stack([fit.predict(new_x, k + 1) for k in range(fit.ncomp_)]),
    }


def plsda_fit(x, y, new_x, **options):
    fit = PlsClassifier(**options).fit(x, y)
    return {
        "coefficients": fit.fit_.coefficients,
        "probabilities": fit.predict_proba(new_x),
        "labels": fit.predict(new_x),
    }


def sides(inputs):
    """R's name for the fit that y calls for, R's function and ours."""
    if inputs["y"].dtype == "category":
        return "plsda", reference("pls", "plsda_fit"), plsda_fit
    return "plsr", reference("pls", "plsr_fit"), plsr_fit


def compare_pls(against_r, dataset, inputs, tolerance=None, **options):
    method, r, python = sides(inputs)
    inputs = {name: inputs[name] for name in ("x", "y", "new_x")} | options
    bounds = {"coefficients": tolerance} if tolerance else None
    against_r.side_by_side(method, dataset, r=r, python=python, inputs=inputs, tolerances=bounds)


def moves_with_row_order(fit, inputs, **options):
    """Whether one side disagrees with itself when it gets the training rows in reverse."""
    reverse = inputs | {"x": inputs["x"][::-1], "y": inputs["y"][::-1]}
    forwards, backwards = fit(**inputs, **options), fit(**reverse, **options)
    if "scores" in backwards:
        backwards["scores"] = backwards["scores"][::-1]
    return any(g.grade in FAILING for g in grade("", forwards, backwards, tolerance=PLS_STABLE))
