"""What sets the suite apart from a user's tests: it always writes a report, and it needs R."""

from pathlib import Path

import pytest

from parity.reference import bridge
from parity.testing.recorder import RECORDER


@pytest.hookimpl(trylast=True)  # After the plugin has made its recorder.
def pytest_configure(config):
    config.option.parity_report = config.option.parity_report or "reports"
    # Awkward data are meant to make R warn; the report lists its warnings by check.
    config.addinivalue_line("filterwarnings", "ignore::parity.reference.bridge.RWarning")
    checks = Path(__file__).with_name("checks").rglob("test_*.py")
    config.stash[RECORDER].expected_files = {path.name for path in checks}


def pytest_collection_finish(session):
    if not session.config.option.collectonly:
        try:
            bridge.start()
        except bridge.RUnavailableError as error:
            pytest.exit(str(error), returncode=pytest.ExitCode.TESTS_FAILED)
