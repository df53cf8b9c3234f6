"""What one test contributes to the report."""

import json
from typing import Any

import pytest

from parity.reference.grading import FAILING, Graded
from parity.reference.referee import Referee, check_record


def describe_outcome(
    item: pytest.Item, referee: Referee | None, raised: pytest.ExceptionInfo[BaseException] | None
) -> str:
    """The test's checks and claims as JSON. An error that no comparison explains is added."""
    checks, claims = (list(referee.checks), referee.claims) if referee else ([], [])
    explained = any(c["grade"] in FAILING for check in checks for c in check["comparisons"])
    explained |= any(claim["verdict"] != claim["recorded"] for claim in claims)
    if raised and not explained:
        asserted = raised.errisinstance(AssertionError)
        graded = Graded(item.name, "failed" if asserted else "not_run", note=raised.exconly())
        method = checks[-1]["method"] if checks else item.path.stem.removeprefix("test_")
        checks.append(check_record([graded], method=method))
    context: dict[str, Any] = {"test": item.nodeid, "trial": "trials" in item.path.parts[-2:]}
    return json.dumps({"checks": [c | context for c in checks], "claims": claims}, default=str)
