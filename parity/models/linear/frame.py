"""R's ``model.frame``: a formula's variables on the rows that have no missing value."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from parity.models.linear.design import CONTRASTS, Design, build_design
from parity.models.linear.formula import Formula, read_formula
from parity.models.linear.syntax import Name, Node, deparse, names_in
from parity.models.linear.variables import (
    BUILT_IN_NAMES,
    Variable,
    as_factor_variable,
    depends_on_other_rows,
    evaluate,
)
from parity.rcore.arrays import Floats
from parity.rcore.frame import read_predictors
from parity.rcore.options import require_choice
from parity.rcore.response import read_weights


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The n complete rows that a model is fitted to.

    Attributes
    ----------
    data, given_weights, contrasts
        As the caller gave them, so that the model can be refitted with other terms.
    index : Index
        The labels of the n rows in `data`.
    weights : ndarray of shape (n,), or None
    """

    formula: Formula
    data: pd.DataFrame
    given_weights: Any
    contrasts: Mapping[str, str]
    index: pd.Index
    variables: Mapping[str, Variable]
    response: Variable
    weights: Floats | None

    @cached_property
    def design(self) -> Design:
        return build_design(self.formula, self.variables, len(self.index), self.contrasts)

    @property
    def offset(self) -> Floats | float:
        return _total_offset(self.formula, self.variables)

    @property
    def numeric_response(self) -> Floats:
        if self.response.levels is not None:
            raise ValueError("the response is a factor; use glm with family='binomial'")
        if self.response.values.size != len(self.index):
            raise ValueError("a response with several columns is not supported")
        return self.response.values.ravel()

    def with_formula(self, formula: Formula) -> "ModelFrame":
        return model_frame(formula, self.data, self.given_weights, self.contrasts)

    def with_data(self, data: pd.DataFrame) -> "ModelFrame":
        if not isinstance(self.given_weights, str | None):
            raise ValueError("to refit on other rows, give weights as the name of a column")
        return model_frame(self.formula, data, self.given_weights, self.contrasts)

    def new_rows(self, data: pd.DataFrame) -> tuple[Floats, Floats | float]:
        """The model matrix and the offset of new data. A missing value gives NaN."""
        used = {label for term in self.formula.terms for label in term} | {*self.formula.offsets}
        nodes = {label: node for label, node in self.formula.variables.items() if label in used}
        columns = _read_columns(data, nodes.values())
        variables = {}
        for label, node in nodes.items():
            if depends_on_other_rows(node):
                warnings.warn(
                    f"{label} is computed afresh from the new rows, as in R; "
                    "to keep the training values, make it a column of the data",
                    stacklevel=4,
                )
            fitted = self.variables[label]
            variables[label] = _coded_like(fitted, evaluate(node, columns, fitted.learned), label)
        design = build_design(self.formula, variables, len(data), self.contrasts)
        return design.x, _total_offset(self.formula, variables)


def model_frame(
    formula: str | Formula,
    data: pd.DataFrame,
    weights: Any = None,
    contrasts: Mapping[str, str] | None = None,
    *,
    drop_unused_levels: bool = True,
) -> ModelFrame:
    """Compute the variables on all rows, drop incomplete rows, then drop unused factor levels."""
    names = _column_names(data)
    if not isinstance(formula, Formula):
        formula = read_formula(formula, names)
        _check_contrasts(contrasts or {}, formula)
    assert formula.response is not None
    response = deparse(formula.response)
    nodes = {response: formula.response, **formula.variables}
    if isinstance(weights, str):
        nodes["(weights)"] = Name(weights)
    columns = _read_columns(data, nodes.values())
    variables = {label: evaluate(node, columns) for label, node in nodes.items()}
    if not isinstance(weights, str | None):
        weights = np.array(weights, dtype=float)
        variables["(weights)"] = Variable(weights)

    complete = np.ones(len(data), dtype=bool)
    for label, variable in variables.items():
        if variable.values.shape[:1] != complete.shape:
            raise ValueError(f"{label} needs a value for each of the {len(data)} rows")
        missing = np.isnan(variable.values)
        complete &= ~(missing if missing.ndim == 1 else missing.any(axis=1))
    if not complete.any():
        raise ValueError("every row has a missing value in a variable of the formula")
    rows = slice(None) if complete.all() else complete
    index = data.index[rows]
    for label, variable in variables.items():
        variables[label] = replace(variable, values=variable.values[rows])
        if drop_unused_levels:
            variables[label] = variables[label].without_unused_levels()
        if not isinstance(nodes.get(label), Name) and np.isinf(variables[label].values).any():
            row = index[np.argwhere(np.isinf(variables[label].values))[0, 0]]
            raise ValueError(f"{label} is infinite in row {row}")
    case_weights = None
    if weights is not None:
        case_weights = read_weights(variables["(weights)"].numbers, len(index), "weights")
    return ModelFrame(
        formula,
        data.copy(deep=False),
        weights,
        dict(contrasts or {}),
        index,
        variables,
        variables[response],
        case_weights,
    )


def _column_names(data: pd.DataFrame) -> list[str]:
    if not isinstance(data, pd.DataFrame):
        raise ValueError(f"data must be a pandas DataFrame, not {type(data).__name__}")
    return [str(name) for name in data.columns.tolist()]


def _check_contrasts(contrasts: Mapping[str, str], formula: Formula) -> None:
    for label, name in contrasts.items():
        require_choice("each key of contrasts", label, formula.variables)
        require_choice(f"contrasts[{label!r}]", name, CONTRASTS)


def _read_columns(data: pd.DataFrame, nodes: Iterable[Node]) -> dict[str, Variable]:
    """The columns that the expressions mention; others may hold anything."""
    names = _column_names(data)
    wanted = {name for node in nodes for name in names_in(node)}
    if absent := sorted(wanted.difference(names, BUILT_IN_NAMES)):
        raise ValueError(f"the data have no column named {absent[0]!r}")
    positions = [j for j, name in enumerate(names) if name in wanted]
    if not positions:
        return {}
    chosen = data if len(positions) == len(names) else data.take(positions, axis=1)
    schema, values = read_predictors(chosen, allow_missing=True)
    return {
        column.name: Variable(values[:, j], column.levels, column.ordered, column.logical)
        for j, column in enumerate(schema.columns)
    }


def _coded_like(fitted: Variable, new: Variable, label: str) -> Variable:
    missing = np.isnan(new.values)
    if missing.all():
        return replace(fitted, values=new.values)
    if fitted.levels is None:
        if new.levels is not None or new.logical != fitted.logical:
            kind = "logical" if fitted.logical else "numeric"
            raise ValueError(f"{label} was {kind} at fit time, but is not now")
        return new
    recoded = as_factor_variable(new).recoded(fitted.levels)
    if (unseen := np.isnan(recoded.values) & ~missing).any():
        raise ValueError(f"{label} has the level {new.labels[unseen][0]!r}, unseen at fit time")
    return replace(fitted, values=recoded.values)


def _total_offset(formula: Formula, variables: Mapping[str, Variable]) -> Floats | float:
    return sum((variables[label].values.ravel() for label in formula.offsets), 0.0)
