"""parity.html, summary.md and parity.json."""

import hashlib
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
from markupsafe import Markup

from parity.datasets import LOADERS
from parity.report.figures import COLOURS, drawing, embed, use_log_x
from parity.report.page import render, to_json, write_files
from parity.report.parity_results import ParityResults, Record, Tally, grouped

FORMAT_VERSION = 1
COMPARISON_FIELDS = (
    *("method", "dataset", "quantity", "grade", "error", "tolerance"),
    *("case", "size", "reference", "note"),
)
_FIGURES_PER_METHOD = 3
_MOST_COLUMNS = 4


def write_parity_report(results: ParityResults, folder: Path) -> Path:
    """Write the three files, and return the page's path."""
    environment = results.environment | {"seeds": _seeds(results), "data": _data_hashes(results)}
    document = {
        "format_version": FORMAT_VERSION,
        "passed": results.passed,
        "partial": results.partial,
        "problems": results.problems,
        "environment": environment,
        "comparisons": [
            {name: comparison[name] for name in (*COMPARISON_FIELDS, "test")}
            for comparison in results.tally.comparisons
        ],
        "claims": results.claims,
    }
    methods = dict(sorted(results.tally.by("method").items(), key=lambda item: item[0].lower()))
    context = {"results": results, "methods": methods, "environment": environment}
    checks = grouped(results.checks, lambda check: check["method"])
    figures = {method: _overlays(members) for method, members in checks.items()}
    page = render("parity.html", columns=_grid(results), figures=figures, **context)
    summary = render("summary.md", **context)
    write_files(
        folder, {"parity.html": page, "summary.md": summary, "parity.json": to_json(document)}
    )
    return folder / "parity.html"


def _grid(results: ParityResults) -> dict[str, Tally]:
    """The grid's columns: a few data sets, the thesis's first; then all others; then the trials."""
    planned = results.tally.where(trial=False)
    datasets = planned.by("dataset")
    named = [name for name in LOADERS if name in datasets] or list(datasets)[:_MOST_COLUMNS]
    columns = {name: datasets[name] for name in named if name}
    columns["other checks"] = Tally([c for c in planned.comparisons if c["dataset"] not in columns])
    columns["random trials"] = results.tally.where(trial=True)
    return {name: tally for name, tally in columns.items() if tally.total}


def _seeds(results: ParityResults) -> list[int]:
    cases = " ".join(check["case"] for check in results.checks if not check["trial"])
    return sorted({int(seed) for seed in re.findall(r"\bseed=(-?\d+)", cases)})


def _data_hashes(results: ParityResults) -> dict[str, str]:
    """SHA-256 of the shipped tables, if the run used any."""
    if not LOADERS.keys() & {check["dataset"] for check in results.checks}:
        return {}
    tables = sorted((files("parity.fixtures") / "data").iterdir(), key=lambda path: path.name)
    return {
        table.name: hashlib.sha256(table.read_bytes()).hexdigest()
        for table in tables
        if table.name.endswith(".csv")
    }


def _overlays(checks: list[Record]) -> list[Markup]:
    """A few of a method's plots: each quantity once if possible, the thesis's data first."""
    plots = [check | plot for check in checks if not check["trial"] for plot in check["plots"]]
    plots.sort(key=lambda plot: (plot["dataset"] not in LOADERS, plot["axis"] is None))
    distinct = [
        same[0] for same in grouped(plots, lambda p: (p["quantity"], p["dataset"])).values()
    ]
    by_quantity = grouped(distinct, lambda plot: plot["quantity"]).values()
    in_turn = sorted(
        ((i, p) for same in by_quantity for i, p in enumerate(same)), key=lambda t: t[0]
    )
    return [_overlay(plot) for _, plot in in_turn[:_FIGURES_PER_METHOD]]


def _overlay(plot: Record) -> Markup:
    x = np.array(plot["x"])
    title = f"{plot['quantity']}, {plot['dataset']}"
    with drawing(3.5, 2.5) as figure:
        axes = figure.subplots()
        if plot["axis"]:
            r = axes.plot(x, plot["r"], color=COLOURS[4], linewidth=4, alpha=0.6)
            python = axes.plot(x, plot["python"], color=COLOURS[0], linewidth=1)
            if x.dtype.kind == "f" and 0 < x.min() < x.max() / 50:
                use_log_x(axes)
        else:
            r = axes.plot(x, plot["r"], "o", color=COLOURS[4], markersize=5, alpha=0.6)
            python = axes.plot(x, plot["python"], ".", color=COLOURS[0], markersize=3)
        axes.set(title=title, xlabel=plot["axis"] or "position")
        figure.legend([r[0], python[0]], ["R", "Python"], loc="outside lower center", ncols=2)
        return embed(figure, f"{title}: R and Python overlaid")
