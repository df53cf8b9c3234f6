"""The forward pass, for training and for prediction.

Kernels here allocate nothing, so they skip reference counting (``_nrt=False``), which would cost a
small network more than its arithmetic.
"""

import math
from typing import NamedTuple

import numpy as np

from parity.models.network.arithmetic import weighted_sum
from parity.models.network.inputs import Rows
from parity.models.network.network import MAXOUT, RECTIFIER, SOFTMAX, TANH, Network
from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.jit import kernel
from parity.rcore.work import batches


class Units(NamedTuple):
    """The state of all units while one row passes through."""

    values: Floats
    #: False for a hidden unit that dropout has removed.
    kept: Bools
    #: The channel that each unit last took its value from.
    winners: Ints
    #: The derivative of the loss by each unit's value.
    errors: Floats
    #: Room for one unit's weights.
    spare: Array


def new_units(network: Network) -> Units:
    count = network.first_unit[-1]
    return Units(
        values=np.zeros(count),
        kept=np.ones(count, np.bool_),
        winners=np.zeros(count, np.int64),
        errors=np.zeros(count),
        spare=np.zeros(2 * count, np.float32),
    )


def network_outputs(network: Network, rows: Rows) -> Floats:
    """Class probabilities or the standardised response, of shape (n_rows, n_outputs)."""
    outputs = np.empty((len(rows.numbers), network.sizes[-1]))
    units = new_units(network)
    for start, stop in batches(len(outputs), len(network.weights) / 4):
        _predict_rows(network, rows, start, stop, units, outputs)
    return outputs


@kernel(_nrt=False)
def _predict_rows(
    network: Network, rows: Rows, start: int, stop: int, units: Units, outputs: Floats
) -> None:
    for row in range(start, stop):
        load_row(rows, row, units.values[: network.sizes[0]], 0.0)
        for layer in range(1, len(network.kinds)):
            activate_layer(network, layer, units, 1.0 - network.dropout[layer])
        for k in range(outputs.shape[1]):
            outputs[row, k] = units.values[network.first_unit[-2] + k]


@kernel(_nrt=False, forceinline=True)
def load_row(rows: Rows, row: int, inputs: Floats, imputed: float) -> None:
    """Write one row's indicators, then its numbers, into the input layer.

    A missing number becomes its stand-in if `imputed` is 1, and 0 if that is 0.
    """
    n_indicators = len(inputs) - rows.numbers.shape[1]
    for i in range(n_indicators):
        inputs[i] = 0.0
    for indicator in rows.indicators[row]:
        inputs[indicator] = 1.0
    numbers = inputs[n_indicators:]
    for i in range(len(numbers)):
        value = rows.numbers[row, i]
        numbers[i] = imputed * rows.stand_ins[i] if math.isnan(value) else value


@kernel(_nrt=False, forceinline=True)
def activate_layer(network: Network, layer: int, units: Units, scale: float) -> None:
    """Compute a layer's values from those of the layer before, and multiply them by `scale`."""
    kind = network.kinds[layer]
    below, first = network.first_unit[layer - 1], network.first_unit[layer]
    stop, stride = first + network.sizes[layer], first - below
    inputs = units.values[below : below + network.sizes[layer - 1]]
    values, kept, winners = units.values[first:stop], units.kept[first:stop], units.winners[first:]
    weights = network.weights[network.first_weight[layer] :]
    biases = network.biases[network.first_bias[layer] :]
    for unit in range(len(values)):
        if not kept[unit]:
            values[unit] = 0.0
        elif kind == MAXOUT:
            one, other = _channel_sums(weights[2 * unit * stride :], stride, inputs)
            one, other = one + biases[2 * unit], other + biases[2 * unit + 1]
            winners[unit] = other > one
            values[unit] = other if other > one else one
        else:
            values[unit] = weighted_sum(weights[unit * stride :], inputs) + biases[unit]
    if kind == SOFTMAX:
        _softmax(values)
    elif kind == TANH:
        for unit in range(len(values)):
            values[unit] = 1.0 - 2.0 / (1.0 + math.exp(2.0 * values[unit]))
    elif kind == RECTIFIER:
        for unit in range(len(values)):
            values[unit] = 0.5 * (values[unit] + abs(values[unit]))
    if scale != 1.0:
        for unit in range(len(values)):
            values[unit] *= scale


@kernel(_nrt=False, forceinline=True)
def _channel_sums(weights: Array, stride: int, inputs: Floats) -> tuple[float, float]:
    """A Maxout unit's two dot products, which h2o adds from left to right."""
    second = weights[stride:]
    one = other = 0.0
    for i in range(len(inputs)):
        one += weights[i] * inputs[i]
        other += second[i] * inputs[i]
    return one, other


@kernel(_nrt=False)
def _softmax(values: Floats) -> None:
    largest, total = values[0], 0.0
    for k in range(1, len(values)):
        largest = max(largest, values[k])
    for k in range(len(values)):
        values[k] = math.exp(values[k] - largest)
        total += values[k]
    for k in range(len(values)):
        values[k] /= total
