"""The loss functions: starting score, residuals, leaf values and errors."""

import math
from typing import NamedTuple

import numpy as np

from parity.models.gbm.bag import OUT_OF_BAG, Bag, rows_of
from parity.models.gbm.quantiles import Sample, new_sample, weighted_quantile
from parity.models.gbm.trees import lean_kernel
from parity.rcore.arrays import Floats, Ints

BERNOULLI, GAUSSIAN, LAPLACE, HUBER = range(4)
KINDS = {"bernoulli": BERNOULLI, "gaussian": GAUSSIAN, "laplace": LAPLACE, "huber": HUBER}


class Target(NamedTuple):
    """The response and the current scores of all rows."""

    kind: int
    alpha: float  #: Huber's quantile
    y: Floats
    scores: Floats
    partitions: Floats  #: `log_partition` of each score as last measured; bernoulli only
    sample: Sample


def new_target(kind: int, alpha: float, y: Floats, start: float) -> Target:
    scores, partitions = np.full(len(y), start), np.full(len(y), log_partition(start))
    return Target(kind, alpha, y, scores, partitions, new_sample(y, y))


def starting_score(kind: int, y: Floats, weights: Floats) -> float:
    """The best constant. Sums run left to right in double, as in R's compiled code."""
    if kind in (LAPLACE, HUBER):
        return weighted_quantile(new_sample(y, weights), len(y), 0.5, True)
    total, weight = np.cumsum(weights * y)[-1], np.cumsum(weights)[-1]
    if kind == GAUSSIAN:
        return float(total / weight)
    if not 0 < total < weight:
        raise ValueError("the training rows, or those of a fold, have weight in only one class")
    return math.log(total / (weight - total))


@lean_kernel
def _gather_deviations(target: Target, bag: Bag, rows: Ints) -> None:
    for i, row in enumerate(rows):
        target.sample.values[i] = target.y[row] - target.scores[row]
        target.sample.weights[i] = bag.weights[row]


@lean_kernel
def huber_delta(target: Target, bag: Bag) -> float:
    """Where Huber's loss turns linear: a quantile of the bag's absolute deviations."""
    _gather_deviations(target, bag, bag.rows)
    for i in range(bag.rows.size):
        target.sample.values[i] = abs(target.sample.values[i])
    return weighted_quantile(target.sample, bag.rows.size, target.alpha, False)


@lean_kernel
def set_residuals(target: Target, bag: Bag, delta: float) -> None:
    y, scores = target.y, target.scores
    for row in bag.rows:
        if target.kind == BERNOULLI:
            bag.residuals[row] = y[row] - 1.0 / (1.0 + math.exp(-scores[row]))
        elif target.kind == GAUSSIAN:
            bag.residuals[row] = y[row] - scores[row]
        elif target.kind == LAPLACE:
            bag.residuals[row] = 1.0 if y[row] - scores[row] > 0 else -1.0
        else:
            bag.residuals[row] = min(max(y[row] - scores[row], -delta), delta)


@lean_kernel
def leaf_value(target: Target, bag: Bag, leaf: int, delta: float) -> float:
    """The step that the loss takes in one leaf, before shrinkage."""
    rows = rows_of(bag, leaf)
    if target.kind == BERNOULLI:
        return _newton_step(target.y, bag, rows)
    if target.kind == GAUSSIAN:
        return mean_residual(bag, leaf)
    return _robust_step(target, bag, rows, delta)


@lean_kernel
def mean_residual(bag: Bag, leaf: int) -> float:
    return bag.nodes[leaf].total / bag.nodes[leaf].weight


@lean_kernel
def _newton_step(y: Floats, bag: Bag, rows: Ints) -> float:
    slope = curvature = 0.0
    for row in rows:
        weight, residual = bag.weights[row], bag.residuals[row]
        slope += weight * residual
        curvature += weight * (y[row] - residual) * (1 - y[row] + residual)
    return slope / curvature if curvature != 0 else 0.0


@lean_kernel
def _robust_step(target: Target, bag: Bag, rows: Ints, delta: float) -> float:
    """The median; for Huber's loss, one step on from it (Friedman 2001, algorithm 4)."""
    _gather_deviations(target, bag, rows)
    deviations, weights = target.sample.values, target.sample.weights
    median = weighted_quantile(target.sample, rows.size, 0.5, target.kind == LAPLACE)
    if target.kind == LAPLACE:
        return median
    total = weight = 0.0
    for i in range(rows.size):
        total += weights[i] * min(max(deviations[i] - median, -delta), delta)
        weight += weights[i]
    return median + total / weight if weight else median


@lean_kernel
def _regression_loss(kind: int, deviation: float, delta: float) -> float:
    size = abs(deviation)
    if kind == LAPLACE:
        return size
    if kind == GAUSSIAN:
        return size * size
    return 0.5 * size * size if size <= delta else delta * (size - 0.5 * delta)


@lean_kernel
def log_partition(score: float) -> float:
    return math.log(1.0 + math.exp(score))


@lean_kernel
def measure_step(
    target: Target, bag: Bag, values: Floats, start: int, stop: int, delta: float
) -> tuple[float, float]:
    """For the rows `start` to `stop` - 1: their mean loss once a tree's `values` are added, and
    the mean gain from that step of those that are out of the bag.
    """
    loss_sum = weight_sum = gain_sum = unseen_sum = 0.0
    for row in range(np.uint64(start), np.uint64(stop)):
        y, score, step = target.y[row], target.scores[row], values[bag.leaf_of[row]]
        if target.kind == BERNOULLI:
            before, after = target.partitions[row], log_partition(score + step)
            target.partitions[row] = after
            # R's error is a deviance, but its gain is in log-likelihood, which is half of that.
            loss, gain = -2 * (y * (score + step) - after), y * step + before - after
        else:
            loss = _regression_loss(target.kind, y - (score + step), delta)
            gain = _regression_loss(target.kind, y - score, delta) - loss
        weight = bag.weights[row]
        is_unseen = row < bag.bag_leaf_of.size and bag.bag_leaf_of[row] == OUT_OF_BAG
        loss_sum += weight * loss
        weight_sum += weight
        gain_sum += weight * gain if is_unseen else 0.0
        unseen_sum += weight * is_unseen
    return loss_sum / weight_sum, gain_sum / unseen_sum
