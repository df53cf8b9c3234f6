"""`PlsRegressor` and `PlsClassifier`."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.base import ClassifierMixin, RegressorMixin

from parity.models.pls.fit import PlsFit, fit_pls
from parity.rcore.arrays import Array, Floats
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_choice, require_flag, require_integer
from parity.rcore.response import read_numbers
from parity.rcore.sums import r_sd

Algorithm = Literal["kernelpls", "oscorespls"]


class _Pls(REstimator):
    fit_: PlsFit
    ncomp: int | None
    method: Algorithm
    scale: bool

    def _fit_responses(self, values: Floats, responses: Floats) -> Self:
        x = expand(self.schema_, values)
        self.column_names_ = expanded_names(self.schema_)
        if len(x) < 2:
            raise ValueError("partial least squares needs at least 2 rows, but X has 1 sample")
        most = min(len(x) - 1, x.shape[1])
        wanted = most if self.ncomp is None else self.ncomp
        self.ncomp_ = require_integer(
            f"with {x.shape[1]} feature(s), ncomp", wanted, low=1, high=most
        )
        method = require_choice("method", self.method, ("kernelpls", "oscorespls"))
        scales = r_sd(x) if require_flag("scale", self.scale) else np.ones(x.shape[1])
        if not scales.all():
            name = self.column_names_[scales.argmin()]
            raise ValueError(f"column {name!r} is constant, so it cannot be scaled")
        self.fit_ = fit_pls(x, responses, self.ncomp_, scales, nipals=method == "oscorespls")
        return self

    def _responses(self, X: Any, ncomp: int | None) -> Floats:
        values = self._new_predictors(X)
        wanted = self.ncomp_ if ncomp is None else ncomp
        ncomp = require_integer("ncomp", wanted, low=1, high=self.ncomp_)
        return self.fit_.predict(expand(self.schema_, values), ncomp)

    @property
    def explained_variance_(self) -> Floats:
        """R's ``explvar``: the percentage of the predictors' variance in each component."""
        return 100 * self.fit_.x_variance / self.fit_.x_total_variance

    def var_imp(self) -> pd.DataFrame:
        """caret's ``varImp``, with one column per response.

        Each component's absolute change to a coefficient, averaged with weights proportional to
        the component's reduction of the training error.
        """
        self._require_fitted()
        changes = np.abs(np.diff(self.fit_.coefficients, axis=0, prepend=0))
        shares = self.fit_.y_variance / self.fit_.y_variance.sum(axis=1, keepdims=True)
        importances = np.einsum("apm,ma->pm", changes, shares)
        if importances.shape[1] > 2:
            return pd.DataFrame(importances, self.column_names_, self.classes_)
        return pd.DataFrame({"Overall": importances[:, 0]}, self.column_names_)


class PlsRegressor(RegressorMixin, _Pls):
    """R's ``pls::plsr(y ~ ., ncomp, method, scale)``.

    Parameters
    ----------
    ncomp : int, optional
        The number of components; by default as many as the data allow.
    method : {"kernelpls", "oscorespls"}
        With one response they are the same model.
    scale : bool
        Whether to divide each predictor by its standard deviation.

    Attributes
    ----------
    ncomp_ : int
    coef_ : ndarray of shape (n_columns,)
        With `ncomp_` components, in the predictors' own units.
    intercept_ : float
    column_names_ : list of str
        The predictors, with factors as contrasts.
    fit_ : PlsFit
        Scores, loadings, and R's coefficients for every number of components.
    """

    def __init__(
        self, *, ncomp: int | None = None, method: Algorithm = "kernelpls", scale: bool = False
    ) -> None:
        self.ncomp = ncomp
        self.method = method
        self.scale = scale

    def fit(self, X: Any, y: Any) -> Self:
        values = self._fit_predictors(X)
        self._fit_responses(values, read_numbers(y, len(values))[:, None])
        slopes, intercepts = self.fit_.linear_form(self.ncomp_)
        self.coef_, self.intercept_ = slopes[:, 0], float(intercepts[0])
        return self

    def predict(self, X: Any, ncomp: int | None = None) -> Floats:
        """Predictions of shape (n,) from the first `ncomp` components; by default from all."""
        return self._responses(X, ncomp)[:, 0]


class PlsClassifier(ClassifierMixin, _Pls):
    """R's ``caret::plsda(x, y, ncomp)``: partial least squares on one 0/1 column per class.

    Parameters
    ----------
    ncomp : int or None
        The number of components; None for as many as the data allow.
    method : {"kernelpls", "oscorespls"}
        They differ only with several classes, when R's iteration for the second does not converge.
    scale : bool
        Whether to divide each predictor by its standard deviation.

    Attributes
    ----------
    ncomp_ : int
    coef_ : ndarray of shape (n_classes, n_columns)
        With `ncomp_` components, in the predictors' own units.
    intercept_ : ndarray of shape (n_classes,)
    column_names_ : list of str
        The predictors, with factors as contrasts.
    fit_ : PlsFit
        Scores, loadings, and R's coefficients for every number of components.
    """

    def __init__(
        self, *, ncomp: int | None = 2, method: Algorithm = "kernelpls", scale: bool = False
    ) -> None:
        self.ncomp = ncomp
        self.method = method
        self.scale = scale

    def fit(self, X: Any, y: Any) -> Self:
        values = self._fit_predictors(X)
        codes = self._fit_classes(y, len(values))
        self._fit_responses(values, np.eye(len(self.classes_))[codes])
        slopes, self.intercept_ = self.fit_.linear_form(self.ncomp_)
        self.coef_ = slopes.T
        return self

    def predict(self, X: Any, ncomp: int | None = None) -> Array:
        """The class whose column has the largest prediction, the first on a tie."""
        codes = self._responses(X, ncomp).argmax(axis=1)
        return self.classes_[codes]

    def predict_proba(self, X: Any, ncomp: int | None = None) -> Floats:
        """The softmax of the predicted columns, of shape (n, n_classes).

        They rank rows well, but are not calibrated: with two classes they seldom leave 0.27-0.73.
        """
        return softmax(self._responses(X, ncomp), axis=1)
