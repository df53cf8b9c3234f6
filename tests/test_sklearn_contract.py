"""Every estimator behaves as scikit-learn expects, but for the exceptions listed here."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from tests.estimators import ESTIMATORS, make, make_data

WEIGHTS_AS_REPEATS = "check_sample_weight_equivalence_on_dense_data"
WEIGHTS_KEPT = "check_sample_weights_not_overwritten"
ONE_WEIGHTED_CLASS = "check_classifiers_one_label_sample_weights"
TRAINING = "check_classifiers_train"

# Each reason comes with words that the failure must hold, so that no other fault hides behind it.
NOT_EQUIVALENT = "is not equivalent to fitting with removed or repeated data"
FOLDS = ("As in R, folds are drawn over rows, so repeating a row changes them.", NOT_EQUIVALENT)
THIN_FOLD = (
    "Folds are drawn over rows, and here one leaves a class a single row, which R refuses too.",
    "glmnet needs at least 2 in each class",
)
UNWEIGHTED_COMPONENTS = ("As in R, glm takes the weights but prcomp has none.", NOT_EQUIVALENT)
BAGS = ("As in R, bags and the smallest node count rows, not weights.", NOT_EQUIVALENT)
TREE_SIZES = ("As in R, mincut counts rows, not weights, on a numeric predictor.", NOT_EQUIVALENT)
EQUAL_WEIGHTS_ONLY = (
    "R's earth fits unequal weights with another knot search, which is not implemented.",
    "unequal sample_weight is not supported",
)
POSITIVE_WEIGHTS_ONLY = (
    "The check passes weights of 0, which R's randomForest refuses too.",
    "a forest needs positive weights",
)
F1_THRESHOLD = (
    "As in h2o, two classes are cut at the threshold with the best F1, not at one half.",
    "Mismatched elements",
)

EXCEPTIONS = {
    "GlmnetCVClassifier": {WEIGHTS_AS_REPEATS: THIN_FOLD},
    "GlmnetCVRegressor": {WEIGHTS_AS_REPEATS: FOLDS},
    "PcrClassifier": {WEIGHTS_AS_REPEATS: UNWEIGHTED_COMPONENTS},
    "EarthClassifier": dict.fromkeys(
        [WEIGHTS_AS_REPEATS, WEIGHTS_KEPT, ONE_WEIGHTED_CLASS], EQUAL_WEIGHTS_ONLY
    ),
    "EarthRegressor": dict.fromkeys([WEIGHTS_AS_REPEATS, WEIGHTS_KEPT], EQUAL_WEIGHTS_ONLY),
    "RandomForestClassifier": dict.fromkeys(
        [WEIGHTS_AS_REPEATS, ONE_WEIGHTED_CLASS], POSITIVE_WEIGHTS_ONLY
    ),
    "RandomForestRegressor": {WEIGHTS_AS_REPEATS: POSITIVE_WEIGHTS_ONLY},
    "GbmClassifier": {WEIGHTS_AS_REPEATS: BAGS},
    "GbmRegressor": {WEIGHTS_AS_REPEATS: BAGS},
    "DeepLearningClassifier": {TRAINING: F1_THRESHOLD},
    "DeepLearningGrid": {TRAINING: F1_THRESHOLD},
    "TreeClassifier": {WEIGHTS_AS_REPEATS: TREE_SIZES},
    "TreeRegressor": {WEIGHTS_AS_REPEATS: TREE_SIZES},
}

#: For each family, an option and two values that give different models.
SEARCHES = {
    "Glmnet": ("alpha", [0.2, 1]),
    "Pcr": ("ncomp", [1, 4]),
    "Pls": ("ncomp", [1, 4]),
    "Earth": ("nprune", [2, 8]),
    "RandomForest": ("maxnodes", [2, 20]),
    "Gbm": ("n_trees", [1, 40]),
    "Svm": ("cost", [0.01, 1]),
    "Ksvm": ("C", [0.01, 1]),
    "DeepLearningGrid": ("estimator__epochs", [1, 40]),
    "DeepLearning": ("epochs", [1, 40]),
    "Lda": ("prior", [(0.01, 0.99), (0.5, 0.5)]),
    "Tree": ("mindev", [0.01, 0.5]),
    "Train": ("tune_grid", [{"alpha": [1], "lambda": [penalty]} for penalty in (0.01, 0.3)]),
}


# The checks' tiny data sets draw R's warnings about thin classes and separation.
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ESTIMATORS)
def test_check_estimator_fails_exactly_where_listed(name):
    results = check_estimator(make(name), on_fail=None, on_skip=None)
    failures = [
        (result["check_name"], f"{result['exception']!r} {result['exception'].__cause__!r}")
        for result in results
        if result["status"] == "failed"
    ]
    listed = EXCEPTIONS.get(name, {})
    assert len(results) > 40
    assert [failure for failure in failures if failure[0] not in listed] == []
    assert {check for check, _ in failures} == listed.keys()
    for check, message in failures:
        reason, words = listed[check]
        assert words in message, f"{check} fails, but not for this reason: {reason}"


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pipeline_equals_its_steps(name):
    X, y = make_data(name)
    scaler = StandardScaler().set_output(transform="pandas")
    pipeline = Pipeline([("scale", scaler), ("model", make(name))]).fit(X, y)
    scaled = scaler.transform(X)
    assert_array_equal(pipeline.predict(X), make(name).fit(scaled, y).predict(scaled))
    assert pipeline.score(X, y) > 0.3


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_grid_search_sets_scores_and_refits(name):
    X, y = make_data(name)
    option, values = next(search for family, search in SEARCHES.items() if name.startswith(family))
    search = GridSearchCV(make(name), {option: values}, cv=KFold(3), error_score="raise").fit(X, y)
    scores = [search.cv_results_[f"split{k}_test_score"] for k in range(3)]
    assert np.ptp(scores, axis=1).any()
    assert_array_equal(search.predict(X), make(name, **search.best_params_).fit(X, y).predict(X))
