"""caret's "pls": ``plsda`` or ``plsr``, tuned over the number of components."""

from typing import Any

import numpy as np
import pandas as pd

from parity.models.pls import PlsClassifier, PlsRegressor
from parity.rcore.arrays import Array, Floats
from parity.rcore.random import RRandom
from parity.selection.caret.grid import component_counts
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class Pls(Method):
    parameters = ("ncomp",)
    nested = "ncomp"

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        return component_counts(rows.n_predictors, length)

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        options = {"method": "oscorespls", **context.options}
        options["ncomp"] = min(tune["ncomp"], rows.n_predictors)
        if rows.n_classes:
            return PlsClassifier(**options).fit(rows.X, rows.y_without_empty_classes)
        return PlsRegressor(**options).fit(rows.X, rows.y)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        return np.array([model.predict(X, min(tune["ncomp"], model.ncomp_)) for tune in tunes])

    def predict_proba(self, model: Any, X: Any, tunes: list[Tune]) -> Floats:
        return np.array([model.predict_proba(X, min(t["ncomp"], model.ncomp_)) for t in tunes])

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        return model.var_imp()


METHOD = Pls()
