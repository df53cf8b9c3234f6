"""Regression and logistic regression on principal components."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from parity.models.linear.inference import coefficient_table
from parity.models.pcr.components import PrincipalComponents, decompose
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.estimator import REstimator
from parity.rcore.families import BINOMIAL, logistic
from parity.rcore.frame import Column, Schema
from parity.rcore.irls import fit_glm
from parity.rcore.options import require_integer
from parity.rcore.products import product
from parity.rcore.response import read_numbers, read_weights


class _OnComponents(REstimator):
    scale: bool
    pca_: PrincipalComponents

    def _fit_components(self, values: Floats) -> None:
        if len(values) < 2:
            raise ValueError("principal components need at least 2 rows, but X has 1 sample")
        schema = self.schema_
        if schema.has_factors:
            schema = Schema(tuple(map(Column, expanded_names(schema))))
        self.pca_ = decompose(expand(self.schema_, values), schema, scale=self.scale)

    def _training_scores(self, components: Ints) -> Floats:
        """Components that are rounding noise get scores of 0, so that nothing is fitted to them."""
        informative = components < self.pca_.n_informative
        return self.pca_.standardised @ (self.pca_.axes[:, components] * informative)

    def _count(self, name: str, value: Any) -> int:
        n_rows, n_columns = self.pca_.standardised.shape
        most = min(n_rows - 1, n_columns)
        return most if value is None else require_integer(name, value, low=1, high=most)

    def _new_columns(self, X: Any) -> Floats:
        values = self._new_predictors(X)
        return expand(self.schema_, values)


class PcrClassifier(ClassifierMixin, _OnComponents):
    """Logistic regression on principal components: ``prcomp``, then a binomial ``glm``.

    Parameters
    ----------
    ncomp : int or sequence of int, optional
        How many leading components to use, all by default; or their numbers as R names them,
        so that ``[1, 2, 7]`` is ``y ~ PC1 + PC2 + PC7``.
    scale : bool, default False
        ``prcomp``'s ``scale.``: scale each column to unit variance first.
    epsilon, maxit
        As in ``glm.control``.

    Attributes
    ----------
    pca_ : PrincipalComponents
    component_names_ : list of str
    glm_ : GlmFit
        The fit to the scores, with its number of iterations and R's warnings.
    coef_ : ndarray of shape (1, n_columns)
    intercept_ : ndarray of shape (1,)
        The same model in terms of the original columns.
    deviance_, null_deviance_, aic_ : float
    df_residual_, df_null_ : int
    """

    def __init__(
        self,
        *,
        ncomp: int | Sequence[int] | None = None,
        scale: bool = False,
        epsilon: float = 1e-8,
        maxit: int = 25,
    ) -> None:
        self.ncomp = ncomp
        self.scale = scale
        self.epsilon = epsilon
        self.maxit = maxit

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to two classes. Weights go to ``glm``; ``prcomp`` has none."""
        values = self._fit_predictors(X)
        outcome = self._fit_classes(y, len(values)).astype(float)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} classes"
            )
        weights = read_weights(sample_weight, len(values))
        self._fit_components(values)
        components = self._chosen_components()
        design = np.column_stack([np.ones(len(values)), self._training_scores(components)])
        fit = fit_glm(design, outcome, weights=weights, epsilon=self.epsilon, maxit=self.maxit)

        self.glm_, self.component_names_ = fit, [f"PC{k + 1}" for k in components]
        self.coef_ = (self.pca_.axes[:, components] @ fit.solution[1:] / self.pca_.scale)[None]
        self.intercept_ = fit.solution[:1] - self.coef_ @ self.pca_.center
        base_rate = np.full(len(outcome), weights @ outcome / weights.sum())
        self.deviance_ = fit.deviance
        self.null_deviance_ = float(weights @ BINOMIAL.unit_deviances(outcome, base_rate))
        log_likelihood = BINOMIAL.log_likelihood(outcome, fit.mu, weights, np.ones(len(outcome)))
        self.aic_ = 2 * (fit.last_step.rank - log_likelihood)
        self.df_null_ = int(np.count_nonzero(weights)) - 1
        self.df_residual_ = self.df_null_ + 1 - fit.last_step.rank
        return self

    @property
    def coefficient_table_(self) -> pd.DataFrame:
        """``coef(summary(fit))``: each component's estimate, standard error, z and p."""
        self._require_fitted()
        names = ["(Intercept)", *self.component_names_]
        return coefficient_table(names, self.glm_.solution, self.glm_.last_step)

    def decision_function(self, X: Any) -> Floats:
        """The log odds of the second class, of shape (n,)."""
        return product(self._new_columns(X), self.coef_[0]) + self.intercept_[0]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, of shape (n, 2)."""
        second = logistic(self.decision_function(X))
        return np.column_stack([1 - second, second])

    def predict(self, X: Any) -> Array:
        """The second class where its probability is above 0.5, and the first elsewhere."""
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(np.intp)]

    def _chosen_components(self) -> Ints:
        listed: Any = self.ncomp
        if np.ndim(listed) == 0:
            return np.arange(self._count("ncomp", listed))
        numbers = [self._count("each component in ncomp", number) for number in listed]
        if not numbers or len(set(numbers)) < len(numbers):
            raise ValueError(f"ncomp must list distinct components, not {listed!r}")
        return np.array(numbers) - 1


class PcrRegressor(RegressorMixin, _OnComponents):
    """Principal component regression, as ``pls::pcr``.

    Parameters
    ----------
    ncomp : int, optional
        The number of components; by default the most possible, min(n - 1, n_columns).
    scale : bool, default False
        Scale each column to unit variance first.

    Attributes
    ----------
    pca_ : PrincipalComponents
    ncomp_ : int
    coef_ : ndarray of shape (n_columns,)
    intercept_ : float
        In the units of the original columns. R's ``coef`` is ``coef_ * pca_.scale``.
    coef_path_ : ndarray of shape (n_columns, ncomp_)
    intercept_path_ : ndarray of shape (ncomp_,)
        The same for 1, 2, ... components.
    explained_variance_ : ndarray of shape (ncomp_,)
        ``explvar``: the percentage of the variance of X in each component.
    """

    def __init__(self, *, ncomp: int | None = None, scale: bool = False) -> None:
        self.ncomp = ncomp
        self.scale = scale

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the models of 1 to `ncomp` components."""
        values = self._fit_predictors(X)
        response = read_numbers(y, len(values))
        self._fit_components(values)
        self.ncomp_ = self._count("ncomp", self.ncomp)
        pca, mean = self.pca_, response.mean()
        # Scores are orthogonal, so each component's slope is that of a regression on it alone.
        scores = self._training_scores(np.arange(self.ncomp_))
        squares = np.einsum("ij,ij->j", scores, scores)
        slopes = (response - mean) @ scores / np.where(squares > 0, squares, 1)
        self.coef_path_ = (pca.axes[:, : self.ncomp_] * slopes).cumsum(axis=1) / pca.scale[:, None]
        self.intercept_path_ = mean - pca.center @ self.coef_path_
        self.coef_, self.intercept_ = self.coef_path_[:, -1], float(self.intercept_path_[-1])
        self.explained_variance_ = 100 * pca.sdev[: self.ncomp_] ** 2 / (pca.sdev @ pca.sdev or 1)
        return self

    def predict(self, X: Any, ncomp: int | None = None) -> Floats:
        """Predictions of shape (n,), from all fitted components or from the first `ncomp`."""
        columns = self._new_columns(X)
        used = self.ncomp_ if ncomp is None else ncomp
        last = require_integer("ncomp", used, low=1, high=self.ncomp_) - 1
        return product(columns, self.coef_path_[:, last]) + self.intercept_path_[last]
