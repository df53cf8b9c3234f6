"""Recovering the seed of a train/test split from a printed glmnet λ.

glmnet's default λ are ``λmax * ratio ** (j / 99)``, and λmax depends on the training rows alone.
So a seed is a hit when ``sample(n, size)`` gives rows whose grid holds the printed λ.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from parity.audit.printed import read_number
from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.contrasts import expand
from parity.rcore.frame import read_predictors
from parity.rcore.jit import kernel
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.random import LARGEST_SEED, RRandom, SampleKind
from parity.rcore.response import read_classes, read_numbers
from parity.rcore.twister import fill_from_pool, set_seed
from parity.rcore.work import batches

Family = Literal["auto", "gaussian", "binomial", "multinomial"]

SAMPLE_KINDS: tuple[SampleKind, ...] = ("Rejection", "Rounding")
_N_LAMBDAS = 100
#: glmnet starts a ridge path as if α were this.
_SMALLEST_ALPHA = 1e-3
#: Columns have variance 1 over all rows, so less than this is rounding noise on a constant.
_CONSTANT = 1e-10
#: How many near misses measure how thickly the grids lie about the printed λ.
_NEAR_MISSES = 200


@dataclass(frozen=True)
class SeedSearch:
    """What `find_seed` returns.

    Attributes
    ----------
    hits : DataFrame
        By seed: `seed`, `sample_kind`, `path_index` (from 1, as in R), `lambda`, and `by_chance`,
        the hits that chance would give from the first seed up to this one.
    by_chance : float
        The hits that chance would give in the whole search.
    """

    hits: pd.DataFrame
    by_chance: float
    seeds: range


def find_seed(
    X: Any,
    y: Any,
    *,
    train_size: int,
    printed_lambda: str,
    counts: Sequence[int] | None = None,
    alpha: float = 1.0,
    family: Family = "auto",
    seeds: range = range(1_000_000),
    verbose: bool = False,
) -> SeedSearch:
    """Search ``set.seed(seed); sample(nrow(X), train_size)`` under both sample kinds.

    Parameters
    ----------
    printed_lambda : str
        A λ of glmnet's default path, as text: its digits set the precision.
    counts : sequence of int, optional
        Training rows in each class, in the order of the levels.
    family : {"auto", "gaussian", "binomial", "multinomial"}
        By default y holds classes unless it is numeric with more than two values.
    """
    moments = _Moments.of(X, y, family, counts)
    size = require_integer("train_size", train_size, low=2, high=len(moments.by_row) - 1)
    wanted = _read_counts(counts, moments, size)
    grid = _Grid.around(printed_lambda, alpha, ratio=1e-4 if size >= moments.p else 0.01)
    if not seeds or seeds.step != 1 or max(-seeds[0], seeds[-1]) > LARGEST_SEED:
        raise ValueError(f"seeds must be consecutive and within ±{LARGEST_SEED}, not {seeds}")

    hits: list[tuple[int, str, int, float]] = []
    nearest, n_candidates = np.empty(0), 0
    cost = 2 * size * moments.by_row.shape[1] + 5000
    for start, stop in batches(len(seeds), cost, "seeds" if verbose else None):
        for kind in SAMPLE_KINDS:
            peaks, state = np.empty(stop - start), RRandom(0, kind).state
            _scan(state, seeds[start], moments.by_row, moments.p, size, wanted, peaks)
            candidates = np.flatnonzero(peaks > 0)
            steps, lambdas = grid.nearest(peaks[candidates])
            misses = np.abs(lambdas - grid.printed)
            for i in np.flatnonzero(misses <= grid.half_digit):
                hits.append((seeds[start + candidates[i]], kind, steps[i] + 1, lambdas[i]))
            nearest = np.sort(np.concatenate([nearest, misses]))[:_NEAR_MISSES]
            n_candidates += len(candidates)

    by_chance = _hits_by_chance(nearest, n_candidates, len(hits), grid.half_digit)
    table = pd.DataFrame(sorted(hits), columns=["seed", "sample_kind", "path_index", "lambda"])
    table["by_chance"] = by_chance * (table["seed"] - seeds[0] + 1) / len(seeds)
    return SeedSearch(table, by_chance, seeds)


def _hits_by_chance(nearest: Floats, n_candidates: int, n_hits: int, half_digit: float) -> float:
    """Scale the number of near misses down to the width of the last printed digit.

    The grids of different seeds are not spread evenly, so their density is measured on the spot.
    """
    count = min(len(nearest), math.ceil(n_candidates / 10))
    if count <= n_hits:
        return float(n_hits)  # So coarse a fingerprint singles out nothing.
    return float(count * half_digit / nearest[count - 1])


@dataclass(frozen=True)
class _Grid:
    printed: float
    half_digit: float
    alpha: float
    log_step: float

    @classmethod
    def around(cls, printed: str, alpha: float, ratio: float) -> "_Grid":
        if not isinstance(printed, str):
            raise ValueError(f"printed_lambda must be text, such as '0.0417', not {printed!r}")
        number, digit = read_number(printed)
        return cls(
            require_number("printed_lambda", number, above=0),
            digit / 2,
            max(require_number("alpha", alpha, low=0, high=1), _SMALLEST_ALPHA),
            math.log(ratio) / (_N_LAMBDAS - 1),
        )

    def nearest(self, peaks: Floats) -> tuple[Ints, Floats]:
        """On each path, the position and the value of the λ nearest to the printed one."""
        first = peaks / self.alpha
        steps = np.rint(np.log(self.printed / first) / self.log_step).clip(0, _N_LAMBDAS - 1)
        return steps.astype(int), first * np.exp(steps * self.log_step)


@dataclass(frozen=True)
class _Moments:
    """Each row's terms of the sums behind λmax: x, x², then for each response y and x·y."""

    by_row: Floats
    p: int
    class_sizes: Ints | None

    @classmethod
    def of(cls, X: Any, y: Any, family: Family, counts: Sequence[int] | None) -> "_Moments":
        require_choice("family", family, ("auto", "gaussian", "binomial", "multinomial"))
        x = expand(*read_predictors(X))
        spread = x.std(axis=0)
        if not spread.any():
            raise ValueError("every column of X is constant")
        x = (x - x.mean(axis=0)) / np.where(spread > 0, spread, 1)
        outcome = pd.Series(y)
        is_measurement = outcome.dtype.kind in "fiu" and outcome.nunique() > 2 and counts is None
        if family == "gaussian" or (family == "auto" and is_measurement):
            responses, class_sizes = [read_numbers(y, len(x))], None
        else:
            classes = read_classes(y, len(x))
            class_sizes = classes.counts
            if family == "binomial" and len(class_sizes) > 2:
                raise ValueError(f"family 'binomial' needs 2 classes, but y has {len(class_sizes)}")
            # Of two classes, one says all.
            kept = range(1 if len(class_sizes) == 2 else len(class_sizes))
            responses = [(classes.codes == k).astype(float) for k in kept]
        products = [term for r in responses for term in (r, x * r[:, None])]
        by_row = np.ascontiguousarray(np.column_stack([x, x**2, *products]))
        return cls(by_row, x.shape[1], class_sizes)


