"""The Python twins of the fits in reference_r/forest.R."""

import numpy as np
import pandas as pd

from parity import RandomForestClassifier, RandomForestRegressor, RRandom
from parity.reference.bridge import reference


def forest_for(y):
    return RandomForestClassifier if y.dtype == "category" else RandomForestRegressor


def forest_fit(x, y, new_x, seed, sample_kind="Rejection", weights=None, **options):
    rng = RRandom(seed, sample_kind)
    fit = forest_for(y)(**options, random_state=rng).fit(x, y, weights)
    result = {
        "random_seed": rng.random_seed,
        "trees": trees_of(fit),
        "out_of_bag": fit.predicted_,
        "importance": fit.importance_,
        "importance_sd": fit.importance_sd_,
        "predictions": fit.predict(new_x),
    }
    if y.dtype != "category":
        return result | {"error_curve": fit.mse_, "rsq": fit.rsq_}
    return result | {
        "error_curve": fit.err_rate_,
        "votes": fit.votes_,
        "probabilities": fit.predict_proba(new_x),
    }


def chained_forests(x, y, seed, sizes):
    rng = RRandom(seed)
    fits = [forest_for(y)(ntree=ntree, random_state=rng).fit(x, y) for ntree in sizes]
    trees = pd.concat(map(trees_of, fits), ignore_index=True)
    return {"trees": trees, "random_seed": rng.random_seed}


def trees_of(fit):
    """Counted from 1, as R does: also the classes."""
    nodes, sizes = fit.forest_.nodes, np.diff(fit.forest_.starts)
    is_leaf = nodes["left"] == 0
    table = {
        "tree": np.repeat(np.arange(len(sizes)), sizes) + 1,
        "node": np.concatenate([np.arange(size) for size in sizes]) + 1,
        "left": np.where(is_leaf, 0, nodes["left"] + 1),
        "variable": np.where(is_leaf, 0, nodes["variable"] + 1),
        "split": np.where(is_leaf, 0, nodes["split"]),
        "prediction": nodes["value"] + (is_leaf & hasattr(fit, "classes_")),
    }
    return pd.DataFrame(table)


def check_forest(against_r, dataset, inputs, **how):
    return against_r.side_by_side(
        "randomForest",
        dataset,
        r=reference("forest", "forest_fit"),
        python=forest_fit,
        inputs=inputs,
        exact=["trees"],
        keys=["tree", "node"],
        plots={"error_curve": None, "importance": None},
        **how,
    )
