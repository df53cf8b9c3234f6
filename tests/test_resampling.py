"""Resampling, without R."""

import numpy as np
import pandas as pd
import pytest

from parity import boot, cv_glm, jackknife, lm, one_standard_error, tsboot, validation_set
from parity.datasets import read_table

DATA = read_table("prostate")
VALUES = DATA["lpsa"].to_numpy()


def mean_of(values, rows):
    return values[rows].mean()


@pytest.fixture(scope="module")
def fit():
    return lm("lpsa ~ lcavol + lweight", DATA)


def test_leave_one_out_equals_the_leverage_formula(fit):
    expected = np.mean((fit.residuals / (1 - fit.hat_values)) ** 2)
    assert cv_glm(DATA, fit).delta[0] == pytest.approx(expected, rel=1e-12)


def test_workers_change_nothing(fit):
    one, two = (cv_glm(DATA, fit, K=5, n_jobs=n, random_state=1) for n in (1, 2))
    assert np.array_equal(one.delta, two.delta)


def test_responses_follow_the_rows_given(fit):
    assert cv_glm(DATA[::-1], fit).delta == pytest.approx(cv_glm(DATA, fit).delta, rel=1e-12)


def test_uneven_folds_are_moved(fit):
    with pytest.warns(UserWarning, match="K has been set to 48"):
        assert cv_glm(DATA, fit, K=60).K == 48


def test_validation_set_trains_on_half(fit):
    result = validation_set(DATA, fit, random_state=1)
    held_out = DATA.drop(DATA.index[result.train])
    assert result.fit.nobs == 48
    assert result.error == pytest.approx(
        ((held_out.lpsa - result.fit.predict(held_out)) ** 2).mean()
    )


def test_one_standard_error_uses_the_best_models_error():
    assert one_standard_error([9, 5, 4.5, 4, 4.2], [9, 9, 0, 0.5, 0]) == 2


def test_jackknife_of_a_mean():
    result = jackknife(VALUES, mean_of)
    assert result.std_error == pytest.approx(VALUES.std(ddof=1) / np.sqrt(len(VALUES)))
    assert result.bias == pytest.approx(0, abs=1e-12)


def test_strata_keep_their_sizes_and_weights():
    svi = DATA["svi"].to_numpy()
    assert np.ptp(boot(svi, mean_of, 50, strata=svi).t) == 0
    totals = boot(svi, lambda d, w: np.bincount(d.astype(int), w), 50, stype="w", strata=svi).t
    assert totals == pytest.approx(np.ones((50, 2)))


def test_a_fresh_seed_is_recorded():
    first = boot(VALUES, mean_of, 20)
    assert np.array_equal(first.t, boot(VALUES, mean_of, 20, random_state=first.seed).t)


def test_block_bootstrap_of_a_series_keeps_runs():
    series = pd.Series(np.arange(30), index=pd.date_range("2020", periods=30))
    rows = tsboot(series, lambda s: s, 10, l=5, sim="fixed", endcorr=False).t
    assert (np.diff(rows.reshape(10, 6, 5)) == 1).all()


def test_bad_input(fit):
    with pytest.raises(ValueError, match="1 rows lack a value"):
        cv_glm(DATA.mask((DATA.index == 3)[:, None] & (DATA.columns == "lcavol")), fit)
    with pytest.raises(ValueError, match="K must be"):
        cv_glm(DATA, fit, K=1)
    with pytest.raises(ValueError, match="cost must return one number"):
        cv_glm(DATA, fit, lambda y, predicted: y - predicted, K=5)
    with pytest.raises(ValueError, match="sim must be one of 'ordinary'"):
        boot(VALUES, mean_of, 5, sim="balanced")
    with pytest.raises(ValueError, match="a group for each of the 97 rows"):
        boot(VALUES, mean_of, 5, strata=[1, 2])
    with pytest.raises(ValueError, match="gave 97 values for the data"):
        boot(VALUES, lambda _, rows: np.unique(rows), 5)
    with pytest.raises(ValueError, match="do not vary"):
        boot(np.ones(9), mean_of, 5).ci()
