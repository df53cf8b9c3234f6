"""The suite can fail: faults planted in glmnet are caught and named."""

import pytest

from parity.checks import test_glmnet as checks
from parity.checks.splits import thesis_split
from parity.models.glmnet import base, cv_estimators
from parity.reference.referee import Referee


def test_a_millionth_in_one_coefficient_is_caught(monkeypatch):
    fit_path = base.fit_path

    def faulty(data, options):
        path = fit_path(data, options)
        path.coefficients[40, 0, 3] += 1e-6
        return path

    monkeypatch.setattr(base, "fit_path", faulty)
    with pytest.raises(AssertionError, match=r"coefficients: 1 of \d+ differ, first at \[3, 40\]"):
        checks.test_path(Referee(), thesis_split("heart"), 1.0)


def test_a_row_shifted_to_the_next_fold_is_caught(monkeypatch):
    draw_folds = cv_estimators.draw_folds

    def faulty(stream, n_rows, nfolds):
        folds = draw_folds(stream, n_rows, nfolds)
        folds[17] = (folds[17] + 1) % nfolds
        return folds

    monkeypatch.setattr(cv_estimators, "draw_folds", faulty)
    with pytest.raises(AssertionError, match=r"(?s)foldid: 1 of 198 differ, first at \[17\].*cvm"):
        checks.test_cv(Referee(), thesis_split("heart"), 1.0)
