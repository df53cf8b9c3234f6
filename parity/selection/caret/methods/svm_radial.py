"""caret's "svmRadial": kernlab's radial machine, tuned over its width and its cost."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from parity.models.svm import KsvmClassifier, KsvmRegressor, sigest
from parity.rcore.arrays import Array
from parity.rcore.random import RRandom
from parity.rcore.sums import r_mean
from parity.selection.caret.grid import doubling_costs, expand_grid
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows


class SvmRadial(Method):
    parameters = ("sigma", "C")

    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        sigma = r_mean(sigest(rows.X, random_state=stream)[::2])
        return expand_grid({"sigma": float(sigma), "C": doubling_costs(length)})

    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        if context.class_probs:
            _require_rows_for_probabilities(rows)
        extra = {"prob_model": True} if context.class_probs else {}
        model = _estimator(rows)(
            **tune, **{**extra, **context.options}, random_state=context.stream
        )
        return model.fit(rows.X, rows.y)

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        """With a probability model caret takes the likeliest class, not the machine's vote."""
        if hasattr(model, "predict_proba"):
            return model.classes_[model.predict_proba(X).argmax(axis=1)][None]
        return super().predict(model, X, tunes)

    def predict_grid(
        self, rows: Rows, X: Any, grid: list[Tune], options: Mapping[str, Any]
    ) -> Array | None:
        """One kernel matrix serves all the costs of a width."""
        if options.get("prob_model"):
            return None
        predictions = np.empty((len(grid), len(X)), rows.classes.dtype if rows.n_classes else float)
        sigmas, costs = (np.array([tune[name] for tune in grid]) for name in self.parameters)
        for sigma in np.unique(sigmas):
            model = _estimator(rows)(sigma=sigma, **options)
            shared = sigmas == sigma
            predictions[shared] = model.predict_over_costs(
                rows.X, rows.y, X, costs[shared].tolist()
            )
        return predictions

    def complexity(self, tune: Tune) -> tuple[Any, ...]:
        return tune["C"], -tune["sigma"]


def _require_rows_for_probabilities(rows: Rows) -> None:
    """kernlab's inner three folds break on fewer rows, and caret then leaves the fit out."""
    rarest = np.sort(rows.y_without_empty_classes.value_counts())[:2]
    if rarest[0] < 2 or rarest.sum() < 6:
        raise ValueError("kernlab's probabilities need 2 rows of each class and 6 of each pair")


def _estimator(rows: Rows) -> Any:
    return KsvmClassifier if rows.n_classes else KsvmRegressor


METHOD = SvmRadial()
