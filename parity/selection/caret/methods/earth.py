"""caret's "earth": MARS, tuned over the degree and the number of terms."""

from typing import Any

import numpy as np
import pandas as pd

from parity.models.earth import EarthClassifier, EarthRegressor
from parity.rcore.arrays import Array, Floats
from parity.rcore.random import RRandom
from parity.selection.caret.grid import expand_grid, whole_steps
from parity.selection.caret.importance import overall
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows

_GLM_ITERATIONS = 100


class Earth(Method):
    parameters = ("nprune", "degree")
    nested = "nprune"
    takes_one_class = takes_factors = True

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        unpruned = self.fit(rows, {"degree": 1, "nprune": None}, Context(stream, {}, False))
        most = min(200, int(0.75 * len(unpruned.dirs_)) + 2)
        return expand_grid({"nprune": whole_steps(2, most, length), "degree": 1})

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        if rows.n_classes:
            options = {"maxit": _GLM_ITERATIONS, **context.options}
            return EarthClassifier(**tune, **options).fit(rows.X, rows.y_without_empty_classes)
        return EarthRegressor(**tune, **context.options).fit(rows.X, rows.y)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        return _from_each_pruning(model, "predict", X, tunes)

    def predict_proba(self, model: Any, X: Any, tunes: list[Tune]) -> Floats:
        return _from_each_pruning(model, "predict_proba", X, tunes)

    def complexity(self, tune: Tune) -> tuple[Any, ...]:
        return tune["degree"], tune["nprune"]

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        table = model.evimp()
        return overall(table["gcv"].where(table["used"], 0).to_numpy(), table.index.tolist())


def _from_each_pruning(model: Any, output: str, X: Any, tunes: list[Tune]) -> Array:
    """Lower the limit step by step. A model that already meets it stays the best one."""
    by_limit, latest = {}, None
    for limit in sorted((tune["nprune"] for tune in tunes), reverse=True):
        if limit < len(model.selected_terms_):
            model, latest = model.prune(limit), None
        by_limit[limit] = latest = getattr(model, output)(X) if latest is None else latest
    return np.array([by_limit[tune["nprune"]] for tune in tunes])


METHOD = Earth()
