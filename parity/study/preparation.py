"""From a user's table to the rows and columns that the models see, with every decision stated."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pandas as pd

from parity.rcore.factors import as_label
from parity.study import limits
from parity.study.screening import describe_leak, is_identifier
from parity.study.tables.cells import find_columns, interpret, tidy

Task: TypeAlias = Literal["two classes", "several classes", "continuous"]

# A whole-number target with more values than this is a quantity, not a set of classes.
_MOST_NUMBERED_CLASSES = 10
_HEALTHY = {"0", "n", "no", "false", "neg", "negative", "absent", "absence", "benign", "healthy"}
_HEALTHY |= {"normal", "control", "alive", "none", "non", "not", "without"}
_DISEASED = {"y", "yes", "true", "pos", "positive", "present", "malignant", "disease", "diseased"}
_DISEASED |= {"sick", "ill", "case", "cancer", "dead", "died", "abnormal"}


@dataclass(frozen=True)
class ColumnNote:
    """The type taken for a column, and why it was left out if it was."""

    name: str
    kind: str
    missing: int = 0
    left_out: str = ""


@dataclass(frozen=True)
class Prepared:
    """Complete rows, under the table's own index. y is a Categorical unless it is continuous."""

    x: pd.DataFrame
    y: pd.Series
    positive: str | None
    columns: list[ColumnNote]
    dropped_rows: list[Any]
    identifiers: list[str]
    #: Each predictor that alone gives away the target, with how.
    leaks: dict[str, str]

    @property
    def classes(self) -> list[str]:
        return self.y.cat.categories.tolist() if self.y.dtype == "category" else []

    @property
    def task(self) -> Task:
        if not self.classes:
            return "continuous"
        return "two classes" if len(self.classes) == 2 else "several classes"


