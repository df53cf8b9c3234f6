"""The printed summary of a model."""

from collections.abc import Iterable

import numpy as np

from parity.models.linear.model import Model
from parity.rcore.factors import format_number
from parity.rcore.printout import Printout

_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}


def significant(value: float, digits: int = 4) -> str:
    return format_number(value, digits)


def describe(model: Model, call: str, closing_lines: Iterable[str]) -> Printout:
    """The call, the table of coefficients with R's stars, then the model's own lines."""
    table = model.coefficient_table
    rows = [["NA"] * 4 + [""] for _ in model.solution]
    for j, (estimate, error, ratio, p) in zip(model.solved.kept, table.to_numpy(), strict=True):
        stars = next((mark for bound, mark in _STARS.items() if p <= bound), "")
        shown_p = "<2e-16" if p < np.finfo(float).eps else significant(p, 3)
        rows[j] = [significant(estimate, 6), significant(error, 6), f"{ratio:.3f}", shown_p, stars]
    cells = [["", *table.columns, ""]]
    cells += [[name, *row] for name, row in zip(model.frame.design.names, rows, strict=True)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]

    n_aliased = len(model.solution) - model.rank
    aliased = f" ({n_aliased} not defined because of singularities)" if n_aliased else ""
    lines = [call, "", f"Coefficients:{aliased}"]
    for name, *numbers, stars in cells:
        padded = (number.rjust(width) for number, width in zip(numbers, widths[1:], strict=False))
        lines.append("  ".join([name.ljust(widths[0]), *padded, stars]).rstrip())
    lines += ["---", "Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1", "", *closing_lines]
    if n_dropped := len(model.data) - len(model.y):
        lines.append(f"({n_dropped} of {len(model.data)} rows deleted due to missingness)")
    return Printout("\n".join(lines))
