"""The bootstrap, the block bootstrap and the jackknife, as in R's boot."""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import pandas as pd

from parity.rcore.arrays import Floats, Ints
from parity.rcore.factors import as_factor
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.rcore.random import RandomState, RRandom, as_stream

_DRAWS_AT_ONCE = 2**17
_normal_quantile = NormalDist().inv_cdf


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Replicates of a statistic with k values.

    Attributes
    ----------
    t0 : ndarray of shape (k,)
        The statistic of the data themselves.
    t : ndarray of shape (R, k)
    seed : int
        The seed that the random stream began with.
    """

    t0: Floats
    t: Floats
    seed: int

    @property
    def bias(self) -> Floats:
        """As R prints it: over the replicates that are not NaN."""
        return np.nanmean(self.t, axis=0) - self.t0

    @property
    def std_error(self) -> Floats:
        """As R prints it: over the replicates that are not NaN."""
        return np.nanstd(self.t, axis=0, ddof=1)

    def ci(
        self, conf: float = 0.95, *, type: Literal["perc", "basic", "norm"] = "perc", index: int = 0
    ) -> tuple[float, float]:
        """``boot.ci`` for the value at `index` (from 0), from its finite replicates."""
        conf = require_number("conf", conf, above=0, below=1)
        require_choice("type", type, ("perc", "basic", "norm"))
        index = require_integer("index", index, low=0, high=len(self.t0) - 1)
        t0, t = float(self.t0[index]), self.t[:, index]
        t = np.sort(t[np.isfinite(t)])
        if len(t) < 2 or t[0] == t[-1]:
            raise ValueError("no interval exists: the finite replicates do not vary")
        levels = (1 - conf) / 2, (1 + conf) / 2
        if type == "norm":
            centre, reach = 2 * t0 - t.mean(), _normal_quantile(levels[1]) * t.std(ddof=1)
            return float(centre - reach), float(centre + reach)
        low, high = _percentile(t, levels[0]), _percentile(t, levels[1])
        return (low, high) if type == "perc" else (2 * t0 - high, 2 * t0 - low)

    def summary(self) -> pd.DataFrame:
        """The table that R prints."""
        return pd.DataFrame({"original": self.t0, "bias": self.bias, "std_error": self.std_error})

    def __repr__(self) -> str:
        return f"Bootstrap of {len(self.t)} replicates\n{self.summary()}"


@dataclass(frozen=True, eq=False)
class Jackknife:
    """A statistic with k values: `t0` (k,) of all rows, and `t` (n, k) without each row in turn."""

    t0: Floats
    t: Floats

    @property
    def bias(self) -> Floats:
        return (len(self.t) - 1) * (self.t - self.t0).mean(axis=0)

    @property
    def std_error(self) -> Floats:
        return np.sqrt((len(self.t) - 1) * self.t.var(axis=0))

    @property
    def influence(self) -> Floats:
        """``empinf(type = "jack")``, of shape (n, k)."""
        return (len(self.t) - 1) * (self.t0 - self.t)


def boot(
    data: Any,
    statistic: Callable[[Any, Any], Any],
    R: int,
    *,
    sim: Literal["ordinary"] = "ordinary",
    stype: Literal["i", "f", "w"] = "i",
    strata: Any = None,
    simple: bool = False,
    random_state: RandomState = None,
) -> Bootstrap:
    """R's ``boot``: `R` replicates of ``statistic(data, resample)``.

    Parameters
    ----------
    data : array, Series or DataFrame of n rows
    statistic : callable
        Returns a number, or a vector of fixed length.
    stype : {"i", "f", "w"}
        The resample is given as row positions from 0, as each row's count, or as weights that sum
        to 1 in each stratum.
    strata : array of shape (n,), optional
        Resample within each of these groups.
    simple : bool
        Draw one resample at a time. This spares the R × n positions, and gives other resamples.
    """
    n, R = _count_rows(data, least=1), require_integer("R", R, low=1)
    require_choice("sim", sim, ("ordinary",))
    require_choice("stype", stype, ("i", "f", "w"))
    if require_flag("simple", simple) and stype != "i":
        raise ValueError("simple=True needs stype='i'")
    codes = np.zeros(n, np.int64) if strata is None else as_factor(strata, "strata").codes
    if len(codes) != n or (codes < 0).any():
        raise ValueError(f"strata must give a group for each of the {n} rows")
    sizes = np.bincount(codes)
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
    stream = as_stream(random_state)

    def evaluate(rows: Ints) -> Any:
        if stype == "i":
            return statistic(data, rows)
        counts = np.bincount(rows, minlength=n)
        return statistic(data, counts if stype == "f" else counts / sizes[codes])

    resamples: Iterable[Ints]
    if simple:
        resamples = (_draw_resamples(groups, n, 1, stream)[0] for _ in range(R))
    else:
        resamples = _draw_resamples(groups, n, R, stream)
    t0 = _as_vector(evaluate(np.arange(n)))
    t = _collect((evaluate(rows.astype(np.intp)) for rows in resamples), len(t0))
    return Bootstrap(t0, t, stream.seed)


def tsboot(
    tseries: Any,
    statistic: Callable[[Any], Any],
    R: int,
    *,
    l: int,  # noqa: E741 (R's name)
    sim: Literal["fixed"],
    endcorr: bool = True,
    n_sim: int | None = None,
    random_state: RandomState = None,
) -> Bootstrap:
    """R's ``tsboot(sim = "fixed")``: replicates of ``statistic(series)``, from blocks of `l` rows.

    Parameters
    ----------
    tseries : array, Series or DataFrame of n rows
        A resampled Series or DataFrame is indexed from 0.
    sim : {"fixed"}
        Must be stated, since R's default is another method.
    endcorr : bool
        Let blocks wrap round from the last row to the first.
    n_sim : int, optional
        The length of each resampled series; by default n.
    """
    n, R = _count_rows(tseries, least=1), require_integer("R", R, low=1)
    require_choice("sim", sim, ("fixed",))
    length = require_integer("l", l, low=1, high=n)
    n_sim = n if n_sim is None else require_integer("n_sim", n_sim, low=1)
    n_starts = n if require_flag("endcorr", endcorr) else n - length + 1
    series = tseries if isinstance(tseries, pd.Series | pd.DataFrame) else np.asarray(tseries)
    stream = as_stream(random_state)
    t0 = _as_vector(statistic(series))
    starts = stream.sample(n_starts, R * math.ceil(n_sim / length), replace=True).reshape(-1, R)

    def resamples() -> Iterator[Any]:
        for block_starts in starts.T:
            rows = (block_starts[:, None] + np.arange(length)).ravel()[:n_sim]
            if isinstance(series, np.ndarray):
                yield series.take(rows, axis=0, mode="wrap")
            else:
                yield series.take(rows % n).reset_index(drop=True)

    return Bootstrap(t0, _collect(map(statistic, resamples()), len(t0)), stream.seed)


def jackknife(data: Any, statistic: Callable[[Any, Any], Any]) -> Jackknife:
    """``statistic(data, rows)`` without each row in turn; the statistic is as for `boot`."""
    n = _count_rows(data, least=2)
    rows = np.arange(n)
    t0 = _as_vector(statistic(data, rows.copy()))
    values = (statistic(data, np.concatenate((rows[:i], rows[i + 1 :]))) for i in range(n))
    return Jackknife(t0, _collect(values, len(t0)))


def _draw_resamples(groups: Sequence[Ints], n: int, R: int, stream: RRandom) -> Ints:
    """Positions (R, n). R draws group by group, and for each row all R replicates in a run."""
    resamples = np.empty((R, n), np.min_scalar_type(n))
    step = max(1, _DRAWS_AT_ONCE // R)
    for group in groups:
        if len(group) == 1:
            resamples[:, group] = group
            continue
        for start in range(0, len(group), step):
            rows = group[start : start + step]
            picks = stream.sample(len(group), R * len(rows), replace=True)
            resamples[:, rows] = group[picks].reshape(-1, R).T
    return resamples


def _percentile(ordered: Floats, level: float) -> float:
    """Interpolate order statistics on the normal scale (Davison and Hinkley 1997, section 5.2)."""
    count = len(ordered)
    rank = (count + 1) * level
    if not 1 < rank < count:
        warnings.warn("an extreme replicate is an endpoint; use a larger R", stacklevel=3)
        return float(ordered[0 if rank <= 1 else -1])
    k = int(rank)
    below, above = _normal_quantile(k / (count + 1)), _normal_quantile((k + 1) / (count + 1))
    share = (_normal_quantile(level) - below) / (above - below)
    return float(ordered[k - 1] + share * (ordered[k] - ordered[k - 1]))


def _count_rows(data: Any, least: int) -> int:
    if isinstance(data, dict | str) or not hasattr(data, "__len__") or len(data) < least:
        raise ValueError(f"the data must be an array, Series or DataFrame of {least} or more rows")
    return len(data)


def _as_vector(value: Any) -> Floats:
    if value is None:
        raise ValueError("the statistic returned None instead of numbers")
    return np.array(value, dtype=float).ravel(order="F")


def _collect(values: Iterable[Any], width: int) -> Floats:
    replicates: list[Floats] = []
    for value in map(_as_vector, values):
        if len(value) != width:
            raise ValueError(
                f"the statistic gave {width} values for the data, "
                f"but {len(value)} for resample {len(replicates)}"
            )
        replicates.append(value)
    return np.array(replicates)
