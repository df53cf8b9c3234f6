"""`GbmClassifier` and `GbmRegressor`."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from parity.models.gbm.boosting import Settings, fit_boosted
from parity.models.gbm.cross_validation import cross_validate, draw_folds, first_minimum
from parity.models.gbm.losses import KINDS
from parity.models.gbm.out_of_bag import best_out_of_bag
from parity.models.gbm.trees import partial_dependence, relative_influence, tree_table
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.rcore.random import RandomState
from parity.rcore.response import read_numbers, read_weights

TreeCounts = int | Sequence[int] | Ints | None
Monotone = Sequence[int] | Mapping[str, int] | None

_MOST_SPLITS = 49
_MOST_LEVELS = 1024


class _Gbm(REstimator):
    """What the classifier and the regressor share; `GbmClassifier` describes the options."""

    _allow_missing = True
    _drop_unused_levels = True
    _unseen_level_is_missing = True
    _distributions: ClassVar[tuple[str, ...]]

    distribution: str
    var_monotone: Monotone
    n_trees: int
    interaction_depth: int
    n_minobsinnode: int
    shrinkage: float
    bag_fraction: float
    train_fraction: float
    cv_folds: int
    verbose: bool
    n_cores: int | None
    n_jobs: int | None
    random_state: RandomState

    def _fit(
        self,
        x: Floats,
        y: Floats,
        sample_weight: Any,
        *,
        alpha: float = 0.0,
        stratify: bool = False,
    ) -> Self:
        weights = read_weights(sample_weight, len(y))
        settings = self._settings(alpha)
        fraction = require_number("train_fraction", self.train_fraction, above=0, high=1)
        n_train = int(fraction * len(y))
        n_folds = require_integer("cv_folds", self.cv_folds, low=0)
        if self.n_cores is not None:
            require_integer("n_cores", self.n_cores, low=1)
        verbose = require_flag("verbose", self.verbose)
        values = np.ascontiguousarray(x.T)
        self._ranges = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        for variable in np.flatnonzero(np.isnan(self._ranges[0])):
            raise ValueError(f"column {self.schema_.names[variable]!r} has only missing values")
        stream = self._start_stream(self.random_state)

        self.cv_error_ = self.cv_fitted_ = None
        if n_folds > 1:
            strata = (y[:n_train] * stratify).astype(np.int64)
            cv = cross_validate(
                values,
                y,
                weights,
                draw_folds(strata, n_folds, stream),
                settings,
                stream,
                n_jobs=self.n_jobs,
                progress="gbm folds" if verbose else None,
            )
            self.cv_error_, self.cv_fitted_ = cv.error, cv.fitted
            if self.n_cores == 1:
                stream.state[:] = cv.last_stream.state

        progress = "gbm trees" if verbose else None
        self.model_ = fit_boosted(values, y, weights, n_train, settings, stream, progress=progress)
        self.init_f_, self.fit_ = self.model_.start, self.model_.scores
        self.train_error_, valid_error, self.oobag_improve_ = self.model_.curves
        self.valid_error_ = valid_error if n_train < len(y) else None
        held_out = self.cv_error_ if self.valid_error_ is None else self.valid_error_
        self.best_iteration_ = settings.n_trees if held_out is None else first_minimum(held_out)
        return self

    def _settings(self, alpha: float) -> Settings:
        n_levels = self.schema_.n_unordered_levels
        if n_levels.max() > _MOST_LEVELS:
            name = self.schema_.names[n_levels.argmax()]
            raise ValueError(f"column {name!r} has more than {_MOST_LEVELS} levels, gbm's limit")
        depth = self.interaction_depth
        return Settings(
            kind=KINDS[require_choice("distribution", self.distribution, self._distributions)],
            alpha=alpha,
            n_trees=require_integer("n_trees", self.n_trees, low=1),
            depth=require_integer("interaction_depth", depth, low=1, high=_MOST_SPLITS),
            min_rows=require_integer("n_minobsinnode", self.n_minobsinnode, low=1),
            shrinkage=require_number("shrinkage", self.shrinkage, low=0),
            bag_fraction=require_number("bag_fraction", self.bag_fraction, above=0, high=1),
            n_levels=n_levels,
            monotone=self._directions(),
        )

    def _directions(self) -> Ints:
        given, directions = self.var_monotone, np.zeros(self.n_features_in_, np.int64)
        if given is None:
            return directions
        if not isinstance(given, Mapping) and np.shape(given) != directions.shape:
            raise ValueError(f"var_monotone needs {directions.size} values, not {given!r}")
        for column, direction in given.items() if isinstance(given, Mapping) else enumerate(given):
            require_choice("var_monotone", direction, (-1, 0, 1))
            directions[self.schema_.index(column)] = direction
        return directions

    def _count(self, n_trees: Any, default: int | None = None) -> int:
        """A checked number of trees; if none is given, `default`, or else all."""
        grown = len(self.train_error_)
        if n_trees is None:
            return default or grown
        return require_integer("n_trees", n_trees, low=0, high=grown)

    def _scores(self, X: Any, n_trees: TreeCounts) -> Floats:
        columns = np.ascontiguousarray(self._new_predictors(X).T)
        if n_trees is None or np.ndim(n_trees) == 0:
            return self.model_.predict(columns, [self._count(n_trees, self.best_iteration_)])[0]
        return self.model_.predict(columns, [self._count(n) for n in np.ravel(n_trees)]).T

    def _response(self, scores: Floats) -> Floats:
        return scores

    def perf(self, method: Literal["test", "cv", "OOB"] | None = None) -> int:
        """``gbm.perf``: the best number of trees, by default by the first method available.

        "test" uses `valid_error_` and "cv" uses `cv_error_`. "OOB" tends to choose too few trees.
        """
        self._require_fitted()
        require_choice("method", method, (None, "test", "cv", "OOB"))
        if method == "OOB" or (method is None and self.valid_error_ is self.cv_error_ is None):
            return best_out_of_bag(self.oobag_improve_)
        if method is None:
            return self.best_iteration_
        error = self.cv_error_ if method == "cv" else self.valid_error_
        if error is None:
            needed = "cv_folds above 1" if method == "cv" else "train_fraction below 1"
            raise ValueError(f"method {method!r} needs a fit with {needed}")
        return first_minimum(error)

    def relative_influence(self, n_trees: int | None = None, *, scale: bool = False) -> pd.Series:
        """``relative.influence``: total gains, by default in the first `best_iteration_` trees.

        With `scale`, as a share of the largest.
        """
        self._require_fitted()
        gains = relative_influence(self.model_.trees, self._count(n_trees, self.best_iteration_))
        influence = pd.Series(gains, index=self.schema_.names, name="rel_inf")
        return influence / influence.max() if require_flag("scale", scale) else influence

    def summary(self, n_trees: int | None = None) -> pd.Series:
        """``summary``: influence in percent, largest first, by default in all trees."""
        self._require_fitted()
        influence = self.relative_influence(self._count(n_trees))
        return 100 * influence.sort_values(ascending=False, kind="stable") / influence.sum()

    @property
    def feature_importances_(self) -> Floats:
        """`relative_influence` as shares of 1; all 0 if no tree has a split."""
        influence = self.relative_influence().to_numpy()
        return influence / (influence.sum() or 1.0)

    def partial_dependence(
        self,
        i_var: str | int | Sequence[str | int] = 0,
        n_trees: int | None = None,
        *,
        continuous_resolution: int = 100,
        type: Literal["link", "response"] = "link",
    ) -> pd.DataFrame:
        """``plot(fit, return.grid = TRUE)``, by default for all trees.

        Returns a column per variable in `i_var` (names, or positions from 0), the first varying
        fastest, and then the column "y".
        """
        self._require_fitted()
        require_choice("type", type, ("link", "response"))
        resolution = require_integer("continuous_resolution", continuous_resolution, low=1)
        named = [i_var] if isinstance(i_var, str | int | np.integer) else i_var
        variables = [self.schema_.index(column) for column in named]
        if not 1 <= len(set(variables)) == len(variables) <= 3:
            raise ValueError(f"i_var must name one to three different predictors, not {i_var!r}")
        axes = [self._axis(variable, resolution) for variable in variables]
        points = [axis.ravel(order="F") for axis in np.meshgrid(*axes, indexing="ij")]
        grid = dict(zip(variables, points, strict=True))
        scores = self.init_f_ + partial_dependence(self.model_.trees, self._count(n_trees), grid)
        table = pd.DataFrame({self.schema_.names[v]: self._labelled(v, grid[v]) for v in grid})
        y = self._response(scores) if type == "response" else scores
        table.insert(len(grid), "y", y, allow_duplicates=True)
        return table

    def _axis(self, variable: int, resolution: int) -> Floats:
        levels = self.schema_.columns[variable].levels
        if levels is not None:
            return np.arange(len(levels), dtype=float)
        return np.linspace(self._ranges[0][variable], self._ranges[1][variable], resolution)

    def _labelled(self, variable: int, points: Floats) -> Any:
        column = self.schema_.columns[variable]
        if column.levels is None:
            return points
        return pd.Categorical.from_codes(points.astype(int), column.levels, column.ordered)

    def pretty_tree(self, i_tree: int = 0) -> pd.DataFrame:
        """``pretty.gbm.tree``: one row per node of a tree, which is counted from 0.

        A split on a factor has no threshold; `left_levels` names the levels that go left.
        """
        self._require_fitted()
        tree = require_integer("i_tree", i_tree, low=0, high=len(self.train_error_) - 1)
        table = tree_table(self.model_.trees, tree)
        levels = [column.levels or () for column in self.schema_.columns]
        table["left_levels"] = [
            tuple(levels[variable][code] for code in codes)
            for variable, codes in zip(table["split_var"], table["left_levels"], strict=True)
        ]
        return table


class GbmClassifier(ClassifierMixin, _Gbm):
    """R's ``gbm(distribution = "bernoulli")``. The second class is R's 1.

    Parameters
    ----------
    distribution : {"bernoulli"}
    var_monotone : sequence of -1, 0, 1 per predictor, or a dict by name, optional
    n_trees : int
    interaction_depth : int
        Splits per tree, from 1 to 49.
    n_minobsinnode : int
        Fewest rows of the bag on the left and on the right of a split.
    shrinkage, bag_fraction : float
    train_fraction : float
        The first rows train, and the others give `valid_error_`. Rows are not shuffled.
    cv_folds : int
        Above 1, cross-validate to get `cv_error_`.
    verbose : bool
        Show progress bars.
    class_stratify_cv : bool, optional
        Draw the folds within each class; by default not.
    n_cores : int, optional
        R's ``n.cores``, for its effect on the numbers only: with 1, the final fit continues the
        last fold's random stream.
    n_jobs : int, optional
        Folds fitted at once. It never changes a result.
    random_state : int, RRandom or None

    Attributes
    ----------
    best_iteration_ : int
        The number of trees that predictions use by default: the best by `valid_error_`, else the
        best by `cv_error_`, else all.
    train_error_, oobag_improve_ : ndarray of shape (n_trees,)
    valid_error_, cv_error_ : ndarray of shape (n_trees,), or None
    cv_fitted_ : ndarray of shape (n_training_rows,), or None
        Held-out scores at the minimum of `cv_error_`.
    init_f_ : float
        The score before the first tree.
    fit_ : ndarray of shape (n_samples,)
        The scores after the last tree.
    """

    _distributions = ("bernoulli",)
    _drop_empty_classes = True

    def __init__(
        self,
        *,
        distribution: Literal["bernoulli"] = "bernoulli",
        var_monotone: Monotone = None,
        n_trees: int = 100,
        interaction_depth: int = 1,
        n_minobsinnode: int = 10,
        shrinkage: float = 0.1,
        bag_fraction: float = 0.5,
        train_fraction: float = 1,
        cv_folds: int = 0,
        verbose: bool = False,
        class_stratify_cv: bool | None = None,
        n_cores: int | None = None,
        n_jobs: int | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.distribution = distribution
        self.var_monotone = var_monotone
        self.n_trees = n_trees
        self.interaction_depth = interaction_depth
        self.n_minobsinnode = n_minobsinnode
        self.shrinkage = shrinkage
        self.bag_fraction = bag_fraction
        self.train_fraction = train_fraction
        self.cv_folds = cv_folds
        self.verbose = verbose
        self.class_stratify_cv = class_stratify_cv
        self.n_cores = n_cores
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to X (n_samples, n_features), which may have factors and missing values."""
        x = self._fit_predictors(X)
        codes = self._fit_classes(y, len(x))
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {len(self.classes_)} classes"
            )
        stratify = require_choice("class_stratify_cv", self.class_stratify_cv, (None, True, False))
        return self._fit(x, codes.astype(float), sample_weight, stratify=bool(stratify))

    def _response(self, scores: Floats) -> Floats:
        return expit(scores)

    def decision_function(self, X: Any, n_trees: TreeCounts = None) -> Floats:
        """Log-odds of shape (n_samples,), or (n_samples, len(n_trees)) for several counts."""
        return self._scores(X, n_trees)

    def predict_proba(self, X: Any, n_trees: TreeCounts = None) -> Floats:
        """Shape (n_samples, 2), or (n_samples, len(n_trees), 2) for several counts."""
        second = self._response(self._scores(X, n_trees))
        return np.stack([1 - second, second], axis=-1)

    def predict(self, X: Any, n_trees: TreeCounts = None) -> Array:
        """The second class where its probability is above a half; shaped as `decision_function`."""
        is_second = self._response(self._scores(X, n_trees)) > 0.5
        return self.classes_[is_second.astype(np.intp)]


