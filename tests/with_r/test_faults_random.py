"""The suite can fail: a fault planted in the generator is caught and named."""

import pytest

from parity.checks import test_random as checks
from parity.rcore import twister
from parity.reference.referee import Referee


def test_a_skipped_draw_is_caught(monkeypatch):
    fill = twister.fill_from_pool
    monkeypatch.setattr(
        twister, "fill_from_pool", lambda state, *rest: (twister.skip(state, 1), fill(state, *rest))
    )
    with pytest.raises(AssertionError, match=r"permutation: \d+ of 683 differ, first at \[0\]"):
        checks.test_draws(Referee(), 218, "Rounding", 683, 30)
