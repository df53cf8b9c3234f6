"""The plugin as another project meets it."""

import json
import subprocess
import sys

import pytest

USER_TESTS = """
import numpy as np, pandas as pd, pytest

DATA = pd.DataFrame({"x": [1.0, 2, 4], "y": [2.0, 3, 9]})

def test_slope(against_r):
    r = against_r.run("coef(lm(y ~ x, data))", data=DATA)
    against_r.compare("coefficients", python=np.polyfit(DATA.x, DATA.y, 1)[::-1], r=r)

def test_wrong(against_r):
    r = against_r.run("sd(x)", x=DATA.x)
    against_r.compare("<script>sd</script>", python=DATA.x.std(ddof=0), r=r)

def test_r_error(against_r):
    against_r.run("stop('singular fit')")

def test_missing_package(against_r):
    against_r.run("library(absent)")

def test_skipped(against_r):
    pytest.skip("later")
"""


def run_pytest(folder, tests, *arguments):
    (folder / "test_port.py").write_text(tests)
    command = [sys.executable, "-m", "pytest", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def read_report(folder):
    return json.loads((folder / "out" / "parity.json").read_text())


@pytest.mark.parametrize("workers", ["0", "2"])
def test_a_failing_run_writes_a_whole_report(tmp_path, workers):
    assert run_pytest(tmp_path, USER_TESTS, "--parity-report", "out", "-n", workers).returncode == 1
    report = read_report(tmp_path)
    found = {c["test"].rpartition("::")[2]: c for c in report["comparisons"]}
    assert found.pop("test_slope")["grade"] in ("identical", "close")
    assert found.pop("test_wrong")["grade"] == "failed"
    assert [c["grade"] for c in found.values()] == ["not_run"] * 3
    assert "singular fit" in found["test_r_error"]["note"]
    assert "make parity" in found["test_missing_package"]["note"]
    assert (report["passed"], report["partial"]) == (False, False)
    page = (tmp_path / "out" / "parity.html").read_text()
    assert "<script>" not in page and "coef(lm(y ~ x, data))" in page
    assert "**Failed**" in (tmp_path / "out" / "summary.md").read_text()


def test_a_partial_run_and_another_version_are_stated_first(tmp_path):
    tests = USER_TESTS + "from parity.reference.versions import PINNED\nPINNED['glmnet'] = '4.1'\n"
    assert run_pytest(tmp_path, tests, "--parity-report", "out", "-k", "slope").returncode == 0
    top = (tmp_path / "out" / "parity.html").read_text().partition("<h2")[0]
    assert "partial run" in top and "agreement was shown on 4.1" in top


def test_a_skipped_comparison_fails_the_run(tmp_path):
    assert (
        run_pytest(tmp_path, USER_TESTS, "--parity-report", "out", "-k", "skipped").returncode == 1
    )


def test_unrelated_runs_load_nothing_heavy(tmp_path):
    tests = "import sys\ndef test_it(): assert not {'rpy2', 'numba', 'pandas'} & set(sys.modules)"
    assert run_pytest(tmp_path, tests).returncode == 0
    assert not list(tmp_path.rglob("parity.*"))


def test_without_r_the_suite_stops_with_one_message(tmp_path):
    (tmp_path / "rpy2.py").write_text("raise ImportError('no rpy2 here')")
    done = run_pytest(
        tmp_path, "", "--pyargs", "parity.checks.test_random", "--parity-report", "out"
    )
    assert done.returncode == 1
    assert (done.stdout + done.stderr).count("make parity") == 1
    assert read_report(tmp_path)["passed"] is False
