"""Gathers every test's comparisons, and writes the report when the run ends, however it ends."""

import json
from pathlib import Path
from typing import Any

import pytest


class Recorder:
    """A pytest plugin object.

    Attributes
    ----------
    expected_files : set of str
        Names of the test files that a whole run covers, where a suite states them.
    """

    def __init__(self, config: pytest.Config) -> None:
        self.expected_files: set[str] = set()
        self._config = config
        self._outcomes: list[dict[str, Any]] = []
        self._finished: set[str] = set()
        self._problems: list[str] = []
        self._closing_lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._finished.add(report.nodeid)
        if hasattr(report, "parity"):
            self._outcomes.append(json.loads(report.parity))
        elif report.failed:
            self._problems.append(f"{report.nodeid} failed: {_last_error(report)}")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._problems.append(f"{report.nodeid} could not be loaded: {_last_error(report)}")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._problems.append(f"The run was stopped. {excinfo.value}".strip())

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        folder = self._config.option.parity_report
        if not folder or self._config.option.collectonly:
            return
        from parity.reference.versions import describe_environment
        from parity.report.parity_results import ParityResults
        from parity.report.parity_writer import write_parity_report

        checks = [check for outcome in self._outcomes for check in outcome["checks"]]
        claims = [claim for outcome in self._outcomes for claim in outcome["claims"]]
        results = ParityResults(
            # Workers finish in any order.
            checks=sorted(checks, key=lambda check: check["test"]),
            claims=sorted(claims, key=lambda claim: claim["id"]),
            environment=describe_environment(with_r=True),
            problems=self._problems,
            partial=self._is_partial(session),
        )
        page = write_parity_report(results, self._config.invocation_params.dir / folder)
        self._closing_lines = [results.finding, f"Report: {page}"]
        if not results.passed and self._outcomes and session.exitstatus == pytest.ExitCode.OK:
            # A skipped or xfailed comparison is not a passed one.
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._closing_lines:
            terminalreporter.section("parity")
            terminalreporter.line("\n".join(self._closing_lines))

    def _is_partial(self, session: pytest.Session) -> bool:
        option = self._config.option
        filters = (
            getattr(option, name, None) for name in ("keyword", "markexpr", "deselect", "lf")
        )
        files = {Path(nodeid.partition("::")[0]).name for nodeid in self._finished}
        return (
            any(filters)
            or any("::" in argument for argument in self._config.args)
            or len(self._finished) < max(session.testscollected, 1)
            or not self.expected_files <= files
        )


RECORDER: pytest.StashKey[Recorder] = pytest.StashKey()


def _last_error(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return crash.message if crash else report.longreprtext.strip().rpartition("\n")[2]
