"""caret's "glm": logistic regression for two classes, least squares for numbers. No tuning."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.models.linear.inference import coefficient_table
from parity.rcore.arrays import Array, Floats
from parity.rcore.factors import Factor
from parity.rcore.families import Family, as_family
from parity.rcore.irls import GlmFit, fit_glm
from parity.rcore.options import require_choice
from parity.rcore.products import product
from parity.rcore.random import RRandom
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows

_OPTIONS = ("family", "link", "epsilon", "maxit")


@dataclass(frozen=True)
class GlmModel:
    """``glm(y ~ .)`` on numeric columns. `classes_` is empty for a regression."""

    irls: GlmFit
    family: Family
    rows: Rows
    classes_: Array

    @property
    def coefficient_table(self) -> pd.DataFrame:
        """``coef(summary(fit))``."""
        fit, names = self.irls, ["(Intercept)", *self.rows.schema.names]
        if self.family.fixed_dispersion:
            return coefficient_table(names, fit.solution, fit.last_step)
        df = int(np.count_nonzero(fit.working_weights)) - fit.last_step.rank
        residuals = (_response(self.rows) - fit.mu) / self.family.link.slope(fit.eta)
        dispersion = float(fit.working_weights @ residuals**2) / (df or np.nan)
        return coefficient_table(names, fit.solution, fit.last_step, dispersion, df)

    def predict(self, X: Any) -> Array:
        """The mean; or the second class where its probability is at least 0.5."""
        means = self._means(X)
        return self.classes_[(means >= 0.5).astype(np.intp)] if self.classes_.size else means

    def predict_proba(self, X: Any) -> Floats:
        second = self._means(X)
        return np.column_stack([1 - second, second])

    def _means(self, X: Any) -> Floats:
        solution = self.irls.solution
        return self.family.link.inverse(product(np.asarray(X), solution[1:]) + solution[0])


class Glm(Method):
    takes_several_classes = False
    takes_one_class = takes_weights = True

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        return [{}]

    def fit(self, rows: Rows, tune: Tune, context: Context) -> GlmModel:
        options = {
            require_choice("glm's option", k, _OPTIONS): v for k, v in context.options.items()
        }
        default = "binomial" if rows.n_classes else "gaussian"
        family = as_family(options.pop("family", default), options.pop("link", None))
        design = np.column_stack([np.ones(len(rows)), rows.values])
        fit = fit_glm(design, _response(rows), family, weights=rows.weights, **options)
        return GlmModel(fit, family, rows, rows.classes)

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        """The absolute z or t values."""
        return model.coefficient_table.iloc[1:, 2].abs().to_frame("Overall")


def _response(rows: Rows) -> Floats:
    return rows.outcome.codes.astype(float) if isinstance(rows.outcome, Factor) else rows.outcome


METHOD = Glm()
