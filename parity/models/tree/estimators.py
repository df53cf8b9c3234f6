"""`TreeRegressor` and `TreeClassifier`."""

import copy
import warnings
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin

from parity.models.tree.cross_validation import held_out_loss
from parity.models.tree.display import NamedTree
from parity.models.tree.grow import grow_tree
from parity.models.tree.plot import plot_tree
from parity.models.tree.problem import Control, Rows, read_layout
from parity.models.tree.pruning import Method, Subtrees, losses_on, training_losses, weakest_links
from parity.models.tree.ties import likeliest_classes
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.estimator import REstimator
from parity.rcore.factors import as_label
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.rcore.printout import Printout
from parity.rcore.random import RandomState, RRandom, as_stream
from parity.rcore.response import read_numbers, read_weights

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _Tree(REstimator):
    """What the two estimators share: growth, pruning, cross-validation and display."""

    _allow_missing = True
    _splits: ClassVar[tuple[str, ...]]
    _methods: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        *,
        mincut: int | None = None,
        minsize: int | None = None,
        mindev: float = 0.01,
        split: Literal["deviance", "gini"] = "deviance",
        keep_r_faults: bool = False,
        random_state: RandomState = None,
    ) -> None:
        self.mincut = mincut
        self.minsize = minsize
        self.mindev = mindev
        self.split = split
        self.keep_r_faults = keep_r_faults
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree. Rows with a missing predictor or with weight 0 are left out."""
        x = self._fit_predictors(X)
        rows = _usable(Rows(x, self._fit_response(y, len(x)), read_weights(sample_weight, len(x))))
        self.n_omitted_ = len(x) - len(rows.y)
        y_is_ordered = bool(getattr(getattr(y, "dtype", None), "ordered", False))
        self._layout = read_layout(self.schema_, rows, len(self._labels()), y_is_ordered)
        self.tree_ = grow_tree(rows, self._layout, self._control())
        self._stream = self._start_stream(self.random_state).copy()
        return self

    def apply(self, X: Any) -> Ints:
        """R's ``predict(type = "where")``: the position in `frame_` at which each row ends."""
        x = self._new_predictors(X)
        return self.tree_.descend(x)

    def prune(
        self, *, best: int | None = None, k: float | None = None, method: Method = "deviance"
    ) -> Self:
        """R's ``prune.tree``: a new model, cut back to `best` leaves or at the cost `k` per leaf.

        If the sequence has no subtree of `best` leaves, the next larger one is taken.
        ``method="misclass"`` is R's ``prune.misclass``.
        """
        subtrees = self._subtrees(method)
        if (best is None) == (k is None):
            raise ValueError("give either best or k; pruning_sequence() lists the choices")
        if best is None:
            position = subtrees.position_at(_read_costs(k, single=True))[0]
        else:
            position = np.count_nonzero(subtrees.sizes >= require_integer("best", best, low=1)) - 1
            if position < 0:
                warnings.warn("best is bigger than tree size", stacklevel=2)
        pruned = copy.copy(self)
        pruned.tree_ = subtrees.subtree(max(position, 0))
        return pruned

    def pruning_sequence(
        self,
        X: Any = None,
        y: Any = None,
        sample_weight: Any = None,
        *,
        k: Any = None,
        method: Method = "deviance",
        eps: float = 1e-3,
    ) -> pd.DataFrame:
        """R's ``prune.tree(fit)``: the `size`, the loss `dev` and the cost `k` of each subtree.

        The loss is that of the training rows, or of X and y if given, where `eps` stands in for a
        predicted probability of 0. With `k`, there is a row for each of those costs.
        """
        subtrees = self._subtrees(method)
        if X is None and y is None and sample_weight is None:
            losses = training_losses(self.tree_, method)
        else:
            rows = self._new_rows(X, y, sample_weight)
            losses = losses_on(self.tree_, rows, method, require_number("eps", eps, low=0, high=1))
        costs = subtrees.k if k is None else _read_costs(k)
        at = subtrees.position_at(costs)
        return pd.DataFrame(
            {"size": subtrees.sizes[at], "dev": subtrees.totals(losses)[at], "k": costs}
        )

    def cv(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        K: int = 10,
        rand: Any = None,
        method: Method = "deviance",
        eps: float = 1e-3,
        same_control: bool = False,
        random_state: RandomState = None,
    ) -> pd.DataFrame:
        """R's ``cv.tree``: `pruning_sequence` with the cross-validated loss as `dev`.

        Parameters
        ----------
        X, y, sample_weight
            The training data again.
        K : int
            Each row draws one of this many folds, so their sizes vary.
        rand : array-like, optional
            Instead, the fold of each row that the fit used.
        same_control : bool
            R grows each fold's tree with the default options, whatever this tree's were. True uses
            this tree's, without which the losses say nothing of trees larger than the default.
        random_state : int or RRandom, optional
            By default, a copy of the stream that the fit was given.
        """
        subtrees = self._subtrees(method)
        rows = _usable(self._new_rows(X, y, sample_weight))
        if rand is None:
            n_folds = require_integer("K", K, low=2)
            folds = self._draws(random_state).sample(n_folds, len(rows.y), replace=True) + 1
        else:
            folds = read_numbers(rand, len(rows.y), "rand").astype(np.int64)
        control = self._control()
        if not require_flag("same_control", same_control):
            control = Control(keep_r_faults=control.keep_r_faults)
        loss = held_out_loss(
            rows,
            folds,
            subtrees.k,
            layout=self._layout,
            control=control,
            method=method,
            eps=require_number("eps", eps, low=0, high=1),
        )
        return pd.DataFrame({"size": subtrees.sizes, "dev": loss, "k": subtrees.k})

    @property
    def frame_(self) -> pd.DataFrame:
        return self._named().frame()

    def text(self) -> Printout:
        """R's ``print(fit)``: one indented line for each node."""
        return self._named().text()

    def summary(self) -> Printout:
        """The predictors used, the number of leaves and the training loss."""
        return self._named().summary()

    def plot(
        self, *, type: Literal["proportional", "uniform"] = "proportional", ax: "Axes | None" = None
    ) -> "Axes":
        """Draw the tree, with branches as long as their split's fall in deviance or all alike."""
        uniform = require_choice("type", type, ("proportional", "uniform")) == "uniform"
        return plot_tree(self._named(), uniform, ax)

    def _fit_response(self, y: Any, n_rows: int) -> Floats:
        return read_numbers(y, n_rows)

    def _new_response(self, y: Any, n_rows: int) -> Floats:
        return read_numbers(y, n_rows)

    def _labels(self) -> list[str]:
        return []

    def _new_rows(self, X: Any, y: Any, sample_weight: Any) -> Rows:
        x = self._new_predictors(X)
        return Rows(x, self._new_response(y, len(x)), read_weights(sample_weight, len(x)))

    def _named(self) -> NamedTree:
        self._require_fitted()
        return NamedTree(self.tree_, self.schema_, self._labels())

    def _subtrees(self, method: Method) -> Subtrees:
        self._require_fitted()
        return weakest_links(self.tree_, require_choice("method", method, self._methods))

    def _draws(self, random_state: RandomState) -> RRandom:
        return self._stream.copy() if random_state is None else as_stream(random_state)

    def _control(self) -> Control:
        """R's ``tree.control``: whichever of `mincut` and `minsize` is not given makes room."""
        mincut, minsize = Control.mincut, Control.minsize
        if self.mincut is not None:
            mincut = require_integer("mincut", self.mincut, low=0)
        if self.minsize is not None:
            minsize = require_integer("minsize", self.minsize, low=0)
        if 2 * mincut > minsize:
            if self.mincut is None:
                mincut = minsize // 2
            elif self.minsize is None:
                minsize = 2 * mincut
            else:
                raise ValueError(f"mincut ({mincut}) cannot be more than half minsize ({minsize})")
        return Control(
            mincut=max(mincut, 1),
            minsize=max(minsize, 2),
            mindev=require_number("mindev", self.mindev, low=0),
            gini=require_choice("split", self.split, self._splits) == "gini",
            keep_r_faults=require_flag("keep_r_faults", self.keep_r_faults),
        )


