"""R's ``lm``."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special

from parity.models.linear.frame import ModelFrame, model_frame
from parity.models.linear.model import Model, tails
from parity.models.linear.summary import describe, significant
from parity.rcore.arrays import Floats, Ints
from parity.rcore.least_squares import least_squares, reduce_rows
from parity.rcore.options import require_choice, require_flag
from parity.rcore.printout import Printout
from parity.rcore.response import read_weights


def lm(
    formula: str,
    data: pd.DataFrame,
    *,
    weights: Any = None,
    contrasts: Mapping[str, str] | None = None,
) -> "LinearModel":
    """Fit a linear model, as R's ``lm``.

    Parameters
    ----------
    formula : str
        In R's notation, such as ``"log(y) ~ poly(x, 2) + group * dose"``.
    data : DataFrame
        Categorical and text columns are factors. Rows with a missing value are left out.
    weights : str or array-like of shape (n,), optional
        Case weights, or the name of the column that holds them.
    contrasts : dict, optional
        Another coding for some factors, such as ``{"group": "contr.sum"}``.
    """
    return LinearModel.fitted_to(model_frame(formula, data, weights, contrasts))


class FStatistic(NamedTuple):
    """The test of all coefficients but the intercept."""

    value: float
    numdf: int
    dendf: int
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(Model):
    """The result of `lm`."""

    @classmethod
    def fitted_to(cls, frame: ModelFrame) -> Self:
        y = frame.numeric_response
        solved = least_squares(frame.design.x, y - frame.offset, frame.weights)
        weights = np.ones(len(y)) if frame.weights is None else frame.weights
        rss = solved.rss if np.count_nonzero(weights) > solved.rank else 0.0
        return cls(frame, y, weights, solved, solved.solution, rss)

    def fit_columns(self, frame: ModelFrame, choices: Sequence[Ints]) -> tuple[Ints, Floats]:
        reduced = reduce_rows(frame.design.x, frame.numeric_response - frame.offset, frame.weights)
        fits = [least_squares(reduced[:, columns], reduced[:, -1]) for columns in choices]
        return np.array([fit.rank for fit in fits]), np.array([fit.rss for fit in fits])

    @property
    def fitted_values(self) -> pd.Series:
        return self.predict()

    @property
    def residuals(self) -> pd.Series:
        return self.y - self.fitted_values

    @property
    def hat_values(self) -> pd.Series:
        """Each row's leverage."""
        return self._by_row(self.prior_weights * self._unscaled_variances(self.frame.design.x))

    @property
    def dispersion(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else np.nan

    @property
    def sigma(self) -> float:
        """The residual standard error."""
        return float(np.sqrt(self.dispersion))

    @property
    def r_squared(self) -> float:
        """Measured from the mean, or as in R from 0 if there is no intercept."""
        explained = self._explained
        return explained / (explained + self.deviance) if explained else 0.0

    @property
    def adj_r_squared(self) -> float:
        if self.rank == self.formula.intercept:
            return 0.0
        df_total = self.nobs - self.formula.intercept
        return 1 - (1 - self.r_squared) * df_total / (self.df_residual or np.nan)

    @property
    def fstatistic(self) -> FStatistic:
        df = self.rank - self.formula.intercept
        with np.errstate(all="ignore"):
            value = float(np.divide(self._explained, df * self.dispersion))
        return FStatistic(
            value, df, self.df_residual, float(special.fdtrc(df, self.df_residual, value))
        )

    @property
    def log_likelihood(self) -> float:
        with np.errstate(divide="ignore"):
            spread = np.log(2 * np.pi * self.deviance / self.nobs)
        log_weights = np.log(self.prior_weights[self.prior_weights > 0]).sum()
        return float(log_weights - self.nobs * (spread + 1)) / 2

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Confidence intervals of the coefficients, from the t distribution."""
        estimates, errors = self.coefficient_table.to_numpy().T[:2, :, None]
        quantiles = special.stdtrit(self.df_residual, tails(level))
        return self._interval_table(estimates + errors * quantiles, level)

    def predict(
        self,
        newdata: pd.DataFrame | None = None,
        *,
        interval: Literal["none", "confidence", "prediction"] = "none",
        level: float = 0.95,
        se_fit: bool = False,
        weights: Any = None,
    ) -> Any:
        """Predict new rows, or the fitted ones. A row with a missing value gives NaN.

        Parameters
        ----------
        weights : array-like of shape (n,), optional
            The weights of the observations that a prediction interval is for: by default 1 for
            new rows, and their own for the fitted ones.

        Returns
        -------
        Series, or with `interval` or `se_fit` a DataFrame of ``fit``, ``lwr``, ``upr``, ``se_fit``.
        """
        require_choice("interval", interval, ["none", "confidence", "prediction"])
        x, fit, index = self._rows_to_predict(newdata)
        if not require_flag("se_fit", se_fit) and interval == "none":
            return pd.Series(fit, index)
        table = {"fit": fit}
        variance = self.dispersion * self._unscaled_variances(x)
        if interval != "none":
            noise: Floats | float = 0.0
            if interval == "prediction":
                own = newdata is None and weights is None
                with np.errstate(divide="ignore"):
                    noise = self.dispersion / (
                        self.prior_weights if own else read_weights(weights, len(x), "weights")
                    )
            half = special.stdtrit(self.df_residual, tails(level)[1]) * np.sqrt(variance + noise)
            table |= {"lwr": fit - half, "upr": fit + half}
        if se_fit:
            table["se_fit"] = np.sqrt(variance)
        return pd.DataFrame(table, index)

    def summary(self) -> Printout:
        """The text of ``summary(fit)``."""
        lines = [
            f"Residual standard error: {significant(self.sigma)} "
            f"on {self.df_residual} degrees of freedom"
        ]
        if (test := self.fstatistic).numdf:
            lines += [
                f"Multiple R-squared: {significant(self.r_squared)}, "
                f"Adjusted R-squared: {significant(self.adj_r_squared)}",
                f"F-statistic: {significant(test.value)} on {test.numdf} and {test.dendf} DF, "
                f"p-value: {significant(test.p_value)}",
            ]
        total = float(self.prior_weights @ np.square(self.y))
        if self.df_residual and self.deviance <= 1e-28 * total:
            lines.append("Essentially perfect fit: the tests are unreliable.")
        return describe(self, f"lm({self.formula})", lines)

    @property
    def _explained(self) -> float:
        return float(np.square(self.solved.effects[self.formula.intercept :]).sum())