def prepare(
    frame: pd.DataFrame,
    target: str,
    *,
    positive: Any = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    factors: Collection[str] = (),
    continuous: bool = False,
) -> Prepared:
    """Decide types, leave out what cannot be modelled, and look for leaks. Nothing is fitted."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(f"the table must be a pandas DataFrame, not {type(frame).__name__}")
    names = [tidy(str(name)) for name in frame.columns]
    [target], dropped, kept = (find_columns(wanted, names) for wanted in ([target], drop, keep))
    if target in dropped:
        raise ValueError(f"the target {target!r} cannot be dropped")
    table = interpret(frame, drop=dropped, factors=factors)
    _require_rows(len(table), "")
    notes = [_note(table[name], name in kept) for name in table if name != target]
    used = [note.name for note in notes if not note.left_out]
    if not used:
        raise ValueError("no column is left to predict from")
    if table[target].dtype.kind in "Mm":
        raise ValueError(f"the target {target!r} holds dates; it must hold classes or numbers")
    missing = table[[*used, target]].isna()
    complete = ~missing.any(axis="columns").to_numpy()
    _require_rows(
        complete.sum(),
        f" without a missing value; column {missing.sum().idxmax()!r} lacks {missing.sum().max()}",
    )
    x = table.loc[complete, used]
    x = x.assign(**{name: _used_levels(x[name]) for name in used if x[name].dtype == "category"})
    y = _read_target(table.loc[complete, target], continuous)
    constant = [name for name in used if x[name].nunique() < 2]
    if constant == used:
        raise ValueError("every predictor is constant in the rows without a missing value")
    notes = [
        ColumnNote(n.name, n.kind, n.missing, "constant") if n.name in constant else n
        for n in notes
    ]
    x = x.drop(columns=constant)
    limits.require_size(
        len(x), sum(x[n].nunique() - 1 if x[n].dtype == "category" else 1 for n in x)
    )
    return Prepared(
        x=x,
        y=y,
        positive=_positive_class(y, positive),
        columns=[
            ColumnNote(target, f"target: {_kind(y)}", int(missing[target].sum())),
            *notes,
            *(ColumnNote(name, "not read", left_out="as asked") for name in dropped),
        ],
        dropped_rows=table.index[~complete].tolist(),
        identifiers=[note.name for note in notes if note.kind == "identifier"],
        leaks={name: how for name in x if (how := describe_leak(x[name], y))},
    )


def _require_rows(count: int, which: str) -> None:
    if count < limits.FEWEST_ROWS:
        raise ValueError(f"a study needs {limits.FEWEST_ROWS} rows, but there are {count}{which}")


def _note(column: pd.Series, kept: bool) -> ColumnNote:
    name, missing = str(column.name), int(column.isna().sum())
    if column.dtype.kind in "Mm":
        return ColumnNote(name, "date", left_out="the models take no dates")
    if missing == len(column):
        return ColumnNote(name, "empty", missing, "no values")
    if not kept and is_identifier(column):
        return ColumnNote(name, "identifier", missing, "it names the rows")
    if column.dtype == "category" and column.nunique() > limits.MOST_LEVELS:
        raise ValueError(
            f"column {name!r} has {column.nunique():,} levels, above the limit of "
            f"{limits.MOST_LEVELS}; group them, or name the column in --drop"
        )
    return ColumnNote(name, _kind(column), missing)


def _kind(column: pd.Series) -> str:
    if column.dtype != "category":
        return "numeric"
    levels = column.cat.categories
    listed = ", ".join(levels[:8]) + (", …" if len(levels) > 8 else "")
    return f"{'ordered ' if column.cat.ordered else ''}factor of {len(levels)} levels ({listed})"


def _used_levels(column: pd.Series) -> pd.Series:
    return column.cat.remove_unused_categories()


def _read_target(y: pd.Series, continuous: bool) -> pd.Series:
    if y.nunique() < 2:
        raise ValueError(f"the target {y.name!r} has only one value, {as_label(y.iloc[0])!r}")
    if y.dtype != "category":
        is_quantity = y.nunique() > 2 and (y.nunique() > _MOST_NUMBERED_CLASSES or (y % 1).any())
        if continuous or is_quantity:
            return y
        y = y.astype("category").cat.rename_categories(as_label)
    elif continuous:
        raise ValueError(f"the target {y.name!r} holds labels, so it cannot be continuous")
    y = _used_levels(y).cat.as_unordered()
    counts = y.value_counts()
    if len(counts) > limits.MOST_CLASSES:
        raise ValueError(
            f"the target {y.name!r} has {len(counts):,} classes, above the limit of "
            f"{limits.MOST_CLASSES}"
        )
    if counts.min() < limits.FEWEST_PER_CLASS:
        rare = counts.idxmin()
        raise ValueError(
            f"row {(y == rare).idxmax()}, column {y.name!r}: the class {rare!r} has "
            f"{counts.min()} of the {limits.FEWEST_PER_CLASS} rows needed. Correct or merge it; "
            "if the target is a quantity, say --continuous"
        )
    return y


def _positive_class(y: pd.Series, asked: Any) -> str | None:
    """The class asked for; else the one whose label reads as disease; else the second, as in R."""
    classes = y.cat.categories.tolist() if y.dtype == "category" else []
    if len(classes) != 2:
        if asked is not None:
            found = f"the classes {classes}" if classes else "continuous values"
            raise ValueError(f"a positive class needs two classes, but {y.name!r} has {found}")
        return None
    if asked is None:
        return max(reversed(classes), key=_reads_as_disease)
    label = tidy(as_label(asked))
    matches = [c for c in classes if c == label]
    matches = matches or [c for c in classes if c.casefold() == label.casefold()]
    if not matches:
        raise ValueError(f"the positive class {label!r} is not one of {classes}")
    return matches[0]


def _reads_as_disease(label: str) -> int:
    words = set(label.casefold().replace("_", " ").replace("-", " ").split())
    return -1 if words & _HEALTHY else int(bool(words & _DISEASED))
