"""Back-propagation with an update after every row, by ADADELTA or at a fixed rate."""

import math
from typing import Any, NamedTuple

import numpy as np

from parity.models.network.arithmetic import (
    add_in_any_order,
    rough_root_double,
    rough_root_single,
    weighted_sum,
)
from parity.models.network.forward import Units, activate_layer, load_row
from parity.models.network.inputs import Rows
from parity.models.network.network import MAXOUT, RECTIFIER, SOFTMAX, TANH, Network
from parity.models.network.pcg import choose_units, drop_inputs
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.jit import kernel

# What dropout adds to a row's seed: for the inputs, and for a hidden layer of each kind.
_INPUT_SEED = 322417854
_HIDDEN_SEEDS = (-629514240, 1014100461, 1372114957)


class Rule(NamedTuple):
    """The constants of the update, in the precision that h2o holds them in."""

    adaptive: bool
    rate: np.float32
    rho: np.float32
    epsilon: np.float32
    l1: np.float32
    l2: np.float32
    max_w2: np.float32


class Averages(NamedTuple):
    """ADADELTA's running means of squared gradients and of squared steps."""

    weight_gradients: Array
    weight_steps: Array
    bias_gradients: Floats
    bias_steps: Floats


def new_averages(network: Network) -> Averages:
    shapes = (network.weights, network.weights, network.biases, network.biases)
    return Averages(*map(np.zeros_like, shapes))


@kernel(_nrt=False)
def train_rows(
    network: Network,
    rule: Rule,
    averages: Averages,
    rows: Rows,
    targets: Floats,
    order: Ints,
    seed: np.uint64,
    units: Units,
) -> None:
    """Learn from each row of `order` in turn."""
    last, errors = len(network.kinds) - 1, units.errors
    for row in order:
        load_row(rows, row, units.values[: network.sizes[0]], 1.0)
        _draw_dropout(network, seed + np.uint64(row), units)
        for layer in range(1, last + 1):
            activate_layer(network, layer, units, 1.0)
        for unit in range(len(errors)):
            errors[unit] = 0.0
        first = network.first_unit[last]
        if network.kinds[last] == SOFTMAX:
            for unit in range(first, first + network.sizes[last]):
                errors[unit] = units.values[unit] - (unit - first == targets[row])
        else:
            errors[first] = 2.0 * (units.values[first] - targets[row])
        for layer in range(last, 0, -1):
            _update_layer(network, layer, rule, averages, units)


@kernel(_nrt=False)
def _draw_dropout(network: Network, row_seed: np.uint64, units: Units) -> None:
    if network.dropout[0] > 0:
        inputs = units.values[: network.sizes[0]]
        drop_inputs(row_seed + np.uint64(_INPUT_SEED), network.dropout[0], inputs)
    for layer in range(1, len(network.kinds) - 1):
        if network.dropout[layer] > 0:
            seed = row_seed + np.uint64(_HIDDEN_SEEDS[network.kinds[layer]])
            kept = units.kept[network.first_unit[layer] :][: network.sizes[layer]]
            choose_units(seed, network.dropout[layer], kept)


@kernel(_nrt=False, forceinline=True)
def _update_layer(
    network: Network, layer: int, rule: Rule, averages: Averages, units: Units
) -> None:
    """Pass a layer's errors down through its weights, then move its weights and biases."""
    kind, n_inputs = network.kinds[layer], network.sizes[layer - 1]
    below, first = network.first_unit[layer - 1], network.first_unit[layer]
    inputs, input_errors = units.values[below:first], units.errors[below:first]
    for unit in range(first, first + network.sizes[layer]):
        signal = units.errors[unit] * _slope(kind, units.values[unit])
        if signal == 0.0:
            continue
        channel = 2 * (unit - first) + units.winners[unit] if kind == MAXOUT else unit - first
        start = network.first_weight[layer] + channel * len(inputs)
        bias = network.first_bias[layer] + channel
        weights = network.weights[start : start + len(inputs)]
        if layer > 1:
            for i in range(len(inputs)):
                input_errors[i] += signal * weights[i]
        if rule.adaptive:
            gradients, steps = averages.weight_gradients[start:], averages.weight_steps[start:]
            squares = _adadelta_weights(weights, gradients, steps, inputs, signal, rule)
            rate = _adadelta_bias_rate(averages, bias, squares / n_inputs, rule)
        else:
            rate = np.float64(rule.rate)
            for i in range(len(inputs)):
                if inputs[i] != 0.0:
                    weights[i] -= rate * _penalised(signal * inputs[i], weights[i], rule)
        if rule.max_w2 < np.inf and kind == MAXOUT:
            start -= units.winners[unit] * len(inputs)
            one = network.weights[start:][:n_inputs]
            other = network.weights[start + len(inputs) :][:n_inputs]
            _limit_maxout_length(one, other, units.winners[unit], units.spare, rule.max_w2)
        elif rule.max_w2 < np.inf:
            _limit_length(weights[:n_inputs], rule.max_w2)
        network.biases[bias] -= rate * _penalised(signal, network.biases[bias], rule)


