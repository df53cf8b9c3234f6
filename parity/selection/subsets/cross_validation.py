"""Choosing the size of a subset by cross-validation, with the search repeated in every fold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from parity.models.linear.frame import model_frame
from parity.rcore.arrays import Ints
from parity.rcore.options import require_integer
from parity.rcore.random import RandomState, as_stream
from parity.selection.subsets.fit import Search, Subsets


@dataclass(frozen=True, eq=False)
class CrossValidatedSubsets:
    """The result of `cv_regsubsets`.

    Attributes
    ----------
    subsets : Subsets
        The search on all rows.
    folds : ndarray of shape (n,)
        Each complete row's fold, from 0.
    errors : DataFrame of shape (k, n_sizes)
        The mean squared error in each fold, for the sizes that every fold's search reached.
    seed : int
        The seed that the stream began with.
    """

    subsets: Subsets
    folds: Ints
    errors: pd.DataFrame
    seed: int

    @property
    def mean_errors(self) -> pd.Series:
        return self.errors.mean()

    @property
    def best_size(self) -> int:
        return int(self.mean_errors.idxmin())

    @property
    def coefficients(self) -> pd.Series:
        """Those of the best subset of `best_size` on all rows."""
        return self.subsets.coef(self.best_size)

    def predict(self, newdata: pd.DataFrame) -> pd.Series:
        return self.subsets.predict(newdata, self.best_size)


def cv_regsubsets(
    formula: str,
    data: pd.DataFrame,
    *,
    k: int = 10,
    random_state: RandomState = None,
    **options: Any,
) -> CrossValidatedSubsets:
    """Cross-validate `regsubsets` on the folds ``sample(rep(1:k, length = n))``.

    `options` are those of `regsubsets`, except for weights.
    """
    frame, search = model_frame(formula, data, drop_unused_levels=False), Search(**options)
    x, y = frame.design.x, frame.numeric_response
    k = require_integer("k", k, low=2, high=len(y))
    on_all_rows = search.run(frame)
    stream = as_stream(random_state)
    folds = stream.sample(len(y)) % k
    errors = []
    for fold in range(k):
        held_out = folds == fold
        found, new_x, new_y = search.run(frame, ~held_out), x[held_out], y[held_out]
        sizes = np.unique(found.sizes).tolist()
        errors.append({s: np.square(new_y - found.predict_matrix(new_x, s)).mean() for s in sizes})
    return CrossValidatedSubsets(
        on_all_rows, folds, pd.DataFrame(errors).dropna(axis=1), stream.seed
    )
