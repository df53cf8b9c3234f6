"""The passes over rows in which a path spends its time, written so that they compile to SIMD."""

import math

import numpy as np

from parity.rcore.arrays import Array, Floats
from parity.rcore.jit import kernel

# Kernels that allocate nothing need no reference counts, which would cost more than a short pass.
bare_kernel = kernel(_nrt=False)
# The order of these sums is free: the checks find R's sweep counts with it.
row_kernel = kernel(_nrt=False, fastmath={"reassoc", "contract"})
_scalar_kernel = kernel(_nrt=False, fastmath={"contract"}, forceinline=True)

_BLOCK, _CACHE_LINE = 32, 64
# ln 2 in two parts, the first short enough for its multiples to be exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13, -1, -1))
_ATANH_SERIES = tuple(1 / k for k in range(21, 0, -2))
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


def padded(values: Array, filler: float) -> Array:
    """`values`, lengthened so that a pass over them is whole SIMD blocks with no scalar tail."""
    result = aligned(len(values) + -len(values) % _BLOCK).view(values.dtype)
    result[: len(values)], result[len(values) :] = values, filler
    return result


def aligned(*shape: int) -> Floats:
    """``np.empty(shape)`` starting on a cache line, so that no SIMD load straddles two."""
    size = math.prod(shape)
    room = np.empty(size + _CACHE_LINE // 8)
    start = -room.ctypes.data % _CACHE_LINE // 8
    return room[start : start + size].reshape(shape)


@_scalar_kernel
def exp(value: float) -> float:
    """exp to the last place or so, for |value| < 700. A call to libm would keep a loop scalar."""
    twos = np.floor(value * (1 / math.log(2)) + 0.5)
    rest = value - twos * _LN2_HIGH - twos * _LN2_LOW
    series = 0.0
    for term in _EXP_SERIES:
        series = series * rest + term
    return series * np.int64((np.int32(twos) + _EXPONENT_BIAS) << _MANTISSA_BITS).view(np.float64)


@_scalar_kernel
def log(value: float) -> float:
    """log of a positive normal number, likewise."""
    bits = np.float64(value).view(np.int64)
    twos = (bits - _SQRT_HALF_BITS) >> _MANTISSA_BITS
    near_one = np.int64(bits - (twos << _MANTISSA_BITS)).view(np.float64)
    ratio = (near_one - 1) / (near_one + 1)
    series = 0.0
    for term in _ATANH_SERIES:
        series = series * (ratio * ratio) + term
    return 2 * ratio * series + np.int32(twos) * math.log(2)


@row_kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@row_kernel
def weighted_dot(weights: Floats, a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(a.size):
        total += weights[i] * a[i] * b[i]
    return total


@row_kernel
def add_multiple(target: Floats, multiple: float, source: Floats) -> None:
    for i in range(target.size):
        target[i] += multiple * source[i]


@row_kernel
def add_four(target: Floats, multiples: tuple[float, ...], sources: tuple[Floats, ...]) -> None:
    (a, b, c, d), (u, v, w, x) = multiples, sources
    for i in range(target.size):
        target[i] += a * u[i] + b * v[i] + c * w[i] + d * x[i]


@row_kernel
def step_then_dot(
    residual: Floats, step: float, weights: Floats, moved: Floats, following: Floats
) -> float:
    """Take a step along `moved` out of the residual, and dot it with `following`: one pass."""
    total = 0.0
    for i in range(residual.size):
        residual[i] -= step * weights[i] * moved[i]
        total += residual[i] * following[i]
    return total
