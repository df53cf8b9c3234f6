"""h2o's arithmetic, to the last bit: its rough square roots and its order of adding products.

Training amplifies rounding, so a sum taken in another order would in time give other weights.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from parity.rcore.arrays import Array
from parity.rcore.jit import kernel

_LANES = 8


@kernel
def rough_root_single(value: Any) -> Any:
    """Halving a float's bit pattern halves its exponent: a square root to within 4%."""
    bits = np.float32(value).view(np.int32)
    return np.int32(np.int32(bits >> 1) + np.int32(532483686)).view(np.float32)


@kernel
def rough_root_double(value: float) -> Any:
    bits = np.float64(value).view(np.int64)
    return np.int64(((bits >> 32) + 1072632448) << 31).view(np.float64)


@kernel(fastmath={"reassoc"})
def add_in_any_order(total: float, term: float) -> float:
    """Let the compiler vectorise a sum that is only read through a rough root's leading bits."""
    return total + term


@kernel(_nrt=False, forceinline=True)
def weighted_sum(weights: Array, inputs: Array) -> Any:
    """A dot product in the precision of `inputs`: eight interleaved sums, then what is left."""
    in_lanes = len(inputs) - len(inputs) % _LANES
    lane: Any = _lane_sums(weights, inputs, in_lanes)  # type: ignore[call-arg]
    total = (lane[0] + lane[1] + lane[2] + lane[3]) + (lane[4] + lane[5] + lane[6] + lane[7])
    for i in range(in_lanes, len(inputs)):
        total += weights[np.uint64(i)] * inputs[np.uint64(i)]
    return total


@intrinsic
def _lane_sums(typing_context: Any, weights: Any, inputs: Any, length: Any) -> Any:
    """``[sum(weights[k:length:8] * inputs[k:length:8]) for k in range(8)]`` in one register.

    Written as vector instructions, since the compiler vectorises a sum only if it may reorder it.
    """
    result = types.UniTuple(inputs.dtype, _LANES)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def vector_of(array: Any) -> Any:
            return ir.VectorType(context.get_value_type(array.dtype), _LANES)

        def load(array: Any, value: Any, start: Any) -> Any:
            address = builder.gep(context.make_array(array)(context, builder, value).data, [start])
            return builder.load(builder.bitcast(address, vector_of(array).as_pointer()), align=4)

        stop = arguments[2]
        sums = cgutils.alloca_once_value(builder, vector_of(inputs)([0.0] * _LANES))
        with cgutils.for_range_slice(builder, stop.type(0), stop, stop.type(_LANES)) as (start, _):
            widened = builder.fpext(load(weights, arguments[0], start), vector_of(inputs))
            products = builder.fmul(widened, load(inputs, arguments[1], start))
            builder.store(builder.fadd(builder.load(sums), products), sums)
        total = builder.load(sums)
        lanes = [builder.extract_element(total, stop.type(k)) for k in range(_LANES)]
        return context.make_tuple(builder, result, lanes)

    return result(weights, inputs, length), generate
