"""The h2o server is private, and outlives no run, however that ends."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from parity.reference.h2o import require_h2o

KILLED_MIDWAY = """
import os
from pathlib import Path

import psutil

from parity.checks import test_network as checks
from parity.checks.splits import thesis_split
from parity.reference.h2o import require_h2o


def test_during(against_r, monkeypatch):
    server = require_h2o()
    started = [server.process, *psutil.Process().children()]
    Path("pids").write_text(" ".join(str(process.pid) for process in started))
    # The server dies after the check has found it alive.
    monkeypatch.setattr(checks, "require_h2o", server.process.kill)
    checks.test_the_thesis_networks(against_r, thesis_split("prostate"))


def test_after(against_r):
    checks.test_the_thesis_networks(against_r, thesis_split("heart"))


def test_without_h2o(against_r):
    against_r.compare("sum", python=2.0, r=against_r.run("1 + 1"))
"""

WAITING = """
import time

import psutil

from parity.reference.h2o import require_h2o

server = require_h2o()
print(server.process.pid, *(child.pid for child in psutil.Process().children()), flush=True)
time.sleep(120)
"""


def survivors(pids, patience):
    """Those of `pids` that still run after `patience` seconds."""

    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + patience
    while (running := [pid for pid in map(int, pids) if runs(pid)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    return running


def test_one_server_listens_on_loopback_alone():
    server = require_h2o()
    assert require_h2o() is server
    sockets = server.process.net_connections("inet")
    assert {socket.laddr.ip.removeprefix("::ffff:") for socket in sockets} == {"127.0.0.1"}
    assert [s.laddr.port for s in sockets if s.status == psutil.CONN_LISTEN] == [server.port]
    assert not server.process.net_connections("udp")


def test_a_killed_server_fails_the_run_with_a_whole_report(tmp_path):
    (tmp_path / "test_killed.py").write_text(KILLED_MIDWAY)
    command = [sys.executable, "-m", "pytest", "test_killed.py", "--parity-report", "report"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 1
    assert "2 failed, 1 passed" in run.stdout
    report = json.loads((tmp_path / "report" / "parity.json").read_text())
    grades = [comparison["grade"] for comparison in report["comparisons"]]
    assert grades.count("identical") == 1
    assert sum(grade in ("failed", "not_run") for grade in grades) == 2
    page = (tmp_path / "report" / "parity.html").read_text()
    assert "the h2o server has died" in page
    assert page.rstrip().endswith("</html>")
    assert not survivors((tmp_path / "pids").read_text().split(), patience=0)


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGTERM"])
def test_an_interrupted_run_leaves_no_process(how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-c", WAITING], start_new_session=True, **pipes) as run:
        try:
            pids = run.stdout.readline().split()
            assert len(survivors(pids, patience=0)) == 2  # The server and its guard.
            if how == "Ctrl-C":
                os.killpg(run.pid, signal.SIGINT)  # A terminal signals the whole group.
            else:
                run.terminate()
            run.wait(timeout=30)
        finally:
            run.kill()
    assert not survivors(pids, patience=20)
