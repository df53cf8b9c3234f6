"""``h2o.grid`` for networks: a Cartesian or random search, in h2o's order and with its seeds."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from parity.models.network.estimators import DeepLearning, DeepLearningClassifier
from parity.models.network.settings import read_seed
from parity.rcore.arrays import Array, Floats
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_choice, require_flag, require_integer
from parity.rcore.work import run_all

# How many repeats in a row end a random search.
_PATIENCE = 10_000


class DeepLearningGrid(REstimator):
    """``h2o.grid("deeplearning")``, then ``h2o.getGrid``; it predicts with the best model.

    Parameters
    ----------
    estimator : DeepLearningClassifier or DeepLearningRegressor, optional
        Holds the options that all models share; a default classifier if None.
    hyper_params : dict
        For each option to search, its values.
    strategy : {"Cartesian", "RandomDiscrete"}
        With `max_models` and `seed`, h2o's ``search_criteria``.
    max_models : int
        How many combinations a random search tries; 0 for all.
    seed : int
        The seed of a random search. Model i, from 0, is fitted with ``seed + i`` unless
        `estimator` has a seed of its own. -1 or None draws one, kept in `seed_`.
    sort_by : {"logloss", "err", "mse"}, optional
        Ranks the models, on the validation rows if there are any. By default the loss.
    n_jobs : int, optional
        Models fitted at once. It changes no number.
    verbose : bool
        Whether to show a progress bar.

    Attributes
    ----------
    models_ : list
        The fitted networks, in the order of the search.
    summary_ : DataFrame
        A row per model, best first: its options and metrics, indexed by its place in `models_`.
    best_model_ : DeepLearningClassifier or DeepLearningRegressor
    best_params_ : dict
    """

    def __init__(
        self,
        estimator: DeepLearning | None = None,
        *,
        hyper_params: Mapping[str, Sequence[Any]] | None = None,
        strategy: str = "Cartesian",
        max_models: int = 0,
        seed: int | None = -1,
        sort_by: str | None = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.hyper_params = hyper_params
        self.strategy = strategy
        self.max_models = max_models
        self.seed = seed
        self.sort_by = sort_by
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any, *, validation_frame: tuple[Any, Any] | None = None) -> Self:
        """Fit every model of the search. The arguments are those of the estimator's `fit`."""
        metrics = ["logloss", "err"] if is_classifier(self._template) else ["mse"]
        sort_by = require_choice("sort_by", self.sort_by, [None, *metrics]) or metrics[0]
        progress = "networks" if require_flag("verbose", self.verbose) else None
        self.seed_ = read_seed(self.seed)
        candidates = self._candidates()
        models = [clone(self._template).set_params(**options) for options in candidates]
        for i, model in enumerate(models):
            if model.seed in (-1, None):
                model.set_params(seed=self.seed_ + i)
        tasks = [(model, X, y, validation_frame) for model in models]
        self.models_ = run_all(_fit_one, tasks, n_jobs=self.n_jobs, progress=progress)
        rows = [o | model.metrics_ for o, model in zip(candidates, self.models_, strict=True)]
        # Equal scores stay in the order of h2o's model names, in which model_10 precedes model_2.
        by_name = sorted(range(len(rows)), key=lambda i: str(i + 1))
        table = pd.DataFrame(rows).rename_axis("model").iloc[by_name]
        self.summary_ = table.sort_values(sort_by, kind="stable")
        best = self.summary_.index[0]
        self.best_model_, self.best_params_ = self.models_[best], candidates[best]
        for name in ("schema_", "classes_", "n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
            if hasattr(self.best_model_, name):
                setattr(self, name, getattr(self.best_model_, name))
        return self

    def predict(self, X: Any) -> Array:
        """The best model's predictions."""
        check_is_fitted(self, "best_model_")
        return self.best_model_.predict(X)

    @available_if(lambda grid: is_classifier(grid._template))
    def predict_proba(self, X: Any) -> Floats:
        """The best model's class probabilities."""
        check_is_fitted(self, "best_model_")
        return self.best_model_.predict_proba(X)

    def score(self, X: Any, y: Any) -> float:
        """The best model's accuracy, or its R²."""
        check_is_fitted(self, "best_model_")
        return self.best_model_.score(X, y)

    def __sklearn_tags__(self) -> Tags:
        return get_tags(self._template)

    @property
    def _template(self) -> DeepLearning:
        return DeepLearningClassifier() if self.estimator is None else self.estimator

    def _candidates(self) -> list[dict[str, Any]]:
        strategy = require_choice("strategy", self.strategy, ["Cartesian", "RandomDiscrete"])
        max_models = require_integer("max_models", self.max_models, low=0)
        space = _read_space(self.hyper_params or {}, self._template)
        sizes = [len(values) for values in space.values()]
        choices: Iterator[tuple[int, ...]]
        if strategy == "RandomDiscrete":
            count = min(max_models or math.prod(sizes), math.prod(sizes))
            choices = itertools.islice(_random_choices(sizes, self.seed_), count)
        elif max_models:
            raise ValueError("max_models needs strategy='RandomDiscrete'")
        else:
            choices = _cartesian_choices(sizes)
        return [
            {name: space[name][index] for name, index in zip(space, choice, strict=True)}
            for choice in choices
        ]


def _fit_one(model: DeepLearning, X: Any, y: Any, validation_frame: Any) -> DeepLearning:
    return model.fit(X, y, validation_frame=validation_frame)


def _read_space(hyper_params: Mapping[str, Any], template: DeepLearning) -> dict[str, list[Any]]:
    """The values of each option, with the options in alphabetical order as h2o walks them."""
    space = {}
    for name in sorted(hyper_params):
        require_choice("an option in hyper_params", name, template.get_params())
        values = hyper_params[name]
        is_list = isinstance(values, list | tuple | range | np.ndarray | pd.Series)
        space[name] = list(values) if is_list else [values]
        if not space[name]:
            raise ValueError(f"hyper_params has no values for {name!r}")
    return space


def _cartesian_choices(sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Every combination, with the first option changing fastest."""
    return (choice[::-1] for choice in itertools.product(*map(range, reversed(sizes))))


def _random_choices(sizes: list[int], seed: int) -> Iterator[tuple[int, ...]]:
    """Combinations drawn at random, until no new one turns up.

    h2o recognises a repeat by a hash. With a list of 31 or more values, different combinations can
    share one, and the later is passed over.
    """
    generator, seen, repeats = JavaRandom(seed), set(), 0
    while repeats < max(_PATIENCE, math.prod(sizes)):
        choice = tuple(generator.below(size) for size in sizes)
        key = 0
        for index, size in zip(choice, sizes, strict=True):
            key = (31 * key + index * size) % 2**32
        repeats = repeats + 1 if key in seen else 0
        if not repeats:
            seen.add(key)
            yield choice


class JavaRandom:
    """The 48-bit congruential generator that the Java specification lays down."""

    _MULTIPLIER = 0x5DEECE66D

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) % 2**48

    def below(self, bound: int) -> int:
        """A uniform integer from 0 to ``bound - 1``."""
        while True:
            self._state = (self._state * self._MULTIPLIER + 11) % 2**48
            bits = self._state >> 17
            if bound.bit_count() == 1:
                return bound * bits >> 31
            if bits - bits % bound + bound <= 2**31:
                return bits % bound
