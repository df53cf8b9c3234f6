"""Intervals and tests for scores over repeated splits of the same rows.

Splits overlap, so their scores are correlated and the plain standard error is too small. Nadeau
and Bengio (2003) replace 1/J by 1/J + n_test/n_train for J splits.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


def corrected_interval(scores: Any, n_train: int, n_test: int) -> tuple[float, float]:
    """The 95% interval for the mean score."""
    half_width = stdtrit(len(scores) - 1, 0.975) * _standard_error(scores, n_train, n_test)
    return float(np.mean(scores) - half_width), float(np.mean(scores) + half_width)


def corrected_p_value(differences: Any, n_train: int, n_test: int) -> float:
    """The two-sided p-value that two models' scores, paired by split, differ."""
    mean, error = abs(np.mean(differences)), _standard_error(differences, n_train, n_test)
    if error == 0:
        return float(mean == 0)
    return float(2 * stdtr(len(differences) - 1, -mean / error))


def rank_models(
    scores: pd.DataFrame, n_train: int, n_test: int, *, lower_is_better: bool = False
) -> pd.DataFrame:
    """Rank the columns of a splits × models table, best first.

    `p_value` tests each model against the best. The best was picked after looking, so it is
    multiplied by the number of pairs that could have been tested, as in Bonferroni's rule.
    """
    means = scores.mean().sort_values(ascending=lower_is_better, kind="stable")
    best, n_pairs = scores[means.index[0]], max(len(means) * (len(means) - 1) / 2, 1)
    rows = {}
    for name, mean in means.items():
        low, high = corrected_interval(scores[name], n_train, n_test)
        unadjusted = corrected_p_value(scores[name] - best, n_train, n_test)
        rows[name] = (mean, low, high, unadjusted, min(1.0, unadjusted * n_pairs))
    columns = ["mean", "low", "high", "unadjusted_p_value", "p_value"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _standard_error(scores: Any, n_train: int, n_test: int) -> float:
    if len(scores) < 2:
        raise ValueError("an interval over splits needs at least 2 splits")
    return float(np.sqrt((1 / len(scores) + n_test / n_train) * np.var(scores, ddof=1)))
