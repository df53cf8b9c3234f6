"""Partial least squares, without R."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from parity import PlsClassifier, PlsRegressor
from parity.checks.splits import regression_split, thesis_split

SPLIT = regression_split()


@pytest.mark.parametrize("scale", [False, True])
def test_all_components_give_least_squares(scale):
    fit = PlsRegressor(scale=scale).fit(SPLIT.x, SPLIT.y)
    plain = LinearRegression().fit(SPLIT.x, SPLIT.y)
    assert fit.coef_ == pytest.approx(plain.coef_)
    assert fit.intercept_ == pytest.approx(plain.intercept_)
    assert fit.explained_variance_.sum() == pytest.approx(100)


def test_fewer_components_need_no_refit():
    whole, two = (PlsRegressor(ncomp=k).fit(SPLIT.x, SPLIT.y) for k in (None, 2))
    assert whole.predict(SPLIT.new_x, ncomp=2) == pytest.approx(two.predict(SPLIT.new_x))


def test_components_beyond_the_rank_add_nothing():
    padded = SPLIT.x.assign(twin=SPLIT.x["age"] + SPLIT.x["lcp"], flat=0.1)
    fitted = PlsRegressor().fit(padded, SPLIT.y).predict(padded)
    assert fitted == pytest.approx(PlsRegressor().fit(SPLIT.x, SPLIT.y).predict(SPLIT.x))


def test_two_classes_are_a_regression_on_zero_and_one_cut_at_a_half():
    split = thesis_split("heart")
    classes = PlsClassifier(ncomp=4).fit(split.x, split.y).predict(split.new_x)
    numbers = PlsRegressor(ncomp=4).fit(split.x, split.y).predict(split.new_x)
    assert np.array_equal(classes, numbers > 0.5)


def test_bad_options_are_named():
    with pytest.raises(ValueError, match=r"ncomp must be .* at most 8\), not 9"):
        PlsRegressor(ncomp=9).fit(SPLIT.x, SPLIT.y)
    with pytest.raises(ValueError, match=r"ncomp must be .* at most 2\), not 3"):
        PlsRegressor(ncomp=2).fit(SPLIT.x, SPLIT.y).predict(SPLIT.x, ncomp=3)
    with pytest.raises(ValueError, match="not 'simpls'"):
        PlsRegressor(method="simpls").fit(SPLIT.x, SPLIT.y)
    with pytest.raises(ValueError, match="'flat' is constant"):
        PlsRegressor(scale=True).fit(SPLIT.x.assign(flat=0.1), SPLIT.y)
