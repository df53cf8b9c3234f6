"""What the four glmnet estimators share: reading the data, and predicting from a path."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from parity.models.glmnet.fit import Data, fit_path
from parity.models.glmnet.options import PathOptions, read_options, read_penalties
from parity.models.glmnet.path import Path, to_classes, to_probabilities
from parity.rcore.arrays import Array, Floats
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.estimator import REstimator
from parity.rcore.factors import as_label
from parity.rcore.products import product
from parity.rcore.response import read_numbers, read_weights


class PathEstimator(REstimator, ABC):
    """A fitted path. Wherever ``s`` is a vector, results gain a last axis over it."""

    s: Any
    path_: Path

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the path. Factors in X become the columns of R's ``model.matrix``."""
        values = self._fit_predictors(X)
        n = len(values)
        response, labels = self._read_response(y, n)
        self.coef_names_ = expanded_names(self.schema_)
        columns = np.require(expand(self.schema_, values).T, requirements="C")
        data = Data(columns, response, read_weights(sample_weight, n), labels)
        path = self.path_ = self._fit_path(data, read_options(self, self.coef_names_))
        whole = _without_single_predictor(path.coefficients.transpose(1, 2, 0))
        self.intercept_path_, self.coef_path_ = whole[..., 0, :], whole[..., 1:, :]
        self.lambda_path_, self.dev_ratio_, self.df_ = path.lambdas, path.dev_ratio, path.df
        self.nulldev_, self.npasses_ = path.null_deviance, path.n_passes
        chosen = path.at(self._penalties(self.s))
        if len(chosen) != 1:
            raise ValueError(f"s must be one value, not {self.s!r}; predict takes several")
        self._chosen = self.s, chosen
        at_s = _without_single_predictor(chosen[0])
        self.intercept_, self.coef_ = at_s[..., 0][()], at_s[..., 1:]
        return self

    def coef(self, s: Any = None) -> Floats:
        """R's ``coef(fit, s)``: the intercept, then the coefficients of `coef_names_`.

        The shape is (1 + p,), or (n_classes, 1 + p) for three classes or more.
        """
        self._require_fitted()
        coefficients = _without_single_predictor(self._coefficients(s).transpose(1, 2, 0))
        return (coefficients if np.ndim(s) else coefficients[..., 0]).copy()

    @abstractmethod
    def _read_response(self, y: Any, n_rows: int) -> tuple[Array, tuple[str, ...]]:
        """y as numbers or class codes, and the classes' labels."""

    def _fit_path(self, data: Data, options: PathOptions) -> Path:
        return fit_path(data, options)

    def _penalties(self, s: Any) -> Floats:
        return self.path_.lambdas[-1:] if s is None else read_penalties("s", s)

    def _coefficients(self, s: Any) -> Floats:
        if s is None and self.s is self._chosen[0]:
            return self._chosen[1]
        return self.path_.at(self._penalties(self.s if s is None else s))

    def _link(self, X: Any, s: Any) -> Floats:
        """Linear predictors of shape (n, k), or (n, k, len(s))."""
        values = self._new_predictors(X)
        coefficients = self._coefficients(s)
        by_column = coefficients.T.reshape(coefficients.shape[2], -1)
        link = product(expand(self.schema_, values), by_column[1:]) + by_column[0]
        return link.reshape(len(link), -1, len(coefficients)) if np.ndim(s) else link


class PathRegressor(RegressorMixin, PathEstimator):
    def predict(self, X: Any, s: Any = None) -> Floats:
        """Predictions at λ = `s`, by default the estimator's."""
        return self._link(X, s)[:, 0]

    def _read_response(self, y: Any, n_rows: int) -> tuple[Array, tuple[str, ...]]:
        return read_numbers(y, n_rows), ()


class PathClassifier(ClassifierMixin, PathEstimator):
    def decision_function(self, X: Any, s: Any = None) -> Floats:
        """R's ``type = "link"``: the second class's log-odds, or a column for each of several."""
        link = self._link(X, s)
        return link[:, 0] if link.shape[1] == 1 else link

    def predict_proba(self, X: Any, s: Any = None) -> Floats:
        """R's ``type = "response"``, with a column for each of `classes_`."""
        return to_probabilities(self._link(X, s))

    def predict(self, X: Any, s: Any = None) -> Array:
        """R's ``type = "class"`` at λ = `s`, by default the estimator's."""
        codes = to_classes(self._link(X, s))
        return self.classes_[codes]

    def _read_response(self, y: Any, n_rows: int) -> tuple[Array, tuple[str, ...]]:
        codes = self._fit_classes(y, n_rows)
        labels = tuple(map(as_label, self.classes_))
        counts = np.bincount(codes)
        if 1 < counts.min() < 8:
            warnings.warn(f"class {labels[counts.argmin()]!r} has fewer than 8 rows", stacklevel=4)
        return codes, labels


def _without_single_predictor(array: Floats) -> Floats:
    return array[0] if len(array) == 1 else array
