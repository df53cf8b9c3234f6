"""List the packages, which setuptools cannot discover when some live outside `parity/`."""

from setuptools import find_packages, setup

setup(
    packages=[
        *find_packages(include=["parity", "parity.*"]),
        "parity.fixtures",
        "parity.reference_r",
    ]
)
