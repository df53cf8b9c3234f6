"""What a table's cells mean: missing values, numbers, dates or labels. Never a silent guess."""

import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from parity.rcore.collation import unicode_key
from parity.rcore.factors import as_label
from parity.study.limits import require_size

Decimal: TypeAlias = Literal[".", ","] | None

# Not "none", which is a level in many clinical tables.
_MISSING = {"", "?", ".", "na", "n/a", "nan", "null", "#n/a", "<na>"}
_NUMBER = {
    mark: re.compile(rf"[+-]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?") for mark in ".,"
}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_BARE_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,' ]*(?:[eE][+-]?\d+)?")
_DRESSED_NUMBER = re.compile(r"(?:[A-Z]{3} )?[^\w]{0,3}\d[\d.,' ]*\D{0,12}")
_DATE = re.compile(
    r"(?:\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}"
    r"|[A-Za-z]{3,9} \d{1,2}, \d{4})(?:[ T]\d{1,2}:\d\d.*)?"
)
# Shorter labels may differ in case on purpose, as the genotypes AA, Aa and aa do.
_SHORT_WORDS = {"no", "y", "n", "m", "f", "t"}
_FEW_LABELS = 10


def interpret(
    table: pd.DataFrame,
    *,
    drop: Collection[str] = (),
    factors: Collection[str] = (),
    decimal: Decimal = None,
) -> pd.DataFrame:
    """A new table whose columns are doubles, Categoricals or dates.

    Columns in `factors` become factors with their labels as written, whatever they hold.
    """
    require_size(*table.shape)
    names = [tidy(str(name)) for name in table.columns]
    dropped, as_written = find_columns(drop, names), find_columns(factors, names)
    for name, count in Counter(names).items():
        if count > 1 and name not in dropped:
            raise ValueError(f"{count} columns are named {name!r}")
    columns = {n: table.iloc[:, j].rename(n) for j, n in enumerate(names) if n not in dropped}
    typed = {n: c.map(_tidy_cell) for n, c in columns.items() if _needs_reading(c)}
    numeric = [c for name, c in typed.items() if name not in as_written and _is_numeric(c)]
    mark = decimal or _decimal_mark(numeric, table.attrs.get("separator"))
    numbers = {c.name: _to_numbers(c, mark, allow_groups=decimal is not None) for c in numeric}
    for name, column in (columns | typed | numbers).items():
        columns[name] = _settle(column, name in as_written).array
    return pd.DataFrame(columns, index=table.index)


def tidy(text: str) -> str:
    """Text without stray or invisible spaces, its accents in one form."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


def find_columns(wanted: Collection[str], names: list[str]) -> list[str]:
    """The columns that the user named, or an error that lists the nearest."""
    found = [tidy(str(name)) for name in ([wanted] if isinstance(wanted, str) else wanted)]
    for name in found:
        if name not in names:
            near = [n for n in names if n.casefold() == name.casefold()]
            near = near or get_close_matches(name, names, 1)
            hint = f"did you mean {near[0]!r}?" if near else f"the columns are {names[:40]}"
            raise ValueError(f"there is no column {name!r}; {hint}")
    return found


def _needs_reading(column: pd.Series) -> bool:
    return column.dtype.kind in "OUT" and not isinstance(column.dtype, pd.CategoricalDtype)


def _tidy_cell(cell: Any) -> Any:
    if not isinstance(cell, str):
        return as_label(cell) if isinstance(cell, bool | np.bool_) else cell
    text = tidy(cell).replace("\u2212", "-")
    return None if text.casefold() in _MISSING else text


def _texts(column: pd.Series) -> list[str]:
    return [cell for cell in column.unique() if isinstance(cell, str)]


def _is_numeric(column: pd.Series) -> bool:
    """Whether the column is meant as numbers, even if some cells will not read as such."""
    counts = column.value_counts()
    if _is_dates(column):
        return False
    is_bare = [not isinstance(c, str) or bool(_BARE_NUMBER.fullmatch(c)) for c in counts.index]
    if counts[is_bare].sum() * 2 >= counts.sum() or sum(is_bare) * 2 > len(counts):
        return True
    return sum(bool(_DRESSED_NUMBER.fullmatch(str(c))) for c in counts.index) > _FEW_LABELS


def _is_dates(column: pd.Series) -> bool:
    cells = column.dropna().unique()
    return len(cells) > 0 and all(
        isinstance(cell, datetime.date | datetime.time) or _DATE.fullmatch(str(cell))
        for cell in cells
    )


def _decimal_mark(columns: list[pd.Series], separator: str | None) -> str:
    """The mark that the table's own numbers show; 1,234 and 1.234 show nothing."""
    shown: Counter[str] = Counter()
    unclear = []
    for column in columns:
        for text in _texts(column):
            if not _THOUSANDS_OR_DECIMAL.fullmatch(text):
                shown.update(m for m in ".," if m in text and _NUMBER[m].fullmatch(text))
            elif "," in text or separator == ";":
                unclear.append((column, text))
    if unclear and not shown:
        raise ValueError(
            f"{_locate(*unclear[0])} may hold a decimal or a thousands mark; "
            "name the decimal mark with --decimal"
        )
    return max(".,", key=lambda mark: shown[mark])


