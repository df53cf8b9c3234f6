"""study.html, study.json, the predictions, and the R script."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from parity.reference.versions import describe_environment
from parity.report import study_figures, study_text
from parity.report.page import render, to_json, write_files
from parity.report.parity_writer import COMPARISON_FIELDS
from parity.report.study_script import DATA_FILE, script_files
from parity.study.learners import LEARNERS
from parity.study.results import Study

FORMAT_VERSION = 1
OUTPUT_FILES = ("study.html", "study.json", "predictions.csv", "study.R", DATA_FILE)


def write_study(study: Study, folder: Path) -> None:
    environment = describe_environment(with_r=study.parity is not None)
    page = render(
        "study.html",
        study=study,
        data=study.data,
        text=study_text,
        figures=study_figures,
        learners=LEARNERS,
        environment=environment,
    )
    predictions = study.predictions.map(_as_spreadsheet_text)
    texts = {
        "study.html": page,
        "study.json": to_json(_document(study, environment)),
        "predictions.csv": predictions.to_csv(index=False, lineterminator="\n"),
    }
    write_files(folder, texts | script_files(study))


def _document(study: Study, environment: dict[str, Any]) -> dict[str, Any]:
    data = study.data
    document = {
        "format_version": FORMAT_VERSION,
        "target": data.y.name,
        "task": data.task,
        "classes": data.classes,
        "positive": data.positive,
        "leaks": data.leaks,
        "identifiers": data.identifiers,
        "columns": [asdict(column) for column in data.columns],
        "rows_used": len(data.y),
        "rows_dropped": [row if isinstance(row, int) else str(row) for row in data.dropped_rows],
        "seed": study.splits[0].seed,
        "train_fraction": study.train_fraction,
        "repeats": len(study.splits),
        "n_train": study.n_train,
        "n_test": study.n_test,
        "models": [
            model
            | {"by_split": {m: study.scores(m)[model["name"]] for m in study.metrics}}
            | {"importance": study.importances(model["name"]).mean().to_dict()}
            for model in study.models
        ],
        "left_out": study.left_out,
        "failed": study.failures,
        "environment": environment,
    }
    if study.parity is not None:
        comparisons = study_text.parity_of(study).tally.comparisons
        document["comparisons"] = [{f: c[f] for f in COMPARISON_FIELDS} for c in comparisons]
    return document


def _as_spreadsheet_text(cell: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running a label as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and not cell[1:].replace(".", "", 1).isdigit() else cell