class GbmRegressor(RegressorMixin, _Gbm):
    """R's ``gbm`` for a numeric response. See `GbmClassifier` for other options and attributes.

    Parameters
    ----------
    distribution : {"gaussian", "laplace", "huber"}
        Squared, absolute or Huber's loss. R's gbm lacks the last, which follows Friedman (2001).
    alpha : float
        For "huber", the quantile of the absolute residuals beyond which the loss is linear.
    """

    _distributions = ("gaussian", "laplace", "huber")

    def __init__(
        self,
        *,
        distribution: Literal["gaussian", "laplace", "huber"] = "gaussian",
        alpha: float = 0.9,
        var_monotone: Monotone = None,
        n_trees: int = 100,
        interaction_depth: int = 1,
        n_minobsinnode: int = 10,
        shrinkage: float = 0.1,
        bag_fraction: float = 0.5,
        train_fraction: float = 1,
        cv_folds: int = 0,
        verbose: bool = False,
        n_cores: int | None = None,
        n_jobs: int | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.distribution = distribution
        self.alpha = alpha
        self.var_monotone = var_monotone
        self.n_trees = n_trees
        self.interaction_depth = interaction_depth
        self.n_minobsinnode = n_minobsinnode
        self.shrinkage = shrinkage
        self.bag_fraction = bag_fraction
        self.train_fraction = train_fraction
        self.cv_folds = cv_folds
        self.verbose = verbose
        self.n_cores = n_cores
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to X (n_samples, n_features), which may have factors and missing values."""
        x = self._fit_predictors(X)
        alpha = require_number("alpha", self.alpha, above=0, below=1)
        return self._fit(x, read_numbers(y, len(x)), sample_weight, alpha=alpha)

    def predict(self, X: Any, n_trees: TreeCounts = None) -> Floats:
        """Predictions of shape (n_samples,), or (n_samples, len(n_trees)) for several counts."""
        return self._scores(X, n_trees)
