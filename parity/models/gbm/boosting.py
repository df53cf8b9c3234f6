"""One boosted fit: R's ``gbm.fit``."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from parity.models.gbm.bag import Bag, draw_bag, empty_bag
from parity.models.gbm.columns import Columns, prepare_columns
from parity.models.gbm.growth import Search, empty_search, grow_tree, settle_values
from parity.models.gbm.losses import (
    HUBER,
    LAPLACE,
    Target,
    huber_delta,
    leaf_value,
    mean_residual,
    measure_step,
    new_target,
    set_residuals,
    starting_score,
)
from parity.models.gbm.trees import (
    Trees,
    add_trees,
    empty_trees,
    first_child,
    last_leaf,
    lean_kernel,
)
from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.random import RRandom
from parity.rcore.sums import r_sum
from parity.rcore.work import batches


@dataclass(frozen=True)
class Settings:
    """Checked options, and the description of the columns."""

    kind: int
    alpha: float
    n_trees: int
    depth: int
    min_rows: int
    shrinkage: float
    bag_fraction: float
    n_levels: Ints
    monotone: Ints


class Curves(NamedTuple):
    """One value per tree."""

    train_error: Floats
    valid_error: Floats
    oobag_improve: Floats


@dataclass(frozen=True)
class Boosted:
    """A fitted sequence of trees. `scores` are those of its own rows after the last tree."""

    start: float
    trees: Trees
    curves: Curves
    scores: Floats

    def predict(self, columns: Floats, counts: list[int]) -> Floats:
        """Scores (len(counts), n) of the rows in `columns` (p, n) after each count of trees."""
        staged = np.empty((len(counts), columns.shape[1]))
        scores, done = np.full(columns.shape[1], self.start), 0
        cost = scores.size * self.trees.splits.shape[1]
        for place in sorted(range(len(counts)), key=counts.__getitem__):
            for start, stop in batches(counts[place] - done, cost):
                add_trees(self.trees, done + start, done + stop, columns, scores)
            staged[place], done = scores, counts[place]
        return staged


def fit_boosted(
    values: Floats,
    y: Floats,
    weights: Floats,
    n_train: int,
    settings: Settings,
    stream: RRandom,
    *,
    track_training: bool = True,
    progress: str | None = None,
) -> Boosted:
    """Boost on the first `n_train` rows of `values` (p, n), and validate on the others."""
    n_bag, depth = int(settings.bag_fraction * n_train), settings.depth
    if n_train * settings.bag_fraction <= 2 * settings.min_rows + 1:
        raise ValueError(
            f"too few training rows (n_samples={n_train}): their number times bag_fraction "
            f"({settings.bag_fraction}) must exceed 2 * n_minobsinnode + 1 "
            f"({2 * settings.min_rows + 1})"
        )
    if not weights[:n_train].any():
        raise ValueError("sample_weight is zero for all training rows, or for those of a fold")
    weights = weights * len(y) / r_sum(weights)
    start = starting_score(settings.kind, y[:n_train], weights[:n_train])
    target = new_target(settings.kind, settings.alpha, y, start)
    columns = prepare_columns(values, n_train, settings.n_levels, settings.monotone)
    bag = empty_bag(weights, n_train, n_bag, depth)
    search = empty_search(columns, n_bag, depth, settings.min_rows)
    trees = empty_trees(settings.n_trees, depth, settings.n_levels)
    curves = Curves(*np.full((3, settings.n_trees), np.nan))
    work = (target, columns, bag, search, stream.state)
    for first, stop in batches(settings.n_trees, values.size * depth, progress):
        _boost(trees, curves, first, stop, settings.shrinkage, track_training, *work)
    return Boosted(start, trees, curves, target.scores)


@lean_kernel
def _boost(
    trees: Trees,
    curves: Curves,
    first: int,
    stop: int,
    shrinkage: float,
    track_training: bool,
    target: Target,
    columns: Columns,
    bag: Bag,
    search: Search,
    state: State,
) -> None:
    """Add the trees `first` to `stop` - 1."""
    n_rows, n_train = target.y.size, bag.residuals.size
    for tree in range(first, stop):
        draw_bag(bag, state)
        delta = huber_delta(target, bag) if target.kind == HUBER else 0.0
        set_residuals(target, bag, delta)
        n_splits = grow_tree(trees, tree, columns, bag, search)
        values = trees.values[tree]
        for leaf in search.leaves[: 2 * n_splits + 1]:
            values[leaf] = leaf_value(target, bag, leaf, delta)
        if n_splits:
            bag.last_leaf_count[0] = bag.nodes[last_leaf(trees, tree)].count
        elif target.kind == LAPLACE and bag.last_leaf_count[0] < search.min_rows:
            # R judges an unsplit root by that leaf's count, and if it is small takes no median.
            values[0] = mean_residual(bag, search.leaves[0])
        settle_values(trees, tree, n_splits, bag, search.min_rows)
        for node in range(first_child(n_splits)):
            values[node] *= shrinkage

        if n_train < n_rows:
            curves.valid_error[tree], _ = measure_step(target, bag, values, n_train, n_rows, delta)
        if track_training:
            error, gain = measure_step(target, bag, values, 0, n_train, delta)
            curves.train_error[tree], curves.oobag_improve[tree] = error, gain
        for row in range(n_rows):
            target.scores[row] += values[bag.leaf_of[row]]
