"""The `parity` command. Each subcommand imports its work only when run, so help stays quick."""

import click

from parity.cli import doctor, find_seed, study, thesis


@click.group()
@click.version_option(package_name="r-parity")
def main() -> None:
    """R's statistical-learning packages in Python: same seed, same numbers."""


for command in (study.study, thesis.thesis, find_seed.find_seed, doctor.doctor):
    main.add_command(command)
