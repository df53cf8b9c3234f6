"""The pytest plugin: the `against_r` fixture and ``--parity-report``.

pytest loads this in every run, so it imports nothing heavy and starts no R until a test asks.
"""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

from parity.testing.recorder import RECORDER, Recorder

if TYPE_CHECKING:
    from parity.reference.referee import Referee

_REFEREE: "pytest.StashKey[Referee]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("parity").addoption(
        "--parity-report",
        metavar="DIR",
        help="write parity.html, summary.md and parity.json for the comparisons with R into DIR",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.stash[RECORDER] = Recorder(config)
    # Under xdist the controller hears every worker's reports, and alone writes.
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(config.stash[RECORDER])


@pytest.fixture
def against_r(request: pytest.FixtureRequest) -> "Referee":
    """Run R code (``.run``) and assert that Python agrees with it (``.compare``)."""
    from parity.reference.referee import Referee, source_of

    name, _, case = request.node.name.removeprefix("test_").partition("[")
    referee = Referee(name, case.removesuffix("]"), source_of(request.function))
    request.node.stash[_REFEREE] = referee
    return referee


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, Any]:
    """Attach the test's comparisons to its report, which xdist carries between processes."""
    report = yield
    if "against_r" in getattr(item, "fixturenames", ()) and (call.when == "call" or call.excinfo):
        from parity.testing.outcome import describe_outcome

        referee = item.stash.get(_REFEREE, None) if call.when == "call" else None
        report.parity = describe_outcome(item, referee, call.excinfo)
    return report
