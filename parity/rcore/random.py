"""`RRandom`: R's random stream."""

import secrets
from numbers import Integral
from statistics import NormalDist
from typing import Any, Literal, TypeAlias

import numpy as np

from parity.rcore import twister
from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.weighted_sampling import sample_weighted

SampleKind: TypeAlias = Literal["Rejection", "Rounding"]
LARGEST_SEED = 2**31 - 1

_KIND_CODES = {"Rejection": twister.REJECTION, "Rounding": twister.ROUNDING}


class RRandom:
    """R's default generator after ``set.seed(seed)``.

    Parameters
    ----------
    seed : int, optional
        By default a fresh one, kept as `seed`.
    sample_kind : {"Rejection", "Rounding"}
        As in ``set.seed``. Scripts from before R 3.6 used "Rounding".

    Attributes
    ----------
    state : ndarray of shape (626,)
        What the kernels in `parity.rcore.twister` take and advance.

    Examples
    --------
    >>> RRandom(1).sample(10) + 1
    array([ 9,  4,  7,  1,  2,  5,  3, 10,  6,  8])
    """

    def __init__(self, seed: int | None = None, sample_kind: SampleKind = "Rejection") -> None:
        kind = sample_kind.capitalize() if isinstance(sample_kind, str) else sample_kind
        require_choice("sample_kind", kind, _KIND_CODES)
        self.state: State = np.empty(twister.FIRST_WORD + twister.N_WORDS, np.uint32)
        self.state[twister.KIND] = _KIND_CODES[kind]
        self.set_seed(secrets.randbelow(LARGEST_SEED) if seed is None else seed)

    def set_seed(self, seed: int) -> None:
        """Restart the stream, as ``set.seed(seed)`` does; the sample kind stays."""
        self.seed = require_integer("seed", seed, low=-LARGEST_SEED, high=LARGEST_SEED)
        twister.set_seed(self.state, self.seed)

    @property
    def sample_kind(self) -> SampleKind:
        return "Rounding" if self.state[twister.KIND] == twister.ROUNDING else "Rejection"

    @property
    def random_seed(self) -> Ints:
        """A copy of the state as R shows it in ``.Random.seed``."""
        return self.state.view(np.int32).copy()

    def copy(self) -> "RRandom":
        """An independent stream at the same position."""
        twin = object.__new__(RRandom)
        twin.seed, twin.state = self.seed, self.state.copy()
        return twin

    __copy__ = copy

    def __repr__(self) -> str:
        return f"RRandom({self.seed}, sample_kind={self.sample_kind!r})"

    def runif(self, n: int, min: float = 0.0, max: float = 1.0) -> Floats:
        """R's ``runif``."""
        n = require_integer("n", n, low=0)
        low = require_number("min", min)
        width = require_number("max", max, low=low) - low
        draws = np.zeros(n)
        if width:  # R draws nothing for an empty range.
            twister.fill_uniform(self.state, draws)
        return low + width * draws

    def rnorm(self, n: int, mean: float = 0.0, sd: float = 1.0) -> Floats:
        """R's ``rnorm``, by inversion."""
        n = require_integer("n", n, low=0)
        mean = require_number("mean", mean)
        if require_number("sd", sd, low=0) == 0:
            return np.full(n, mean)
        draws = self.runif(2 * n)
        levels = (np.floor(2**27 * draws[::2]) + draws[1::2]) / 2**27
        # The standard library's quantile is Wichura's AS 241, as R's is; scipy's is not.
        return mean + sd * np.fromiter(map(NormalDist().inv_cdf, levels.tolist()), float, n)

    def sample(
        self, n: int, size: int | None = None, replace: bool = False, prob: Any = None
    ) -> Ints:
        """R's ``sample(n, size, replace, prob) - 1``: indices from 0, in the order drawn."""
        n = require_integer("n", n, low=0, high=2**52)
        # R truncates, and scripts rely on it: sample(n, 0.7 * n).
        size = n if size is None else int(require_number("size", size, low=0))
        if size > n and (n == 0 or not replace):
            raise ValueError(f"cannot take a sample of {size} from {n} items without replacement")
        if prob is not None:
            weights = _read_probabilities(prob, n, needed=1 if replace else size)
            return sample_weighted(self.state, weights, size, bool(replace))
        picks = np.empty(size, np.int64)
        if replace or size < 2:
            twister.fill_with_replacement(self.state, n, picks)
        elif n > 10**7 and size <= n / 2:
            self._fill_discarding_repeats(n, picks)
        else:
            twister.fill_from_pool(self.state, np.arange(n), picks)
        return picks

    def _fill_discarding_repeats(self, n: int, picks: Ints) -> None:
        """What R does when a pool of all `n` items would be too large."""
        distinct: dict[int, None] = {}
        while missing := picks.size - len(distinct):
            distinct.update(dict.fromkeys(self.sample(n, missing, replace=True).tolist()))
        picks[:] = list(distinct)


RandomState: TypeAlias = int | RRandom | None


def as_stream(random_state: RandomState) -> RRandom:
    """The stream that a ``random_state`` argument stands for. An `RRandom` is not copied."""
    if isinstance(random_state, RRandom):
        return random_state
    if random_state is None or isinstance(random_state, Integral):
        return RRandom(random_state)
    raise ValueError(
        f"random_state must be an integer seed, an RRandom or None, not {random_state!r}"
    )


def _read_probabilities(prob: Any, n: int, needed: int) -> Floats:
    weights = np.array(prob, dtype=float)
    if weights.shape != (n,):
        raise ValueError(f"prob must hold {n} values, but has shape {weights.shape}")
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise ValueError("prob must hold finite values of at least 0")
    if np.count_nonzero(weights) < max(needed, 1):
        raise ValueError(f"prob has too few positive values to draw {needed}")
    return weights
