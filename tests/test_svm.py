"""Support vector machines, with no R."""

import numpy as np
import pytest

from parity import KsvmClassifier, SvmClassifier, SvmRegressor, sigest, tune_svm
from parity.datasets import load_heart
from parity.models.svm.scaling import UnscaledWarning

X, Y = load_heart()


@pytest.mark.parametrize("model", [SvmClassifier(), KsvmClassifier(sigma=0.05)])
def test_shared_costs_predict_as_separate_fits(model):
    name = "C" if isinstance(model, KsvmClassifier) else "cost"
    together = model.predict_over_costs(X[:200], Y[:200], X[200:], [0.1, 50])
    apart = [
        model.set_params(**{name: c}).fit(X[:200], Y[:200]).predict(X[200:]) for c in (0.1, 50)
    ]
    np.testing.assert_array_equal(together, apart)


def test_ksvm_draws_its_sigma_as_sigest_does():
    low, _, high = sigest(X, random_state=5)
    assert KsvmClassifier(random_state=5).fit(X, Y).sigma_ == pytest.approx((low + high) / 2)


def test_a_constant_column_is_named():
    with pytest.warns(UnscaledWarning, match="'flat' is constant"):
        SvmClassifier().fit(X.assign(flat=1.0), Y)


def test_a_tube_wider_than_the_data_predicts_a_constant():
    assert np.ptp(SvmRegressor(epsilon=100).fit(X, X["chol"]).predict(X)) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SvmClassifier(kernel="rbf").fit(X, Y), "kernel must be one of"),
        (lambda: SvmClassifier(class_weights={"ill": 2}).fit(X, Y), "label in class_weights"),
        (lambda: SvmClassifier(scale=[True]).fit(X, Y), "one of them per column"),
        (lambda: KsvmClassifier(sigma=1, kpar={"sigma": 2}).fit(X, Y), "not both"),
        (lambda: tune_svm(SvmClassifier(), X, Y, ranges={"C": [1]}), "option in ranges"),
    ],
)
def test_bad_options_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
