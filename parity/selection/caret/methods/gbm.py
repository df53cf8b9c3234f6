"""caret's "gbm": boosted trees, tuned over their number, depth, shrinkage and smallest node."""

from typing import Any

import numpy as np
import pandas as pd

from parity.models.gbm import GbmClassifier, GbmRegressor
from parity.rcore.arrays import Array, Floats
from parity.rcore.random import RRandom
from parity.selection.caret.grid import expand_grid
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class Gbm(Method):
    parameters = ("n_trees", "interaction_depth", "shrinkage", "n_minobsinnode")
    nested = "n_trees"
    takes_several_classes = False
    takes_one_class = takes_factors = takes_missing = takes_weights = True

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        steps = np.arange(1, length + 1)
        return expand_grid(
            {
                "interaction_depth": steps,
                "n_trees": 50 * steps,
                "shrinkage": 0.1,
                "n_minobsinnode": 10,
            }
        )

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        estimator = GbmClassifier if rows.n_classes else GbmRegressor
        model = estimator(**tune, **context.options, random_state=context.stream)
        # caret codes the FIRST level as 1, so the model has the classes in reverse.
        y = rows.y.reorder_categories(rows.y.categories[::-1]) if rows.n_classes else rows.y
        return model.fit(rows.X, y, rows.weights)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        if isinstance(model, GbmRegressor):
            return model.predict(X, [tune["n_trees"] for tune in tunes]).T
        is_first_level = self.predict_proba(model, X, tunes)[:, :, 1] >= 0.5
        return model.classes_[is_first_level.astype(np.intp)]

    def predict_proba(self, model: Any, X: Any, tunes: list[Tune]) -> Floats:
        return model.predict_proba(X, [tune["n_trees"] for tune in tunes]).swapaxes(0, 1)

    def fit_order(self, tune: Tune) -> tuple[Any, ...]:
        return tune["shrinkage"], tune["interaction_depth"], tune["n_minobsinnode"]

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        return model.relative_influence(tune["n_trees"]).to_frame("Overall")


METHOD = Gbm()
