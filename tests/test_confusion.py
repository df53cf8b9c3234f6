"""confusion_matrix, without R."""

import numpy as np
import pandas as pd
import pytest

from parity import confusion_matrix

TRUTH = ["well"] * 6 + ["ill"] * 4
GUESS = ["well"] * 5 + ["ill"] * 3 + ["well"] * 2


def test_the_first_level_is_positive_unless_another_is_named():
    default = confusion_matrix(predicted=GUESS, reference=TRUTH)
    named = confusion_matrix(predicted=GUESS, reference=TRUTH, positive="well")
    assert default.table.to_numpy().tolist() == [[2, 1], [2, 5]]
    assert (default.positive, default.sensitivity, default.specificity) == ("ill", 2 / 4, 5 / 6)
    assert (named.sensitivity, named.specificity) == (5 / 6, 2 / 4)
    assert "'Positive' Class : ill" in repr(default)
    assert "'Positive' Class : well" in repr(named)


def test_a_perfect_table():
    found = confusion_matrix(predicted=TRUTH, reference=TRUTH)
    assert (found.accuracy, found.kappa) == (1, 1)
    assert found.accuracy_interval == pytest.approx((0.025**0.1, 1))
    assert found.accuracy_p_value == pytest.approx(0.6**10)
    assert np.isnan(found.mcnemar_p_value)


def test_classes_match_by_value_not_by_code():
    truth = pd.Categorical([1, 0, 0, 1], categories=[1, 0])
    found = confusion_matrix(predicted=np.array([1.0, 0.0, 1.0, 1.0]), reference=truth)
    assert found.table.to_numpy().tolist() == [[2, 1], [0, 1]]
    assert confusion_matrix(predicted=[0, 1], reference=[1, 1]).table.shape == (2, 2)


def test_with_several_classes_sensitivity_needs_a_name():
    labels = {"predicted": list("abcc"), "reference": list("abbc")}
    assert confusion_matrix(**labels, positive="b").sensitivity == 0.5
    assert "Balanced Accuracy" in repr(confusion_matrix(**labels))
    with pytest.raises(ValueError, match="name one with positive="):
        _ = confusion_matrix(**labels).sensitivity


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"predicted": GUESS[1:]}, "differ in length: 9, 10"),
        ({"predicted": [None, *GUESS[1:]]}, "predicted has a missing value at row position 0"),
        ({"predicted": np.linspace(0, 1, 10)}, "not probabilities"),
        ({"predicted": [0, 1] * 5}, r"predicted has the class 0, but reference has \['ill'"),
        ({"predicted": np.zeros((10, 2))}, "one class per row"),
        ({"predicted": ["ill"] * 10, "reference": ["ill"] * 10}, "only one class"),
        ({"positive": "sick"}, "'sick' is not one of the classes"),
        ({"prevalence": 2}, "prevalence must be"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        confusion_matrix(**{"predicted": GUESS, "reference": TRUTH} | changes)
