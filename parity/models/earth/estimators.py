"""`EarthRegressor` and `EarthClassifier`."""

import copy
import re
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin

from parity.models.earth.fit import EarthFit, fit_earth
from parity.models.earth.importance import variable_importance
from parity.models.earth.settings import Settings
from parity.models.earth.summary import summarise
from parity.rcore.arrays import Array, Bools, Floats, Ints
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.estimator import REstimator
from parity.rcore.factors import as_label
from parity.rcore.families import logistic
from parity.rcore.irls import fit_glm
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.rcore.printout import Printout
from parity.rcore.response import read_numbers, read_weights

LinearPredictors = bool | str | int | Sequence[str] | Sequence[int]


class _Earth(REstimator):
    """What the two estimators share: the options, both passes and the reports."""

    def __init__(
        self,
        *,
        degree: int = 1,
        nprune: int | None = None,
        pmethod: Literal["backward", "none"] = "backward",
        penalty: float | None = None,
        nk: int | None = None,
        thresh: float = 0.001,
        minspan: int = 0,
        endspan: int = 0,
        newvar_penalty: float = 0,
        fast_k: int = 20,
        fast_beta: float = 1,
        linpreds: LinearPredictors = False,
        adjust_endspan: float = 2,
        auto_linpreds: bool = True,
        force_xtx_prune: bool = False,
    ) -> None:
        self.degree = degree
        self.nprune = nprune
        self.pmethod = pmethod
        self.penalty = penalty
        self.nk = nk
        self.thresh = thresh
        self.minspan = minspan
        self.endspan = endspan
        self.newvar_penalty = newvar_penalty
        self.fast_k = fast_k
        self.fast_beta = fast_beta
        self.linpreds = linpreds
        self.adjust_endspan = adjust_endspan
        self.auto_linpreds = auto_linpreds
        self.force_xtx_prune = force_xtx_prune

    def prune(self, nprune: int | None) -> Self:
        """R's ``update(fit, nprune = nprune)``: a new model that reuses this one's two passes."""
        self._require_fitted()
        pruned = copy.copy(self)
        pruned.nprune = nprune
        pruned._adopt(self.earth_.prune(*pruned._pruning()))
        return pruned

    def basis_matrix(self, X: Any) -> Floats:
        """R's ``model.matrix(fit, X)``: the selected terms, of shape (n_rows, n_selected)."""
        values = self._new_predictors(X)
        return self.earth_.terms.values(expand(self.schema_, values))

    def evimp(self, *, trim: bool = True, sqrt: bool = True) -> pd.DataFrame:
        """R's ``evimp``: `used`, `nsubsets`, `gcv` and `rss`, the most important predictor first.

        A factor has a row for each of its columns. `trim` drops predictors that are in no subset.
        """
        self._require_fitted()
        if np.isinf(self.gcv_per_subset_[: len(self.selected_terms_) - 1]).any():
            raise ValueError("importance is undefined: with so many terms GCV is infinite")
        return variable_importance(
            self.earth_, require_flag("trim", trim), require_flag("sqrt", sqrt)
        )

    @property
    def term_names_(self) -> list[str]:
        return self.earth_.terms.names

    @property
    def dirs_(self) -> pd.DataFrame:
        return self._per_forward_term(self.earth_.forward.terms.tables()[0])

    @property
    def cuts_(self) -> pd.DataFrame:
        return self._per_forward_term(self.earth_.forward.terms.tables()[1])

    @property
    def prune_terms_(self) -> list[Ints]:
        return [np.flatnonzero(subset) for subset in self.earth_.subsets.members]

    def _per_forward_term(self, table: Array) -> pd.DataFrame:
        terms = self.earth_.forward.terms
        return pd.DataFrame(table, index=terms.names, columns=terms.predictors)

    def _run_passes(self, x: Floats, y: Floats, sample_weight: Any) -> EarthFit:
        if len(x) < 2:
            raise ValueError("earth needs at least two rows, but X has 1 sample")
        if np.ptp(read_weights(sample_weight, len(x))) > 0:
            raise ValueError(
                "unequal sample_weight is not supported: R fits those with another knot search"
            )
        names = expanded_names(self.schema_)
        return fit_earth(x, y, names, self._settings(len(x), names), *self._pruning())

    def _adopt(self, fit: EarthFit) -> None:
        self.earth_ = fit
        self.selected_terms_, self.termcond_ = fit.selected, int(fit.forward.termcond)
        self.coefficients_ = _one_or_many(fit.coefficients)
        self.rss_per_subset_, self.gcv_per_subset_ = fit.rss_per_subset, fit.gcv_per_subset
        self.rss_ = float(self.rss_per_subset_[len(fit.selected) - 1])
        self.gcv_ = float(self.gcv_per_subset_[len(fit.selected) - 1])
        self.rsq_ = fit.share_explained(self.rss_per_subset_)
        self.grsq_ = fit.share_explained(self.gcv_per_subset_)

    def _pruning(self) -> tuple[str, int | None]:
        nprune = None if self.nprune is None else require_integer("nprune", self.nprune, low=1)
        return require_choice("pmethod", self.pmethod, ("backward", "none")), nprune

    def _settings(self, n_rows: int, names: list[str]) -> Settings:
        degree = require_integer("degree", self.degree, low=1, high=10)
        penalty = (3 if degree > 1 else 2) if self.penalty is None else self.penalty
        if penalty != -1:
            require_number("penalty (unless -1)", penalty, low=0, high=1000)
        nk = min(200, max(20, 2 * len(names))) + 1 if self.nk is None else self.nk
        return Settings(
            degree=degree,
            penalty=float(penalty),
            nk=require_integer("nk", nk, low=1, high=1000),
            thresh=require_number("thresh", self.thresh, low=0, below=1),
            minspan=require_integer("minspan", self.minspan, high=n_rows),
            endspan=require_integer("endspan", self.endspan, low=0, high=n_rows),
            newvar_penalty=require_number("newvar_penalty", self.newvar_penalty, low=0),
            fast_k=require_integer("fast_k", self.fast_k),
            fast_beta=require_number("fast_beta", self.fast_beta, low=0, high=1000),
            linpreds=_linear_predictors(self.linpreds, names),
            adjust_endspan=require_number("adjust_endspan", self.adjust_endspan, low=0, high=10),
            auto_linpreds=require_flag("auto_linpreds", self.auto_linpreds),
            force_xtx_prune=require_flag("force_xtx_prune", self.force_xtx_prune),
        )


