"""The columns that both packages see: factors as indicators, numbers standardised."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.contrasts import contrast_suffixes, expand, expanded_names
from parity.rcore.frame import Schema
from parity.rcore.sums import r_scale


class UnscaledWarning(UserWarning):
    """A column is constant, so that R, and therefore this fit, scales nothing at all."""


@dataclass(frozen=True)
class Scaling:
    schema: Schema
    centres: Floats
    scales: Floats
    #: Whether any column is scaled; a regression scales y only then.
    active: bool

    def apply(self, values: Floats) -> Floats:
        return (expand(self.schema, values, first_factor_in_full=True) - self.centres) / self.scales


def fit_scaling(schema: Schema, values: Floats, scale: Any, name: str) -> Scaling:
    """`scale`, the option called `name`, is one flag, or one for each column of X."""
    wanted = np.asarray(scale)
    if wanted.dtype != bool or wanted.shape not in ((), (len(schema.columns),)):
        raise ValueError(f"{name} must be True, False or one of them per column, not {scale!r}")
    is_number = np.array([c.levels is None and not c.logical for c in schema.columns])
    widths = np.array([len(contrast_suffixes(column)) for column in schema.columns])
    # A formula without an intercept keeps every level of its first factor.
    widths[np.flatnonzero(~is_number)[:1]] += 1
    scaled = np.repeat(wanted & is_number, widths)
    x = expand(schema, values, first_factor_in_full=True)
    constant = scaled & (x == x[0]).all(axis=0)
    if constant.any():
        column = expanded_names(schema, first_factor_in_full=True)[constant.argmax()]
        message = f"column {column!r} is constant, so as in R no column is scaled"
        warnings.warn(message, UnscaledWarning, stacklevel=6)
        scaled[:] = False
    centres, scales = np.zeros(len(scaled)), np.ones(len(scaled))
    centres[scaled], scales[scaled] = r_scale(x[:, scaled])
    return Scaling(schema, centres, scales, bool(scaled.any()))
