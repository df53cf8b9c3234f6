"""The suite can fail: faults planted in the network and its grid are caught and named."""

import pytest

from parity.checks import test_network as checks
from parity.checks import test_network_grid as grid_checks
from parity.checks.splits import thesis_split
from parity.models.network import upload
from parity.reference.referee import Referee
from parity.selection import network_grid


def test_n_for_n_minus_1_is_caught(monkeypatch):
    right = upload._mean_and_multiplier

    def dividing_by_n(column):
        mean, multiplier = right(column)
        return mean, multiplier * (len(column) / (len(column) - 1)) ** 0.5

    monkeypatch.setattr(upload, "_mean_and_multiplier", dividing_by_n)
    with pytest.raises(AssertionError, match=r"weights: \d+ of \d+ differ, first at \[0\]"):
        checks.test_the_thesis_networks(Referee(), thesis_split("prostate"))


def test_a_skipped_draw_in_the_search_is_caught(monkeypatch):
    start = network_grid.JavaRandom.__init__
    monkeypatch.setattr(
        network_grid.JavaRandom,
        "__init__",
        lambda self, seed: [start(self, seed), self.below(2)][0],
    )
    with pytest.raises(AssertionError, match=r"ranking: \d+ of 12 differ, first at"):
        grid_checks.test_random_search(Referee(), "prostate", "err")
