"""The suite can fail: faults planted in train, PLS and confusion_matrix are caught and named."""

import numpy as np
import pytest

from parity.checks import test_caret, test_confusion, test_pls
from parity.checks.caret import compare_train, with_named_classes
from parity.checks.splits import thesis_split
from parity.metrics import confusion
from parity.models.pls import estimators
from parity.reference.referee import Referee
from parity.selection.caret import preprocess, resamples
from parity.selection.caret.methods.glmnet import Glmnet

HEART = thesis_split("heart")


def test_a_shifted_fold_is_caught(monkeypatch):
    assign = resamples.assign_folds
    monkeypatch.setattr(resamples, "assign_folds", lambda *given: np.roll(assign(*given), 1))
    with pytest.raises(
        AssertionError, match=r"training_rows: \d+ of 1782 differ, first at \[\d+\]"
    ):
        test_caret.test_recipe(Referee(), HEART, "pls")


def test_a_flipped_tie_rule_is_caught(monkeypatch):
    monkeypatch.setattr(Glmnet, "complexity", lambda self, tune: (tune["lambda"], tune["alpha"]))
    grid = {"alpha": [1], "lambda": [5, 10]}  # Both leave the intercept alone.
    with pytest.raises(AssertionError, match=r"best_row: .* Python 1, R 2"):
        compare_train(
            Referee(), "heart", with_named_classes(HEART), method="glmnet", tune_grid=grid
        )


def test_n_for_n_minus_one_in_preprocessing_is_caught(monkeypatch):
    monkeypatch.setattr(preprocess, "r_sd", lambda values: values.std(axis=0))
    with pytest.raises(AssertionError, match=r"importance: \d+ of 13 differ, first at \[0\]"):
        test_caret.test_recipe(Referee(), HEART, "pls")


def test_n_for_n_minus_one_in_pls_is_caught(monkeypatch):
    monkeypatch.setattr(estimators, "r_sd", lambda values: values.std(axis=0))
    with pytest.raises(
        AssertionError, match=r"coefficients: \d+ of 52 differ, first at \[0, 0, 0\]"
    ):
        test_pls.test_plsda(Referee(), HEART, {"scale": True})


def test_a_one_sided_interval_is_caught(monkeypatch):
    monkeypatch.setattr(confusion, "_TAIL", 0.05)
    with pytest.raises(AssertionError, match=r"overall\.AccuracyLower: 1 of 1 differ"):
        test_confusion.test_test_rows(Referee(), HEART, None)