class EarthRegressor(RegressorMixin, _Earth):
    """Multivariate adaptive regression splines, as R's ``earth(x, y)`` fits them.

    Parameters
    ----------
    degree : int
        The most predictors in one term; 1 gives an additive model.
    nprune : int, optional
        The most terms in the pruned model, the intercept included.
    pmethod : {"backward", "none"}
        Prune by backward elimination and GCV, or keep the first `nprune` forward terms.
    penalty : float, optional
        GCV's charge per knot: by default 2, or 3 if `degree` is above 1. -1 makes terms free too.
    nk : int, optional
        The most terms in the forward pass: by default ``min(200, max(20, 2 * n_columns)) + 1``.
    thresh : float
        Stop when a step adds less than this to R², or R² comes this close to 1.
    minspan, endspan : int
        Rows between knots, and rows without a knot at each end; 0 is automatic. A `minspan` of
        -m places m evenly spaced knots.
    newvar_penalty : float
        The gain of a predictor that is not yet in the model is divided by 1 plus this.
    fast_k : int
        The most parents searched in one step; 0 searches all.
    fast_beta : float
        How quickly a parent that was passed over moves up the queue.
    linpreds : bool, str, int, or a sequence of str or of int
        Columns that may only enter linearly, after factors are expanded: True for all, positions
        from 0, or regular expressions to search their names for.
    adjust_endspan : float
        In an interaction, `endspan` grows by this multiple of itself.
    auto_linpreds : bool
        Whether a predictor that does best without a knot enters as x, or as max(0, x - min x).
    force_xtx_prune : bool
        Whether each subset of the pruning pass must lie inside the next larger one.

    Attributes
    ----------
    term_names_ : list of str
        The selected terms as R names them, from "(Intercept)".
    coefficients_ : ndarray of shape (n_selected,)
        Their least-squares coefficients.
    dirs_, cuts_ : DataFrame of shape (n_forward_terms, n_columns)
        Each forward term's factors and knots. 1 is max(0, x - cut), -1 is max(0, cut - x), 2 is x.
    selected_terms_ : ndarray of shape (n_selected,)
        Rows of `dirs_`, from 0.
    prune_terms_ : list of ndarray
        The best subset found of each size, from 1 term up.
    rss_per_subset_, gcv_per_subset_ : ndarray of shape (n_forward_terms,)
    rss_, gcv_, rsq_, grsq_ : float
    termcond_ : int
        R's code for why the forward pass stopped; `summary` puts it in words.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Run the forward and the pruning pass. Case weights, if given, must all be equal."""
        values = self._fit_predictors(X)
        response = read_numbers(y, len(values))[None, :]
        self._adopt(self._run_passes(expand(self.schema_, values), response, sample_weight))
        return self

    def predict(self, X: Any) -> Floats:
        return self.basis_matrix(X) @ self.coefficients_

    def summary(self) -> Printout:
        """The terms with their coefficients, and the statistics of the fit."""
        self._require_fitted()
        return summarise(self.earth_, self.earth_.coefficients, ["coefficients"])