class TreeRegressor(RegressorMixin, _Tree):
    """A regression tree, as R's ``tree(y ~ ., X)`` grows it.

    Parameters
    ----------
    mincut : int, optional
        The fewest rows in a child: by default 5, or half of `minsize` if that is less.
    minsize : int, optional
        The least weight of a node that may be split: by default 10, or twice `mincut` if more.
    mindev : float
        A split must save this share of the root's deviance. As in R, "gini" ignores it.
    split : {"deviance", "gini"}
        The impurity; "gini" is for classification.
    keep_r_faults : bool
        Give R's tree even where R is wrong. On a numeric predictor R misplaces unequal case
        weights and miscomputes the first Gini index, and it predicts from cuts rounded to 6 digits
        even if that sends training rows the other way.
    random_state : int or RRandom, optional
        Growth draws nothing. This is for the folds of `cv`, and for ties between classes.

    Attributes
    ----------
    frame_ : DataFrame
        R's ``fit$frame``, indexed by node number: `var`, `n`, `dev`, `yval`, `cutleft`,
        `cutright`, and a `yprob` column for each class.
    n_omitted_ : int
        How many rows the fit left out.
    """

    _splits = _methods = ("deviance",)

    def predict(self, X: Any) -> Floats:
        """The mean of each row's leaf, or of the node at which a missing value stops it."""
        ends = self.apply(X)
        return self.tree_.nodes["value"][ends]


