"""The `parity` command. Each subcommand imports its work only when run, so help stays quick."""

import click


@click.group()
@click.version_option(package_name="r-parity")
def main() -> None:
    """R's statistical-learning packages in Python: same seed, same numbers."""
