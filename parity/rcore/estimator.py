"""The base of every estimator: scikit-learn's conventions over R's data rules."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from parity.rcore.arrays import Floats, Ints
from parity.rcore.frame import Schema, read_new_predictors, read_predictors
from parity.rcore.random import RandomState, RRandom, as_stream
from parity.rcore.response import read_classes


class REstimator(BaseEstimator):
    """Reads X, y and ``random_state`` once for all models.

    Attributes
    ----------
    schema_ : Schema
        Names and factor levels of the predictors.
    classes_ : ndarray of shape (n_classes,)
        For a classifier, the levels of y in R's order; `predict_proba` follows it.
    seed_ : int
        For a fit that draws, the seed its stream began with, also when that was drawn afresh.
    """

    # Where R packages differ in what they accept.
    _allow_missing: ClassVar[bool] = False
    _drop_unused_levels: ClassVar[bool] = False
    _unseen_level_is_missing: ClassVar[bool] = False
    _drop_empty_classes: ClassVar[bool] = False

    schema_: Schema

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "__init__" in vars(cls):
            cls.__init__ = _refusing_other_options(cls.__init__)  # type: ignore[method-assign]
        if "fit" in vars(cls):
            cls.fit = _all_or_nothing(cls.fit)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._allow_missing
        return tags

    def _fit_predictors(self, X: Any) -> Floats:
        """Record the training columns, and return them as `read_predictors` does."""
        schema, values = read_predictors(
            X, allow_missing=self._allow_missing, drop_unused_levels=self._drop_unused_levels
        )
        self.schema_, self.n_features_in_ = schema, values.shape[1]
        if isinstance(X, pd.DataFrame) and X.columns.tolist() == schema.names:
            self.feature_names_in_ = np.array(schema.names, dtype=object)
        return values

    def _fit_classes(self, y: Any, n_rows: int) -> Ints:
        """Record `classes_`, and return each row's class as a code from 0."""
        factor = read_classes(y, n_rows, drop_empty_classes=self._drop_empty_classes)
        self.classes_ = factor.levels
        return factor.codes

    def _start_stream(self, random_state: RandomState) -> RRandom:
        stream = as_stream(random_state)
        self.seed_ = stream.seed
        return stream

    def _new_predictors(self, X: Any) -> Floats:
        """Check that X has the training columns, and code it as they were."""
        self._require_fitted()
        if not self._surely_has_training_columns(X):
            if not isinstance(X, pd.DataFrame) and not self.schema_.has_factors:
                _, X = read_predictors(X, allow_missing=True)
            validate_data(self, X, reset=False, skip_check_array=True)
        return read_new_predictors(
            X,
            self.schema_,
            allow_missing=self._allow_missing,
            unseen_as_missing=self._unseen_level_is_missing,
        )

    def _require_fitted(self) -> None:
        if not hasattr(self, "schema_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first")

    def _surely_has_training_columns(self, X: Any) -> bool:
        """Spare the usual case scikit-learn's check, which costs more than predicting a row."""
        if hasattr(self, "feature_names_in_"):
            return isinstance(X, pd.DataFrame) and X.columns.tolist() == self.schema_.names
        return isinstance(X, np.ndarray) and X.shape[1:] == (self.n_features_in_,)


def _refusing_other_options(constructor: Callable[..., None]) -> Callable[..., None]:
    supported = list(inspect.signature(constructor).parameters)[1:]

    @wraps(constructor)
    def checked(self: Any, *values: Any, **options: Any) -> None:
        for name in options.keys() - supported:
            raise TypeError(
                f"the option {name!r} is not supported by {type(self).__name__}; "
                f"its options are {', '.join(supported)}"
            )
        constructor(self, *values, **options)

    return checked


def _all_or_nothing(fit: Callable[..., Any]) -> Callable[..., Any]:
    """Keep a model from mixing two fits: a failed or interrupted fit leaves it unfitted."""

    @wraps(fit)
    def guarded(self: REstimator, *data: Any, **options: Any) -> Any:
        _forget_fit(self)
        try:
            return fit(self, *data, **options)
        except BaseException:
            _forget_fit(self)
            raise

    return guarded


def _forget_fit(estimator: REstimator) -> None:
    fitted = [name for name in vars(estimator) if name.endswith("_") and not name.startswith("__")]
    for name in fitted:
        delattr(estimator, name)
