"""A wheel and a git URL each install into a new virtual environment, outside the checkout.

PARITY_PYTHONS lists the interpreters to try, and `make test-install` sets it. Both sources are
tried on each with PARITY_INSTALL_ALL=1, which compiles everything once more per environment.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("PARITY_PYTHONS", sys.executable).split()
SOURCES = ("wheel", "git")
IN_FULL = bool(os.environ.get("PARITY_INSTALL_ALL"))
CASES = (
    [(python, source) for python in PYTHONS for source in SOURCES]
    if IN_FULL
    else [(PYTHONS[0], "git"), (PYTHONS[-1], "wheel")]
)


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(("python", "source"), CASES)
def test_install(tmp_path, python, source):
    requirement = f"git+file://{ROOT}"
    if source == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT, cwd=tmp_path)
        [requirement] = tmp_path.glob("*.whl")
    call(python, "-m", "venv", "venv", cwd=tmp_path)
    programs = tmp_path / "venv" / "bin"
    call(programs / "pip", "install", "--quiet", "--no-compile", requirement, cwd=tmp_path)
    assert "rpy2" not in call(programs / "pip", "list", cwd=tmp_path)

    table = ROOT / "fixtures" / "data" / "heart.csv"
    models = [] if IN_FULL else ["--models", "pcr,pls"]
    call(
        programs / "parity",
        "study",
        table,
        "--target",
        "num",
        "--out",
        "out",
        *models,
        cwd=tmp_path,
    )
    assert json.loads((tmp_path / "out" / "study.json").read_text())["models"][0]["auc"] > 0.85
    claims = "from parity.audit.claims import read_publication as r; print(r('thesis'))"
    assert "0.04170697" in call(programs / "python", "-c", claims, cwd=tmp_path)
    if IN_FULL:
        call(programs / "parity", "thesis", "--out", "out", cwd=tmp_path)
        assert len(json.loads((tmp_path / "out" / "thesis.json").read_text())["claims"]) > 400
