"""How `Train` reads its data: which task y sets, and which columns the model sees."""

import warnings
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from parity.rcore.arrays import Floats
from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.frame import Column, Schema
from parity.rcore.options import require_choice
from parity.selection.caret.method import Method
from parity.selection.caret.rows import Rows
from parity.selection.caret.summaries import REGRESSION

Interface = Literal["formula", "xy"]
Task = Literal["classification", "regression"]

# Integers with no more distinct values than this may well be meant as classes.
_FEW_VALUES = 10


def is_classification(y: Any, task: str, metric: str | None) -> bool:
    """R decides by y's type alone, but in Python classes often come as 0 and 1."""
    if require_choice("task", task, ("auto", *get_args(Task))) != "auto":
        return task == "classification"
    if metric is not None:
        return metric not in REGRESSION.metrics
    if isinstance(y, pd.DataFrame):
        y = y.squeeze("columns")
    column = y if isinstance(y, pd.Series | pd.Categorical) else np.asarray(y).ravel()
    kind = infer_dtype(column)
    if kind not in ("integer", "floating", "mixed-integer-float", "decimal"):
        return True
    distinct = np.unique(pd.Series(column).dropna().to_numpy(float))
    if kind == "integer" and 2 < len(distinct) <= _FEW_VALUES:
        warnings.warn(
            f"y holds {len(distinct)} distinct integers, so as in R this is a regression; "
            "pass task='classification' or task='regression' to say which you mean",
            stacklevel=5,
        )
    return len(distinct) <= 2 and bool((distinct == distinct.round()).all())


def model_schema(schema: Schema, interface: Interface) -> Schema:
    """The columns of `model_values`."""
    return schema if interface == "xy" else Schema(tuple(map(Column, expanded_names(schema))))


def model_values(schema: Schema, values: Floats, interface: Interface) -> Floats:
    require_choice("interface", interface, get_args(Interface))
    return values if interface == "xy" else expand(schema, values)


def require_accepted(rows: Rows, method: Method) -> None:
    """Refuse what caret would silently ignore or miscode."""
    name = type(method).__name__
    if rows.n_classes > 2 and not method.takes_several_classes:
        raise ValueError(
            f"Only binary classification is supported by {name}, but y has {rows.n_classes} classes"
        )
    if rows.schema.has_factors and not method.takes_factors:
        raise ValueError(f"{name} needs numbers, but X has factors; use interface='formula'")
    if rows.weights is not None and not method.takes_weights:
        raise ValueError(f"{name} does not support sample_weight")
