"""``randomForest`` for classes and for numbers."""

import math
import warnings
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin

from parity.models.forest.base import RandomForest
from parity.models.forest.classification import fit_classification
from parity.models.forest.options import (
    in_level_order,
    read_cutoff,
    read_plan,
    read_sampler,
    read_shares,
)
from parity.models.forest.regression import fit_regression
from parity.models.forest.votes import choose_classes
from parity.rcore.arrays import Array, Floats
from parity.rcore.factors import Factor, as_factor, as_label
from parity.rcore.options import require_choice, require_integer
from parity.rcore.random import RandomState, as_stream
from parity.rcore.response import read_numbers


class RandomForestClassifier(ClassifierMixin, RandomForest):
    """``randomForest(x, y)`` for a factor y. With `mtry` equal to the columns, it is bagging.

    Parameters
    ----------
    ntree : int
    mtry : int, optional
        Variables tried at each split; by default floor(sqrt(p)).
    replace : bool
    classwt, cutoff : sequence or dict, optional
        Per class: its prior, and the share of votes against which its own is measured.
    strata : array-like of shape (n,), optional
        The groups that a `sampsize` of several values refers to; by default the classes.
    sampsize : int, sequence or dict, optional
        Rows per tree: by default n, or ceil(0.632 n) without replacement.
    nodesize : int
        A node with this many distinct rows or fewer is not split.
    maxnodes : int, optional
        The most leaves in a tree.
    importance : bool
        Also measure importance by permutation. As in R, this changes the trees.
    aggregation : {"vote", "probability"}
        Count the trees' votes, as R does, or average the class shares in their leaves.
    do_trace : bool
        Show a progress bar.
    keep_inbag : bool

    Attributes
    ----------
    err_rate_ : DataFrame
        The out-of-bag error after each tree: "OOB", then each class.
    votes_ : ndarray of shape (n, n_classes)
        Out-of-bag shares of the vote; NaN for a row that never was.
    predicted_ : Categorical
        The out-of-bag labels.
    """

    def __init__(
        self,
        *,
        ntree: int = 500,
        mtry: int | None = None,
        replace: bool = True,
        classwt: Any = None,
        cutoff: Any = None,
        strata: Any = None,
        sampsize: Any = None,
        nodesize: int = 1,
        maxnodes: int | None = None,
        importance: bool = False,
        aggregation: Literal["vote", "probability"] = "vote",
        do_trace: bool = False,
        keep_inbag: bool = False,
        random_state: RandomState = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.replace = replace
        self.classwt = classwt
        self.cutoff = cutoff
        self.strata = strata
        self.sampsize = sampsize
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.importance = importance
        self.aggregation = aggregation
        self.do_trace = do_trace
        self.keep_inbag = keep_inbag
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. As in R, weights are the rows' chances of being drawn."""
        averages = (
            require_choice("aggregation", self.aggregation, ["vote", "probability"]) != "vote"
        )
        x = self._fit_predictors(X)
        labels = self._fit_classes(y, len(x))
        classes = self.classes_
        strata = Factor(labels, classes) if self.strata is None else self._read_strata(len(x))
        sampsize = in_level_order("sampsize", self.sampsize, strata.levels)
        sampler = read_sampler(sampsize, self.replace, len(x), strata.codes, sample_weight)
        plan = read_plan(self, self.schema_, sampler, math.isqrt(x.shape[1]), 1)
        priors = None if self.classwt is None else read_shares("classwt", self.classwt, classes)
        self.cutoff_ = read_cutoff(self.cutoff, classes)
        stream = self._start_stream(self.random_state)
        fit = fit_classification(stream.state, x, labels, plan, priors, self.cutoff_, averages)

        names = [as_label(label) for label in classes]
        self._record(fit, plan, [*names, "MeanDecreaseAccuracy", "MeanDecreaseGini"])
        self.err_rate_ = pd.DataFrame(fit.errors, columns=["OOB", *names])
        with np.errstate(invalid="ignore"):
            self.votes_ = fit.votes / fit.oob_times[:, None]
        self.predicted_ = pd.Categorical.from_codes(fit.labels, classes)
        self._leaf_shares = fit.leaf_shares if averages else None
        self._stream_after_fit = stream.copy()
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Shares of shape (n, n_classes)."""
        return self._shares(self._new_predictors(X))

    def predict(self, X: Any, random_state: RandomState = None) -> Array:
        """Labels. Ties are drawn from a copy of `random_state`, or of the stream after the fit."""
        scores = self.predict_proba(X) / self.cutoff_
        stream = self._stream_after_fit if random_state is None else as_stream(random_state)
        codes = np.empty(len(scores), np.int64)
        choose_classes(stream.state.copy(), scores, codes)
        return self.classes_[codes]

    def partial_dependence(
        self, X: Any, x_var: str | int, which_class: Any = None, n_pt: int | None = None
    ) -> pd.Series:
        """R's ``partialPlot``: the mean centred log share of a class, by default the first."""
        self._require_fitted()
        names = [as_label(label) for label in self.classes_]
        name = names[0] if which_class is None else as_label(which_class)
        return self._dependence(
            X, x_var, n_pt, names.index(require_choice("which_class", name, names))
        )

    def _read_strata(self, n_rows: int) -> Factor:
        if np.size(self.sampsize) == 1 and not isinstance(self.sampsize, Mapping):
            warnings.warn("as in R, strata has no effect without a sampsize for each", stacklevel=4)
        strata = as_factor(self.strata, "strata").drop_unused_levels()
        if len(strata.codes) != n_rows or (strata.codes < 0).any():
            raise ValueError(f"strata must give a group for each of the {n_rows} rows")
        return strata

    def _shares(self, values: Floats) -> Floats:
        forest = self.forest_
        if self._leaf_shares is None:
            return forest.count_votes(values, len(self.classes_)) / forest.ntree
        return forest.sum_shares(values, self._leaf_shares) / forest.ntree

    def _effect(self, values: Floats, code: int) -> Floats:
        shares = self._shares(values)
        logs = np.log(np.where(shares > 0, shares, np.finfo(float).eps))
        return logs[:, code] - logs.mean(axis=1)


class RandomForestRegressor(RegressorMixin, RandomForest):
    """``randomForest(x, y)`` for a numeric y.

    The parameters are those of `RandomForestClassifier`. `mtry` is by default floor(p / 3), and
    `n_perm` is the number of shuffles per tree for `importance`.

    Attributes
    ----------
    mse_, rsq_ : ndarray of shape (ntree,)
        Out of bag, after each tree.
    predicted_ : ndarray of shape (n,)
        The out-of-bag predictions.
    """

    def __init__(
        self,
        *,
        ntree: int = 500,
        mtry: int | None = None,
        replace: bool = True,
        sampsize: int | None = None,
        nodesize: int = 5,
        maxnodes: int | None = None,
        importance: bool = False,
        n_perm: int = 1,
        do_trace: bool = False,
        keep_inbag: bool = False,
        random_state: RandomState = None,
    ) -> None:
        self.ntree = ntree
        self.mtry = mtry
        self.replace = replace
        self.sampsize = sampsize
        self.nodesize = nodesize
        self.maxnodes = maxnodes
        self.importance = importance
        self.n_perm = n_perm
        self.do_trace = do_trace
        self.keep_inbag = keep_inbag
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees. As in R, weights are the rows' chances of being drawn."""
        x = self._fit_predictors(X)
        response = read_numbers(y, len(x))
        sampler = read_sampler(self.sampsize, self.replace, len(x), None, sample_weight)
        n_perm = require_integer("n_perm", self.n_perm, low=1)
        mtry = max(x.shape[1] // 3, 1)
        plan = read_plan(self, self.schema_, sampler, mtry, n_perm)
        fit = fit_regression(self._start_stream(self.random_state).state, x, response, plan)

        self._record(fit, plan, ["%IncMSE", "IncNodePurity"])
        self.predicted_, self.mse_ = fit.predicted, fit.mse
        with np.errstate(invalid="ignore", divide="ignore"):
            self.rsq_ = 1 - fit.mse / response.var()
        return self

    def predict(self, X: Any) -> Floats:
        return self._effect(self._new_predictors(X), 0)

    def partial_dependence(self, X: Any, x_var: str | int, n_pt: int | None = None) -> pd.Series:
        """R's ``partialPlot``: the mean prediction, with one column set to each value in turn."""
        return self._dependence(X, x_var, n_pt, 0)

    def _effect(self, values: Floats, code: int) -> Floats:
        return self.forest_.sum_values(values) / self.forest_.ntree
