"""What a fitted ``lm`` and a fitted ``glm`` have in common."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy import linalg

from parity.models.linear.formula import Formula
from parity.models.linear.frame import ModelFrame
from parity.models.linear.inference import coefficient_table
from parity.rcore.arrays import Floats, Ints
from parity.rcore.least_squares import LeastSquares
from parity.rcore.options import require_number


@dataclass(frozen=True, eq=False, repr=False)
class Model(ABC):
    """A model of n complete rows and p columns.

    Attributes
    ----------
    y, prior_weights : ndarray of shape (n,)
        The response as numbers, and the case weights.
    solved : LeastSquares
        The (last) least-squares fit.
    solution : ndarray of shape (p,)
        The coefficients, with 0 for aliased columns.
    deviance : float
        For ``lm``, the residual sum of squares.
    path : DataFrame or None
        For a model chosen stepwise, the steps that led to it: R's ``step(...)$anova``.
    """

    frame: ModelFrame
    y: Floats
    prior_weights: Floats
    solved: LeastSquares
    solution: Floats
    deviance: float
    path: pd.DataFrame | None = field(default=None, kw_only=True)

    @property
    @abstractmethod
    def dispersion(self) -> float:
        """The variance of an observation of weight 1, up to the family's variance function."""

    @property
    @abstractmethod
    def log_likelihood(self) -> float:
        """R's ``logLik``."""

    @abstractmethod
    def fitted_to(self, frame: ModelFrame) -> Self:
        """The same kind of model for another formula or other rows."""

    @abstractmethod
    def fit_columns(self, frame: ModelFrame, choices: Sequence[Ints]) -> tuple[Ints, Floats]:
        """The rank and deviance of this kind of model for each choice of the frame's columns."""

    @property
    def fixed_dispersion(self) -> bool:
        return False

    @property
    def usual_test(self) -> Literal["Chisq", "F"]:
        return "Chisq" if self.fixed_dispersion else "F"

    @property
    def formula(self) -> Formula:
        """The formula with the dot and all products written out; ``str`` gives its text."""
        return self.frame.formula

    @property
    def data(self) -> pd.DataFrame:
        """The data as given, incomplete rows included."""
        return self.frame.data

    @property
    def model_matrix(self) -> pd.DataFrame:
        return pd.DataFrame(self.frame.design.x, self.frame.index, self.frame.design.names)

    @property
    def coefficients(self) -> pd.Series:
        """By R's names, with NaN for aliased columns."""
        aliased = np.isnan(self.solved.coefficients)
        return pd.Series(np.where(aliased, np.nan, self.solution), self.frame.design.names)

    @property
    def coefficient_table(self) -> pd.DataFrame:
        """``coef(summary(fit))``: estimates, standard errors, t or z, and p."""
        df = None if self.fixed_dispersion else self.df_residual
        names = self.frame.design.names
        return coefficient_table(names, self.solution, self.solved, self.dispersion, df)

    @property
    def vcov(self) -> pd.DataFrame:
        """The covariance of the coefficients, with NaN for aliased ones."""
        names, kept = self.frame.design.names, self.solved.kept
        covariance = np.full((len(names), len(names)), np.nan)
        covariance[np.ix_(kept, kept)] = self.dispersion * self.solved.unscaled_covariance
        return pd.DataFrame(covariance, names, names)

    @property
    def rank(self) -> int:
        return self.solved.rank

    @cached_property
    def nobs(self) -> int:
        """The number of rows with a weight above 0."""
        return int(np.count_nonzero(self.prior_weights))

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    def n_parameters(self) -> int:
        """What AIC and BIC count: the coefficients, and the dispersion if it is estimated."""
        return self.rank + (not self.fixed_dispersion)

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return float(np.log(self.nobs)) * self.n_parameters - 2 * self.log_likelihood

    def refit(self, data: pd.DataFrame) -> Self:
        """``update(fit, data = data)``."""
        return self.fitted_to(self.frame.with_data(data))

    def update(self, formula: str) -> Self:
        """``update(fit, formula)``, in which a dot stands for what is there: ``". ~ . - age"``."""
        return self.fitted_to(self.frame.with_formula(self.formula.read_update(formula)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.formula})\n{self.coefficients.to_string()}"

    def _by_row(self, values: Floats) -> pd.Series:
        return pd.Series(values, self.frame.index)

    def _rows_to_predict(self, newdata: pd.DataFrame | None) -> tuple[Floats, Floats, pd.Index]:
        """The model matrix, the linear predictor and the labels of new or of the fitted rows."""
        if newdata is None:
            x, offset, index = self.frame.design.x, self.frame.offset, self.frame.index
        else:
            (x, offset), index = self.frame.new_rows(newdata), newdata.index
        if self.rank == x.shape[1]:
            return x, x @ self.solution + offset, index
        if newdata is not None:
            self._warn_of_doubtful_rows(x)
        kept = self.solved.kept
        return x, x[:, kept] @ self.solution[kept] + offset, index

    def _warn_of_doubtful_rows(self, x: Floats) -> None:
        """Rows that break the relation which aliased a column depend on which one was left out."""
        gaps, sizes = np.abs(x @ self._null_space), np.abs(x) @ np.abs(self._null_space)
        if n_doubtful := (gaps > 1e-6 * (sizes + np.abs(x).max(axis=1)[:, None])).any(axis=1).sum():
            warnings.warn(
                f"prediction from a rank-deficient fit: {n_doubtful} of {len(x)} rows are doubtful",
                stacklevel=4,
            )

    @cached_property
    def _null_space(self) -> Floats:
        return linalg.null_space(
            np.linalg.qr(self.frame.design.x[self.prior_weights > 0], "r"), 1e-12
        )

    def _unscaled_variances(self, x: Floats) -> Floats:
        """The variance of each row's linear predictor at a dispersion of 1."""
        whitened = x[:, self.solved.kept] @ self.solved.inverse_triangle
        return np.einsum("ij,ij->i", whitened, whitened)

    def _interval_table(self, bounds: Floats, level: float) -> pd.DataFrame:
        """Label the bounds of the coefficients that are not aliased as ``confint`` does."""
        table = np.full((len(self.solution), 2), np.nan)
        table[self.solved.kept] = bounds
        return pd.DataFrame(
            table, self.frame.design.names, [f"{100 * t:.6g} %" for t in tails(level)]
        )


def tails(level: float) -> Floats:
    """The two probabilities that bound a central interval."""
    outside = (1 - require_number("level", level, above=0, below=1)) / 2
    return np.array([outside, 1 - outside])
