"""Random trials of tree, prune.tree and cv.tree."""

from dataclasses import replace

import numpy as np
import pandas as pd

from parity.checks.awkward import awkward_data
from parity.checks.trees import compare, tree_cv, tree_fit, tree_prune


def with_more_factors(rng, data, classes):
    """Bin some numbers, and shuffle the columns: R's search depends on a factor's neighbour."""
    both = pd.concat([data.x, data.new_x], ignore_index=True)
    share = rng.choice([0, 0.3, 0.9])
    for name in both.select_dtypes(float):
        if rng.random() < share:
            count = int(rng.integers(2, 7))
            bins = pd.cut(both[name].rank(), count, labels=list("uvwxyz"[:count]))
            both[name] = bins if rng.random() < 0.5 else bins.cat.as_unordered()
    both = both[rng.permutation(both.columns)]
    y = data.y.cat.as_ordered() if classes and rng.random() < 0.2 else data.y
    return replace(data, x=both[: len(y)], y=y, new_x=both[len(y) :].reset_index(drop=True))


def draw_options(rng, data, classes):
    options = {"mindev": float(rng.choice([0, 0.002, 0.01, 0.05]))}
    if rng.random() < 0.5:
        options["mincut"] = int(rng.integers(0, 8))
    elif rng.random() < 0.7:
        options["minsize"] = int(rng.integers(1, 11))
    if classes and rng.random() < 0.3:
        options["split"] = "gini"
    if rng.random() < 0.3:
        options["weights"] = data.weights
    # The checks show each fault apart; here R's tree is matched, faults and all.
    options["keep_r_faults"] = "split" in options or "weights" in options or rng.random() < 0.5
    return options


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.choice([0, 0, 2, 2, 3, 4]))
    # R searches every group of levels for three or more classes.
    data = awkward_data(rng, classes=classes, without=["many levels"] * (classes > 2))
    data = with_more_factors(rng, data, classes)
    shared = {"x": data.x, "y": data.y, "may_refuse": True, **draw_options(rng, data, classes)}
    stream = {"seed": data.seed, "sample_kind": data.sample_kind}
    method = "misclass" if classes and rng.random() < 0.5 else "deviance"
    new_y = data.y.sample(len(data.new_x), replace=True, random_state=rng).reset_index(drop=True)

    compare(against_r, tree_fit, "trial", new_x=data.new_x, **stream, **shared)
    pruning = {"new_x": data.new_x, "new_y": new_y, "best": int(rng.integers(1, 8))}
    compare(against_r, tree_prune, "trial", method=method, **pruning, **shared)
    validation = {"K": int(rng.choice([3, 5, 10])), "method": method, **stream, **shared}
    # With weights cv.tree can outgrow the room it allots for nodes, which corrupts R's memory.
    in_r = "tree_cv_by_hand" if "weights" in shared else "tree_cv"
    compare(against_r, tree_cv, "trial", r=in_r, **validation)
