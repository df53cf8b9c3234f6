"""What can be read off a fitted forest of either kind."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd

from parity.models.forest.plan import ForestFit, Plan
from parity.rcore.arrays import Floats, Ints
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_choice, require_flag, require_integer


class RandomForest(REstimator, ABC):
    """The results that both kinds have.

    Attributes
    ----------
    mtry_ : int
    importance_ : DataFrame
        R's ``fit$importance``: the permutation measures if `importance` was set, then impurity.
    importance_sd_ : DataFrame or None
        The standard errors of the permutation measures.
    oob_times_ : ndarray of shape (n,)
    inbag_ : ndarray of shape (n, ntree) or None
    """

    def get_tree(self, k: int) -> pd.DataFrame:
        """R's ``getTree``, with trees, nodes and variables counted from 0."""
        self._require_fitted()
        return self.forest_.table(require_integer("k", k, low=0, high=self.forest_.ntree - 1))

    def apply(self, X: Any) -> Ints:
        """The leaf that each row reaches in each tree, of shape (n, ntree)."""
        values = self._new_predictors(X)
        return self.forest_.leaves(values)

    def variable_importance(self, type: int | None = None, scale: bool = True) -> pd.DataFrame:
        """R's ``importance()``: type 1 is by permutation, and type 2 by impurity."""
        self._require_fitted()
        require_choice("type", type, [None, 1, 2])
        table, errors = self.importance_.copy(), self.importance_sd_
        if errors is None and type == 1:
            raise ValueError("permutation importance needs a fit with importance=True")
        if errors is not None and require_flag("scale", scale):
            table.iloc[:, :-1] /= np.where(errors < np.finfo(float).eps, 1, errors)
        return table if type is None else table.iloc[:, [type - 3]]

    def _fit_predictors(self, X: Any) -> Floats:
        return self._with_r_codes(super()._fit_predictors(X))

    def _new_predictors(self, X: Any) -> Floats:
        return self._with_r_codes(super()._new_predictors(X))

    def _with_r_codes(self, values: Floats) -> Floats:
        """R cuts an ordered factor's codes from 1, and can apply such a cut to another column."""
        if not self.schema_.has_factors:
            return values
        return values + [column.ordered for column in self.schema_.columns]

    def _record(self, fit: ForestFit, plan: Plan, measures: list[str]) -> None:
        """`measures` names the columns of the permutation importance, then that of impurity."""
        self.forest_, self.mtry_ = fit.forest, plan.growth.mtry
        self.oob_times_, self.inbag_ = fit.oob_times, fit.inbag
        names, shuffled = self.schema_.names, fit.permutation_importance
        columns = np.column_stack([*([shuffled.mean] if shuffled else []), fit.impurity_importance])
        self.importance_ = pd.DataFrame(columns, names, measures[-columns.shape[1] :])
        self.importance_sd_ = pd.DataFrame(shuffled.sd, names, measures[:-1]) if shuffled else None

    def _dependence(self, X: Any, x_var: str | int, n_pt: int | None, code: int) -> pd.Series:
        values = np.array(self._new_predictors(X))
        j = self.schema_.index(x_var)
        column = self.schema_.columns[j]
        if column.levels is not None:
            grid = np.arange(len(column.levels), dtype=float) + column.ordered
        else:
            usual = min(len(np.unique(values[:, j])), 51)
            count = usual if n_pt is None else require_integer("n_pt", n_pt, low=1)
            grid = np.linspace(values[:, j].min(), values[:, j].max(), count)
        means = []
        for point in grid:
            values[:, j] = point
            means.append(self._effect(values, code).mean())
        return pd.Series(means, pd.Index(column.levels or grid, name=column.name))

    @abstractmethod
    def _effect(self, values: Floats, code: int) -> Floats:
        """Each row's prediction on the scale of the partial dependence."""
