"""The suite can fail: faults planted in earth are caught, named, and not excused as ill-posed."""

import pytest

from parity.checks import test_earth as checks
from parity.checks.splits import thesis_split
from parity.models.earth import forward, pruning
from parity.reference.referee import Referee


def test_a_constant_threshold_for_new_hinges_is_caught(monkeypatch):
    monkeypatch.setattr(forward, "least_novelty", lambda step: 1e-5)
    with pytest.raises(AssertionError, match=r"terms: .*first at \[\d+\]: Python 'h\("):
        checks.test_classification(Referee(), thesis_split("breast"), 1)


def test_one_row_too_few_in_gcv_is_caught(monkeypatch):
    gcv = pruning.gcv
    monkeypatch.setattr(pruning, "gcv", lambda rss, k, n, penalty: gcv(rss, k, n - 1, penalty))
    with pytest.raises(AssertionError, match=r"gcv_per_subset: \d+ of \d+ differ, first at \[0\]"):
        checks.test_classification(Referee(), thesis_split("heart"), 2)