def _to_numbers(column: pd.Series, mark: str, allow_groups: bool) -> pd.Series:
    numbers = {}
    for cell in column.dropna().unique():
        is_text = isinstance(cell, str)
        if is_text and _NUMBER[mark].fullmatch(cell):
            numbers[cell] = float(cell.replace(mark, "."))
        elif is_text and allow_groups and _GROUPED[mark].fullmatch(cell):
            numbers[cell] = float(re.sub(rf"[^\d{mark}-]", "", cell).replace(mark, "."))
        elif pd.api.types.is_number(cell):
            numbers[cell] = float(cell)
        elif is_text and _GROUPED[mark].fullmatch(cell):
            raise ValueError(
                f"{_locate(column, cell)} seems to have a thousands mark; "
                f"if so, confirm with --decimal '{mark}'"
            )
        else:
            raise ValueError(
                f"{_locate(column, cell)} is not a plain number, in a column of numbers. Correct "
                "it, leave it empty if it is missing, or name the column in --factor or --drop"
            )
    return column.map(numbers).astype(float)


def _settle(column: pd.Series, as_written: bool) -> pd.Series:
    """Give a column its final type."""
    if column.dtype.kind in "fiu" and not as_written:
        numbers = pd.Series(column.to_numpy(dtype=float, na_value=np.nan), column.index)
        if np.isinf(numbers).any():
            raise ValueError(f"{_locate(column, numbers[np.isinf(numbers)].iloc[0])} is infinite")
        return numbers
    if not as_written and column.dtype.kind in "Mm":
        return column
    if not as_written and _needs_reading(column) and _is_dates(column):
        # The study leaves dates out, so the order of day and month does not matter.
        return pd.Series(pd.NaT, column.index, dtype="datetime64[s]")
    return _to_factor(column, as_written)


def _to_factor(column: pd.Series, as_written: bool) -> pd.Series:
    """Declared levels keep their order. Others are sorted the same way in every locale."""
    counts = column.value_counts(sort=False)
    counts = counts[counts > 0]
    labels = {level: _tidy_cell(as_label(level)) for level in counts.index}
    if not as_written:
        labels = _merge_spellings(column, labels, counts)
    levels = list(dict.fromkeys(label for label in labels.values() if label is not None))
    ordered = False
    if isinstance(column.dtype, pd.CategoricalDtype):
        ordered = column.dtype.ordered
    elif all(_NUMBER["."].fullmatch(level) for level in levels):
        levels.sort(key=float)
    else:
        levels.sort(key=unicode_key)
    return pd.Series(pd.Categorical(column.astype(object).map(labels), levels, ordered=ordered))


def _merge_spellings(
    column: pd.Series, labels: dict[Any, Any], counts: pd.Series
) -> dict[Any, Any]:
    """Yes, yes and YES are one label, spelled the commonest way."""
    spellings: dict[str, Counter[str]] = {}
    for level, count in counts.items():
        if labels[level] is not None:
            spellings.setdefault(labels[level].casefold(), Counter())[labels[level]] += count
    merged = {}
    for level, label in labels.items():
        if label is not None:
            folded = label.casefold()
            merged[level] = spellings[folded].most_common(1)[0][0]
            is_word = (len(folded) > 2 or folded in _SHORT_WORDS) and not re.search(
                r"^(.)\1", folded
            )
            if merged[level] != label and not is_word:
                raise ValueError(
                    f"{_locate(column, level)} differs from {merged[level]!r} only in case. Spell "
                    "them alike if they are one label; if not, name the column in --factor"
                )
    return merged


def _locate(column: pd.Series, cell: Any) -> str:
    row = column.index[column.isin([cell]).to_numpy().argmax()]
    return f"row {row}, column {column.name!r}: {str(cell)!r}"
