"""benchmarks.html with its chart, benchmarks.md and benchmarks.json."""

from pathlib import Path
from statistics import geometric_mean
from typing import Any

from markupsafe import Markup

from parity.reference.versions import describe_environment
from parity.report.figures import COLOURS, drawing, embed, use_log_x
from parity.report.page import render, to_json, write_files

FORMAT_VERSION = 1


def write_benchmarks(rows: list[dict[str, Any]], others: list[Any], folder: Path) -> None:
    """`rows` hold seconds under "python", "r" and "peers"; `others` are further measures."""
    rows = [row | {"ratio": row["r"] / row["python"]} for row in rows]
    results = {
        "environment": describe_environment(with_r=True),
        "geometric_mean": geometric_mean(row["ratio"] for row in rows),
        "rows": rows,
        "others": others,
    }
    texts = {
        "benchmarks.html": render("benchmarks.html", chart=_chart(rows), **results),
        "benchmarks.md": render("benchmarks.md", **results),
        "benchmarks.json": to_json({"format_version": FORMAT_VERSION} | results),
    }
    write_files(folder, texts)


def _chart(rows: list[dict[str, Any]]) -> Markup:
    with drawing(8, 0.8 + 0.17 * len(rows)) as figure:
        axes = figure.subplots()
        for place, row in enumerate(rows):
            colour = COLOURS[row["ratio"] < (row["target"] or 1)]
            axes.plot([1, row["ratio"]], [place, place], color=colour, marker="o", markevery=[1])
            if row["target"]:
                axes.plot(row["target"], place, "k|")
        use_log_x(axes)
        axes.axvline(1, color="#555", linewidth=0.8)
        axes.set_yticks(range(len(rows)), [f"{r['work']}, {r['input']}" for r in rows], fontsize=8)
        axes.set(xlabel="times R's speed; a tick marks the target", ylim=(len(rows), -1))
        return embed(figure, "Speed against R, for each row of the table")
