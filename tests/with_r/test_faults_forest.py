"""The suite can fail: a fault planted in the forest is caught, and the node is named."""

import numpy as np
import pytest

from parity.checks.forests import check_forest
from parity.checks.splits import regression_split, thesis_split
from parity.models.forest import estimators, ranking, regression
from parity.reference.referee import Referee

NAMES_THE_NODE = r"trees\.\w+: .*first at \[\d+\] \(tree \d+, node \d+\)"


def test_a_stable_sort_in_place_of_rs_is_caught(monkeypatch):
    monkeypatch.setattr(ranking, "quicksort_order", lambda v: np.argsort(v, kind="stable"))
    inputs = thesis_split("heart").class_inputs | {"ntree": 40, "classwt": [1.0, 3.0]}
    with pytest.raises(AssertionError, match=NAMES_THE_NODE):
        check_forest(Referee(), "heart", inputs)


def test_a_response_left_uncentred_is_caught(monkeypatch):
    monkeypatch.setattr(regression, "r_mean", lambda y: 0.0)
    with pytest.raises(AssertionError, match=NAMES_THE_NODE):
        check_forest(Referee(), "regression", regression_split().inputs | {"ntree": 40})


def test_tied_votes_given_to_the_first_class_are_caught(monkeypatch):
    monkeypatch.setattr(estimators, "choose_classes", lambda _, s, out: s.argmax(1, out=out))
    with pytest.raises(AssertionError, match=r"predictions: \d+ of 99 differ, first at"):
        check_forest(Referee(), "heart", thesis_split("heart").class_inputs | {"ntree": 2})
