"""The Python twins of ``reference_r/earth.R``, for earth's checks, trials and planted faults."""

import numpy as np
import pandas as pd

from parity import EarthClassifier, EarthRegressor, RRandom
from parity.rcore.families import logistic
from parity.reference.bridge import reference

R_NAMES = {
    "newvar.penalty": "newvar_penalty",
    "fast.k": "fast_k",
    "fast.beta": "fast_beta",
    "Adjust.endspan": "adjust_endspan",
    "Auto.linpreds": "auto_linpreds",
    "Force.xtx.prune": "force_xtx_prune",
}


def mars(x, y, **options):
    model = EarthClassifier if isinstance(y.dtype, pd.CategoricalDtype) else EarthRegressor
    return model(**{R_NAMES.get(name, name): value for name, value in options.items()}).fit(x, y)


def describe(fit, x, new_x):
    size = len(fit.dirs_)
    result = {
        "terms": fit.dirs_.index.to_numpy(),
        "dirs": fit.dirs_.to_numpy(),
        "cuts": fit.cuts_.to_numpy(),
        "termcond": fit.termcond_,
        "prune_terms": np.array([np.pad(k + 1, (0, size - len(k))) for k in fit.prune_terms_]),
        "selected": fit.selected_terms_ + 1,
        "rss_per_subset": fit.rss_per_subset_,
        "gcv_per_subset": fit.gcv_per_subset_,
        "coefficients": fit.coefficients_,
        "rsq": fit.rsq_,
        "grsq": fit.grsq_,
        "importance": fit.evimp(trim=False).reset_index(names="predictor"),
        "fitted": fit.basis_matrix(x) @ fit.coefficients_,
        "predicted": fit.basis_matrix(new_x) @ fit.coefficients_,
    }
    if isinstance(fit, EarthRegressor):
        return result | {"predicted": fit.predict(new_x)}
    return result | {
        "glm_coefficients": fit.glm_coefficients_,
        "fitted_probabilities": logistic(fit.decision_function(x)),
        "log_odds": fit.decision_function(new_x),
        "labels": fit.predict(new_x),
    }


def earth_fit(x, y, new_x, seed, **options):
    return describe(mars(x, y, **options), x, new_x) | {"random_seed": RRandom(seed).random_seed}


def compare(against_r, dataset, *, may_refuse=False, **inputs):
    """Assert that all of a fit is R's."""
    return against_r.side_by_side(
        "earth",
        dataset,
        r=reference("earth", "earth_fit"),
        python=earth_fit,
        inputs=inputs,
        exact=["cuts"],
        keys=["predictor"],
        plots={"gcv_per_subset": None},
        may_refuse=may_refuse,
    )
