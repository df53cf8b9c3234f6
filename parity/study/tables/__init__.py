"""Reading tables as users save them: `files` finds the cells, `cells` decides what they mean."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from parity.study.tables.cells import Decimal, interpret
from parity.study.tables.files import read_cells


def read_table(
    path: str | Path,
    *,
    drop: Collection[str] = (),
    factors: Collection[str] = (),
    decimal: Decimal = None,
    encoding: str = "utf-8-sig",
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, Parquet or rds file into numbers, factors and dates.

    The index holds each row's number in the file. Whatever is ambiguous raises a `ValueError`
    that names the cause, the row and the column.
    """
    cells = read_cells(Path(path), encoding=encoding, sheet=sheet)
    return interpret(cells, drop=drop, factors=factors, decimal=decimal)
