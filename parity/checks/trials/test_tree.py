"""Random trials of tree, prune.tree and cv.tree."""

import numpy as np

from parity.checks.awkward import awkward_data
from parity.checks.trees import compare, tree_cv, tree_fit, tree_prune
from parity.reference.bridge import RError, reference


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


def cv_tree_lacks_room(may_refuse, keep_r_faults, **inputs):
    """R allots nodes by the count of rows, and heavy rows can split further than it expects."""
    try:
        reference("tree", "tree_cv")(**inputs)
    except RError as error:
        return "tree is too big" in str(error)
    return False


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.choice([0, 0, 2, 2, 3, 4]))
    # R searches every group of levels for three or more classes.
    data = awkward_data(rng, classes=classes, without=["many levels"] * (classes > 2))
    shared = {"x": data.x, "y": data.y, "may_refuse": True, **draw_options(rng, data, classes)}
    stream = {"seed": data.seed, "sample_kind": data.sample_kind}
    method = "misclass" if classes and rng.random() < 0.5 else "deviance"
    new_y = data.y.sample(len(data.new_x), replace=True, random_state=rng).reset_index(drop=True)

    compare(against_r, tree_fit, "trial", new_x=data.new_x, **stream, **shared)
    pruning = {"new_x": data.new_x, "new_y": new_y, "best": int(rng.integers(1, 8))}
    compare(against_r, tree_prune, "trial", method=method, **pruning, **shared)
    validation = {"K": int(rng.choice([3, 5, 10])), "method": method, **stream, **shared}
    by_hand = "weights" in shared and cv_tree_lacks_room(**validation)
    compare(against_r, tree_cv, "trial", r="tree_cv_by_hand" if by_hand else None, **validation)
