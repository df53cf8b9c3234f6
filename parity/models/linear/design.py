"""R's ``model.matrix`` for a formula: which factors get contrasts, and the columns' names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from parity.models.linear.formula import Formula
from parity.models.linear.variables import Variable
from parity.rcore.arrays import Floats, Ints
from parity.rcore.contrasts import contrast_suffixes, polynomial_contrasts
from parity.rcore.frame import Column

#: R's contrast matrices for k levels, each of shape (k, k - 1).
CONTRASTS: dict[str, Callable[[int], Floats]] = {
    "contr.treatment": lambda k: np.eye(k)[:, 1:],
    "contr.SAS": lambda k: np.eye(k)[:, :-1],
    "contr.sum": lambda k: np.vstack([np.eye(k - 1), -np.ones(k - 1)]),
    "contr.helmert": lambda k: (np.diag(np.arange(1.0, k + 1)) - np.tri(k).T)[:, 1:],
    "contr.poly": polynomial_contrasts,
}


@dataclass(frozen=True, eq=False)
class Design:
    """A model matrix `x` of shape (n, p). `assign` is each column's term: -1 for the intercept."""

    x: Floats
    names: list[str]
    assign: Ints

    def columns_of(self, terms: Iterable[int | None]) -> Ints:
        """The positions of the intercept and of the columns of these terms."""
        wanted = {-1, *terms}
        return np.flatnonzero([term in wanted for term in self.assign.tolist()])


def build_design(
    formula: Formula, variables: Mapping[str, Variable], n_rows: int, contrasts: Mapping[str, str]
) -> Design:
    """The columns of each term, in which the first variable varies fastest."""
    # Blocks are held transposed, so that stacking them gives LAPACK's column order.
    blocks = [np.ones((int(formula.intercept), n_rows))]
    names = ["(Intercept)"] * formula.intercept
    for term, in_full in zip(formula.terms, _coded_in_full(formula, variables), strict=True):
        parts = [_columns(v, variables[v], v in in_full, contrasts.get(v)) for v in term]
        block, labels = parts[0]
        for other, other_labels in parts[1:]:
            block = (other[:, None] * block).reshape(-1, n_rows)
            labels = [f"{first}:{second}" for second in other_labels for first in labels]
        blocks.append(block)
        names += labels
    assign = np.repeat(np.arange(-1, len(formula.terms)), [len(block) for block in blocks])
    return Design(np.concatenate(blocks, out=np.empty((len(names), n_rows))).T, names, assign)


def _coded_in_full(formula: Formula, variables: Mapping[str, Variable]) -> list[set[str]]:
    """For each term, the factors that get an indicator for every level in place of contrasts.

    Contrasts suffice when an earlier term spans what the term is without that factor. With no
    intercept, the first factor of all takes its place.
    """
    factors = {label for label, v in variables.items() if v.levels is not None or v.logical}
    earlier: list[set[str]] = [set()]
    coding = []
    has_constant = formula.intercept
    for term in formula.terms:
        own = [label for label in term if label in factors]
        in_full = {f for f in own if not any(set(term) - {f} <= other for other in earlier)}
        if own and not has_constant:
            in_full.add(own[0])
            has_constant = True
        coding.append(in_full)
        earlier.append(set(term))
    return coding


def _columns(
    label: str, variable: Variable, in_full: bool, contrast: str | None
) -> tuple[Floats, list[str]]:
    """One variable's columns, of shape (k, n), and their names."""
    levels = ("FALSE", "TRUE") if variable.logical else variable.levels
    if levels is None:
        if contrast:
            raise ValueError(f"contrasts apply only to factors, and {label} is numeric")
        block = np.atleast_2d(variable.values.T)
        return block, [label + suffix for suffix in variable.suffixes] if len(block) > 1 else [
            label
        ]
    contrast = contrast or ("contr.poly" if variable.ordered else "contr.treatment")
    suffixes = contrast_suffixes(Column(label, levels, contrast == "contr.poly"), in_full)
    if not in_full and contrast == "contr.SAS":
        suffixes = list(levels[:-1])
    elif not in_full and contrast in ("contr.sum", "contr.helmert"):
        suffixes = [str(k) for k in range(1, len(levels))]
    rows = np.eye(len(levels)) if in_full else CONTRASTS[contrast](len(levels))
    table = np.column_stack([rows.T, np.full(len(suffixes), np.nan)])
    return table.take(variable.codes, axis=1), [label + suffix for suffix in suffixes]
