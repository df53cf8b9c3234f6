"""Train and caret's folds, without R."""

import pickle

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsClassifier

from parity import RRandom, Train, create_data_partition, create_folds
from parity.checks.splits import factor_split, regression_split, thesis_split
from parity.selection.caret import FailedFitWarning, Method

STANDARDISE = ["zv", "center", "scale"]
HEART = thesis_split("heart")


class Neighbours(Method):
    parameters = ("k",)

    def default_grid(self, rows, length, stream):
        return [{"k": 5 + 2 * step} for step in range(length)]

    def fit(self, rows, tune, context):
        return KNeighborsClassifier(tune["k"]).fit(rows.X, rows.y)


@pytest.mark.parametrize(
    ("name", "alpha", "accuracy"),
    [("breast", 0.3, 0.9663528), ("heart", 0.1, 0.8342982), ("prostate", 1, 0.9666667)],
)
def test_the_thesis_elastic_nets(name, alpha, accuracy):
    split = thesis_split(name)
    train = Train(method="glmnet", tune_length=10, pre_process=STANDARDISE, random_state=123)
    train.fit(split.x, split.y)
    assert train.best_tune_["alpha"] == pytest.approx(alpha)
    assert round(train.best_score_, 7) == accuracy


@pytest.mark.parametrize(("name", "ncomp"), [("breast", 5), ("heart", 1), ("prostate", 2)])
def test_the_thesis_pls_components(name, ncomp):
    split = thesis_split(name)
    train = Train(method="pls", tune_length=16, pre_process=STANDARDISE, random_state=123)
    assert train.fit(split.x, split.y).best_tune_ == {"ncomp": ncomp}


@pytest.mark.filterwarnings("ignore::parity.rcore.irls.GlmWarning")
def test_the_thesis_heart_mars():
    grid = {"degree": [1, 2, 3], "nprune": np.floor(np.linspace(2, 100, 10))}
    train = Train(method="earth", tune_grid=grid, random_state=123).fit(HEART.x, HEART.y)
    assert train.best_tune_ == {"degree": 1, "nprune": 12}
    assert round(train.score(HEART.new_x, HEART.new_y), 4) == 0.7374


def test_the_thesis_heart_svm():
    train = Train(
        method="svmRadial", tune_length=10, pre_process=["center", "scale"], random_state=1854
    ).fit(HEART.x, HEART.y)
    assert round(train.best_tune_["sigma"], 8) == 0.04194202
    assert train.best_tune_["C"] == 0.25


def test_a_users_own_method():
    train = Train(method=Neighbours(), metric="ROC", pre_process=STANDARDISE, random_state=1)
    train = clone(train).fit(HEART.x, HEART.y)
    assert train.results_["k"].tolist() == [5, 7, 9]
    assert train.best_score_ == train.results_["ROC"].max() > 0.8
    assert train.predict_proba(HEART.new_x).shape == (99, 2)
    assert train.var_imp()["Overall"].agg(["min", "max"]).tolist() == [0, 100]


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_change_nothing(backend):
    streams = RRandom(4), RRandom(4)
    options = {"method": "gbm", "tune_length": 2, "number": 3}
    alone = Train(**options, random_state=streams[0]).fit(HEART.x, HEART.y)
    with parallel_config(backend):
        shared = Train(**options, random_state=streams[1], n_jobs=2).fit(HEART.x, HEART.y)
    pd.testing.assert_frame_equal(alone.results_, shared.results_, check_exact=True)
    assert np.array_equal(streams[0].random_seed, streams[1].random_seed)


def test_options_may_name_classes():
    y = pd.Categorical.from_codes(HEART.y, ["well", "ill"])
    options = {"class_weights": {"ill": 1000}}
    train = Train(method="svmLinear2", method_options=options, tune_grid={"cost": 1e-4}, number=2)
    assert train.fit(HEART.x, y).best_score_ == pytest.approx(HEART.y.mean(), abs=0.01)


def test_the_recorded_seed_repeats_a_fit():
    first = Train(method="pls").fit(HEART.x, HEART.y)
    again = Train(method="pls", random_state=first.seed_).fit(HEART.x, HEART.y)
    pd.testing.assert_frame_equal(first.results_, again.results_)


def test_grids_in_three_spellings():
    rows = [{"lambda": penalty, "alpha": alpha} for penalty in (0.1, 0.01) for alpha in (0, 1)]
    grids = [rows, pd.DataFrame(rows), {"alpha": [0, 1], "lambda": np.array([0.1, 0.01])}]
    tables = [
        Train(method="glmnet", tune_grid=grid, random_state=1).fit(HEART.x, HEART.y).results_
        for grid in grids
    ]
    assert len(tables[0]) == 4
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])


