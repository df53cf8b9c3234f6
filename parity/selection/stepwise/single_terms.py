"""R's ``add1`` and ``drop1``: every model that is one term away."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from parity.models.linear import GeneralisedLinearModel, Model
from parity.models.linear.formula import Formula, Term
from parity.models.linear.inference import chi_squared_p, f_test
from parity.models.linear.tables import Test, require_model
from parity.rcore.arrays import Floats, Ints
from parity.rcore.options import require_choice, require_number


@dataclass(frozen=True)
class Neighbours:
    """A model (at position 0 of each array), then that model with each term added or dropped."""

    model: Model
    terms: Sequence[Term]
    adding: bool
    n_rows: int
    ranks: Ints
    deviances: Floats

    @property
    def df(self) -> Floats:
        """The number of coefficients gained or lost."""
        return np.append(np.nan, np.abs(self.ranks[1:] - self.ranks[0]))

    @property
    def gains(self) -> Floats:
        """By how much the larger model's deviance is lower."""
        return self._fall(self.deviances)

    def aic(self, k: float) -> Floats:
        criterion = self._minus_twice_log_likelihood() + k * self.ranks
        if isinstance(self.model, GeneralisedLinearModel):
            return criterion - criterion[0] + extract_aic(self.model, k)
        return criterion

    def tests(self, test: Test) -> dict[str, Floats]:
        """The columns that R's table has for this test, the p-value last."""
        if test == "F":
            larger = slice(None) if self.adding else slice(1)
            df_residual = self.model.df_residual - (self.ranks - self.ranks[0])[larger]
            with np.errstate(all="ignore"):
                dispersion = self.deviances[larger] / df_residual
            tested = f_test(np.maximum(self.gains, 0), self.df, dispersion, df_residual)
            return {"F value": tested["F"], "Pr(>F)": tested["Pr(>F)"]}
        statistic = np.maximum(self._fall(self._minus_twice_log_likelihood()), 0)
        p_value = {"Pr(>Chi)": chi_squared_p(statistic, self.df)}
        if not isinstance(self.model, GeneralisedLinearModel):
            return p_value
        return {"LRT" if self.model.fixed_dispersion else "scaled dev.": statistic} | p_value

    def table(self, test: Test, k: float) -> pd.DataFrame:
        require_choice("test", test, ["none", "F", "Chisq", "LRT"])
        if isinstance(self.model, GeneralisedLinearModel):
            columns = {"Df": self.df, "Deviance": self.deviances}
        else:
            columns = {"Df": self.df, "Sum of Sq": self.gains, "RSS": self.deviances}
        if not np.isnan(aic := self.aic(require_number("k", k, low=0))).all():
            columns["AIC"] = aic
        if test != "none":
            columns |= self.tests(test)
        return pd.DataFrame(columns, ["<none>", *map(":".join, self.terms)])

    def _fall(self, values: Floats) -> Floats:
        return np.append(np.nan, values[0] - values[1:] if self.adding else values[1:] - values[0])

    def _minus_twice_log_likelihood(self) -> Floats:
        """Up to a constant."""
        model = self.model
        if isinstance(model, GeneralisedLinearModel) and model.family.name != "gaussian":
            return self.deviances / model.dispersion
        with np.errstate(divide="ignore"):
            return self.n_rows * np.log(self.deviances / self.n_rows)


def add1(
    model: Model, scope: str | Sequence[str], *, test: Test = "none", k: float = 2
) -> pd.DataFrame:
    """The table of R's ``add1``.

    Parameters
    ----------
    model : result of `lm` or `glm`
    scope : str or list of str
        A larger formula, such as ``"~ .^2 + age"``, of which the terms are tried whose margins the
        model has. Or the labels of the terms to try.
    test : {"none", "F", "Chisq", "LRT"}
    k : float
        The penalty per coefficient in the AIC column.
    """
    upper, terms = _read_scope(model, scope)
    if isinstance(scope, str):
        terms = addable_terms(model.formula, upper)
    if not terms:
        raise ValueError("no terms in scope for adding to the model")
    return with_each(model, terms, upper).table(test, k)


def drop1(
    model: Model, scope: str | Sequence[str] | None = None, *, test: Test = "none", k: float = 2
) -> pd.DataFrame:
    """The table of R's ``drop1``; see `add1`.

    `scope` gives the terms to drop, by default all that are not the margin of another.
    """
    require_model(model)
    terms = droppable_terms(model.formula) if scope is None else _read_scope(model, scope)[1]
    for term in terms:
        if model.formula.position(term) is None:
            raise ValueError(f"{':'.join(term)} is not a term of the model")
    return without_each(model, terms).table(test, k)


def extract_aic(model: Model, k: float) -> float:
    """R's ``extractAIC``, which for ``lm`` leaves out constants that ``AIC`` includes."""
    n_rows = len(model.y)
    edf = n_rows - model.df_residual
    if isinstance(model, GeneralisedLinearModel):
        return model.aic + (k - 2) * edf
    with np.errstate(divide="ignore"):
        return float(n_rows * np.log(model.deviance / n_rows) + k * edf)


def addable_terms(formula: Formula, upper: Formula) -> list[Term]:
    """The terms of `upper` that the formula lacks, unless it also lacks one of their margins."""
    present = set(map(frozenset, formula.terms))
    absent = {frozenset(term): term for term in upper.terms if frozenset(term) not in present}
    return [term for own, term in absent.items() if not any(other < own for other in absent)]


def droppable_terms(formula: Formula, lower: Formula | None = None) -> list[Term]:
    """The terms outside `lower` that are not the margin of another such term."""
    fixed = set(map(frozenset, lower.terms if lower else ()))
    free = {frozenset(term): term for term in formula.terms if frozenset(term) not in fixed}
    return [term for own, term in free.items() if not any(own < other for other in free)]


def with_each(model: Model, terms: Sequence[Term], source: Formula) -> Neighbours:
    """As in R, all candidates share one model matrix, and so the rows complete for all."""
    frame = model.frame.with_formula(
        model.formula.with_terms([*model.formula.terms, *terms], source)
    )
    if len(frame.index) < len(model.y):
        warnings.warn(
            f"using the {len(frame.index)}/{len(model.y)} rows from a combined fit", stacklevel=3
        )
    own = [frame.formula.position(term) for term in model.formula.terms]
    choices = [own, *([*own, frame.formula.position(term)] for term in terms)]
    ranks, deviances = model.fit_columns(frame, [frame.design.columns_of(c) for c in choices])
    return Neighbours(model, terms, True, len(frame.index), ranks, deviances)


def without_each(model: Model, terms: Sequence[Term]) -> Neighbours:
    """As in R, a term's columns are removed and the other terms keep their coding."""
    assign = model.frame.design.assign
    choices = [np.flatnonzero(assign != model.formula.position(term)) for term in terms]
    ranks, deviances = model.fit_columns(model.frame, choices)
    ranks, deviances = np.append(model.rank, ranks), np.append(model.deviance, deviances)
    return Neighbours(model, terms, False, len(model.y), ranks, deviances)


def _read_scope(model: Model, scope: str | Sequence[str]) -> tuple[Formula, list[Term]]:
    require_model(model)
    if isinstance(scope, str):
        written = model.formula.read_update(scope)
        return written, list(written.terms)
    terms = [term for label in scope for term in model.formula.read_terms(f"~ {label}").terms]
    return model.formula.read_terms(f"~ {' + '.join(scope) or 1}"), terms
