"""The regression forest: trees, out-of-bag predictions and importance, in R's order of draws."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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
from parity.models.forest.variance_split import VarianceSpace, variance_space
from parity.models.forest.variance_tree import VarianceTree, grow_variance_tree, variance_tree
from parity.rcore.arrays import Array, Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.sums import r_mean


@dataclass(frozen=True)
class RegressionFit(ForestFit):
    """`predicted` is NaN for a row that was never out of bag; `mse` has an entry per tree."""

    predicted: Floats
    mse: Floats


class _Workspace(NamedTuple):
    tree: VarianceTree
    space: VarianceSpace
    sorting: SortSpace
    routes: Routes


class _Record(NamedTuple):
    """What is noted of each tree, and each row's out-of-bag mean so far."""

    sizes: Ints
    gains: Floats
    inbag: Ints
    mse: Floats
    oob_times: Floats
    predicted: Floats


def fit_regression(state: State, x: Floats, y: Floats, plan: Plan) -> RegressionFit:
    """Grow a forest on `x`, of shape (n_rows, n_features), and `y`."""
    n_rows, n_features = x.shape
    centre = r_mean(y)
    centred, ranked = y - centre, rank_predictors(x, plan.n_levels)
    work = _Workspace(
        variance_tree(plan.n_drawn, plan.growth.max_nodes),
        variance_space(n_rows, plan.n_drawn, n_features),
        sort_space(n_rows),
        routes_for(n_rows),
    )
    record = _Record(*plan.empty_record(), np.empty(plan.ntree), *np.zeros((2, n_rows)))
    permutation = start_permutation(plan.n_perm, centred, n_features, n_classes=0)
    node_batches = []
    for first, stop in plan.batches():
        nodes = np.empty((stop - first) * plan.growth.max_nodes, NODE)
        n_nodes = _grow_trees(
            state, ranked, centred, plan.sampler, plan.growth, work, permutation, record,
            first, stop, nodes,
        )  # fmt: skip
        nodes["value"][:n_nodes] += centre
        node_batches.append(nodes[:n_nodes].copy())
    return RegressionFit(
        forest=join_trees(node_batches, record.sizes, plan.n_levels),
        impurity_importance=record.gains / plan.ntree,
        permutation_importance=summarise(permutation, plan.ntree),
        oob_times=record.oob_times.astype(np.int64),
        inbag=record.inbag.T if plan.keep_inbag else None,
        predicted=np.where(record.oob_times > 0, record.predicted + centre, np.nan),
        mse=record.mse,
    )


@kernel(_nrt=False)
def _grow_trees(
    state: State,
    x: Predictors,
    y: Floats,
    sampler: Sampler,
    growth: Growth,
    work: _Workspace,
    permutation: Permutation,
    record: _Record,
    first: int,
    stop: int,
    nodes: Array,
) -> int:
    """Grow trees `first` to `stop` - 1, and return their number of nodes."""
    n_nodes, any_factor = 0, has_factors(x.n_levels)
    times, predicted = record.oob_times, record.predicted
    for t in range(first, stop):
        out_of_bag = sampler.out_of_bag[: draw_rows(state, sampler)]
        size = record.sizes[t] = grow_variance_tree(
            state, x, y, sampler.drawn, growth, work.tree, work.space, work.sorting,
            nodes[n_nodes:], record.gains,
        )  # fmt: skip
        tree = nodes[n_nodes : n_nodes + size]
        n_nodes += size
        for row in range(record.inbag.shape[1]):
            record.inbag[t, row] = sampler.times[row]
        find_leaves(tree, x.n_levels, any_factor, x.columns, out_of_bag, work.routes)
        for i in range(out_of_bag.size):
            row = out_of_bag[i]
            value = tree[work.routes.leaves[row]].value
            predicted[row] = (times[row] * predicted[row] + value) / (times[row] + 1)
            times[row] += 1
        record.mse[t] = _mean_squared_error(predicted, y, times)
        if permutation.n_perm:
            add_permutation_losses(state, tree, x, out_of_bag, work.routes, permutation)
    return n_nodes


@kernel(_nrt=False)
def _mean_squared_error(predicted: Floats, y: Floats, oob_times: Floats) -> float:
    squares, n_judged = 0.0, 0.0
    for row in range(y.size):
        if oob_times[row]:
            squares += (y[row] - predicted[row]) ** 2
            n_judged += 1
    return squares / n_judged