@kernel
def _slope(kind: int, value: float) -> float:
    """The derivative of a unit's activation, from its value."""
    if kind == TANH:
        return 1.0 - value * value
    return 0.0 if kind == RECTIFIER and value <= 0.0 else 1.0


@kernel(forceinline=True)
def _penalised(gradient: float, parameter: Any, rule: Rule) -> float:
    lasso = math.copysign(np.float64(rule.l1), parameter) if parameter != 0 else 0.0
    return gradient + lasso + parameter * np.float64(rule.l2)


@kernel(_nrt=False, forceinline=True)
def _adadelta_weights(
    weights: Array, gradients: Array, steps: Array, inputs: Floats, signal: float, rule: Rule
) -> float:
    """Move one channel's weights, and return the sum of their squared gradients."""
    rho, epsilon, rest = rule.rho, rule.epsilon, np.float32(1) - rule.rho
    total = 0.0
    for i in range(len(inputs)):
        gradient = _penalised(signal * inputs[i], weights[i], rule)
        square = gradient * gradient
        mean_gradient = np.float32(rho * gradients[i] + rest * square)
        rate = rough_root_single((steps[i] + epsilon) / (mean_gradient + epsilon))
        mean_step = np.float32(rho * steps[i] + rest * rate * rate * square)
        moved = np.float32(weights[i] - rate * gradient)
        # A zero input changes nothing. Choosing rather than branching keeps the loop vectorised.
        live = inputs[i] != 0.0
        gradients[i] = mean_gradient if live else gradients[i]
        steps[i] = mean_step if live else steps[i]
        weights[i] = moved if live else weights[i]
        total = add_in_any_order(total, square if live else 0.0)
    return total


@kernel(_nrt=False, forceinline=True)
def _adadelta_bias_rate(averages: Averages, bias: int, square: float, rule: Rule) -> float:
    rho, epsilon, rest = rule.rho, rule.epsilon, np.float32(1) - rule.rho
    gradients, steps = averages.bias_gradients, averages.bias_steps
    gradients[bias] = rho * gradients[bias] + rest * square
    rate = rough_root_double((steps[bias] + epsilon) / (gradients[bias] + epsilon))
    steps[bias] = rho * steps[bias] + rest * rate * rate * square
    return rate


@kernel(_nrt=False, forceinline=True)
def _limit_length(weights: Array, max_w2: np.float32) -> None:
    squares = weighted_sum(weights, weights)
    if squares > max_w2:
        shrink = rough_root_single(max_w2 / squares)
        for i in range(len(weights)):
            weights[i] *= shrink


@kernel(_nrt=False)
def _limit_maxout_length(
    one: Array, other: Array, winner: int, spare: Array, max_w2: np.float32
) -> None:
    """h2o interleaves the channels, and limits all from the winner's first weight to its last."""
    for i in range(len(one)):
        spare[2 * i], spare[2 * i + 1] = one[i], other[i]
    _limit_length(spare[winner : winner + 2 * len(one) - 2], max_w2)
    for i in range(len(one)):
        one[i], other[i] = spare[2 * i], spare[2 * i + 1]
