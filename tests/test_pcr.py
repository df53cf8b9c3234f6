"""Principal components without R."""

import numpy as np
import pytest

from parity import PcrClassifier, PcrRegressor, lm, prcomp
from parity.datasets import load_heart


def test_all_components_give_least_squares_even_with_a_redundant_column():
    X, y = load_heart()
    fitted = lm("y ~ .", X.assign(y=y)).fitted_values.to_numpy()
    X = X.assign(twin=X.iloc[:, 0] * 2)
    assert PcrRegressor(scale=True).fit(X, y).predict(X) == pytest.approx(fitted)


def test_listed_components_are_numbered_as_in_r():
    X, y = load_heart()
    fit = PcrClassifier(ncomp=[1, 7], scale=True).fit(X, y)
    assert fit.coefficient_table_.index.tolist() == ["(Intercept)", "PC1", "PC7"]
    assert fit.predict_proba(X)[:, 1] == pytest.approx(fit.glm_.mu)


def test_scores_of_new_rows_match_columns_by_name():
    X, _ = load_heart()
    pca = prcomp(X, scale=True)
    assert np.allclose(pca.predict(X[X.columns[::-1]]), pca.x)


@pytest.mark.parametrize("ncomp", [0, 14, [0, 1], [2, 2], [], "all"])
def test_impossible_components_are_refused(ncomp):
    with pytest.raises(ValueError, match="ncomp"):
        PcrClassifier(ncomp=ncomp).fit(*load_heart())


def test_a_constant_column_cannot_be_scaled():
    with pytest.raises(ValueError, match="constant column 'flat'"):
        prcomp(load_heart()[0].assign(flat=0.1), scale=True)
