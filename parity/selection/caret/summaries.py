"""caret's summary functions, scoring all the candidates of a resample at once.

Each takes the truth of shape (n,), predictions of shape (candidates, n) and, if it needs them,
probabilities of shape (candidates, n, n_classes). It returns shape (metrics, candidates).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.metrics.confusion import cohens_kappa
from parity.rcore.arrays import Bools, Floats, Ints
from parity.rcore.factors import Factor
from parity.rcore.options import require_choice
from parity.rcore.sums import r_mean, r_sum

SMALLER_IS_BETTER = ("RMSE", "MAE", "logLoss")
_SMALLEST_PROBABILITY = 1e-15


@dataclass(frozen=True)
class Summary:
    """Metrics that are computed together."""

    metrics: tuple[str, ...]
    score: Callable[[Any, Any, Any], Floats]
    needs_probabilities: bool = False


def choose_summary(metric: str | None, n_classes: int) -> tuple[Summary, str]:
    """The summary that holds `metric`, and that metric; by default Accuracy or RMSE."""
    if n_classes == 0:
        summaries = [REGRESSION]
    else:
        summaries = [_AGREEMENT, _LOG_LOSS, *[_TWO_CLASS] * (n_classes == 2)]
    by_metric = {name: summary for summary in summaries for name in summary.metrics}
    metric = summaries[0].metrics[0] if metric is None else metric
    task = f"{n_classes} classes" if n_classes else "a regression"
    return by_metric[require_choice(f"for {task}, metric", metric, by_metric)], metric


def _regression(truth: Floats, predicted: Floats, _: None) -> Floats:
    errors = (predicted - truth).T
    deviations, true_deviations = predicted - predicted.mean(axis=1)[:, None], truth - truth.mean()
    spreads = (deviations**2).sum(axis=1) * (true_deviations @ true_deviations)
    both_vary = (np.ptp(predicted, axis=1) > 0) & (np.ptp(truth) > 0)
    covariances = (deviations * true_deviations).sum(axis=1)
    r_squared = np.minimum(covariances**2 / np.where(both_vary, spreads, np.nan), 1)
    return np.array([np.sqrt(r_mean(errors**2)), r_squared, r_mean(np.abs(errors))])


def _agreement(truth: Factor, predicted: Ints, _: Any) -> Floats:
    k, n_candidates = len(truth.levels), len(predicted)
    cells = (np.arange(n_candidates)[:, None] * k + predicted) * k + truth.codes
    tables = np.bincount(cells.ravel(), minlength=n_candidates * k * k).reshape(-1, k, k)
    return np.array([(predicted == truth.codes).mean(axis=1), cohens_kappa(tables)])


def _log_loss(truth: Factor, _: Ints, probabilities: Floats) -> Floats:
    of_truth = probabilities[:, np.arange(len(truth.codes)), truth.codes]
    bounded = np.clip(of_truth, _SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY)
    return -r_mean(np.log(bounded).T)[None]


@np.errstate(invalid="ignore")
def _two_class(truth: Factor, predicted: Ints, probabilities: Floats) -> Floats:
    """The first level is the event, as in ``twoClassSummary``."""
    is_first, is_right = truth.codes == 0, predicted == truth.codes
    areas = [_area_under_curve(is_first, scores) for scores in probabilities[:, :, 0]]
    recalls = [is_right[:, rows].sum(axis=1) / rows.sum() for rows in (is_first, ~is_first)]
    return np.array([areas, *recalls])


def _area_under_curve(is_first: Bools, scores: Floats) -> float:
    """Summed in trapezoids as pROC does: rounding decides between candidates of equal area."""
    order = np.argsort(scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    firsts, seconds = (np.append(0, rows[order].cumsum()[ends]) for rows in (is_first, ~is_first))
    specificity, sensitivity = (firsts[-1] - firsts) / firsts[-1], seconds / seconds[-1]
    return float(r_sum((-np.diff(specificity) * (sensitivity[1:] + sensitivity[:-1]) / 2)[::-1]))


REGRESSION = Summary(("RMSE", "Rsquared", "MAE"), _regression)
_AGREEMENT = Summary(("Accuracy", "Kappa"), _agreement)
_LOG_LOSS = Summary(("logLoss",), _log_loss, needs_probabilities=True)
_TWO_CLASS = Summary(("ROC", "Sens", "Spec"), _two_class, needs_probabilities=True)
