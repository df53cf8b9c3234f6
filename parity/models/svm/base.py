"""What e1071's and kernlab's estimators share. A package supplies its options and its orders."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import expit
from sklearn.base import ClassifierMixin, RegressorMixin, clone
from sklearn.utils.metaestimators import available_if

from parity.models.svm.machine import Machine, fit_pairs, fit_regression, vote
from parity.models.svm.probability import fit_sigmoid, held_out_decisions, pairwise_table
from parity.models.svm.scaling import Scaling
from parity.models.svm.solver import Solver
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.estimator import REstimator
from parity.rcore.options import require_number
from parity.rcore.random import RRandom
from parity.rcore.response import read_numbers
from parity.rcore.sums import r_scale


class SupportVectors(REstimator, ABC):
    """The fit's outline.

    Attributes
    ----------
    support_ : ndarray of shape (n_vectors,)
        The positions of the support vectors among the training rows.
    dual_coef_ : ndarray of shape (n_functions, n_vectors)
    intercept_ : ndarray of shape (n_functions,)
        R's -rho, or kernlab's -b.
    """

    _drop_empty_classes = True
    _cost_name: ClassVar[str]

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, y, [getattr(self, self._cost_name)])

    def predict(self, X: Any) -> Array:
        """Predictions of shape (n,)."""
        return self._predictions(self._decide(X))[:, 0]

    def predict_over_costs(self, X: Any, y: Any, new_X: Any, costs: Sequence[float]) -> Array:
        """What a fit at each cost predicts, of shape (n_costs, n_new), from one kernel matrix."""
        model = clone(self)._fit(X, y, costs)
        return model._predictions(model._decide(new_X)).T

    def _fit(self, X: Any, y: Any, costs: Sequence[float]) -> Self:
        costs = [require_number(self._cost_name, cost, above=0) for cost in costs]
        values = self._fit_predictors(X)
        if len(values) < 2:
            raise ValueError("a support vector machine needs 2 rows, but X has 1 sample")
        self._scaling = self._fit_scaling(values)
        x = self._scaling.apply(values)
        self._machine = self._fit_machine(x, y, costs)
        self.support_ = self._machine.support
        self.dual_coef_ = self._machine.coefficients[:, :, 0].T
        self.intercept_ = self._machine.intercepts[:, 0]
        return self

    def _decide(self, X: Any) -> Floats:
        values = self._new_predictors(X)
        return self._machine.decide(self._scaling.apply(values))

    @abstractmethod
    def _fit_scaling(self, values: Floats) -> Scaling:
        """Scale as the package option says."""

    @abstractmethod
    def _set_up(self, x: Floats) -> tuple[Solver, RRandom | None]:
        """The solver for these scaled rows, and the stream if the fit draws."""

    @abstractmethod
    def _fit_machine(self, x: Floats, y: Any, costs: list[float]) -> Machine:
        """Read y and solve."""

    @abstractmethod
    def _predictions(self, decisions: Floats) -> Array:
        """Predictions of shape (n, n_costs)."""


class Regressor(RegressorMixin, SupportVectors):
    epsilon: float

    def _fit_machine(self, x: Floats, y: Any, costs: list[float]) -> Machine:
        epsilon = require_number("epsilon", self.epsilon, low=0)
        response = read_numbers(y, len(x))
        self._y_centre, self._y_scale = 0.0, 1.0
        if self._scaling.active:
            if np.ptp(response) == 0:
                raise ValueError("y is constant, so it cannot be scaled")
            (self._y_centre,), (self._y_scale,) = r_scale(response[:, None])
        response = (response - self._y_centre) / self._y_scale
        return fit_regression(self._set_up(x)[0], x, response, costs, epsilon)

    def _predictions(self, decisions: Floats) -> Array:
        return decisions[:, 0] * self._y_scale + self._y_centre


class Classifier(ClassifierMixin, SupportVectors):
    """One function per pair of classes.

    Attributes
    ----------
    pairs_ : ndarray of shape (n_functions, 2)
        Each function's classes, as positions in `classes_`. It is positive for the first.
    sigmoids_ : ndarray of shape (n_functions, 2)
        Platt's A and B, if probabilities were asked for.
    """

    _platt_ridge: ClassVar[float]
    _wants_probabilities: Any

    def decision_values(self, X: Any) -> Floats:
        """R's decision values, of shape (n, n_functions), with the signs of `pairs_`."""
        return self._decide(X)[:, :, 0]

    def decision_function(self, X: Any) -> Floats:
        """As in scikit-learn: positive for the second class, or with more classes their votes."""
        decisions = self.decision_values(X)
        if len(self.pairs_) == 1:
            return decisions[:, 0] if self.pairs_[0, 0] == 1 else -decisions[:, 0]
        winners = np.where(decisions > 0, self.pairs_[:, 0], self.pairs_[:, 1])
        # Less than a vote, so that ties fall as in `predict`.
        head_start = -self._precedence.argsort() / len(self.classes_)
        return (winners[:, :, None] == np.arange(len(self.classes_))).sum(axis=1) + head_start

    @available_if(lambda self: self._wants_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n, n_classes). The likeliest class need not be `predict`'s."""
        shares, order = self.pairwise_proba(X), self._precedence
        table = pairwise_table(self._bounded(shares), order.argsort()[self.pairs_])
        coupled = table.sum(axis=2) if len(order) == 2 else self._couple(table)
        return coupled[:, order.argsort()]

    @available_if(lambda self: self._wants_probabilities)
    def pairwise_proba(self, X: Any) -> Floats:
        """For each of `pairs_`, the probability of its first class, given one of the two."""
        return expit(-(self.decision_values(X) * self.sigmoids_[:, 0] + self.sigmoids_[:, 1]))

    def _fit_machine(self, x: Floats, y: Any, costs: list[float]) -> Machine:
        codes = self._fit_classes(y, len(x))
        self._precedence, self.pairs_ = self._order_classes(codes)
        weights = self._class_weights(codes)
        solver, stream = self._set_up(x)
        if self._wants_probabilities and stream:
            sigmoids = []
            for pair in self.pairs_:
                rows, folds = self._platt_folds(codes, pair, stream)
                leads = codes[rows] == pair[0]
                decisions = held_out_decisions(
                    solver, x[rows], leads, folds, costs[0], weights[pair]
                )
                sigmoids.append(fit_sigmoid(decisions, leads, self._platt_ridge))
            self.sigmoids_ = np.array(sigmoids)
        return fit_pairs(solver, x, codes, self.pairs_, costs, weights)

    def _predictions(self, decisions: Floats) -> Array:
        return self.classes_[vote(decisions, self.pairs_, self._precedence)]

    def _class_weights(self, codes: Ints) -> Floats:
        return np.ones(len(self.classes_))

    def _bounded(self, shares: Floats) -> Floats:
        return shares

    @abstractmethod
    def _order_classes(self, codes: Ints) -> tuple[Ints, Ints]:
        """The classes in the order that settles tied votes, and the pairs."""

    @abstractmethod
    def _platt_folds(
        self, codes: Ints, pair: Ints, stream: RRandom
    ) -> tuple[Ints, Iterable[tuple[Ints, Ints]]]:
        """The pair's rows, shuffled, and positions among them to train on and to hold out."""

    @abstractmethod
    def _couple(self, table: Floats) -> Floats:
        """Class probabilities from pairwise ones."""
