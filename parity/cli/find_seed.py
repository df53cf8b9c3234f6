"""`parity find-seed`."""

from pathlib import Path
from typing import Any

import click

_MOST_SHOWN = 20


@click.command("find-seed")
@click.argument("table")
@click.option("--target", help="The response column. The shipped tables need none.")
@click.option("--drop", multiple=True, metavar="COLUMN", help="A column that is no predictor.")
@click.option("--train-size", type=int, required=True, help="How many rows were drawn.")
@click.option("--lambda", "printed_lambda", required=True, help="A glmnet λ, digits as printed.")
@click.option("--counts", metavar="N,N", help="Training rows per class, in the levels' order.")
@click.option("--alpha", default=1.0, show_default=True, help="1 for the lasso, 0 for ridge.")
@click.option(
    "--family",
    type=click.Choice(["auto", "gaussian", "binomial", "multinomial"]),
    default="auto",
    help="By default gaussian for a numeric target with more than two values.",
)
@click.option("--seeds", type=click.IntRange(1), default=1_000_000, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
def find_seed(
    table: str,
    target: str | None,
    drop: tuple[str, ...],
    counts: str | None,
    seeds: int,
    first_seed: int,
    **fingerprint: Any,
) -> None:
    """Find the seed of a split from a printed λ.

    Tries set.seed(seed); sample(nrow(TABLE), train_size) with both of R's samplers. TABLE is a
    file, with its rows in the original order, or one of breast, heart and prostate.

    \b
    parity find-seed heart --train-size 198 --lambda 0.05035599 --counts 114,84
    """
    from parity.audit import seed_search

    try:
        search = seed_search.find_seed(
            *_read(table, target, drop),
            counts=_read_counts(counts),
            seeds=range(first_seed, first_seed + seeds),
            verbose=True,
            **fingerprint,
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    found = len(search.hits)
    click.echo(
        f"{found:,} hit{'' if found == 1 else 's'} among seeds {search.seeds[0]:,} to "
        f"{search.seeds[-1]:,} and both samplers; chance would give {search.by_chance:.2g}."
    )
    if found:
        formats = {"lambda": "{:.10g}".format, "by_chance": "{:.2g}".format}
        click.echo(search.hits.head(_MOST_SHOWN).to_string(index=False, formatters=formats))
        if found > _MOST_SHOWN:
            click.echo(f"... and {found - _MOST_SHOWN:,} more.")
        click.echo(
            "by_chance: hits expected up to that seed. Only a value far below 1 is evidence."
        )


def _read(table: str, target: str | None, drop: tuple[str, ...]) -> tuple[Any, Any]:
    from parity.datasets import LOADERS

    if table in LOADERS and not Path(table).is_file():
        x, y = LOADERS[table]()
        frame, target = x.join(y), target or str(y.name)
    else:
        from parity.study.tables import read_table

        frame, drop = read_table(table, drop=drop), ()
    if target is None:
        raise click.UsageError("--target must name the response column")
    for name in (target, *drop):
        if name not in frame.columns:
            raise ValueError(f"no column {name!r}; there are {', '.join(map(str, frame.columns))}")
    return frame.drop(columns=[target, *drop]), frame[target]


def _read_counts(text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(count) for count in text.split(",")]
    except ValueError:
        raise click.BadParameter("must be like 114,84", param_hint="--counts") from None
