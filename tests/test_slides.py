"""The slides' printed numbers, from Python alone."""

from dataclasses import replace

import pytest

from parity.audit.slides import slides_auditor

AUDITOR = slides_auditor()
CLAIMS = AUDITOR.publication.claims


@pytest.mark.parametrize("place", AUDITOR.publication.places, ids=lambda place: place.name)
def test_verdicts_are_as_recorded(place):
    verdicts = {claim.id: AUDITOR.judge(claim).verdict for claim in place.claims}
    assert verdicts == {claim.id: claim.recorded for claim in place.claims}


@pytest.mark.parametrize(
    ("id", "misprint"),
    [
        ("glm.fit/balance/Estimate", "5.497e-03"),
        ("glm.fit/balance/Pr(>|z|)", "0.01"),
        ("Confusion matrix/false alarms", "24"),
        ("Baseball salaries/second cut", "118.5"),
        ("Portfolio/standard error", "0.080"),
    ],
)
def test_a_misprint_is_not_reproduced(id, misprint):
    assert AUDITOR.judge(replace(CLAIMS[id], printed=misprint)).verdict == "not_reproduced"
