"""The study in sentences, for the terminal and the page alike."""

import pandas as pd

from parity.report.parity_results import ParityResults
from parity.study.preparation import Prepared
from parity.study.results import Study

_LISTED_ROWS = 20


def cautions(data: Prepared) -> list[str]:
    """What a reader must know before any score."""
    leaks = [
        f"{name} alone gives away {data.y.name}: {how}. Unless it is known before the outcome, "
        "the scores are too good: drop it and run again."
        for name, how in data.leaks.items()
    ]
    return leaks + [f"{name} is an identifier, so it was left out." for name in data.identifiers]


def facts(data: Prepared) -> list[str]:
    """The target, the positive class, and the rows that were dropped."""
    counts = data.y.value_counts(sort=False).items() if data.classes else []
    kind = ", ".join(f"{label} ({count:,})" for label, count in counts) or "continuous"
    lines = [f"Target: {data.y.name}: {kind}."]
    if data.positive is not None:
        lines.append(f"Positive class: {data.positive}. Sensitivity is the share of it found.")
    dropped = data.dropped_rows
    lines.append(f"Rows: {len(data.y):,} used, {len(dropped):,} dropped for missing values")
    if dropped:
        more = ", …" if dropped[_LISTED_ROWS:] else ""
        lines[-1] += f" (row {', '.join(map(str, dropped[:_LISTED_ROWS]))}{more})"
    lines[-1] += "."
    return lines


def omissions(study: Study) -> list[str]:
    return [f"{name} was left out: {why}." for name, why in study.left_out.items()] + [
        f"{name} failed: {error}" for name, error in study.failures.items()
    ]


def parity_of(study: Study) -> ParityResults:
    return ParityResults(study.parity or [])


def describe_table(data: Prepared) -> str:
    width = max(len(column.name) for column in data.columns)
    columns = [
        f"  {column.name:<{width}}  {column.kind}"
        + (f", {column.missing:,} missing" if column.missing else "")
        + (f"; left out: {column.left_out}" if column.left_out else "")
        for column in data.columns
    ]
    warnings = [f"Caution: {caution}" for caution in cautions(data)]
    return _printable([*facts(data), "Columns:", *columns, *warnings, ""])


def describe_results(study: Study) -> str:
    splits = "one split" if len(study.splits) == 1 else f"the mean of {len(study.splits)} splits"
    board: pd.DataFrame = study.leaderboard.rename_axis(None)
    lines = [f"On {study.n_test:,} test rows, {splits}:"]
    lines += [*board.to_string(float_format="{:.4f}".format).splitlines(), "", *omissions(study)]
    if study.parity is not None:
        parity = parity_of(study)
        lines.append(parity.finding)
        lines += [f"  {c['method']}, {c['quantity']}: {c['note']}" for c in parity.tally.failures]
    return _printable(lines)


def _printable(lines: list[str]) -> str:
    """Control characters in a label would be commands to the terminal."""
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)
