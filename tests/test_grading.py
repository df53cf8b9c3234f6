"""What counts as identical, close and failed."""

import numpy as np
import pandas as pd
import pytest

from parity.reference.grading import grade
from parity.reference.tolerances import EXACT, Tolerance


@pytest.mark.parametrize(
    ("python", "r", "expected"),
    [
        ([1.0, np.nan, np.inf], np.array([1.0, np.nan, np.inf]), "identical"),
        ([1, 0], pd.Categorical(["1", "0"]), "identical"),
        ([100.0, 1e-7], np.array([100.0, 0.0]), "close"),
        ([100.0, 2e-6], np.array([100.0, 0.0]), "failed"),
        ([1.0, np.nan], np.array([1.0, 2.0]), "failed"),
        ([1.0, 2.0], np.array([1.0, np.inf]), "failed"),
        ([10**9 + 1], 10**9, "failed"),
        ([1.0, 1.0], 1.0, "failed"),
        (np.zeros((2, 3)), np.zeros((3, 2)), "failed"),
        (None, 0.0, "failed"),
        ({}, {"coef": 1.0}, "failed"),
        ([1.0], [], "failed"),
        (pd.Series({"a": 1.0, "b": 1.0}), pd.Series({"b": 1.0, "a": 1.0}), "failed"),
    ],
)
def test_grades(python, r, expected):
    assert [graded.grade for graded in grade("x", python, r)] == [expected]


def test_a_failure_names_the_row_with_both_values():
    r = pd.DataFrame({"tree": [1, 2], "node": [4, 7], "cut": [0.5, 1.5]})
    python = r.assign(cut=[0.5, 1.5 + 1e-12])
    *_, cut = grade("forest", python, r, tolerances={"forest.cut": EXACT}, keys=["tree", "node"])
    assert cut.note == "1 of 2 differ, first at [1] (tree 2, node 7): Python 1.500000000001, R 1.5"


def test_a_known_difference_still_has_a_bound():
    weaker = Tolerance(1e-3, "ill-posed", known_difference=True)
    assert next(grade("x", 1.0001, 1.0, tolerance=weaker)).grade == "known_difference"
    assert next(grade("x", 1.1, 1.0, tolerance=weaker)).grade == "failed"
