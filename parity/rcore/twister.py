"""R's Mersenne Twister and its draws, as kernels that other kernels can call.

Each takes the stream's `State` (`RRandom.state`) and advances it in place.
"""

import numpy as np

from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.jit import kernel

# Layout of the state.
KIND, POSITION, FIRST_WORD = 0, 1, 2
N_WORDS = 624
REJECTION, ROUNDING = 10403, 403

_MIDDLE = 397
_TO_UNIT = 2.0**-32
_INSTEAD_OF_ZERO = 0.5 / (2.0**32 - 1)


@kernel
def set_seed(state: State, seed: int) -> None:
    """R's ``set.seed``. The sample kind stays as it is."""
    word = np.uint32(seed)
    for _ in range(51):
        word = np.uint32(69069 * word + 1)
    for i in range(N_WORDS):
        word = np.uint32(69069 * word + 1)
        state[FIRST_WORD + i] = word
    state[POSITION] = N_WORDS


@kernel(inline="always")
def _twist(word: np.uint32, following: np.uint32, distant: np.uint32) -> np.uint32:
    joined = np.uint32((word & 0x80000000) | (following & 0x7FFFFFFF))
    return np.uint32(distant ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF))


@kernel
def _regenerate(state: State) -> None:
    words = state[FIRST_WORD:]
    wrap = N_WORDS - _MIDDLE
    for i in range(wrap):
        words[i] = _twist(words[i], words[i + 1], words[i + _MIDDLE])
    for i in range(_MIDDLE - 1):
        words[wrap + i] = _twist(words[wrap + i], words[wrap + i + 1], words[i])
    words[N_WORDS - 1] = _twist(words[N_WORDS - 1], words[0], words[_MIDDLE - 1])
    state[POSITION] = 0


@kernel(inline="always")
def _to_uniform(word: np.uint32) -> float:
    word = np.uint32(word ^ (word >> 11))
    word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
    word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
    word = np.uint32(word ^ (word >> 18))
    return float(word) * _TO_UNIT if word else _INSTEAD_OF_ZERO


@kernel
def uniform(state: State) -> float:
    """One draw, strictly between 0 and 1."""
    if state[POSITION] >= N_WORDS:
        _regenerate(state)
    position = state[POSITION]
    state[POSITION] = position + 1
    return _to_uniform(state[FIRST_WORD + position])


@kernel
def fill_uniform(state: State, out: Floats) -> None:
    """Fill `out` with draws, a block at a time: much faster than `uniform` in a loop."""
    done = 0
    while done < out.size:
        if state[POSITION] >= N_WORDS:
            _regenerate(state)
        position = int(state[POSITION])
        count = min(N_WORDS - position, out.size - done)
        words, target = state[FIRST_WORD + position :], out[done:]
        for i in range(count):
            target[i] = _to_uniform(words[i])
        state[POSITION] = position + count
        done += count


@kernel
def skip(state: State, draws: int) -> None:
    """Advance past `draws` draws whose values do not matter."""
    position = int(state[POSITION]) + draws
    while position > N_WORDS:
        _regenerate(state)
        position -= N_WORDS
    state[POSITION] = position


@kernel
def _attempt_shape(bound: int) -> tuple[int, int]:
    """The bits that an index below `bound` needs, as a mask, and the draws that supply them."""
    mask = bound - 1
    for shift in (1, 2, 4, 8, 16, 32):
        mask |= mask >> shift
    # One 16-bit digit, and one more for every full 16 bits in the mask.
    return mask, 1 + (mask >= 0xFFFF) + (mask >= 0xFFFFFFFF) + (mask >= 0xFFFFFFFFFFFF)


@kernel
def index_below(state: State, bound: int) -> int:
    """A random index from 0 to `bound` - 1, by the stream's sample kind."""
    if state[KIND] == ROUNDING:
        return int(bound * uniform(state))
    mask, digits = _attempt_shape(bound)
    while True:
        index = 0
        for _ in range(digits):
            index = (index << 16) | int(65536 * uniform(state))
        index &= mask
        if index < bound:
            return index


@kernel
def fill_with_replacement(state: State, n: int, out: Ints) -> None:
    """``sample(n, length(out), replace = TRUE) - 1``: `index_below`, a block of draws at a time."""
    rounding = state[KIND] == ROUNDING
    mask, digits = (0, 1) if rounding else _attempt_shape(n)
    draws, done = np.empty(digits * min(out.size, N_WORDS)), 0
    while done < out.size:
        # No more attempts than indices still wanted, so that no draw is left over.
        attempts = min(out.size - done, N_WORDS)
        fill_uniform(state, draws[: digits * attempts])
        for attempt in range(attempts):
            index = 0
            for digit in range(digits):
                index = (index << 16) | int(65536 * draws[digits * attempt + digit])
            index = int(n * draws[attempt]) if rounding else index & mask
            out[done] = index
            done += index < n


@kernel
def fill_from_pool(state: State, pool: Ints, out: Ints) -> None:
    """``sample(pool, length(out))``. The pool is used up."""
    for i in range(out.size):
        remaining = pool.size - i
        pick = index_below(state, remaining)
        out[i] = pool[pick]
        pool[pick] = pool[remaining - 1]
