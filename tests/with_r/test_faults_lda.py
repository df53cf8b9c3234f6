"""The suite can fail: a fault planted in the discriminants is caught and named."""

import pytest

from parity.checks import test_lda as checks
from parity.models.lda import fit
from parity.reference.referee import Referee


def test_n_for_the_degrees_of_freedom_is_caught(monkeypatch):
    right = fit._sphering
    monkeypatch.setattr(fit, "_sphering", lambda x, divisor, *rest: right(x, len(x), *rest))
    with pytest.raises(
        AssertionError, match=r"scaling: 8 of 8 differ, first at \[0, 0\] \(Sepal.Length"
    ):
        checks.test_three_classes(Referee(), {})