class EarthClassifier(ClassifierMixin, _Earth):
    """R's ``earth(x, y, glm = list(family = binomial))``.

    Both passes fit the class indicators by least squares. A logistic regression on the selected
    terms then gives the probabilities: one for two classes, and otherwise one for each class.

    Parameters
    ----------
    maxit : int
        The most iterations of a logistic regression.

    The other parameters, and the attributes not listed here, are those of `EarthRegressor`.

    Attributes
    ----------
    glm_coefficients_ : ndarray of shape (n_selected,) or (n_selected, n_classes)
        The logistic coefficients. `coefficients_`, of the same shape, stay least squares.
    deviance_, n_iter_ : ndarray of shape (1,) or (n_classes,)
        Of each logistic regression.
    """

    def __init__(
        self,
        *,
        degree: int = 1,
        nprune: int | None = None,
        pmethod: Literal["backward", "none"] = "backward",
        penalty: float | None = None,
        nk: int | None = None,
        thresh: float = 0.001,
        minspan: int = 0,
        endspan: int = 0,
        newvar_penalty: float = 0,
        fast_k: int = 20,
        fast_beta: float = 1,
        linpreds: LinearPredictors = False,
        adjust_endspan: float = 2,
        auto_linpreds: bool = True,
        force_xtx_prune: bool = False,
        maxit: int = 25,
    ) -> None:
        super().__init__(
            degree=degree,
            nprune=nprune,
            pmethod=pmethod,
            penalty=penalty,
            nk=nk,
            thresh=thresh,
            minspan=minspan,
            endspan=endspan,
            newvar_penalty=newvar_penalty,
            fast_k=fast_k,
            fast_beta=fast_beta,
            linpreds=linpreds,
            adjust_endspan=adjust_endspan,
            auto_linpreds=auto_linpreds,
            force_xtx_prune=force_xtx_prune,
        )
        self.maxit = maxit

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Run both passes and the logistic refit. Case weights, if given, must all be equal."""
        values = self._fit_predictors(X)
        codes = self._fit_classes(y, len(values))
        x = expand(self.schema_, values)
        self._indicators = (codes == self._modelled_classes()[:, None]).astype(float)
        fit = self._run_passes(x, self._indicators, sample_weight)
        # Kept so that `prune` can refit without the data, as R keeps `bx`.
        self._forward_basis = fit.forward.terms.values(x)
        self._adopt(fit)
        return self

    def decision_function(self, X: Any) -> Floats:
        """R's ``type = "link"``: log odds, of shape (n_rows,) or (n_rows, n_classes)."""
        return self.basis_matrix(X) @ np.nan_to_num(self.glm_coefficients_)

    def predict_proba(self, X: Any) -> Floats:
        """R's ``type = "response"``. For three or more classes each row is scaled to sum to 1."""
        response = logistic(self.decision_function(X))
        if response.ndim == 1:
            return np.column_stack([1 - response, response])
        return response / response.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> Array:
        """The likeliest class, and the first on a tie."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def summary(self) -> Printout:
        """The terms with their logistic coefficients, and the statistics of the fit."""
        self._require_fitted()
        labels = [as_label(label) for label in self.classes_[self._modelled_classes()]]
        note = "\n".join(
            f"Log odds of {label}: deviance {deviance:.6g} after {iterations} iterations"
            + ("" if converged else " (not converged)")
            for label, deviance, iterations, converged in zip(
                labels, self.deviance_, self.n_iter_, self._converged, strict=True
            )
        )
        table = self.glm_coefficients_.reshape(-1, len(labels))
        return summarise(self.earth_, table, labels, note)

    def _modelled_classes(self) -> Ints:
        return np.arange(len(self.classes_) == 2, len(self.classes_))

    def _adopt(self, fit: EarthFit) -> None:
        maxit = require_integer("maxit", self.maxit, low=1)
        super()._adopt(fit)
        basis = self._forward_basis[:, fit.selected]
        glms = [fit_glm(basis, indicator, maxit=maxit) for indicator in self._indicators]
        self.glm_coefficients_ = _one_or_many(np.column_stack([glm.coefficients for glm in glms]))
        self.deviance_ = np.array([glm.deviance for glm in glms])
        self.n_iter_ = np.array([glm.iterations for glm in glms])
        self._converged = [glm.converged for glm in glms]


def _one_or_many(per_response: Floats) -> Floats:
    return per_response[:, 0] if per_response.shape[1] == 1 else per_response


def _linear_predictors(linpreds: Any, names: list[str]) -> Bools:
    if isinstance(linpreds, bool | np.bool_):
        return np.full(len(names), linpreds)
    chosen = np.zeros(len(names), bool)
    for entry in [linpreds] if np.ndim(linpreds) == 0 else linpreds:
        if not isinstance(entry, str):
            chosen[require_integer("linpreds", entry, low=0, high=len(names) - 1)] = True
            continue
        try:
            matches = [re.search(entry, name) is not None for name in names]
        except re.error as error:
            raise ValueError(f"linpreds {entry!r} is no regular expression: {error}") from error
        if not any(matches):
            raise ValueError(f"linpreds {entry!r} matches none of the columns {names}")
        chosen |= matches
    return chosen
