"""The suite can fail: a fault planted in the ROC curve is caught and named."""

from importlib import import_module

import numpy as np
import pytest

from parity.checks import test_roc as checks
from parity.checks.splits import thesis_split
from parity.reference.referee import Referee


def test_ties_counted_for_the_cases_are_caught(monkeypatch):
    module = import_module("parity.metrics.roc")
    right = module._sweep
    monkeypatch.setattr(
        module, "_sweep", lambda controls, cases: right(controls, np.nextafter(cases, np.inf))
    )
    with pytest.raises(AssertionError, match=r"auc: 1 of 1 differ"):
        checks.test_a_measurement_as_predictor(Referee(), thesis_split("breast"))