def _read_counts(counts: Sequence[int] | None, moments: _Moments, size: int) -> Floats:
    if counts is None:
        return np.empty(0)
    available = moments.class_sizes
    if available is None:
        raise ValueError("counts need classes, but the family is gaussian")
    if len(counts) != len(available) or sum(counts) != size:
        raise ValueError(
            f"counts must be {len(available)} numbers, one per class, that sum to {size}, "
            f"not {list(counts)}"
        )
    for count, most in zip(counts, available, strict=True):
        require_integer("a class's count", count, low=0, high=most)
    return np.array(counts[:-1], dtype=float)  # The last follows from the others.


@kernel
def _scan(
    state: State, first_seed: int, by_row: Floats, p: int, size: int, counts: Floats, peaks: Floats
) -> None:
    """The lasso's λmax under consecutive seeds; 0 where the class counts are not `counts`."""
    n, width = by_row.shape
    pool, train, sums = np.empty(n, np.int64), np.empty(size, np.int64), np.empty(width)
    for s in range(peaks.size):
        set_seed(state, first_seed + s)
        for i in range(n):
            pool[i] = i
        fill_from_pool(state, pool, train)
        peaks[s] = 0.0
        if _has_counts(by_row, p, train, counts):
            sums[:] = 0.0
            for drawn in train:
                row = by_row[drawn]
                for j in range(width):
                    sums[j] += row[j]
            peaks[s] = _largest_covariance(sums, p, size)


@kernel
def _has_counts(by_row: Floats, p: int, train: Ints, counts: Floats) -> bool:
    for k in range(counts.size):
        count = 0.0
        for i in train:
            count += by_row[i, 2 * p + k * (p + 1)]
        if count != counts[k]:
            return False
    return True


@kernel
def _largest_covariance(sums: Floats, p: int, size: int) -> float:
    """The largest covariance of a response with a standardised column."""
    largest = 0.0
    for j in range(p):
        mean = sums[j] / size
        variance = sums[p + j] / size - mean * mean
        if variance > _CONSTANT:
            for response in range(2 * p, sums.size, p + 1):
                covariance = (sums[response + 1 + j] - mean * sums[response]) / size
                largest = max(largest, abs(covariance) / np.sqrt(variance))
    return largest
