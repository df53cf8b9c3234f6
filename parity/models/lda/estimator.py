"""The estimator for ``MASS::lda``."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, TransformerMixin

from parity.models.lda.fit import fit_lda
from parity.models.lda.max_col import max_col
from parity.rcore.arrays import Array, Floats
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.products import product
from parity.rcore.random import RandomState, as_stream


class LdaClassifier(ClassifierMixin, TransformerMixin, REstimator):
    """``MASS::lda(y ~ ., data)``: normal classes with one covariance matrix.

    Parameters
    ----------
    prior : sequence or mapping of float, optional
        The probability of each class, in the order of `classes_` or by label; by default its share
        of the rows. It also weights the classes when the discriminants are chosen.
    tol : float
        A column whose standard deviation within classes is below this is refused, and such a
        combination of standardised columns is dropped with a warning.
    method : {"moment", "mle"}
        Unbiased or maximum-likelihood variances.
    random_state : int or RRandom, optional
        Fitting draws nothing. `predict` settles near ties from a copy of this stream.

    Attributes
    ----------
    prior_, counts_ : Series
        By class.
    means_ : DataFrame of shape (n_classes, n_columns)
        A factor has one column per contrast.
    scaling_ : DataFrame of shape (n_columns, n_discriminants)
        The coefficients of the linear discriminants LD1, LD2, ...
    svd_ : ndarray of shape (n_discriminants,)
        The ratio of between-class to within-class standard deviation on each.
    """

    _drop_empty_classes = True

    def __init__(
        self,
        *,
        prior: Any = None,
        tol: float = 1e-4,
        method: Literal["moment", "mle"] = "moment",
        random_state: RandomState = None,
    ) -> None:
        self.prior = prior
        self.tol = tol
        self.method = method
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on X of shape (n_rows, n_features), which may hold factors."""
        unbiased = require_choice("method", self.method, ["moment", "mle"]) == "moment"
        tol = require_number("tol", self.tol, above=0)
        values = self._fit_predictors(X)
        codes = self._fit_classes(y, len(values))
        counts, names = np.bincount(codes), expanded_names(self.schema_)
        prior = counts / len(codes) if self.prior is None else self._read_prior(self.prior)
        x = np.asfortranarray(expand(self.schema_, values))
        fit = fit_lda(x, codes, prior, names, tol=tol, unbiased=unbiased)
        self._stream = self._start_stream(self.random_state).copy()
        self._fit, self._prior, self.svd_ = fit, prior, fit.svd
        self.prior_, self.counts_ = (pd.Series(v, index=self.classes_) for v in (prior, counts))
        self.means_ = pd.DataFrame(fit.means, index=self.classes_, columns=names)
        self.scaling_ = pd.DataFrame(fit.scaling, index=names, columns=self.get_feature_names_out())
        return self

    def transform(self, X: Any, *, prior: Any = None, dimen: int | None = None) -> Floats:
        """The scores on the first `dimen` discriminants, centred on the mean under `prior`."""
        return self._project(X, prior, dimen)[0]

    def predict_proba(self, X: Any, *, prior: Any = None, dimen: int | None = None) -> Floats:
        """Posterior probabilities of shape (n_rows, n_classes), under another prior if given."""
        scores, centroids, weights = self._project(X, prior, dimen)
        with np.errstate(divide="ignore"):
            offsets = np.log(weights) - (centroids**2).sum(axis=1) / 2
        # A row per class, since numpy reduces across long rows much faster than along short ones.
        log_odds = centroids @ scores.T + offsets[:, None]
        odds = np.exp(log_odds - log_odds.max(axis=0))
        return np.ascontiguousarray((odds / odds.sum(axis=0)).T)

    def predict(
        self,
        X: Any,
        *,
        prior: Any = None,
        dimen: int | None = None,
        random_state: RandomState = None,
    ) -> Array:
        """The most probable class. An `RRandom` as `random_state` ends where R's stream does."""
        posterior = self.predict_proba(X, prior=prior, dimen=dimen)
        stream = self._stream.copy() if random_state is None else as_stream(random_state)
        return self.classes_[max_col(posterior, stream.state)]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the columns of `transform`."""
        self._require_fitted()
        return np.array([f"LD{k + 1}" for k in range(len(self.svd_))], dtype=object)

    def _project(self, X: Any, prior: Any, dimen: int | None) -> tuple[Floats, Floats, Floats]:
        """The scores of the rows and of the class means, and the prior in force."""
        values = self._new_predictors(X)
        weights = self._prior if prior is None else self._read_prior(prior)
        count = None if dimen is None else require_integer("dimen", dimen, low=1)
        centre, scaling = weights @ self._fit.means, self._fit.scaling[:, :count]
        scores = product(expand(self.schema_, values) - centre, scaling)
        return scores, (self._fit.means - centre) @ scaling, weights

    def _read_prior(self, prior: Any) -> Floats:
        classes = self.classes_.tolist()
        if isinstance(prior, Mapping | pd.Series):
            if set(prior.keys()) != set(classes):
                raise ValueError(f"prior must name the classes {classes}, not {list(prior.keys())}")
            prior = [prior[label] for label in classes]
        if np.shape(prior) != (len(classes),):
            raise ValueError(f"prior needs one probability for each of {classes}, not {prior!r}")
        weights = np.array([require_number("prior", value, low=0) for value in prior])
        if round(weights.sum(), 5) != 1:
            raise ValueError(f"prior must sum to 1, not {weights.sum():g}")
        return weights
