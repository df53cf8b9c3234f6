"""Principal component regression, tuned over the number of components.

For numbers this is caret's "pcr". caret has none for classes; ours is logistic regression on the
components, which ``reference_r/caret.R`` gives to caret as a custom model.
"""

from typing import Any

import numpy as np

from parity.models.pcr import PcrClassifier, PcrRegressor
from parity.rcore.arrays import Array
from parity.rcore.random import RRandom
from parity.selection.caret.grid import component_counts
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class _Components(Method):
    parameters = ("ncomp",)

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        return component_counts(rows.n_predictors, length)


class Pcr(_Components):
    nested = "ncomp"

    def for_classes(self) -> Method:
        return LogisticPcr()

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        return PcrRegressor(**tune, **context.options).fit(rows.X, rows.y)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        return np.array([model.predict(X, tune["ncomp"]) for tune in tunes])


class LogisticPcr(_Components):
    takes_several_classes = False
    takes_one_class = True

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        return PcrClassifier(**tune, **context.options).fit(rows.X, rows.y)


METHOD = Pcr()