def test_labels_and_factors_survive_pickling():
    split = factor_split()
    y = pd.Categorical.from_codes(split.y, ["well", "ill"])
    train = Train(method="gbm", tune_length=1, number=2, random_state=1).fit(split.x, y)
    copy = pickle.loads(pickle.dumps(train))
    likeliest = copy.classes_[copy.predict_proba(split.new_x).argmax(axis=1)]
    assert copy.classes_.tolist() == ["well", "ill"]
    assert likeliest.tolist() == train.predict(split.new_x).tolist()
    assert "sexmale" in copy.model_inputs(split.new_x)


def test_the_outcome_sets_the_task():
    split = regression_split()
    train = Train(method="pls", random_state=1)
    assert is_classifier(train.fit(HEART.x, HEART.y))
    assert is_regressor(train.fit(split.x, split.y))
    assert not hasattr(train, "classes_")
    assert not hasattr(train, "predict_proba")
    with pytest.warns(UserWarning, match="4 distinct integers, so as in R this is a regression"):
        assert is_regressor(train.fit(HEART.x, HEART.x["cp"].astype(int)))
    assert is_classifier(train.set_params(task="classification").fit(HEART.x, HEART.x["cp"]))


def test_failed_resamples_are_reported_and_left_out():
    x, index = HEART.x.assign(rare=np.arange(198) == 0), [np.arange(100), np.arange(1, 101)]
    train = Train(method="pls", method_options={"scale": True}, index=index, random_state=1)
    with pytest.warns(FailedFitWarning, match="1 of 2 resamples: column 'rareTRUE' is constant"):
        train.fit(x, HEART.y)
    assert train.best_score_ == train.resample_["Accuracy"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "knn"}, "'svmRadial', not 'knn'"),
        ({"metric": "AUC"}, "for 2 classes, metric must be one of 'Accuracy'"),
        ({"pre_process": ["BoxCox"]}, "not 'BoxCox'"),
        ({"pre_process": ["range", "scale"]}, "cannot combine"),
        ({"pre_proc_options": {"k": 5}}, "not 'k'"),
        ({"resampling": "LOOCV"}, "not 'LOOCV'"),
        ({"resampling": "boot", "repeats": 2}, "repeats has no meaning"),
        ({"number": 1}, "number must be"),
        ({"index": [[0, 198]]}, r"index\[0\] must hold row positions from 0 to 197"),
        ({"index": [np.arange(198)]}, "holds out no rows"),
        ({"index": [np.arange(99)], "selection_function": "oneSE"}, "needs a standard error"),
        ({"tune_grid": {"k": [1]}}, r"must have the columns \['ncomp'\]"),
        ({"tune_grid": {"ncomp": []}}, "grid is empty"),
        ({"tune_grid": {"ncomp": [1, None]}}, "no value for 'ncomp'"),
        ({"tune_grid": {"ncomp": [0]}}, "missing in every resample: .* ncomp must be"),
        ({"interface": "matrix"}, "interface must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        Train(**{"method": "pls"} | options).fit(HEART.x, HEART.y)


def test_what_a_method_cannot_take_is_refused():
    with pytest.raises(ValueError, match="does not support sample_weight"):
        Train(method="pls").fit(HEART.x, HEART.y, np.arange(198))
    with pytest.raises(ValueError, match="use interface='formula'"):
        Train(method="glmnet", interface="xy").fit(factor_split().x, HEART.y)
    with pytest.raises(ValueError, match="missing value"):
        Train(method="gbm").fit(factor_split(missing=True).x, HEART.y)
    with pytest.raises(ValueError, match="Only binary"):
        Train(method="glm").fit(HEART.x, HEART.x["cp"].astype(str))
    with pytest.raises(NotFittedError):
        Train(method="pls").predict(HEART.x)


def test_folds_and_partitions_keep_the_classes_in_proportion():
    y = pd.Categorical(["a"] * 40 + ["b"] * 20)
    folds = create_folds(y, 5, random_state=1)
    assert sorted(np.concatenate(folds)) == list(range(60))
    assert {((fold < 40).sum(), len(fold)) for fold in folds} == {(8, 12)}
    (training,) = create_data_partition(y, p=0.71, random_state=1)
    assert y[training].value_counts().tolist() == [29, 15]
    with pytest.raises(ValueError, match="missing value at row position 1"):
        create_folds(["a", None, "b"])
