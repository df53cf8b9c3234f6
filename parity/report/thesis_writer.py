"""thesis.html and thesis.json."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from parity.audit.thesis.audit import Audit
from parity.audit.thesis.recipes import SHOWN_SEED
from parity.audit.thesis.sweeps import SEEDS
from parity.datasets import LOADERS
from parity.reference.versions import describe_environment
from parity.report import thesis_tables
from parity.report.page import render, to_json, write_files
from parity.report.thesis_figures import figures_of, ranking_figure

FORMAT_VERSION = 1


def write_thesis(audit: Audit, folder: Path, *, verbose: bool = False) -> None:
    environment = describe_environment(with_r=False)
    drawings = [(data, *figure) for data in LOADERS for figure in figures_of(audit, data)]
    figures: dict[str, list[tuple[str, str]]] = {data: [] for data in LOADERS}
    for data, caption, draw in tqdm(drawings, "figures", disable=not verbose):
        figures[data].append((caption, draw()))
    page = render(
        "thesis.html",
        audit=audit,
        figures=figures,
        ranking_figure=ranking_figure,
        tables=thesis_tables,
        seeds=SEEDS,
        shown_seed=SHOWN_SEED,
        environment=environment,
    )
    document = to_json(thesis_document(audit) | {"environment": environment})
    write_files(folder, {"thesis.html": page, "thesis.json": document})


def thesis_document(audit: Audit) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "counts": audit.counts(),
        "claims": [judgement.as_record() for judgement in audit.judgements.values()],
        "recipes": {name: asdict(recipe) for name, recipe in audit.publication.recipes.items()},
        "leak": asdict(audit.leak) | {"accuracy": audit.leak.accuracy.to_dict("index")},
        "disease_class": {data: table.to_dict("index") for data, table in audit.recalls.items()},
        "rankings": {
            name: {
                "repeats": len(ranking.accuracy),
                "models": ranking.table.to_dict("index"),
                "named_best": ranking.standings,
                "named_factors": ranking.conclusion.factors,
                "factors": ranking.factors.to_dict("index"),
            }
            for name, ranking in audit.rankings.items()
        },
        "stored": {"sweeps": audit.sweeps_were_stored, "repeats": audit.repeats_were_stored},
    }
