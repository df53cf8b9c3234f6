"""The suite can fail: faults planted in resampling are caught and named."""

import numpy as np
import pytest

from parity.checks import test_resampling as checks
from parity.checks.splits import thesis_split
from parity.reference.referee import Referee
from parity.selection import bootstrap, resampling


def test_numpys_percentile_is_caught(monkeypatch):
    monkeypatch.setattr(bootstrap, "_percentile", np.quantile)
    with pytest.raises(AssertionError, match=r"perc: 2 of 2 differ, first at \[0\]"):
        checks.test_bootstrap(Referee(), thesis_split("heart"))


def test_keeping_an_uneven_number_of_folds_is_caught(monkeypatch):
    monkeypatch.setattr(resampling, "_even_fold_count", lambda wanted, n: wanted)
    with pytest.raises(AssertionError, match=r"K: .* Python 40, R 34"):
        checks.test_regression_folds(Referee(), 40, "Rejection")
