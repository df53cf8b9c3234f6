"""caret's "rf": a random forest, tuned over the number of predictors tried at each split."""

import math
from typing import Any

import numpy as np
import pandas as pd

from parity.models.forest import RandomForestClassifier, RandomForestRegressor
from parity.rcore.random import RRandom
from parity.selection.caret.grid import expand_grid, whole_steps
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows

# From this many predictors on, the candidates are spaced evenly in their logarithm.
_WIDE = 500


class Rf(Method):
    parameters = ("mtry",)
    takes_factors = True

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        p = rows.n_predictors
        if length == 1:
            return [{"mtry": math.isqrt(p) if rows.n_classes else max(p // 3, 1)}]
        if p < _WIDE or p <= length:
            return expand_grid({"mtry": whole_steps(2, p, min(p, length))})
        powers = np.linspace(1, math.log2(p), length).tolist()
        return [{"mtry": int(2**power)} for power in powers]

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        estimator = RandomForestClassifier if rows.n_classes else RandomForestRegressor
        mtry = min(tune["mtry"], rows.n_predictors)
        model = estimator(mtry=mtry, **context.options, random_state=context.stream)
        return model.fit(rows.X, rows.y)

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        """By permutation if the forest measured that, and otherwise by impurity."""
        table = model.variable_importance()
        if not (model.importance and rows.n_classes):
            return table.iloc[:, 0].to_frame("Overall")
        by_class = table.iloc[:, : rows.n_classes].set_axis(model.classes_, axis=1)
        return by_class if rows.n_classes > 2 else by_class.mean(axis=1).to_frame("Overall")


METHOD = Rf()
