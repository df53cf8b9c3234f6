"""From each resample's scores to the tuning table and the chosen candidate."""

from typing import Literal

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.sums import r_col_means, r_sd

Selection = Literal["best", "oneSE", "tolerance"]

_TOLERANCE_PERCENT = 1.5


def means_and_deviations(scores: Floats) -> Floats:
    """Means and standard deviations over the first axis, leaving out missing scores."""
    columns = scores.reshape(len(scores), -1)
    with np.errstate(invalid="ignore"):
        moments = np.array([r_col_means(columns), r_sd(columns)])
        for j in np.flatnonzero(np.isnan(moments[0])):
            present = columns[~np.isnan(columns[:, j]), j]
            if present.size:
                moments[:, j] = r_col_means(present), r_sd(present)
    return moments.reshape(2, *scores.shape[1:])


def choose(gains: Floats, errors: Floats, selection: Selection) -> int:
    """The first candidate that is good enough.

    Candidates come least complex first. `gains` are mean scores, signed so that more is better,
    and `errors` are their standard errors.
    """
    best = int(np.nanargmax(gains))
    good_enough = gains == gains[best]
    if selection == "oneSE":
        if np.isnan(errors[best]):
            raise ValueError("oneSE needs a standard error, but only one resample has a score")
        good_enough |= gains >= gains[best] - errors[best]
    elif selection == "tolerance":
        with np.errstate(all="ignore"):
            good_enough |= (gains[best] - gains) / abs(gains[best]) * 100 < _TOLERANCE_PERCENT
    return int(good_enough.argmax())
