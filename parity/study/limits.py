"""The largest table that a study accepts. Past these it refuses at once."""

MOST_BYTES = 500 * 10**6
MOST_ROWS = 200_000
MOST_COLUMNS = 2_000
MOST_CELLS = 20_000_000
MOST_LEVELS = 200
MOST_CLASSES = 20
FEWEST_ROWS = 30
FEWEST_PER_CLASS = 5


def require_size(n_rows: int, n_columns: int) -> None:
    for count, limit, what in (
        (n_rows, MOST_ROWS, "rows"),
        (n_columns, MOST_COLUMNS, "columns"),
        (n_rows * n_columns, MOST_CELLS, "cells"),
    ):
        if count > limit:
            raise ValueError(f"the table has more than the limit of {limit:,} {what}")
