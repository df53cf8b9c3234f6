"""Linear discriminant analysis, without R."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from parity import LdaClassifier

X, Y = load_iris(return_X_y=True)


def test_scores_are_spherical_within_classes():
    scores = LdaClassifier().fit_transform(X, Y)
    residuals = scores - np.array([scores[k == Y].mean(axis=0) for k in range(3)])[Y]
    np.testing.assert_allclose(residuals.T @ residuals / (150 - 3), np.eye(2), atol=1e-12)


def test_maximum_likelihood_posteriors_are_scikit_learn_s():
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit(X, Y).predict_proba(X)
    ours = LdaClassifier(method="mle").fit(X, Y).predict_proba(X)
    np.testing.assert_allclose(ours, theirs, atol=1e-10)


def test_a_prior_may_be_given_by_label_and_when_predicting():
    by_label = LdaClassifier(prior={2: 0.7, 0: 0.1, 1: 0.2}).fit(X, Y).predict_proba(X)
    later = LdaClassifier().fit(X, Y).predict_proba(X, prior=[0.1, 0.2, 0.7])
    np.testing.assert_allclose(by_label, later, atol=1e-10)


def test_ties_are_settled_the_same_way_on_every_call():
    model = LdaClassifier().fit([[-2.0], [-1], [1], [2]], [0, 0, 1, 1])
    labels = model.predict(np.zeros((60, 1)))
    assert set(labels) == {0, 1}
    np.testing.assert_array_equal(model.predict(np.zeros((60, 1))), labels)


def test_collinear_columns_warn_and_constant_ones_are_named():
    with pytest.warns(UserWarning, match="5 columns have rank 4"):
        LdaClassifier().fit(np.c_[X, X.sum(axis=1)], Y)
    with pytest.raises(ValueError, match=r"\['V5'\] are constant within classes"):
        LdaClassifier().fit(np.c_[X, Y], Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": [0.5, 0.5]}, "one probability for each"),
        ({"prior": [0.5, 0.5, 0.5]}, "sum to 1"),
        ({"prior": {"a": 1}}, "must name the classes"),
        ({"method": "mve"}, "method must be one of"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        LdaClassifier(**options).fit(X, Y)
