"""caret's "svmLinear2": e1071's linear machine, tuned over its cost."""

from collections.abc import Mapping
from typing import Any

from parity.models.svm import SvmClassifier, SvmRegressor
from parity.rcore.arrays import Array
from parity.rcore.random import RRandom
from parity.selection.caret.grid import doubling_costs, expand_grid
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class SvmLinear2(Method):
    parameters = ("cost",)

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        return expand_grid({"cost": doubling_costs(length)})

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        options = {**tune, **context.options}
        if rows.n_classes:
            options = {"probability": context.class_probs, "random_state": context.stream} | options
        return _estimator(rows, options).fit(rows.X, rows.y)

    def predict_grid(
        self, rows: Rows, X: Any, grid: list[Tune], options: Mapping[str, Any]
    ) -> Array:
        """One kernel matrix serves all the costs."""
        costs = [tune["cost"] for tune in grid]
        return _estimator(rows, options).predict_over_costs(rows.X, rows.y, X, costs)


def _estimator(rows: Rows, options: Mapping[str, Any]) -> Any:
    return (SvmClassifier if rows.n_classes else SvmRegressor)(kernel="linear", **options)


METHOD = SvmLinear2()
