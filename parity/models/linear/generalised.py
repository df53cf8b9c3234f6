"""R's ``glm``."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import special

from parity.models.linear.frame import ModelFrame, model_frame
from parity.models.linear.model import Model, tails
from parity.models.linear.profile import profile_bounds
from parity.models.linear.summary import describe, significant
from parity.rcore.arrays import Floats, Ints
from parity.rcore.families import Binomial, Family, as_family
from parity.rcore.irls import GlmFit, GlmWarning, fit_glm
from parity.rcore.options import require_choice, require_flag
from parity.rcore.printout import Printout


def glm(
    formula: str,
    data: pd.DataFrame,
    *,
    family: str = "gaussian",
    link: str | None = None,
    weights: Any = None,
    contrasts: Mapping[str, str] | None = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
) -> "GeneralisedLinearModel":
    """Fit a generalised linear model, as R's ``glm``.

    Parameters
    ----------
    formula, data, weights, contrasts
        As for `lm`. A binomial response is a factor (whose first level is failure), a logical,
        a proportion with the trials as weights, or ``cbind(successes, failures)``.
    family : str
        "gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial" or
        "quasipoisson".
    link : str, optional
        R's name of a link other than the family's default, such as "probit".
    epsilon, maxit
        As in ``glm.control``.
    """
    frame = model_frame(formula, data, weights, contrasts)
    return GeneralisedLinearModel.fit_frame(frame, as_family(family, link), epsilon, maxit)


class _Outcome(NamedTuple):
    y: Floats
    weights: Floats
    #: The row totals of a two-column binomial response; otherwise None.
    trials: Floats | None


def _read_outcome(frame: ModelFrame, family: Family) -> _Outcome:
    weights = np.ones(len(frame.index)) if frame.weights is None else frame.weights
    if not isinstance(family, Binomial):
        return _Outcome(frame.numeric_response, weights, None)
    values = frame.response.values
    if values.shape[1:] == (2,):
        if values.min() < 0:
            raise ValueError("the counts of successes and failures must not be negative")
        trials = values.sum(axis=1)
        return _Outcome(values[:, 0] / np.where(trials > 0, trials, 1), weights * trials, trials)
    y = frame.numeric_response if frame.response.levels is None else values > 0
    return _Outcome(np.where(weights > 0, y, 0.0), weights, None)


@dataclass(frozen=True, eq=False, repr=False)
class GeneralisedLinearModel(Model):
    """The result of `glm`. `irls` holds the linear predictor, the means and R's warnings."""

    family: Family
    irls: GlmFit
    trials: Floats
    epsilon: float
    maxit: int

    @classmethod
    def fit_frame(cls, frame: ModelFrame, family: Family, epsilon: float, maxit: int) -> Self:
        y, weights, trials = _read_outcome(frame, family)
        start = None if trials is None else family.link.apply(family.initial_mean(y, trials))
        fit = fit_glm(
            frame.design.x,
            y,
            family,
            weights=weights,
            offset=frame.offset,
            etastart=start,
            epsilon=epsilon,
            maxit=maxit,
        )
        counts = y * (weights if trials is None else trials) if family.name == "binomial" else y
        if family.fixed_dispersion and np.abs(counts - counts.round()).max() > 1e-3:
            warnings.warn(f"non-integer counts in a {family.name} glm", GlmWarning, stacklevel=3)
        trials = np.ones(len(y)) if trials is None else trials
        return cls(
            frame,
            y,
            weights,
            fit.last_step,
            fit.solution,
            fit.deviance,
            family,
            fit,
            trials,
            epsilon,
            maxit,
        )

    def fitted_to(self, frame: ModelFrame) -> Self:
        return self.fit_frame(frame, self.family, self.epsilon, self.maxit)

    def fit_columns(self, frame: ModelFrame, choices: Sequence[Ints]) -> tuple[Ints, Floats]:
        outcome, x = _read_outcome(frame, self.family), frame.design.x
        fits = (self._fit(x[:, columns], frame.offset, outcome=outcome) for columns in choices)
        ranks, deviances = np.reshape([(f.last_step.rank, f.deviance) for f in fits], (-1, 2)).T
        return ranks.astype(np.int64), deviances

    @property
    def iterations(self) -> int:
        return self.irls.iterations

    @property
    def converged(self) -> bool:
        return self.irls.converged

    @property
    def fixed_dispersion(self) -> bool:
        return self.family.fixed_dispersion

    @property
    def fitted_values(self) -> pd.Series:
        return self._by_row(self.irls.mu)

    @property
    def linear_predictors(self) -> pd.Series:
        return self._by_row(self.irls.eta)

    @property
    def residuals(self) -> pd.Series:
        """The deviance residuals, as ``residuals(fit)``."""
        squares = self.prior_weights * self.family.unit_deviances(self.y, self.irls.mu)
        return self._by_row(np.sign(self.y - self.irls.mu) * np.sqrt(np.maximum(squares, 0)))

    @property
    def pearson_residuals(self) -> pd.Series:
        mu = self.irls.mu
        return self._by_row((self.y - mu) * np.sqrt(self.prior_weights / self.family.variance(mu)))

    @cached_property
    def dispersion(self) -> float:
        if self.fixed_dispersion:
            return 1.0
        working = (self.y - self.irls.mu) / self.family.link.slope(self.irls.eta)
        return float(self.irls.working_weights @ np.square(working)) / (self.df_residual or np.nan)

    @cached_property
    def null_deviance(self) -> float:
        """The deviance with only the intercept and the offset, if the model has them."""
        n_rows, link = len(self.y), self.family.link
        if not self.formula.intercept:
            with np.errstate(all="ignore"):
                mu = link.inverse(np.zeros(n_rows) + self.frame.offset)
        elif self.formula.offsets:
            start = link.apply(self.irls.mu)
            return self._fit(np.ones((n_rows, 1)), self.frame.offset, start).deviance
        else:
            mu = np.full(n_rows, np.average(self.y, weights=self.prior_weights))
        with np.errstate(all="ignore"):
            return float(self.prior_weights @ self.family.unit_deviances(self.y, mu))

    @property
    def bic(self) -> float:
        """Unlike for ``lm``, R counts rows of weight 0 here."""
        return float(np.log(len(self.y))) * self.n_parameters - 2 * self.log_likelihood

    @property
    def df_null(self) -> int:
        return self.nobs - self.formula.intercept

    @cached_property
    def log_likelihood(self) -> float:
        """NaN for a quasi family, which has no likelihood."""
        if self.family.name.startswith("quasi"):
            return np.nan
        with np.errstate(all="ignore"):
            return self.family.log_likelihood(self.y, self.irls.mu, self.prior_weights, self.trials)

    def confint(
        self, level: float = 0.95, *, method: Literal["profile", "wald"] = "profile"
    ) -> pd.DataFrame:
        """Intervals by profile likelihood, as ``confint``, or Wald's, as ``confint.default``."""
        estimates, errors = self.coefficient_table.to_numpy().T[:2]
        if require_choice("method", method, ["profile", "wald"]) == "wald":
            bounds = estimates[:, None] + np.outer(errors, special.ndtri(tails(level)))
        else:
            bounds = profile_bounds(self, self._fit, self.irls.eta, tails(level))
        return self._interval_table(bounds, level)

    def predict(
        self,
        newdata: pd.DataFrame | None = None,
        *,
        type: Literal["link", "response"] = "link",
        se_fit: bool = False,
    ) -> Any:
        """Predict new rows, or the fitted ones: as in R, on the scale of the link by default.

        Returns a Series, or with `se_fit` a DataFrame of ``fit`` and ``se_fit``.
        """
        as_mean = require_choice("type", type, ["link", "response"]) == "response"
        x, eta, index = self._rows_to_predict(newdata)
        fit = self.family.link.inverse(eta) if as_mean else eta
        if not require_flag("se_fit", se_fit):
            return pd.Series(fit, index)
        errors = np.sqrt(self.dispersion * self._unscaled_variances(x))
        if as_mean:
            errors *= np.abs(self.family.link.slope(eta))
        return pd.DataFrame({"fit": fit, "se_fit": errors}, index)

    def summary(self) -> Printout:
        """The text of ``summary(fit)``."""
        lines = [
            f"(Dispersion parameter taken to be {significant(self.dispersion, 7)})",
            f"Null deviance: {significant(self.null_deviance, 5)} on {self.df_null} DF",
            f"Residual deviance: {significant(self.deviance, 5)} on {self.df_residual} DF",
            f"AIC: {significant(self.aic, 5)}",
            f"Number of Fisher Scoring iterations: {self.iterations}",
            *self.irls.messages,
        ]
        call = f"glm({self.formula}, family = {self.family.name}({self.family.link.name}))"
        return describe(self, call, lines)

    def _fit(
        self,
        x: Floats,
        offset: Floats | float,
        etastart: Floats | None = None,
        outcome: _Outcome | None = None,
    ) -> GlmFit:
        y, weights = (self.y, self.prior_weights) if outcome is None else outcome[:2]
        return fit_glm(
            x,
            y,
            self.family,
            weights=weights,
            offset=offset,
            etastart=etastart,
            epsilon=self.epsilon,
            maxit=self.maxit,
        )
