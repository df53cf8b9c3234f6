"""Rules of the project as a whole."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import parity
from parity.reference.versions import PINNED

ROOT = Path(__file__).parents[1]
LAYERS = [
    *("rcore", "datasets", "metrics", "models", "selection", "reference", "study", "audit"),
    *("report", "workflow", "testing", "checks", "conftest", "cli"),
]
SOURCES = {
    path.relative_to(ROOT / "parity"): path.read_text(encoding="utf-8")
    for path in (ROOT / "parity").rglob("*.py")
    if path != ROOT / "parity" / "__init__.py"
}


def test_imports_point_one_way():
    wrong = [
        f"{path} imports {layer}"
        for path, source in SOURCES.items()
        for layer in re.findall(r"^\s*(?:from|import) parity\.(\w+)", source, re.MULTILINE)
        if LAYERS.index(layer) > LAYERS.index(path.parts[0].removesuffix(".py"))
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("pattern", "home"),
    [
        (r"(from|import) rpy2", "reference/"),
        (r"(from|import) glmnet", "checks/"),
        (r"\bTolerance\(", "reference/tolerances.py"),
    ],
)
def test_it_stands_in_one_place(pattern, home):
    found = [path.as_posix() for path, source in SOURCES.items() if re.search(pattern, source)]
    assert found and [path for path in found if not path.startswith(home)] == []


def test_public_names_exist():
    assert all(getattr(parity, name) for name in parity.__all__)


def test_help_loads_no_numerical_library():
    code = "import sys, parity.cli; sys.exit(bool({'numpy', 'numba', 'rpy2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_stated_versions_are_the_pinned_ones():
    pins = re.findall(r"- r-(\w+)=(\S+)", (ROOT / "environment.yml").read_text())
    stated = {"base" if name == "R" else name.lower(): version for name, version in PINNED.items()}
    assert {name: version.replace("_", ".") for name, version in pins} == stated
