"""h2o's generator, PCG32, and the draws that a network takes from it.

h2o seeds a new generator for every purpose, so a state is a plain number that is passed along.
"""

import numpy as np

from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.jit import kernel

_MULTIPLIER = np.uint64(6364136223846793005)
_INCREMENT = np.uint64(3)
_LOW_HALF = np.uint64(0xFFFFFFFF)


def wrap(seed: int) -> np.uint64:
    """A seed as Java's 64-bit arithmetic leaves it."""
    return np.uint64(seed % 2**64)


@kernel
def _start(seed: np.uint64) -> np.uint64:
    return (_INCREMENT + seed) * _MULTIPLIER + _INCREMENT


@kernel
def _next_word(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The following state, and 32 random bits."""
    mixed = (((state >> np.uint64(18)) ^ state) >> np.uint64(27)) & _LOW_HALF
    turn = state >> np.uint64(59)
    word = ((mixed >> turn) | (mixed << (np.uint64(32) - turn))) & _LOW_HALF
    return state * _MULTIPLIER + _INCREMENT, word


@kernel
def _next_uniform(state: np.uint64) -> tuple[np.uint64, float]:
    state, word = _next_word(state * _MULTIPLIER + _INCREMENT)  # One word is thrown away.
    return state, float(word & np.uint64(2**24 - 1)) / 2**24


@kernel
def _start_dropout(seed: np.uint64) -> np.uint64:
    """Dropout fills in any half of its seed that is nearly empty."""
    if seed >> np.uint64(32) < np.uint64(0xFFFF):
        seed |= np.uint64(0x5B93000000000000)
    if seed & _LOW_HALF < np.uint64(0xFFFF):
        seed |= np.uint64(0xDB910000)
    return _start(seed)


@kernel
def fill_uniform(seed: np.uint64, out: Floats) -> None:
    state = _start(seed)
    for i in range(len(out)):
        state, out[i] = _next_uniform(state)


@kernel
def fill_first_uniforms(seed: np.uint64, out: Floats) -> None:
    """The first uniform of each of the generators seeded with `seed`, `seed` + 1, and so on."""
    for i in range(len(out)):
        _, out[i] = _next_uniform(_start(seed + np.uint64(i)))


@kernel
def shuffle(seed: np.uint64, rows: Ints) -> None:
    state = _start(seed)
    for i in range(len(rows)):
        state, word = _next_word(state)
        other = i + np.int64(word) % (len(rows) - i)
        rows[i], rows[other] = rows[other], rows[i]


@kernel(_nrt=False)
def drop_inputs(seed: np.uint64, ratio: float, inputs: Array) -> None:
    """Set each input to zero with probability `ratio`."""
    state = _start_dropout(seed)
    for i in range(len(inputs)):
        state, uniform = _next_uniform(state)
        if uniform < ratio:
            inputs[i] = 0.0


@kernel(_nrt=False)
def choose_units(seed: np.uint64, ratio: float, kept: Bools) -> None:
    """Keep each hidden unit with probability 1 - `ratio`. A fair coin costs one bit."""
    state = _start_dropout(seed)
    word = np.uint64(0)
    for unit in range(len(kept)):
        if ratio == 0.5:
            if unit % 32 == 0:
                state, word = _next_word(state)
            kept[unit] = (word >> np.uint64(unit % 32)) & np.uint64(1) != 0
        else:
            state, uniform = _next_uniform(state)
            kept[unit] = uniform > ratio
