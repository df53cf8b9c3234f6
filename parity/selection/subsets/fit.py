"""``leaps::regsubsets`` and its summary."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from parity.models.linear.frame import ModelFrame, model_frame
from parity.rcore.arrays import Floats, Ints
from parity.rcore.least_squares import ALIAS_TOLERANCE, LeastSquares, least_squares, reduce_rows
from parity.rcore.options import require_choice, require_flag, require_integer
from parity.selection.subsets.searches import backward_order, best_subsets, forward_order

_MOST_COLUMNS_UNASKED = 50


@dataclass(frozen=True, eq=False, repr=False)
class Subsets:
    """The m subsets that `regsubsets` found, by size and then from the best.

    Attributes
    ----------
    columns : list of ndarray
        Each subset's positions in the model matrix, the intercept included.
    fits : list of LeastSquares
    full : LeastSquares
        The fit of all columns, from which Cp takes the error variance.
    n_counted : int
        The degrees of freedom that leaps charges that fit: every column not forced out.
    """

    frame: ModelFrame
    columns: list[Ints]
    fits: list[LeastSquares]
    full: LeastSquares
    n_counted: int

    @property
    def sizes(self) -> Ints:
        """The number of predictors in each subset."""
        return self._n_coefficients - self.frame.formula.intercept

    @property
    def which(self) -> pd.DataFrame:
        """For each subset, labelled by its size, whether it holds each column."""
        names = self.frame.design.names
        held = [np.bincount(columns, minlength=len(names)) > 0 for columns in self.columns]
        return pd.DataFrame(np.array(held), self.sizes, names)

    @property
    def rss(self) -> Floats:
        return np.array([fit.rss for fit in self.fits])

    @property
    def rsq(self) -> Floats:
        return 1 - self.rss / self._null_rss

    @property
    def adjr2(self) -> Floats:
        df_total = self._n_rows - self.frame.formula.intercept
        with np.errstate(all="ignore"):
            return 1 - (1 - self.rsq) * df_total / (self._n_rows - self._n_coefficients)

    @property
    def cp(self) -> Floats:
        """Mallows's Cp; NaN if all columns together leave no degree of freedom."""
        variance = self.full.rss / (max(self._n_rows - self.n_counted, 0) or np.nan)
        with np.errstate(all="ignore"):
            return self.rss / variance - self._n_rows + 2 * self._n_coefficients

    @property
    def bic(self) -> Floats:
        """As leaps gives it: ``BIC(lm(...))`` less a constant."""
        with np.errstate(divide="ignore"):
            fit = self._n_rows * np.log(self.rss / self._null_rss)
        return fit + self._n_coefficients * np.log(self._n_rows)

    def summary(self) -> pd.DataFrame:
        """A row per subset, with its criteria and its predictors."""
        names, skipped = self.frame.design.names, self.frame.formula.intercept
        table = {name: getattr(self, name) for name in ("rss", "rsq", "adjr2", "cp", "bic")}
        table["predictors"] = [" + ".join(names[j] for j in c[skipped:]) for c in self.columns]
        return pd.DataFrame(table, pd.Index(self.sizes, name="size"))

    def best_size(self, criterion: Literal["cp", "bic", "adjr2"] = "bic") -> int:
        """The size with the lowest Cp or BIC, or with the highest adjusted R-squared."""
        values = getattr(self, require_choice("criterion", criterion, ["cp", "bic", "adjr2"]))
        if np.isnan(values).all():
            raise ValueError(f"{criterion} needs more rows than columns")
        return int(self.sizes[np.nanargmin(-values if criterion == "adjr2" else values)])

    def coef(self, size: int) -> pd.Series:
        """The coefficients of the best subset of that size."""
        k = self._best_of(size)
        names = [self.frame.design.names[j] for j in self.columns[k]]
        return pd.Series(self.fits[k].coefficients, names)

    def predict(self, newdata: pd.DataFrame, size: int) -> pd.Series:
        """Predictions from the best subset of that size."""
        return pd.Series(self.predict_matrix(self.frame.new_rows(newdata)[0], size), newdata.index)

    def predict_matrix(self, x: Floats, size: int) -> Floats:
        """The same from rows of the model matrix."""
        k = self._best_of(size)
        return x[:, self.columns[k]] @ self.fits[k].solution

    def __repr__(self) -> str:
        return self.summary().to_string()

    def _best_of(self, size: int) -> int:
        sizes = self.sizes.tolist()
        return sizes.index(require_integer("size", size, low=sizes[0], high=sizes[-1]))

    @property
    def _n_rows(self) -> int:
        return len(self.frame.index)

    @property
    def _n_coefficients(self) -> Ints:
        return np.array([len(columns) for columns in self.columns])

    @property
    def _null_rss(self) -> float:
        explained = self.full.effects[self.frame.formula.intercept :]
        return self.full.rss + float(explained @ explained)


