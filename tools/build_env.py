"""Install environment.yml into a folder. `make env` runs this with py-rattler and PyYAML."""

import asyncio
import subprocess
import sys
from pathlib import Path

import yaml
from rattler import VirtualPackage, install, solve


async def build(specification: Path, prefix: Path) -> None:
    """Install the conda packages, then the `pip:` section with the new environment's pip."""
    environment = yaml.safe_load(specification.read_text(encoding="utf-8"))
    entries = environment["dependencies"]
    records = await solve(
        environment["channels"],
        [entry for entry in entries if isinstance(entry, str)],
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, execute_link_scripts=True, show_progress=sys.stderr.isatty())
    for section in (entry for entry in entries if isinstance(entry, dict)):
        arguments = [word for line in section["pip"] for word in line.split()]
        subprocess.run(
            [prefix / "bin" / "python", "-m", "pip", "install", "--quiet", *arguments],
            cwd=specification.parent,
            check=True,
        )


if __name__ == "__main__":
    asyncio.run(build(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
