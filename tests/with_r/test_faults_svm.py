"""The suite can fail: faults planted in the support vector machines are caught and named."""

import numpy as np
import pytest

from parity.checks import test_svm as checks
from parity.checks.splits import thesis_split
from parity.models.svm import kernlab, scaling, solver
from parity.reference.referee import Referee


def test_n_for_n_minus_one_is_caught(monkeypatch):
    monkeypatch.setattr(scaling, "r_scale", lambda x: (np.mean(x, axis=0), np.std(x, axis=0)))
    with pytest.raises(
        AssertionError, match=r"decision_values: 99 of 99 differ, first at \[0, 0\]"
    ):
        checks.test_svm(Referee(), thesis_split("heart"), {})


def test_the_other_order_of_classes_is_caught(monkeypatch):
    monkeypatch.setattr(kernlab, "KernlabSolver", solver.Solver)
    with pytest.raises(
        AssertionError, match=r"ksvm differs from R \(prostate(?s:.*)decision_values"
    ):
        checks.test_ksvm(Referee(), thesis_split("prostate"), 32)
