"""The Python twins of ``reference_r/tree.R``, for the tree's checks, trials and planted faults."""

from functools import partial

import pandas as pd

from parity import RRandom, TreeClassifier, TreeRegressor
from parity.reference.bridge import reference


def grow(x, y, weights, **options):
    model = TreeClassifier if isinstance(y.dtype, pd.CategoricalDtype) else TreeRegressor
    return model(**options).fit(x, y, weights)


def tree_fit(x, y, new_x, seed, weights=None, sample_kind="Rejection", **options):
    fit = grow(x, y, weights, **options)
    rng = RRandom(seed, sample_kind)
    result = {"nodes": fit.frame_.reset_index(), "where": fit.apply(new_x) + 1}
    if isinstance(fit, TreeClassifier):
        result["predicted"] = fit.predict_proba(new_x)
        result["labels"] = fit.predict(new_x, random_state=rng)
    else:
        result["predicted"] = fit.predict(new_x)
    return result | {"random_seed": rng.random_seed}


def tree_prune(x, y, new_x, new_y, best, method="deviance", weights=None, **options):
    fit = grow(x, y, weights, **options)
    sequence = fit.pruning_sequence(method=method)
    between = sequence["k"].max() / 3
    return {
        "training": sequence,
        "test": fit.pruning_sequence(new_x, new_y, method=method),
        "by_size": fit.prune(best=best, method=method).frame_.reset_index(),
        "by_cost": fit.prune(k=between, method=method).frame_.reset_index(),
    }


def tree_cv(x, y, seed, K=10, method="deviance", weights=None, sample_kind="Rejection", **options):
    fit = grow(x, y, weights, **options)
    rng = RRandom(seed, sample_kind)
    first = fit.cv(x, y, weights, K=K, method=method, random_state=rng)
    second = fit.cv(x, y, weights, K=K, method=method, random_state=rng)
    return {
        **{name: first[name].to_numpy() for name in ("size", "k", "dev")},
        "dev_again": second["dev"].to_numpy(),
        "random_seed": rng.random_seed,
    }


_METHODS = {tree_fit: "tree", tree_prune: "prune.tree", tree_cv: "cv.tree"}


def compare(against_r, twin, dataset, *, r=None, keep_r_faults=False, may_refuse=False, **inputs):
    """Run a twin beside the R function of its name. Nodes must agree to the last bit."""
    return against_r.side_by_side(
        _METHODS[twin],
        dataset,
        r=reference("tree", r or twin.__name__),
        python=partial(twin, keep_r_faults=True) if keep_r_faults else twin,
        inputs=inputs,
        exact=["nodes", "predicted", "by_size", "by_cost"],
        keys=["node", "size"],
        plots={"dev": None} if twin is tree_cv else None,
        may_refuse=may_refuse,
    )
