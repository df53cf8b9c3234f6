"""The audit of the thesis, from Python alone."""

import json
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from parity.audit.claims import parse_publication, read_publication
from parity.audit.thesis import audit as audit_module
from parity.audit.thesis.audit import audit_thesis, thesis_auditor
from parity.audit.thesis.repeats import Conclusion, Ranking
from parity.audit.verdicts import Auditor
from parity.checks import test_claims_sweeps
from parity.checks.claims import check_claims
from parity.cli.thesis import thesis
from parity.reference.referee import Referee

#: Cells in each table of the thesis, counting an interval's two ends and the lines of the footer.
CELLS = {
    "4.2": 27,
    "4.3": 20,
    "4.4": 22,
    "4.5": 40,
    "4.6": 48,
    "4.8": 27,
    "4.9": 28,
    "4.10": 41,
    "4.11": 40,
    "4.12": 48,
    "4.14": 24,
    "4.15": 18,
    "4.16": 31,
    "4.17": 40,
    "4.18": 48,
}


@pytest.fixture(scope="module")
def audit():
    return audit_thesis()


def test_every_cell_of_every_table_is_claimed():
    places = Counter(claim.place for claim in read_publication("thesis").claims.values())
    assert {number: places[f"Table {number}"] for number in CELLS} == CELLS


def test_every_claim_has_its_recorded_verdict(audit):
    computed = {id: judgement.verdict for id, judgement in audit.judgements.items()}
    assert computed == {id: claim.recorded for id, claim in audit.publication.claims.items()}


def test_the_docs_give_the_computed_counts(audit):
    page = (Path(__file__).parents[1] / "docs" / "thesis.md").read_text(encoding="utf-8")
    for verdict, count in audit.counts().items():
        assert f"| `{verdict}` | {count} |" in page


def test_a_wrong_printed_value_is_caught_and_named():
    folder, real = files("parity.fixtures") / "claims", thesis_auditor()
    texts = [(folder / f"{name}.toml").read_text("utf-8") for name in ("thesis", "thesis_heart")]
    wrong = parse_publication("thesis", [t.replace("0.05035599", "0.05035597") for t in texts])
    check_claims(Referee(), real, "heart.lasso", {})
    with pytest.raises(AssertionError, match=r"Section 4\.4\.1/lasso λ .* now not_reproduced"):
        check_claims(Referee(), Auditor(wrong, real.compute), "heart.lasso", {})


def test_a_stale_sweep_is_caught_and_named(monkeypatch):
    stored = test_claims_sweeps.stored_sweep("prostate.boosting")
    stored["best iteration"][-1] += 1
    monkeypatch.setattr(test_claims_sweeps, "stored_sweep", lambda recipe: stored)
    with pytest.raises(AssertionError, match="stale at 'best iteration' under seed 100"):
        test_claims_sweeps.test_sweep_over_seeds("prostate.boosting")


def test_the_leak_explains_the_perfect_scores(audit):
    assert audit.leak.rows_given_away == audit.leak.rows == 97
    assert audit.leak.accuracy["with"].max() == 1
    assert audit.leak.accuracy["without"].max() < 0.9


def test_sensitivity_is_for_the_disease(audit):
    ridge = audit.recalls["heart"].loc["LR-Ridge"]
    assert (ridge["missed"], ridge["cases"]) == (14, 53)


def test_standings_and_factors():
    noise = np.random.default_rng(0).normal(0, 0.01, (4, 30))
    accuracy = dict(zip("abcd", noise + np.c_[[0.9, 0.8, 0.8, 0.6]], strict=True))
    importance = {"x": [100] * 30, "y": [50, 0] * 15, "z": [0] * 30}
    runs = {
        "n_train": 200,
        "n_test": 100,
        "scores": dict.fromkeys(("accuracy", "sensitivity", "specificity"), accuracy),
        "importances": {"a": importance},
    }

    def rank(*best):
        return Ranking(Conclusion("", "", 2 / 3, best, ("x", "z"), ("a",)), runs)

    assert rank("a", "d").standings == {"a": "confirmed", "d": "beaten"}
    assert rank("a").factors["cited"].to_dict() == {"x": 1, "y": 0.5, "z": 0}
    del accuracy["a"]
    assert rank("b").standings == {"b": "undecided"}


def test_the_command_writes_a_self_contained_report(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(audit_module, "audit_thesis", lambda **options: audit)
    result = CliRunner().invoke(thesis, ["--out", str(tmp_path)], catch_exceptions=False)
    assert f"{len(audit.judgements)} printed results" in result.stdout
    claims = json.loads((tmp_path / "thesis.json").read_text("utf-8"))["claims"]
    assert [claim["id"] for claim in claims] == list(audit.judgements)
    assert list(claims[0]) == ["id", "source", "printed", "python", "r", "verdict", "note"]
    page = (tmp_path / "thesis.html").read_text("utf-8")
    assert all(f"<b>{claim['printed']}</b>" in page for claim in claims)
    assert not re.search(r'(src|href)="(?!data:|#)|<script|@import', page)


def test_one_repeat_is_refused():
    with pytest.raises(ValueError, match="repeats must be"):
        audit_thesis(repeats=1)
