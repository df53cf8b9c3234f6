"""What `Train` needs to know about a model: the counterpart of one of caret's model lists."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from parity.rcore.arrays import Array, Floats
from parity.rcore.random import RRandom
from parity.selection.caret.rows import Rows

#: One value for each tuning parameter: a row of the grid.
Tune = dict[str, Any]


@dataclass(frozen=True)
class Context:
    """What a fit receives besides its rows and its tuning values.

    Attributes
    ----------
    stream : RRandom
        Freshly seeded for this fit. Draw from nothing else.
    options : mapping
        The user's `method_options`, R's ``...``.
    class_probs : bool
        Whether the model will be asked for probabilities.
    """

    stream: RRandom
    options: Mapping[str, Any]
    class_probs: bool


class Method(ABC):
    """A tunable model. A subclass states `parameters` and writes `default_grid` and `fit`.

    A method keeps no state, since one instance serves all workers.
    """

    #: The names of the tuning parameters.
    parameters: ClassVar[tuple[str, ...]] = ()
    #: A parameter for which one fit, at its largest value, predicts for the smaller values too.
    nested: ClassVar[str | None] = None
    # What the model accepts. `Train` refuses the rest before it fits anything.
    takes_several_classes: ClassVar[bool] = True
    takes_factors: ClassVar[bool] = False
    takes_missing: ClassVar[bool] = False
    takes_weights: ClassVar[bool] = False
    #: Whether a resample that is left with one class predicts that class, instead of being fitted.
    takes_one_class: ClassVar[bool] = False

    def for_classes(self) -> "Method":
        """The method to use when y holds classes, if that is another model altogether."""
        return self

    @abstractmethod
    def default_grid(self, rows: Rows, length: int, stream: RRandom) -> list[Tune]:
        """The candidates for ``tune_length=length``."""

    @abstractmethod
    def fit(self, rows: Rows, tune: Tune, context: Context) -> Any:
        """A fitted model, with `classes_` if it classifies.

        A ValueError in a resample leaves that resample's scores missing, as an error does in R.
        """

    def predict(self, model: Any, X: Any, tunes: list[Tune]) -> Array:
        """Classes or numbers, of shape (len(tunes), n). Only `nested` makes `tunes` several."""
        return np.asarray(model.predict(X))[None]

    def predict_proba(self, model: Any, X: Any, tunes: list[Tune]) -> Floats:
        """Probabilities of shape (len(tunes), n, len(model.classes_))."""
        if not hasattr(model, "predict_proba"):
            raise ValueError("this model gives no probabilities; an SVM needs class_probs=True")
        return np.asarray(model.predict_proba(X))[None]

    def predict_grid(
        self, rows: Rows, X: Any, grid: list[Tune], options: Mapping[str, Any]
    ) -> Array | None:
        """A shortcut for fits that draw nothing: `predict` for the whole grid, sharing work.

        It is tried in resamples that need no probabilities. None means fitting one by one.
        """
        return None

    def complexity(self, tune: Tune) -> tuple[Any, ...]:
        """A sort key. Of equally good candidates, the least complex is chosen."""
        return tuple(tune[name] for name in self.parameters)

    def fit_order(self, tune: Tune) -> tuple[Any, ...]:
        """A sort key for the fits of a resample, which decides the seed that each one gets."""
        return ()

    def importance(self, model: Any, rows: Rows, tune: Tune) -> pd.DataFrame | None:
        """Unscaled importances, a row per predictor; None if the model has no such measure."""
        return None
