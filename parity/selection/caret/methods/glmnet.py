"""caret's "glmnet": the elastic net, tuned over α and λ.

The grid's λ never reach a fit. Each fit follows glmnet's own path, which is then interpolated.
"""

from typing import Any

import numpy as np
import pandas as pd

from parity.models.glmnet import GlmnetClassifier, GlmnetRegressor
from parity.rcore.arrays import Array, Floats
from parity.rcore.random import RRandom
from parity.selection.caret.grid import expand_grid
from parity.selection.caret.importance import overall
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class Glmnet(Method):
    parameters = ("alpha", "lambda")
    nested = "lambda"
    takes_weights = True

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        path = _estimator(rows)(alpha=0.5, nlambda=length + 2).fit(rows.X, rows.y).lambda_path_
        return expand_grid({"alpha": np.linspace(0.1, 1, length), "lambda": path[1:-1]})

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        model = _estimator(rows)(alpha=tune["alpha"], s=tune["lambda"], **context.options)
        return model.fit(rows.X, rows.y, rows.weights)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        return model.predict(X, [tune["lambda"] for tune in tunes]).T

    def predict_proba(self, model: Any, X: Any, tunes: list[Tune]) -> Floats:
        return model.predict_proba(X, [tune["lambda"] for tune in tunes]).transpose(2, 0, 1)

    def complexity(self, tune: Tune) -> tuple[Any, ...]:
        return -tune["lambda"], tune["alpha"]

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame:
        sizes = np.abs(model.coef_)
        if sizes.ndim == 1:
            return overall(sizes, rows.schema.names)
        return pd.DataFrame(sizes.T, rows.schema.names, model.classes_)


def _estimator(rows: Rows) -> type[GlmnetClassifier] | type[GlmnetRegressor]:
    return GlmnetClassifier if rows.n_classes else GlmnetRegressor


METHOD = Glmnet()
