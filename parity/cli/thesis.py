"""`parity thesis`."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    default="reports",
    show_default=True,
    help="The folder for thesis.html and thesis.json.",
)
@click.option(
    "--repeats",
    type=click.IntRange(2),
    help="Rank the models on this many splits, rather than on the stored ones.",
)
@click.option("--sweeps", is_flag=True, help="Rerun the stored sweeps over seeds (minutes).")
@click.option("--jobs", type=click.IntRange(1), help="Workers for those two; by default all cores.")
def thesis(out: Path, repeats: int | None, sweeps: bool, jobs: int | None) -> None:
    """Rerun the thesis without R, and give each printed result a verdict."""
    from parity.audit.thesis.audit import audit_thesis
    from parity.report.thesis_writer import write_thesis

    try:
        out.mkdir(parents=True, exist_ok=True)  # Before the work, so a bad folder fails at once.
        audit = audit_thesis(repeats=repeats, fresh_sweeps=sweeps, n_jobs=jobs or -1, verbose=True)
        write_thesis(audit, out, verbose=True)
    except OSError as error:
        raise click.ClickException(str(error)) from None
    counts = ", ".join(f"{n} {verdict.replace('_', ' ')}" for verdict, n in audit.counts().items())
    click.echo(f"{len(audit.judgements)} printed results: {counts}.")
    click.echo(f"Wrote {out / 'thesis.html'} and {out / 'thesis.json'}.")
