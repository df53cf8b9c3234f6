"""Stepwise searches: R's ``step`` by AIC, and the textbook's by p-value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from parity.models.linear import Model
from parity.models.linear.formula import Formula, Term
from parity.models.linear.tables import Test, require_model
from parity.rcore.options import require_choice, require_flag, require_integer, require_number
from parity.selection.stepwise.single_terms import (
    Neighbours,
    addable_terms,
    droppable_terms,
    extract_aic,
    with_each,
    without_each,
)

Fitted = TypeVar("Fitted", bound=Model)
Direction: TypeAlias = Literal["both", "backward", "forward"]
Scope: TypeAlias = str | Mapping[str, str] | None

#: A step that raises AIC by less than this is still taken, as dropping an aliased term must be.
_AIC_SLACK = 1e-7


@dataclass(frozen=True)
class _Move:
    term: Term
    adding: bool

    def __str__(self) -> str:
        return f"{'+' if self.adding else '-'} {':'.join(self.term)}"


@dataclass(frozen=True)
class _Range:
    """The smallest and the largest model of a search."""

    lower: Formula | None
    upper: Formula | None

    @classmethod
    def read(cls, model: Model, scope: Scope) -> "_Range":
        if scope is None:
            return cls(None, model.formula)
        texts = {"upper": scope} if isinstance(scope, str) else scope
        if not isinstance(texts, Mapping) or texts.keys() - {"lower", "upper"}:
            raise ValueError(f"scope must be a formula, or a dict of lower and upper: {scope!r}")
        bounds = {name: model.formula.read_update(text) for name, text in texts.items()}
        lower, upper = bounds.get("lower"), bounds.get("upper")
        if lower and None in map(model.formula.position, lower.terms):
            raise ValueError("the lower scope has terms that are not in the model")
        if upper and None in map(upper.position, model.formula.terms):
            raise ValueError("the upper scope lacks terms that are in the model")
        return cls(lower, upper)

    def neighbours(self, model: Model, direction: Direction) -> Iterator[Neighbours]:
        """The smaller models and then the larger ones, each fitted only when asked for."""
        if direction != "forward" and (terms := droppable_terms(model.formula, self.lower)):
            yield without_each(model, terms)
        upper = None if direction == "backward" else self.upper
        if upper and (terms := addable_terms(model.formula, upper)):
            yield with_each(model, terms, upper)

    def apply(self, model: Fitted, move: _Move) -> Fitted:
        terms = [term for term in model.formula.terms if term != move.term]
        formula = model.formula.with_terms(terms + [move.term] * move.adding, self.upper)
        frame = model.frame.with_formula(formula)
        if len(frame.index) != len(model.y):
            raise ValueError(f"the number of rows in use changes at {move}: remove missing values")
        return model.fitted_to(frame)


def step(
    model: Fitted,
    scope: Scope = None,
    *,
    direction: Direction | None = None,
    k: float = 2,
    steps: int = 1000,
    trace: bool = False,
) -> Fitted:
    """Add or drop one term at a time while that lowers AIC, as R's ``step``.

    Parameters
    ----------
    model : result of `lm` or `glm`
    scope : str or dict, optional
        The largest model, such as ``"~ .^2"``, in which a dot is the starting model; or formulas
        under "lower" and "upper". By default the starting model is the largest.
    direction : {"both", "backward", "forward"}, optional
        As in R: "both" if there is a scope, and otherwise "backward".
    k : float
        The penalty per coefficient: 2 for AIC, log(n) for BIC.
    steps : int
        The most steps to take.
    trace : bool
        Print each step.

    Returns
    -------
    The final model, with the steps in its ``path``.
    """
    require_model(model)
    direction = _checked(direction or ("backward" if scope is None else "both"))
    k, trace = require_number("k", k, low=0), require_flag("trace", trace)
    bounds, aic = _Range.read(model, scope), extract_aic(model, k)
    if np.isnan(aic) or aic == -np.inf:
        raise ValueError(f"AIC is {aic} for this model, so step cannot proceed")
    rows = [("", model.df_residual, model.deviance, aic)]
    for _ in range(require_integer("steps", steps, low=0)):
        if (move := _lowest_aic(bounds.neighbours(model, direction), k)) is None:
            break
        model, before = bounds.apply(model, move), aic
        if (aic := extract_aic(model, k)) >= before + _AIC_SLACK:
            break
        rows.append((str(move), model.df_residual, model.deviance, aic))
        if trace:
            print(f"{move}: AIC = {aic:.2f}")
    return replace(model, path=_path(rows, "AIC"))


def _lowest_aic(tables: Iterator[Neighbours], k: float) -> _Move | None:
    """The best move, or None if none beats staying. Terms that add no rank are dropped first."""
    moves: list[_Move | None] = []
    criteria: list[float] = []
    for table in tables:
        df, aic = table.df[1:], table.aic(k)
        if not table.adding and not df.all():
            return _Move(table.terms[int(np.flatnonzero(df == 0)[-1])], adding=False)
        if not moves:
            moves, criteria = [None], [aic[0]]
        moves += [_Move(table.terms[j], table.adding) for j in np.flatnonzero(df).tolist()]
        criteria += aic[1:][df > 0].tolist()
    return moves[int(np.argmin(np.nan_to_num(criteria, nan=np.inf)))] if moves else None


def select_by_p_value(
    model: Fitted,
    scope: Scope = None,
    *,
    direction: Direction = "both",
    enter: float = 0.05,
    leave: float = 0.05,
    test: Test | None = None,
) -> Fitted:
    """Forward, backward or mixed selection by the p-values of `add1` and `drop1`.

    Each step drops the least significant term if its p-value is above `leave`, and failing that
    adds the most significant one if its p-value is below `enter`. The search stops before it
    would revisit a model. The final model's own p-values do not allow for the search.

    Parameters
    ----------
    model, scope
        As for `step`. Forward and mixed selection start from ``y ~ 1`` and need a scope.
    direction : {"both", "backward", "forward"}
        "both" is mixed selection.
    test : {"F", "Chisq", "LRT"}, optional
        By default chi-squared if the family fixes the dispersion, and otherwise F.
    """
    require_model(model)
    enter = require_number("enter", enter, low=0, high=1)
    leave = require_number(
        "leave", leave, low=enter if _checked(direction) == "both" else 0, high=1
    )
    test = require_choice("test", test or model.usual_test, ["F", "Chisq", "LRT"])
    bounds = _Range.read(model, scope)
    rows = [("", model.df_residual, model.deviance, np.nan)]
    visited = {frozenset(map(frozenset, model.formula.terms))}
    while chosen := _by_p_value(bounds.neighbours(model, direction), test, enter, leave):
        move, p_value = chosen
        following = bounds.apply(model, move)
        if (terms := frozenset(map(frozenset, following.formula.terms))) in visited:
            break
        visited.add(terms)
        model = following
        rows.append((str(move), model.df_residual, model.deviance, p_value))
    return replace(model, path=_path(rows, "p-value"))


def _by_p_value(
    tables: Iterator[Neighbours], test: Test, enter: float, leave: float
) -> tuple[_Move, float] | None:
    for table in tables:
        *_, p_values = table.tests(test).values()
        # A term that adds no rank has no test, and no claim to be in the model.
        p_values = np.where(table.df == 0, 1.0, p_values)[1:]
        if np.isnan(p_values).all():
            continue
        # P-values that underflow to 0 are told apart by the deviance.
        j = np.lexsort((table.deviances[1:], p_values if table.adding else -p_values))[0]
        if (p_values[j] < enter) if table.adding else (p_values[j] > leave):
            return _Move(table.terms[j], table.adding), float(p_values[j])
    return None


def _checked(direction: Direction) -> Direction:
    return require_choice("direction", direction, ["both", "backward", "forward"])


def _path(rows: list[tuple[str, int, float, float]], criterion: str) -> pd.DataFrame:
    path = pd.DataFrame(rows, columns=["Step", "Resid. Df", "Resid. Dev", criterion])
    path.insert(1, "Df", path["Resid. Df"].diff())
    # An aliased term changes the deviance by rounding alone.
    path.insert(2, "Deviance", path["Resid. Dev"].diff().abs() * (path["Df"] != 0))
    return path
