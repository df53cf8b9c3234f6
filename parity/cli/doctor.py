"""`parity doctor`."""

import shutil

import click


@click.command()
def doctor() -> None:
    """Show the versions of Python, R and their packages, and what the suite still needs."""
    from parity.reference import bridge, versions

    found = versions.python_versions()
    unavailable = None
    try:
        found |= versions.r_versions()
        found["java (for h2o)"] = shutil.which("java")
    except bridge.RUnavailableError as error:
        found["R"], unavailable = None, str(error)
    for name, version in found.items():
        click.echo(f"{name:<16}{version or 'missing'}")
    for sentence in versions.departures(found):
        click.echo(sentence)
    if missing := [name for name, version in found.items() if not version]:
        click.echo("\nThe models, `parity study` and `parity thesis` need no R. The suite does.")
        raise click.ClickException(unavailable or f"missing: {', '.join(missing)}. {bridge.REMEDY}")
    click.echo("\nEverything that the suite needs is installed.")
