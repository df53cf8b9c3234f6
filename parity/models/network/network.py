"""A network's shape and parameters, and the values that h2o starts it with."""

from typing import NamedTuple

import numpy as np

from parity.models.network.pcg import fill_uniform, wrap
from parity.rcore.arrays import Array, Floats, Ints

TANH, RECTIFIER, MAXOUT, LINEAR, SOFTMAX = range(5)
# Layers are padded to a multiple of this, so that vectorised loops leave no slow remainder.
_BLOCK = 16


class Network(NamedTuple):
    """All layers end to end in flat arrays. Layer 0 is the input, and has no parameters.

    A unit has one affine *channel*, or two under Maxout. A channel's weights lie together.
    Padding units stay 0, and so do their weights, since a zero input is never learned from.
    """

    kinds: Ints
    sizes: Ints
    #: Where each padded layer starts, and the last ends, among all units, biases and weights.
    first_unit: Ints
    first_bias: Ints
    first_weight: Ints
    #: The share of each layer's units that training drops.
    dropout: Floats
    weights: Array
    biases: Floats

    def layer_weights(self, layer: int) -> Array:
        """A view of shape (units, channels, inputs)."""
        n_inputs, n_units = self.sizes[layer - 1 : layer + 1]
        padded = self.first_unit[layer] - self.first_unit[layer - 1]
        start, stop = self.first_weight[layer : layer + 2]
        return self.weights[start:stop].reshape(n_units, -1, padded)[:, :, :n_inputs]

    def layer_biases(self, layer: int) -> Floats:
        """A view of shape (units, channels)."""
        start, stop = self.first_bias[layer : layer + 2]
        return self.biases[start:stop].reshape(self.layer_weights(layer).shape[:2])

    @property
    def layers(self) -> range:
        """The layers that have parameters."""
        return range(1, len(self.kinds))

    def snapshot(self) -> "Network":
        return self._replace(weights=self.weights.copy(), biases=self.biases.copy())


def start_network(sizes: list[int], kinds: list[int], dropout: list[float], seed: int) -> Network:
    """Draw uniform weights within sqrt(6 / (inputs + units)), from a generator per layer."""
    channels = np.array(sizes[1:]) * [2 if kind == MAXOUT else 1 for kind in kinds[1:]]
    first_bias = np.cumsum([0, 0, *channels])
    padded = [size + -size % _BLOCK for size in sizes]
    first_weight = np.cumsum([0, 0, *(channels * padded[:-1])])
    network = Network(
        kinds=np.array(kinds),
        sizes=np.array(sizes),
        first_unit=np.cumsum([0, *padded]),
        first_bias=first_bias,
        first_weight=first_weight,
        dropout=np.array(dropout, dtype=float),
        weights=np.zeros(first_weight[-1], np.float32),
        biases=np.zeros(first_bias[-1]),
    )
    for layer in network.layers:
        weights = network.layer_weights(layer).transpose(0, 2, 1)  # The order of the draws.
        uniforms = np.empty(weights.size)
        fill_uniform(wrap(seed + 195911405 + layer), uniforms)
        reach = np.sqrt(6 / (sizes[layer - 1] + sizes[layer]))
        gain = 4 if kinds[layer] == SOFTMAX else 1
        weights[:] = gain * (-reach + uniforms.reshape(weights.shape) * (2 * reach))
        if kinds[layer] in (RECTIFIER, MAXOUT):
            network.layer_biases(layer)[:] = 0.5 if layer == 1 else 1.0
    return network
