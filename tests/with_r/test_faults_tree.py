"""The suite can fail: faults planted in the tree are caught and named."""

from dataclasses import replace

import pytest

from parity.checks import test_tree as checks
from parity.checks.splits import thesis_split
from parity.models.tree import estimators
from parity.reference.referee import Referee


def test_an_off_by_one_in_mincut_is_caught(monkeypatch):
    grow = estimators.grow_tree
    monkeypatch.setattr(
        estimators,
        "grow_tree",
        lambda rows, layout, control: grow(rows, layout, replace(control, mincut=6)),
    )
    with pytest.raises(AssertionError, match=r"nodes\.cutleft: .*first at \[\d+\] \(node \d+"):
        checks.test_classification(Referee(), thesis_split("heart"))


def test_a_skipped_draw_for_tied_classes_is_caught(monkeypatch):
    monkeypatch.setattr(estimators, "likeliest_classes", lambda shares, state: shares.argmax(1))
    with pytest.raises(AssertionError, match=r"random_seed: \d+ of 626 differ"):
        checks.test_tied_classes_are_drawn_row_by_row(Referee())
