"""R's ``cv.tree``: the loss of held-out rows along a pruning sequence."""

import numpy as np

from parity.models.tree.grow import grow_tree
from parity.models.tree.problem import Control, Layout, Rows
from parity.models.tree.pruning import Method, losses_on, weakest_links
from parity.rcore.arrays import Floats, Ints


def held_out_loss(
    rows: Rows,
    folds: Ints,
    k: Floats,
    *,
    layout: Layout,
    control: Control,
    method: Method,
    eps: float,
) -> Floats:
    """For each cost `k`, the loss of every fold under the tree of the others, pruned at that cost.

    As in R, the weights shape each fold's tree, but every held-out row counts once.
    """
    unweighted = Rows(rows.x, rows.y, np.ones(len(rows.y)))
    total = np.zeros(len(k))
    for fold in dict.fromkeys(folds.tolist()):
        held_out = folds == fold
        if held_out.all():
            raise ValueError("cross-validation needs rows in at least two folds")
        tree = grow_tree(rows.take(~held_out), layout, control)
        if len(tree.nodes) == 1:
            raise ValueError(f"without fold {fold} the tree is a single node, and cannot be pruned")
        subtrees = weakest_links(tree, method)
        losses = losses_on(tree, unweighted.take(held_out), method, eps)
        total += subtrees.totals(losses)[subtrees.position_at(k)]
    return total
