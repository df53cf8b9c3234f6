"""`run_study`: prepare a table, fit the study, compare it with R, and write its files."""

from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from parity.reference import bridge
from parity.study.in_r import compare_with_r
from parity.study.preparation import Prepared, prepare
from parity.study.results import Study
from parity.study.run import fit_study


def run_study(
    frame: pd.DataFrame,
    target: str,
    *,
    out: str | Path | None = None,
    positive: Any = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    factors: Collection[str] = (),
    continuous: bool = False,
    models: Collection[str] | None = None,
    seed: int = 218,
    train_fraction: float = 2 / 3,
    repeats: int = 1,
    n_jobs: int | None = None,
    with_r: bool = False,
    progress: bool = False,
    on_prepared: Callable[[Prepared], None] | None = None,
) -> Study:
    """Run the thesis's ten tuned models on a table.

    Parameters
    ----------
    frame : DataFrame
        Rows with a missing value are left out.
    target : str
        The column to predict: two classes, several, or a quantity.
    out : path, optional
        A folder for the page, the JSON, the predictions and the R script. Finished fits are kept
        there too, so the same call resumes.
    positive : label, optional
        The class that sensitivity refers to. By default the one that reads as disease.
    drop, keep, factors : column names
        Columns to leave out; to use although they look like identifiers; to take as factors with
        their labels as written.
    continuous : bool
        Take a target of few whole numbers as a quantity.
    models : names, optional
        Some of ridge, lasso, enet, pcr, pls, mars, svm, rf, gbm, network.
    repeats : int
        How many splits, with the seeds `seed`, `seed` + 1, …
    n_jobs : int, optional
        Fits at once, as in joblib. It changes no number.
    with_r : bool
        Run the same study in R, and grade the agreement.
    on_prepared : callable, optional
        Is shown the prepared table, with its leaks, before anything is fitted.
    """
    data = prepare(
        frame,
        target,
        positive=positive,
        drop=drop,
        keep=keep,
        factors=factors,
        continuous=continuous,
    )
    if on_prepared:
        on_prepared(data)
    folder = None if out is None else Path(out)
    # Fail before the long part, not after it.
    if with_r:
        bridge.start()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    study = fit_study(
        data,
        seed=seed,
        train_fraction=train_fraction,
        repeats=repeats,
        models=models,
        n_jobs=n_jobs,
        progress=progress,
        store=folder and folder / ".finished",
    )
    if not study.finished:
        causes = "; ".join(f"{name}: {error}" for name, error in study.failures.items())
        raise ValueError(f"every model failed. {causes}")
    if with_r:
        study = replace(study, parity=compare_with_r(study, progress=progress))
    if folder:
        from parity.report.study_writer import write_study

        write_study(study, folder)
    return study
