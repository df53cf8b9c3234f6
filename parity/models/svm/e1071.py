"""``e1071::svm``."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from parity.models.svm.base import Classifier, Regressor, SupportVectors
from parity.models.svm.probability import couple_by_iteration
from parity.models.svm.scaling import Scaling, fit_scaling
from parity.models.svm.similarity import KINDS, Similarity
from parity.models.svm.solver import Solver
from parity.rcore.arrays import Floats, Ints
from parity.rcore.factors import as_label
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.rcore.random import RandomState, RRandom

Kernel: TypeAlias = Literal["linear", "polynomial", "radial", "sigmoid"]
_PLATT_FOLDS = 5


class _Svm(SupportVectors):
    _cost_name = "cost"
    scale: bool | Sequence[bool]
    kernel: Kernel
    degree: int
    gamma: float | None
    coef0: float
    cachesize: float
    tolerance: float
    shrinking: bool

    def _fit_scaling(self, values: Floats) -> Scaling:
        return fit_scaling(self.schema_, values, self.scale, "scale")

    def _set_up(self, x: Floats) -> tuple[Solver, RRandom | None]:
        gamma = 1 / x.shape[1] if self.gamma is None else self.gamma
        self.gamma_ = require_number("gamma", gamma, low=0)
        similarity = Similarity(
            require_choice("kernel", self.kernel, KINDS),
            self.gamma_,
            require_integer("degree", self.degree, low=0),
            require_number("coef0", self.coef0),
        )
        solver = Solver(
            similarity,
            require_number("tolerance", self.tolerance, above=0),
            require_flag("shrinking", self.shrinking),
            require_number("cachesize", self.cachesize, above=0),
        )
        return solver, None


class SvmClassifier(_Svm, Classifier):
    """``svm(y ~ ., data)`` for a factor y: C-classification.

    Parameters
    ----------
    scale : bool, or one per column
        Standardise numeric columns. As in R, one constant column turns all scaling off.
    kernel : {"radial", "linear", "polynomial", "sigmoid"}
    degree, gamma, coef0
        The kernel's parameters; `gamma` is by default 1 / columns, after factors are expanded.
    cost : float
    class_weights : dict or "inverse", optional
        A factor on `cost` per class label.
    cachesize : float
        Megabytes for kernel values.
    tolerance, shrinking
        LIBSVM's stopping rule and heuristic.
    probability : bool
        Also fit what `predict_proba` needs, which draws from `random_state`.
    """

    _platt_ridge = 1e-12

    def __init__(
        self,
        *,
        scale: bool | Sequence[bool] = True,
        kernel: Kernel = "radial",
        degree: int = 3,
        gamma: float | None = None,
        coef0: float = 0.0,
        cost: float = 1.0,
        class_weights: Mapping[Any, float] | Literal["inverse"] | None = None,
        cachesize: float = 40.0,
        tolerance: float = 0.001,
        shrinking: bool = True,
        probability: bool = False,
        random_state: RandomState = None,
    ) -> None:
        self.scale = scale
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.cost = cost
        self.class_weights = class_weights
        self.cachesize = cachesize
        self.tolerance = tolerance
        self.shrinking = shrinking
        self.probability = probability
        self.random_state = random_state

    @property
    def _wants_probabilities(self) -> bool:
        return self.probability

    def _set_up(self, x: Floats) -> tuple[Solver, RRandom | None]:
        draws = require_flag("probability", self.probability)
        return super()._set_up(x)[0], self._start_stream(self.random_state) if draws else None

    def _order_classes(self, codes: Ints) -> tuple[Ints, Ints]:
        by_first_row = pd.unique(codes)
        return by_first_row, np.array(list(combinations(by_first_row, 2)))

    def _class_weights(self, codes: Ints) -> Floats:
        given = {} if self.class_weights is None else self.class_weights
        if isinstance(given, str):
            require_choice("class_weights", given, ["inverse"])
            return 1 / np.bincount(codes)
        if not isinstance(given, Mapping | pd.Series):
            raise ValueError(f"class_weights must map class labels to weights, not {given!r}")
        weights = dict.fromkeys(map(as_label, self.classes_), 1.0)
        for label, weight in given.items():
            known = require_choice("a label in class_weights", as_label(label), weights)
            weights[known] = require_number("a class weight", weight, above=0)
        return np.array(list(weights.values()))

    def _platt_folds(
        self, codes: Ints, pair: Ints, stream: RRandom
    ) -> tuple[Ints, Iterable[tuple[Ints, Ints]]]:
        rows = [row for code in pair for row in np.flatnonzero(codes == code).tolist()]
        n = len(rows)
        for i, draw in enumerate(stream.runif(n).tolist()):
            j = i + int(draw * (n - i))
            rows[i], rows[j] = rows[j], rows[i]
        positions = np.arange(n)
        blocks = np.split(positions, np.arange(1, _PLATT_FOLDS) * n // _PLATT_FOLDS)
        return np.array(rows), [(np.delete(positions, block), block) for block in blocks]

    def _bounded(self, shares: Floats) -> Floats:
        return np.clip(shares, 1e-7, 1 - 1e-7)

    def _couple(self, table: Floats) -> Floats:
        return couple_by_iteration(table)


class SvmRegressor(_Svm, Regressor):
    """``svm(y ~ ., data)`` for a numeric y: eps-regression.

    The parameters are those of `SvmClassifier`. When columns are scaled so is y, and `epsilon`,
    the half-width of the tube, is then in standard deviations.
    """

    def __init__(
        self,
        *,
        scale: bool | Sequence[bool] = True,
        kernel: Kernel = "radial",
        degree: int = 3,
        gamma: float | None = None,
        coef0: float = 0.0,
        cost: float = 1.0,
        cachesize: float = 40.0,
        tolerance: float = 0.001,
        epsilon: float = 0.1,
        shrinking: bool = True,
    ) -> None:
        self.scale = scale
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.cost = cost
        self.cachesize = cachesize
        self.tolerance = tolerance
        self.epsilon = epsilon
        self.shrinking = shrinking