def regsubsets(
    formula: str,
    data: pd.DataFrame,
    *,
    weights: Any = None,
    nbest: int = 1,
    nvmax: int | None = 8,
    force_in: Sequence[str] | None = None,
    force_out: Sequence[str] | None = None,
    method: Literal["exhaustive", "backward", "forward"] = "exhaustive",
    really_big: bool = False,
) -> Subsets:
    """Find the subsets of the model matrix's columns with the least residual sum of squares.

    Parameters
    ----------
    formula, data, weights
        As for `lm`. Each column of a factor is a candidate of its own.
    nbest : int
        How many subsets of each size to keep; more than one needs the exhaustive search.
    nvmax : int or None
        The largest size; None for no limit.
    force_in, force_out : list of str
        The names of columns that every subset must hold, or that none may.
    method : {"exhaustive", "backward", "forward"}
    really_big : bool
        Must be set for an exhaustive search of more than 50 columns, which can take very long.
    """
    frame = model_frame(formula, data, weights, drop_unused_levels=False)
    search = Search(method, nvmax, nbest, force_in, force_out, really_big)
    return search.run(frame)


@dataclass(frozen=True)
class Search:
    """The options of `regsubsets`."""

    method: str = "exhaustive"
    nvmax: int | None = 8
    nbest: int = 1
    force_in: Sequence[str] | None = None
    force_out: Sequence[str] | None = None
    really_big: bool = False

    def run(self, frame: ModelFrame, rows: Any = slice(None)) -> Subsets:
        """Search on some rows of the frame, by default all."""
        if frame.formula.offsets:
            raise ValueError("regsubsets does not support an offset")
        design, weights = frame.design, None if frame.weights is None else frame.weights[rows]
        reduced = reduce_rows(design.x[rows], frame.numeric_response[rows], weights)
        x, y = reduced[:, :-1], reduced[:, -1]
        forced = [0] * frame.formula.intercept + _positions("force_in", self.force_in, frame)
        barred = _positions("force_out", self.force_out, frame)
        if set(forced) & set(barred):
            raise ValueError("a column cannot be forced both in and out")
        free = np.setdiff1d(np.arange(x.shape[1]), forced + barred)
        if least_squares(x[:, forced], y).rank < len(forced):
            raise ValueError("the columns that are forced in are linearly dependent")
        ordered = x[:, [*forced, *free]]
        rank = least_squares(ordered, y).rank
        if n_aliased := ordered.shape[1] - rank:
            warnings.warn(f"{n_aliased} linear dependencies found", stacklevel=3)
        largest = rank if self.nvmax is None else require_integer("nvmax", self.nvmax, low=1)
        n_sizes = min(largest + frame.formula.intercept, rank) - len(forced)
        if n_sizes < 1:
            raise ValueError("there is no column to choose within nvmax")
        # Below the forced columns' rows, the triangle holds what they leave unexplained.
        rest = reduce_rows(ordered, y)[len(forced) :, len(forced) :]
        chosen = self._choose(rest, ALIAS_TOLERANCE * np.linalg.norm(x[:, free], axis=0), n_sizes)
        columns = [np.sort([*forced, *free[subset]]) for subset in chosen]
        fits = [least_squares(x[:, subset], y) for subset in columns]
        return Subsets(frame, columns, fits, least_squares(x, y), ordered.shape[1])

    def _choose(self, matrix: Floats, negligible: Floats, n_sizes: int) -> list[Ints]:
        n_best = require_integer("nbest", self.nbest, low=1)
        really_big = require_flag("really_big", self.really_big)
        require_choice("method", self.method, ["exhaustive", "backward", "forward"])
        if self.method == "exhaustive":
            if len(negligible) > _MOST_COLUMNS_UNASKED and not really_big:
                raise ValueError(
                    f"an exhaustive search of {len(negligible)} columns needs really_big=True"
                )
            return best_subsets(matrix, negligible, n_sizes, n_best)
        if n_best > 1:
            raise ValueError(f"nbest above 1 is not supported by the {self.method} search")
        if self.method == "forward":
            order = forward_order(matrix, negligible, n_sizes)
        else:
            order = backward_order(matrix, negligible)
        return [order[: last + 1] for last in range(n_sizes)]


def _positions(option: str, chosen: Sequence[str] | None, frame: ModelFrame) -> list[int]:
    names = frame.design.names
    listed = [chosen] if isinstance(chosen, str) else [] if chosen is None else list(chosen)
    candidates = names[frame.formula.intercept :]
    return sorted({names.index(require_choice(option, name, candidates)) for name in listed})
