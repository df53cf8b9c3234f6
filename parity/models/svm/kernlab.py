"""``kernlab::ksvm`` and ``sigest``."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, TypeAlias

import numpy as np

from parity.models.svm.base import Classifier, Regressor, SupportVectors
from parity.models.svm.machine import Machine
from parity.models.svm.probability import couple_exactly
from parity.models.svm.scaling import Scaling, fit_scaling
from parity.models.svm.similarity import Similarity
from parity.models.svm.solver import KernlabSolver, Solver
from parity.rcore.arrays import Floats, Ints
from parity.rcore.frame import read_predictors
from parity.rcore.options import require_choice, require_flag, require_number
from parity.rcore.random import RandomState, RRandom, as_stream
from parity.rcore.sums import r_mean, r_quantile, r_sum

Kpar: TypeAlias = Literal["automatic"] | Mapping[str, float]
_KINDS = {"rbfdot": "radial", "vanilladot": "linear"}
_PLATT_FOLDS = 3


def sigest(
    X: Any, *, frac: float = 0.5, scaled: Any = True, random_state: RandomState = None
) -> Floats:
    """A range for the radial kernel's sigma, from the distances between random pairs of rows.

    Returns the reciprocals of the 0.9, 0.5 and 0.1 quantiles of the squared distances.
    """
    schema, values = read_predictors(X)
    x = fit_scaling(schema, values, scaled, "scaled").apply(values)
    return _sigma_range(x, require_number("frac", frac, above=0), as_stream(random_state))


def _sigma_range(x: Floats, frac: float, stream: RRandom) -> Floats:
    first, second = (stream.sample(len(x), int(frac * len(x)), replace=True) for _ in range(2))
    distances = r_sum(((x[first] - x[second]) ** 2).T)
    if not distances.any():
        raise ValueError("sigma cannot be estimated: the rows drawn for it are all alike")
    return 1 / r_quantile(distances[distances > 0], [0.9, 0.5, 0.1])


class _Ksvm(SupportVectors):
    _cost_name = "C"
    scaled: bool | Sequence[bool]
    kernel: str
    kpar: Kpar
    sigma: float | None
    cache: float
    tol: float
    shrinking: bool
    random_state: RandomState

    def _fit_scaling(self, values: Floats) -> Scaling:
        return fit_scaling(self.schema_, values, self.scaled, "scaled")

    def _set_up(self, x: Floats) -> tuple[Solver, RRandom | None]:
        kind = _KINDS[require_choice("kernel", self.kernel, _KINDS)]
        stream = self._start_stream(self.random_state)
        sigma = self._given_sigma()
        if kind == "radial":
            sigma = r_mean(_sigma_range(x, 0.5, stream)[::2]) if sigma is None else sigma
            self.sigma_ = require_number("sigma", float(sigma), above=0)
        elif sigma is not None:
            raise ValueError(f"the kernel {self.kernel!r} has no sigma")
        solver = KernlabSolver(
            Similarity(kind, self.sigma_ if kind == "radial" else 1.0),
            require_number("tol", self.tol, above=0),
            require_flag("shrinking", self.shrinking),
            require_number("cache", self.cache, above=0),
        )
        return solver, stream

    def _given_sigma(self) -> float | None:
        if isinstance(self.kpar, str) and self.kpar == "automatic":
            return self.sigma
        if not isinstance(self.kpar, Mapping) or list(self.kpar) != ["sigma"]:
            raise ValueError(f"kpar must be 'automatic' or {{'sigma': …}}, not {self.kpar!r}")
        if self.sigma is not None:
            raise ValueError("give sigma or kpar, not both")
        return self.kpar["sigma"]


class KsvmClassifier(_Ksvm, Classifier):
    """``ksvm(y ~ ., data)`` for a factor y: C-svc, which caret's svmRadial uses.

    Parameters
    ----------
    scaled : bool, or one per column
        Standardise numeric columns. As in R, one constant column turns all scaling off.
    kernel : {"rbfdot", "vanilladot"}
    kpar : "automatic" or dict
        ``{"sigma": …}``. By default sigma is drawn from `random_state`, as by `sigest`.
    sigma : float, optional
        Short for that dict, and a parameter that a grid search can set.
    C : float
    prob_model : bool
        Also fit what `predict_proba` needs, which draws from `random_state`.
    cache : float
        Megabytes for kernel values.
    tol, shrinking
        The solver's stopping rule and heuristic.

    Attributes
    ----------
    sigma_ : float
    """

    _platt_ridge = 1e-3

    def __init__(
        self,
        *,
        scaled: bool | Sequence[bool] = True,
        kernel: Literal["rbfdot", "vanilladot"] = "rbfdot",
        kpar: Kpar = "automatic",
        sigma: float | None = None,
        C: float = 1.0,
        prob_model: bool = False,
        cache: float = 40.0,
        tol: float = 0.001,
        shrinking: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.scaled = scaled
        self.kernel = kernel
        self.kpar = kpar
        self.sigma = sigma
        self.C = C
        self.prob_model = prob_model
        self.cache = cache
        self.tol = tol
        self.shrinking = shrinking
        self.random_state = random_state

    @property
    def _wants_probabilities(self) -> bool:
        return require_flag("prob_model", self.prob_model)

    def _order_classes(self, codes: Ints) -> tuple[Ints, Ints]:
        levels = np.arange(len(self.classes_))
        return levels, np.array(list(combinations(levels, 2)))[:, ::-1]

    def _platt_folds(
        self, codes: Ints, pair: Ints, stream: RRandom
    ) -> tuple[Ints, Iterable[tuple[Ints, Ints]]]:
        classes = [np.flatnonzero(codes == code) for code in sorted(pair)]
        rows = np.concatenate([members[stream.sample(len(members))] for members in classes])
        if min(map(len, classes)) < 2 or len(rows) < 2 * _PLATT_FOLDS:
            sizes = dict(zip(self.classes_[sorted(pair)].tolist(), map(len, classes), strict=True))
            raise ValueError(
                f"prob_model needs 2 rows per class and 6 per pair of them, not {sizes}"
            )
        dealt = [np.arange(k, len(rows), _PLATT_FOLDS) for k in range(_PLATT_FOLDS)]
        others = (np.concatenate(dealt[:k] + dealt[k + 1 :]) for k in range(_PLATT_FOLDS))
        return rows, zip(others, dealt, strict=True)

    def _couple(self, table: Floats) -> Floats:
        return couple_exactly(table)


class KsvmRegressor(_Ksvm, Regressor):
    """``ksvm(y ~ ., data)`` for a numeric y: eps-svr. The parameters are `KsvmClassifier`'s."""

    def __init__(
        self,
        *,
        scaled: bool | Sequence[bool] = True,
        kernel: Literal["rbfdot", "vanilladot"] = "rbfdot",
        kpar: Kpar = "automatic",
        sigma: float | None = None,
        C: float = 1.0,
        epsilon: float = 0.1,
        cache: float = 40.0,
        tol: float = 0.001,
        shrinking: bool = True,
        random_state: RandomState = None,
    ) -> None:
        self.scaled = scaled
        self.kernel = kernel
        self.kpar = kpar
        self.sigma = sigma
        self.C = C
        self.epsilon = epsilon
        self.cache = cache
        self.tol = tol
        self.shrinking = shrinking
        self.random_state = random_state

    def _fit_machine(self, x: Floats, y: Any, costs: list[float]) -> Machine:
        machine = super()._fit_machine(x, y, costs)
        if not machine.support.size:
            raise ValueError("no support vectors: all of y lies within epsilon of one value")
        return machine
