"""From a file to its cells: named columns, indexed by row number, values not yet interpreted."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from parity.study.limits import MOST_BYTES, MOST_ROWS, require_size

NumberedRow: TypeAlias = tuple[int, Sequence[Any]]

# On a tie the earlier wins: a file of semicolons may hold as many decimal commas.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200


def read_cells(path: Path, *, encoding: str, sheet: str | None) -> pd.DataFrame:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path.name} is larger than the limit of {MOST_BYTES // 10**6} MB")
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv", ".txt", ".tab"):
        return _read_text(path, encoding)
    readers = {".xlsx": lambda path: _read_workbook(path, sheet)}
    readers |= {".parquet": _read_parquet, ".rds": _read_rds}
    if suffix not in readers:
        raise ValueError(f"cannot read {path.name}: use .csv, .tsv, .xlsx, .parquet or .rds")
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and unknown R classes.
            return readers[suffix](path)
    except Exception as error:  # Each library has its own kinds for a damaged file.
        raise ValueError(f"cannot read {path.name}: {error}") from error


def _read_text(path: Path, encoding: str) -> pd.DataFrame:
    try:
        text = path.read_text(encoding=encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"cannot decode {path.name} ({error}). Save it as UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16"
        ) from error
    head = text[:1_000_000]
    separator = max(_SEPARATORS, key=lambda separator: _regularity(head, separator))
    table = _under_header(_split(text, separator))
    table.attrs["separator"] = separator
    return table


def _split(text: str, separator: str) -> Iterator[NumberedRow]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(cell.count(separator) > 2 for cell in cells):
                raise csv.Error("a quotation mark is not closed, and swallows the rows after it")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"row {line}: {error}") from error


def _regularity(text: str, separator: str) -> int:
    """How many of the first lines this separator cuts into the same number of cells, above 1."""
    lines = text.splitlines()[:_SAMPLE_ROWS]
    # Line by line, so that a stray quotation mark spoils one line only.
    rows = (next(csv.reader([line[:100_000]], delimiter=separator), []) for line in lines)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _read_workbook(path: Path, sheet: str | None) -> pd.DataFrame:
    with pd.ExcelFile(path, engine="openpyxl") as workbook:
        names = workbook.sheet_names
        if sheet is None:
            # A sheet of notes has one column; a second table would be a guess.
            tables = [n for n in names if workbook.parse(n, header=None, nrows=30).shape[1] > 1]
            if len(tables) > 1:
                raise ValueError(f"it has several sheets; choose among {tables} with --sheet")
            sheet = (tables or names)[0]
        cells = workbook.parse(
            sheet, header=None, dtype=object, na_filter=False, nrows=MOST_ROWS + _SAMPLE_ROWS
        )
    return _under_header(enumerate(cells.to_numpy().tolist(), 1))


def _read_parquet(path: Path) -> pd.DataFrame:
    from pyarrow.parquet import read_metadata

    metadata = read_metadata(path)
    require_size(metadata.num_rows, metadata.num_columns)
    return _numbered(pd.read_parquet(path))


def _read_rds(path: Path) -> pd.DataFrame:
    from rdata import conversion, read_rds

    def dates(days: Any, _: Any) -> Any:
        return pd.to_datetime(days, unit="D").array

    def times(seconds: Any, _: Any) -> Any:
        return pd.to_datetime(seconds, unit="s").array

    classes = {**conversion.DEFAULT_CLASS_MAP, "Date": dates, "POSIXct": times}
    table = read_rds(path, constructor_dict=classes)
    if not isinstance(table, pd.DataFrame):
        raise ValueError("it holds no data.frame")
    return _numbered(table)


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def _under_header(rows: Iterable[NumberedRow]) -> pd.DataFrame:
    """Leave out blank rows, titles above the header, empty margins and R's row names."""
    filled = ((number, cells) for number, cells in rows if any(map(_is_filled, cells)))
    start = list(islice(filled, _SAMPLE_ROWS))
    counts = [sum(map(_is_filled, cells)) for _, cells in start]
    if max(counts, default=0) < 2 or len(start) < 2:
        raise ValueError(
            "found no table: it needs a header and rows of at least two cells, "
            "separated by commas, semicolons or tabs"
        )
    usual = sorted(counts)[len(counts) // 2]
    first = next(i for i, count in enumerate(counts) if count > max(usual / 2, 1))
    header_row, header = start[first]
    names = [str(cell).strip() for cell in header]
    body = start[first + 1 :]
    if body and all(len(cells) == len(names) + 1 for _, cells in body):
        # Either R's write.table, which gives row names no header cell, or a closing separator.
        has_row_names = any(_is_filled(cells[-1]) for _, cells in body)
        names = ["", *names] if has_row_names else [*names, ""]
    for row in filled:
        body.append(row)
        require_size(len(body), len(names))
    width = max(j + 1 for j, name in enumerate(names) if name)
    for number, cells in body:
        if len(cells) < width or any(map(_is_filled, cells[width:])):
            raise ValueError(
                f"row {number} has {len(cells)} cells, but the header in row {header_row} "
                f"names {width} columns"
            )
    table = pd.DataFrame([cells[:width] for _, cells in body], dtype=object)
    table = table.reindex(columns=range(width)).set_axis([number for number, _ in body])
    margin = next(j for j, name in enumerate(names) if name)
    for j in (j for j in range(width) if not names[j]):
        are_row_names = j == margin - 1 and table[j].is_unique
        if any(map(_is_filled, table[j])) and not are_row_names:
            raise ValueError(f"column {j + 1} has values, but no name in row {header_row}")
    named = [j for j in range(width) if names[j]]
    return table[named].set_axis([names[j] for j in named], axis="columns")


def _is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())
