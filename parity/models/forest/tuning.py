"""``tuneRF``: a walk over mtry by out-of-bag error."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from parity.models.forest.estimators import RandomForestClassifier, RandomForestRegressor
from parity.rcore.options import require_flag, require_number
from parity.rcore.random import RandomState, as_stream

Estimator = RandomForestClassifier | RandomForestRegressor


@dataclass(frozen=True)
class ForestTuning:
    """`errors` is indexed by the values of mtry that were tried, ascending."""

    errors: pd.Series
    best_mtry: int
    best_model: Estimator | None


def oob_error(fit: Estimator) -> float:
    """The whole forest's share of wrong labels, or mean squared error, out of bag."""
    is_classifier = isinstance(fit, RandomForestClassifier)
    return float(fit.err_rate_.iloc[-1, 0] if is_classifier else fit.mse_[-1])


def tune_rf(
    estimator: Estimator,
    X: Any,
    y: Any,
    *,
    mtry_start: int | None = None,
    ntree_try: int = 50,
    step_factor: float = 2,
    improve: float = 0.05,
    do_best: bool = False,
    random_state: RandomState = None,
) -> ForestTuning:
    """Step mtry down, then up, for as long as the error falls by the share `improve`.

    The other options are `estimator`'s. With `do_best` it is refitted at the best value.
    """
    require_number("step_factor", step_factor, above=1)
    require_number("improve", improve, low=0)
    stream = as_stream(random_state)

    def grow(**options: Any) -> Estimator:
        return clone(estimator).set_params(random_state=stream, **options).fit(X, y)

    first = grow(mtry=mtry_start, ntree=ntree_try)
    errors = {first.mtry_: (reference := oob_error(first))}
    for step in (
        lambda m: max(math.ceil(m / step_factor), 1),
        lambda m: min(math.floor(m * step_factor), first.n_features_in_),
    ):
        mtry, gain = first.mtry_, math.inf
        while gain >= improve and step(mtry) != mtry:
            mtry = step(mtry)
            errors[mtry] = oob_error(grow(mtry=mtry, ntree=ntree_try))
            if errors[mtry] == reference == 0:
                raise ValueError(
                    f"the out-of-bag error is 0 at mtry={mtry} and was so before: there is "
                    "nothing to tune (R's tuneRF fails here too). Does a predictor give y away?"
                )
            gain = 1 - errors[mtry] / reference if reference else -math.inf
            reference = errors[mtry] if gain > improve else reference
    table = pd.Series(errors, name="OOBError").rename_axis("mtry").sort_index()
    best = int(table.index[np.nanargmin(table)])
    return ForestTuning(table, best, grow(mtry=best) if require_flag("do_best", do_best) else None)
