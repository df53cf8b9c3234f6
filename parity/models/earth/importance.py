"""R's ``evimp``: how much the subsets that hold a predictor improve on the next smaller ones."""

import numpy as np
import pandas as pd

from parity.models.earth.fit import EarthFit
from parity.rcore.arrays import Floats


# An unpruned model's GCV can be infinite; `nsubsets` still ranks its predictors.
@np.errstate(invalid="ignore")
def variable_importance(fit: EarthFit, trim: bool, sqrt: bool) -> pd.DataFrame:
    """One row per predictor, the most important first."""
    size = len(fit.selected)
    uses = fit.forward.terms.tables()[0] != 0
    in_subset = fit.subsets.members[1:size] @ uses
    nsubsets = in_subset.sum(axis=0)
    gcv, rss = (
        np.where(in_subset, -np.diff(per_subset[:size])[:, None], 0.0).sum(axis=0)
        for per_subset in (fit.gcv_per_subset, fit.rss_per_subset)
    )
    order = np.lexsort((-gcv, -nsubsets))
    if trim:
        order = order[nsubsets[order] > 0]
    return pd.DataFrame(
        {
            "used": uses[fit.selected].any(axis=0)[order],
            "nsubsets": nsubsets[order],
            "gcv": _out_of_100(gcv, sqrt)[order],
            "rss": _out_of_100(rss, sqrt)[order],
        },
        index=[fit.terms.predictors[j] for j in order],
    )


def _out_of_100(values: Floats, sqrt: bool) -> Floats:
    shares = np.abs(values) / (np.abs(values).max() or 1.0)
    return 100 * np.sign(values) * (np.sqrt(shares) if sqrt else shares)
