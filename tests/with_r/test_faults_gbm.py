"""The suite can fail: faults planted in boosting are caught and named."""

import numpy as np
import pytest

from parity.checks import test_gbm as checks
from parity.checks.splits import thesis_split
from parity.models.gbm import boosting, estimators
from parity.reference.referee import Referee


def test_tied_rows_in_reverse_order_are_caught(monkeypatch):
    """Every sum holds the same terms, so only the last bits of the gains change."""
    prepare = boosting.prepare_columns

    def with_ties_reversed(values, n_train, *rest):
        columns = prepare(values, n_train, *rest)
        backwards = values[:, :n_train][:, ::-1]
        columns.order[:] = n_train - 1 - np.argsort(backwards, axis=1, kind="stable")
        return columns

    monkeypatch.setattr(boosting, "prepare_columns", with_ties_reversed)
    with pytest.raises(AssertionError, match=r"nodes\.error_reduction: .* \(tree \d+, node \d+\)"):
        checks.test_cross_validated_fit(Referee(), thesis_split("breast"))


def test_a_skipped_draw_is_caught(monkeypatch):
    draw = estimators.draw_folds
    monkeypatch.setattr(
        estimators, "draw_folds", lambda *given: (draw(*given), given[-1].runif(1))[0]
    )
    with pytest.raises(AssertionError, match=r"cv_error: \d+ of 100 differ, first at \[0\]"):
        checks.test_cross_validated_fit(Referee(), thesis_split("heart"))
