"""Printed text against computed values, and the rules for each verdict."""

import pytest

from parity.audit.claims import parse_publication, read_publication
from parity.audit.printed import is_typical, matches
from parity.audit.verdicts import Auditor


@pytest.mark.parametrize(
    ("printed", "value", "expected"),
    [
        ("0.8384", 83 / 99, True),
        ("0.8383", 83 / 99, True),
        ("0.8382", 83 / 99, False),
        ("0.8385", 83 / 99, False),
        ("0.83", 21 / 25, False),
        ("-0.394", -0.39456, True),
        ("-0.395", -0.39456, True),
        ("0.395", -0.39456, False),
        ("0.8700", 0.8776, False),
        ("1.7E-13", 1.74e-13, True),
        ("1.7E-13", 1.84e-13, False),
        ("80.1%", 0.8012, True),
        ("80.1%", 0.803, False),
        ("Five", 5, True),
        ("seven", 7.2, False),
        ("*", 0.0, True),
        ("(blank)", 1e-12, False),
        ("**", "*", False),
        ("exang, ca and BI.cromatin", ["Bl.cromatin", "ca", "Exang"], True),
        ("exang, ca", ["ca", "Exang", "cp"], False),
        ("0.5", float("nan"), False),
    ],
)
def test_matching_at_the_printed_precision(printed, value, expected):
    assert matches(printed, value) is expected


def test_the_tails_are_not_typical():
    values = [n / 100 for n in range(100)]
    typical = [text for text in ("0.01", "0.02", "0.97", "0.98") if is_typical(text, values)]
    assert typical == ["0.02", "0.97"]


def test_rare_names_are_not_typical():
    values = [["a", "b"]] * 50 + [["b", "a"]] * 40 + [["a", "c"]] * 8 + [["a", "d"]] * 2
    assert [is_typical(f"a and {name}", values) for name in "bcde"] == [True, True, False, False]


def publication_with(fields):
    return parse_publication(
        "paper",
        [
            f"""
            [[places]]
            name = "Table 1"
            title = "Results"
            claims = [
              {{ row = "claim", verdict = "reproduced", {fields} }},
              {{ row = "right", printed = "0.50", value = "fit/a", verdict = "reproduced" }},
              {{ row = "wrong", printed = "0.60", value = "fit/a", verdict = "reproduced" }},
            ]
            """
        ],
    )


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ('printed = "0.50", value = "fit/a"', "reproduced"),
        ('printed = "0.70", value = "fit/a"', "not_reproduced"),
        ('printed = "0.52", value = "fit/a", tolerance = 0.03', "reproduced"),
        ('printed = "0.70", value = "fit/a", instead = "fit/b"', "explained"),
        ('printed = "0.80", value = "fit/a", instead = "fit/b"', "not_reproduced"),
        ('printed = "0.80", value = "fit/a", exposed_by = ["Table 1/right"]', "explained"),
        ('printed = "0.80", value = "fit/a", exposed_by = ["Table 1/wrong"]', "not_reproduced"),
        ('printed = "0.50", value = "fit/noisy"', "within_seed_noise"),
        ('printed = "0.90", value = "fit/noisy"', "not_reproduced"),
        ('printed = "0.60", value = "fit/b", instead = "fit/noisy"', "explained"),
        ('printed = "0.55", value = "fit/b", instead = "fit/noisy"', "not_reproduced"),
        ('printed = "0.50", value = "fit/steady"', "reproduced"),
        ('printed = "0.60", value = "fit/few"', "not_reproduced"),
        ('printed = "0.50", value = "fit"', "unverifiable"),
    ],
)
def test_verdicts(fields, verdict):
    values = {"a": 0.5, "b": 0.7, "noisy": 0.5, "steady": 0.5, "few": 0.5}
    spread = {"noisy": [0.5, 0.6] * 50, "steady": [0.5] * 100, "few": [0.5, 0.6] * 5}
    publication = publication_with(fields)
    auditor = Auditor(publication, lambda recipe: values, lambda recipe: spread)
    assert auditor.judge(publication.claims["Table 1/claim"]).verdict == verdict


def test_faulty_claims_are_refused():
    with pytest.raises(ValueError, match="the note of Table 1/claim"):
        publication_with('printed = "1", value = "fit/a", note = "absent"')
    with pytest.raises(ValueError, match="no claims for 'novel'"):
        read_publication("novel")
