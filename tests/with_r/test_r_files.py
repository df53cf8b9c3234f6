"""Each reference file runs on its own under Rscript, and so does the plugin's example."""

import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from parity.cli import main
from parity.reference import bridge
from tests.with_r.test_plugin import read_report, run_pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("file", sorted((ROOT / "reference_r").glob("*.R")), ids=lambda f: f.name)
def test_runs_under_rscript(file, tmp_path):
    bridge.start()  # Puts this environment's Rscript on the path.
    done = subprocess.run(
        ["Rscript", file], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0 and done.stdout, done.stderr


def test_the_plugins_examples_pass(tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "plugin.md").read_text(), re.S)
    assert run_pytest(tmp_path, "\n".join(examples), "--parity-report", "out").returncode == 0
    assert read_report(tmp_path)["passed"]


def test_doctor_finds_everything():
    done = CliRunner().invoke(main, ["doctor"])
    assert done.exit_code == 0 and re.search(r"randomForest +4\.7", done.output)
