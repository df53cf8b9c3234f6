"""The study as a plain R script, with the table that it reads."""

import pandas as pd

from parity.report.page import render
from parity.study.in_r import r_source
from parity.study.results import Study

DATA_FILE = "study_data.csv"


def script_files(study: Study) -> dict[str, str]:
    """The script, and the table as numbers only: names and labels are literals in the script."""
    columns = [study.data.y, *(column for _, column in study.data.x.items())]
    numbers = [c.cat.codes + 1 if c.dtype == "category" else c for c in columns]
    names = ["y", *(f"x{j}" for j in range(1, len(columns)))]
    table = pd.DataFrame({n: c.to_numpy() for n, c in zip(names, numbers, strict=True)})
    script = render(
        "study.R",
        study=study,
        data_file=DATA_FILE,
        functions=r_source().strip(),
        columns=dict(zip(names, columns, strict=True)),
        literal=r_literal,
    )
    return {"study.R": script, DATA_FILE: table.to_csv(index=False, lineterminator="\n")}


def r_literal(text: str) -> str:
    """A string for R in ASCII, so that neither quotes nor the reader's encoding can change it."""
    return '"{}"'.format(
        "".join(c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in text)
    )
