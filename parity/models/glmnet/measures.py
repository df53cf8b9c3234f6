"""cv.glmnet's ``type.measure``: the loss of held-out predictions at every λ."""

import numpy as np

from parity.models.glmnet.path import to_probabilities
from parity.models.glmnet.state import BINOMIAL, GAUSSIAN, MULTINOMIAL
from parity.rcore.arrays import Array, Floats, Ints

#: For each family, the default first.
MEASURES = {
    GAUSSIAN: ("mse", "mae", "deviance"),
    BINOMIAL: ("deviance", "class", "auc", "mse", "mae"),
    MULTINOMIAL: ("deviance", "class", "mse", "mae"),
}
_SMALLEST_PROBABILITY = 1e-5


def row_losses(family: int, measure: str, y: Array, link: Floats) -> Floats:
    """Losses of shape (n, n_lambdas) from linear predictors of shape (n, k, n_lambdas)."""
    if family == GAUSSIAN:
        errors = y[:, None] - link[:, 0]
        return np.abs(errors, out=errors) if measure == "mae" else np.square(errors, out=errors)
    probabilities = to_probabilities(link)
    if measure == "class":
        # Unlike predict, this goes by probabilities, in which a log-odds of 1e-36 is a tie.
        if family == BINOMIAL:
            return ((probabilities[:, 1] > 0.5) != y[:, None]).astype(float)
        return (probabilities.argmax(axis=1) != y[:, None]).astype(float)
    if measure == "deviance":
        of_truth = probabilities[np.arange(len(y)), y]
        return -2 * np.log(of_truth.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY))
    probabilities[np.arange(len(y)), y] -= 1
    return (np.abs(probabilities) if measure == "mae" else probabilities**2).sum(axis=1)


def areas_under_curve(y: Ints, weights: Floats, link: Floats) -> Floats:
    """The weighted share of (case, control) pairs in the right order, ties counting half.

    NaN where there is no pair.
    """
    scores = to_probabilities(link)[:, 1].T
    is_case = y == 1
    case_weights, control_weights = weights[is_case], weights[~is_case]
    pairs = case_weights.sum() * control_weights.sum()
    if pairs == 0:
        return np.full(len(scores), np.nan)
    areas = np.empty(len(scores))
    for m, (cases, controls) in enumerate(
        zip(scores[:, is_case], scores[:, ~is_case], strict=True)
    ):
        order = controls.argsort()
        ranked, below = controls[order], np.append(0, control_weights[order].cumsum())
        beaten = below[ranked.searchsorted(cases)] + below[ranked.searchsorted(cases, "right")]
        areas[m] = (case_weights * beaten).sum() / (2 * pairs)
    return areas
