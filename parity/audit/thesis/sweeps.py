"""The slow runs, stored in ``fixtures/sweeps/``: recipes over seeds, and the study over splits.

``python -m parity.audit.thesis.sweeps FOLDER [NAME ...]`` makes them again, by default all.
"""

import json
import sys
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from parity.audit.claims import read_publication
from parity.audit.printed import Value
from parity.audit.thesis.recipes import SHOWN_SEED, needs_sweep, run_recipe
from parity.audit.thesis.repeats import CONCLUSIONS, repeat_study
from parity.audit.verdicts import FEWEST_SEEDS, Spread
from parity.rcore.options import require_choice
from parity.rcore.work import run_all

SEEDS = range(SHOWN_SEED, SHOWN_SEED + FEWEST_SEEDS)
STORED_REPEATS = 30


def swept_recipes() -> list[str]:
    return [name for name in read_publication("thesis").computed_recipes if needs_sweep(name)]


def sweep(
    recipe: str, seeds: Iterable[int] = SEEDS, *, n_jobs: int | None = None, verbose: bool = False
) -> dict[str, list[Value]]:
    """Each of a recipe's quantities under each seed."""
    tasks = [(recipe, seed) for seed in seeds]
    runs = run_all(_quantities, tasks, n_jobs=n_jobs, progress=recipe if verbose else None)
    return {name: [np.asarray(run[name]).tolist() for run in runs] for name in runs[0]}


def stored_sweep(recipe: str) -> Spread:
    return _read(recipe)["values"]


def stored_repeats(name: str) -> dict[str, Any]:
    return _read(f"{name}.repeats")


def store(folder: Path, names: list[str], n_jobs: int | None = -1) -> None:
    known = [*swept_recipes(), *(f"{name}.repeats" for name in CONCLUSIONS)]
    for name in [require_choice("NAME", name, known) for name in names] or known:
        if needs_sweep(name):
            content = {"seeds": list(SEEDS), "values": sweep(name, n_jobs=n_jobs, verbose=True)}
        else:
            case = name.removesuffix(".repeats")
            content = repeat_study(case, STORED_REPEATS, n_jobs=n_jobs, verbose=True)
        command = f"python -m parity.audit.thesis.sweeps fixtures/sweeps {name}"
        text = json.dumps({"command": command} | content, separators=(",", ":"))
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def _read(name: str) -> dict[str, Any]:
    return json.loads((files("parity.fixtures") / "sweeps" / f"{name}.json").read_text("utf-8"))


def _quantities(recipe: str, seed: int) -> dict[str, Value]:
    return run_recipe(recipe, seed).quantities


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    store(Path(sys.argv[1]), sys.argv[2:])
