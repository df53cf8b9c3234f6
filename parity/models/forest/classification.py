"""The classification forest: trees, out-of-bag votes and importance, in R's order of draws."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.models.forest.gini_split import GiniSpace, Sample, gini_space, sum_and_squares
from parity.models.forest.gini_tree import GiniTree, gini_tree, grow_gini_tree, plant
from parity.models.forest.permutation import (
    Permutation,
    add_permutation_losses,
    start_permutation,
    summarise,
)
from parity.models.forest.plan import ForestFit, Plan
from parity.models.forest.ranking import Predictors, SortSpace, rank_predictors, sort_space
from parity.models.forest.sampling import Sampler, draw_rows
from parity.models.forest.trees import (
    NODE,
    Growth,
    Routes,
    find_leaves,
    has_factors,
    join_trees,
    routes_for,
)
from parity.models.forest.votes import Ballot, cast_vote, empty_ballot, relabel
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.jit import kernel

_MAX_ONE_CLASS_SAMPLES = 31
#: R discards a tree that is only a root, and tries again without limit.
_MAX_BARE_ROOTS = 100_000
_ONLY_ONE_CLASS, _NO_SPLIT = -1, -2
_FAILURES = {
    _ONLY_ONE_CLASS: f"{_MAX_ONE_CLASS_SAMPLES} samples in a row held only one class; "
    "raise sampsize, or give one for each class",
    _NO_SPLIT: "no split was found: the predictors are constant on the rows sampled "
    "(R's randomForest never returns from this)",
}


@dataclass(frozen=True)
class ClassificationFit(ForestFit):
    """`errors` has a row per tree, and columns for all rows and then each class."""

    votes: Floats
    #: -1 for a row that was never out of bag.
    labels: Ints
    errors: Floats
    #: The classes' shares in each leaf, in the order of the nodes; no columns unless kept.
    leaf_shares: Floats


class _Workspace(NamedTuple):
    class_weights: Floats
    sample: Sample
    tree: GiniTree
    space: GiniSpace
    sorting: SortSpace
    routes: Routes


class _Record(NamedTuple):
    """What is noted of each tree."""

    sizes: Ints
    gains: Floats
    inbag: Ints
    #: By tree and class: the rows that have a vote, and those labelled wrongly.
    judged: Floats
    wrong: Floats


def fit_classification(
    state: State,
    x: Floats,
    labels: Ints,
    plan: Plan,
    priors: Floats | None,
    cutoff: Floats,
    keep_shares: bool,
) -> ClassificationFit:
    """Grow a forest on `x`, of shape (n_rows, n_features), and class codes `labels`."""
    (n_rows, n_features), n_classes = x.shape, cutoff.size
    if (x == x[0]).all():
        raise ValueError(_FAILURES[_NO_SPLIT])
    counts = np.bincount(labels)
    shares = counts / n_rows if priors is None else priors / np.cumsum(priors)[-1]
    # Even by default this can miss 1 in the last bit, and R's trees depend on that.
    class_weights = shares * n_rows / counts
    is_whole = bool((class_weights % 1 == 0).all() and class_weights.max() * plan.n_drawn < 2**26)
    work = _Workspace(
        class_weights,
        Sample(labels.astype(np.uint32), np.empty(n_rows), is_whole),
        gini_tree(n_rows, n_classes, plan.growth.max_nodes),
        gini_space(n_rows, n_features, n_classes),
        sort_space(n_rows),
        routes_for(n_rows),
    )
    record = _Record(*plan.empty_record(), *np.zeros((2, plan.ntree, n_classes)))
    ranked = rank_predictors(x, plan.n_levels, ties_matter=not is_whole)
    ballot = empty_ballot(n_rows, cutoff)
    permutation = start_permutation(plan.n_perm, labels, n_features, n_classes)
    node_batches, share_batches = [], []
    for first, stop in plan.batches():
        nodes = np.empty((stop - first) * plan.growth.max_nodes, NODE)
        leaf_shares = np.empty(((nodes.size + stop - first) // 2, n_classes * keep_shares))
        n_nodes = _grow_trees(
            state, ranked, plan.sampler, plan.growth, work, ballot, permutation, record,
            first, stop, nodes, leaf_shares,
        )  # fmt: skip
        if n_nodes in _FAILURES:
            raise ValueError(_FAILURES[n_nodes])
        node_batches.append(nodes[:n_nodes].copy())
        share_batches.append(leaf_shares[: (n_nodes + stop - first) // 2].copy())
    with np.errstate(invalid="ignore"):
        overall = record.wrong.sum(axis=1) / record.judged.sum(axis=1)
        errors = np.column_stack([overall, record.wrong / record.judged])
    return ClassificationFit(
        forest=join_trees(node_batches, record.sizes, plan.n_levels),
        impurity_importance=record.gains / plan.ntree,
        permutation_importance=summarise(permutation, plan.ntree),
        oob_times=ballot.n_votes.astype(np.int64),
        inbag=record.inbag.T if plan.keep_inbag else None,
        votes=ballot.votes,
        labels=ballot.labels,
        errors=errors,
        leaf_shares=np.concatenate(share_batches),
    )


@kernel(_nrt=False)
def _grow_trees(
    state: State,
    x: Predictors,
    sampler: Sampler,
    growth: Growth,
    work: _Workspace,
    ballot: Ballot,
    permutation: Permutation,
    record: _Record,
    first: int,
    stop: int,
    nodes: Array,
    leaf_shares: Floats,
) -> int:
    """Grow trees `first` to `stop` - 1. Returns their number of nodes, or a key of `_FAILURES`."""
    n_nodes, n_leaves, any_factor = 0, 0, has_factors(x.n_levels)
    for t in range(first, stop):
        size, one_class_samples, bare_roots = 1, 0, 0
        while size == 1:
            out_of_bag = sampler.out_of_bag[: draw_rows(state, sampler)]
            n_classes = plant(work.tree, work.sample, work.class_weights, sampler.drawn)
            if n_classes < 2 and sampler.sizes.size == 1:
                one_class_samples += 1
                if one_class_samples == _MAX_ONE_CLASS_SAMPLES:
                    return _ONLY_ONE_CLASS
                continue
            size = grow_gini_tree(
                state, x, work.sample, growth, work.tree, work.space, work.sorting,
                nodes[n_nodes:], record.gains,
            )  # fmt: skip
            one_class_samples, bare_roots = 0, bare_roots + 1
            if bare_roots > _MAX_BARE_ROOTS:
                return _NO_SPLIT
        tree = nodes[n_nodes : n_nodes + size]
        record.sizes[t] = size
        n_nodes += size
        n_leaves += _note_leaf_shares(tree, work.tree.totals, leaf_shares[n_leaves:])
        for row in range(record.inbag.shape[1]):
            record.inbag[t, row] = sampler.times[row]
        find_leaves(tree, x.n_levels, any_factor, x.columns, out_of_bag, work.routes)
        for i in range(out_of_bag.size):
            row = out_of_bag[i]
            cast_vote(ballot, row, np.uint32(tree[work.routes.leaves[row]].value))
        relabel(state, ballot)
        _count_errors(ballot.labels, work.sample.labels, record.judged[t], record.wrong[t])
        if permutation.n_perm:
            add_permutation_losses(state, tree, x, out_of_bag, work.routes, permutation)
    return n_nodes


@kernel(_nrt=False)
def _note_leaf_shares(tree: Array, totals: Floats, shares: Floats) -> int:
    n_leaves = 0
    for i in range(tree.size):
        if tree[i].left == 0:
            weight, _ = sum_and_squares(totals[i])
            for k in range(shares.shape[1]):
                shares[n_leaves, k] = totals[i, k] / weight
            n_leaves += 1
    return n_leaves


@kernel(_nrt=False)
def _count_errors(predicted: Ints, labels: Ints, judged: Floats, wrong: Floats) -> None:
    for k in range(judged.size):
        n_judged, n_right = 0, 0
        for row in range(labels.size):
            n_judged += (labels[row] == k) & (predicted[row] >= 0)
            n_right += (labels[row] == k) & (predicted[row] == k)
        judged[k], wrong[k] = n_judged, n_judged - n_right