class TreeClassifier(ClassifierMixin, _Tree):
    """A classification tree, as R's ``tree(y ~ ., X)`` grows it for a factor y.

    The parameters and attributes are those of `TreeRegressor`.
    """

    _splits, _methods = ("deviance", "gini"), ("deviance", "misclass")

    def predict_proba(self, X: Any) -> Floats:
        """The class shares of each row's leaf, or of the node at which a missing value stops it."""
        ends = self.apply(X)
        return self.tree_.shares[ends]

    def predict(self, X: Any, *, random_state: RandomState = None) -> Array:
        """The likeliest class. R settles ties at random, row by row.

        An `RRandom` as `random_state` ends where R's stream does. By default the draws come from a
        copy of the stream that the fit was given.
        """
        codes = likeliest_classes(self.predict_proba(X), self._draws(random_state).state)
        return self.classes_[codes]

    def _fit_response(self, y: Any, n_rows: int) -> Floats:
        return self._fit_classes(y, n_rows).astype(float)

    def _new_response(self, y: Any, n_rows: int) -> Floats:
        labels = np.ravel(np.asarray(y, dtype=object))
        codes = pd.Index(self.classes_, dtype=object).get_indexer(labels)
        if (codes < 0).any():
            raise ValueError(f"y holds {labels[codes.argmin()]!r}, which is not a fitted class")
        return read_numbers(codes, n_rows)

    def _labels(self) -> list[str]:
        return [as_label(label) for label in self.classes_]


def _usable(rows: Rows) -> Rows:
    usable = (rows.weights > 0) & ~np.isnan(rows.x).any(axis=1)
    if not usable.any():
        raise ValueError("no row has both a positive weight and no missing value")
    return rows if usable.all() else rows.take(usable)


def _read_costs(k: Any, single: bool = False) -> Floats:
    costs = np.atleast_1d(np.asarray(k))
    if costs.dtype.kind not in "fiu" or np.isnan(costs).any() or (single and costs.size != 1):
        raise ValueError(f"k must be {'a number' if single else 'numbers'}, not {k!r}")
    return costs.astype(float).ravel()
