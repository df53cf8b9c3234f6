"""`parity study`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

_NAMES: dict[str, Any] = {"multiple": True, "metavar": "COLUMN"}


@click.command(context_settings={"show_default": True})
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--target", required=True, metavar="COLUMN", help="The column to predict.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--positive", metavar="LABEL", help="The class that sensitivity refers to.")
@click.option("--drop", help="Leave out a column. Repeat it, or use commas.", **_NAMES)
@click.option("--keep", help="Use a column that looks like an identifier.", **_NAMES)
@click.option("--factor", help="Take a column as a factor, labels as written.", **_NAMES)
@click.option("--continuous", is_flag=True, help="The target's whole numbers are a quantity.")
@click.option(
    "--models",
    multiple=True,
    metavar="NAMES",
    help="Some of ridge,lasso,enet,pcr,pls,mars,svm,rf,gbm,network.",
)
@click.option("--seed", default=218, help="As in set.seed.")
@click.option("--train-fraction", default=2 / 3, show_default="2/3")
@click.option("--repeats", default=1, help="How many splits.")
@click.option("--jobs", default=-1, help="Fits at once; -1 for every core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the fits on this Dask cluster.")
@click.option("--with-r", is_flag=True, help="Run the same study in R and grade the agreement.")
@click.option("--decimal", type=click.Choice([".", ","]), help="Where the file is ambiguous.")
@click.option("--encoding", default="utf-8-sig", show_default="UTF-8", help="Of a text file.")
@click.option("--sheet", help="Of a workbook with several tables.")
def study(
    file: Path,
    drop: tuple[str, ...],
    keep: tuple[str, ...],
    factor: tuple[str, ...],
    models: tuple[str, ...],
    jobs: int,
    scheduler: str | None,
    decimal: Any,
    encoding: str,
    sheet: str | None,
    **options: Any,
) -> None:
    """Run the thesis's ten tuned models on your table (CSV, TSV, xlsx, Parquet or rds).

    The exit code is 1 if the table is refused, a model fails, or R disagrees.
    """
    from parity.reference.bridge import RUnavailableError
    from parity.report import study_text
    from parity.report.study_writer import OUTPUT_FILES
    from parity.study.tables.cells import interpret, tidy
    from parity.study.tables.files import read_cells
    from parity.workflow import run_study

    if file.resolve() in {(options["out"] / name).resolve() for name in OUTPUT_FILES}:
        raise click.ClickException(f"the results would overwrite {file}; choose another --out")
    try:
        cells = read_cells(file, encoding=encoding, sheet=sheet)
        names = {tidy(str(name)) for name in cells.columns}
        dropped, kept, factors = (_listed(given, names) for given in (drop, keep, factor))
        table = interpret(cells, drop=dropped, factors=factors, decimal=decimal)
        with _cluster(scheduler):
            result = run_study(
                # Dropped columns are not read, but the study still lists them.
                table.assign(**dict.fromkeys(map(tidy, dropped))),
                drop=dropped,
                keep=kept,
                factors=factors,
                models=_listed(models, set()) or None,
                n_jobs=jobs,
                progress=sys.stderr.isatty(),
                on_prepared=lambda data: click.echo(study_text.describe_table(data)),
                **options,
            )
    except (ValueError, OSError, RUnavailableError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(study_text.describe_results(result))
    click.echo(f"Report: {options['out'] / 'study.html'}")
    if result.failures or (result.parity is not None and not study_text.parity_of(result).passed):
        raise click.exceptions.Exit(1)


def _listed(given: tuple[str, ...], names: set[str]) -> list[str]:
    """Split values at commas, unless the comma is part of a column's name."""
    parts = ([value] if value in names else value.split(",") for value in given)
    return [name.strip() for part in parts for name in part if name.strip()]


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError as error:
        raise click.ClickException('--scheduler needs Dask: pip install ".[dask]"') from error
    with Client(address, timeout=15), parallel_config(backend="dask"):
        yield
