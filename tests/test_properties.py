"""What holds for every estimator, whatever it computes. Results are compared bit for bit."""

import dataclasses
import inspect
import io
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

import parity
from tests.estimators import ESTIMATORS, make, make_data

METHODS = ("predict", "predict_proba", "decision_function", "transform")
METHODS_OF_TRAIN = ("earth", "gbm", "glm", "glmnet", "pcr", "pls", "rf", "svmLinear2", "svmRadial")


def each(condition=lambda estimator: True):
    return pytest.mark.parametrize("name", [n for n, e in ESTIMATORS.items() if condition(e)])


def outputs(model, X):
    return {m: np.asarray(getattr(model, m)(X)) for m in METHODS if hasattr(model, m)}


def fit_outputs(name, X, y, **options):
    return outputs(make(name, **options).fit(X, y), X)


def with_factor(X):
    return X.assign(rank=pd.Categorical(np.where(X["rank"] > 0, "high", "low")))


def test_the_list_has_every_public_estimator():
    public = {name: getattr(parity, name) for name in parity.__all__}
    classes = {name: value for name, value in public.items() if inspect.isclass(value)}
    assert ESTIMATORS.keys() == {n for n, c in classes.items() if issubclass(c, BaseEstimator)}


@each()
def test_pickling_and_cloning_change_nothing(name):
    X, y = make_data(name)
    X = with_factor(X)
    model = make(name).fit(X, y)
    expected = outputs(model, X)
    assert len(np.unique(expected["predict"])) > 1
    assert_equal(outputs(pickle.loads(pickle.dumps(model)), X), expected)
    assert_equal(outputs(clone(model).fit(X, y), X), expected)


@each()
def test_a_refit_keeps_nothing_of_the_fit_before(name):
    X, y = make_data(name)
    earlier_X, earlier_y = make_data(name, seed=1)
    model = make(name).fit(with_factor(earlier_X).iloc[:, 1:], earlier_y)
    outputs(model, with_factor(earlier_X).iloc[:, 1:])
    X = X.to_numpy()
    fresh = make(name).fit(X, y)
    assert vars(model.fit(X, y)).keys() == vars(fresh).keys()
    assert_equal(outputs(model, X), outputs(fresh, X))


def test_a_refit_drops_the_attributes_of_other_options():
    X, y = make_data("KsvmClassifier")
    model = make("KsvmClassifier", prob_model=True).fit(X, y)
    model.set_params(kernel="vanilladot", prob_model=False).fit(X, y)
    assert not hasattr(model, "sigma_") and not hasattr(model, "sigmoids_")


@each(lambda estimator: "n_jobs" in estimator.get_params())
def test_workers_change_nothing(name):
    X, y = make_data(name)
    options = {"cv_folds": 3} if name.startswith("Gbm") else {}
    alone, shared = (make(name, n_jobs=n_jobs, **options).fit(X, y) for n_jobs in (1, 3))
    assert_equal(outputs(shared, X), outputs(alone, X))
    # The resampled scores could differ and still choose the same model.
    (scores,) = {"cvm_", "cv_error_", "results_", "summary_"} & vars(alone).keys()
    assert_equal(np.asarray(getattr(shared, scores)), np.asarray(getattr(alone, scores)))


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("method", METHODS_OF_TRAIN)
def test_each_method_of_train_is_as_steady(method, task):
    X, y = make_data("Train" if task == "classification" else "TreeRegressor")
    options = {"method": method, "task": task, "tune_grid": None, "tune_length": 2}
    options |= {"class_probs": True, "method_options": {"ntree": 20} if method == "rf" else None}
    model = make("Train", **options).fit(X, y)
    rows_first = np.ascontiguousarray(X)
    other = pickle.loads(pickle.dumps(make("Train", n_jobs=3, **options).fit(rows_first, y)))
    pd.testing.assert_frame_equal(other.results_, model.results_, check_exact=True)
    assert_equal(outputs(other, rows_first), outputs(model, X))


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


@each()
def test_the_container_and_its_memory_order_change_nothing(name):
    X, y = make_data(name)
    values = X.to_numpy()
    labels = np.arange(len(X))[::-1]
    forms = {
        "rows first": (np.ascontiguousarray(values), y),
        "columns first": (np.asfortranarray(values), y),
        "strided": (values.repeat(2, axis=1)[:, ::2], y.repeat(2)[::2]),
        "read-only": (read_only(values), read_only(y)),
        "lists": (values.tolist(), y.tolist()),
        "another index": (X.set_axis(labels), pd.Series(y)),
        "integer column": (X.astype({"rank": int}), y),
        "nullable columns": (X.convert_dtypes(), pd.Series(y).convert_dtypes()),
    }
    expected = fit_outputs(name, X, y)
    for form, data in forms.items():
        assert_equal(fit_outputs(name, *data), expected, err_msg=form)


@each()
@pytest.mark.parametrize(
    "form",
    [partial(np.array, order="C"), partial(np.array, order="F"), pd.DataFrame, with_factor],
    ids=["rows first", "columns first", "numbers", "factor"],
)
def test_inputs_are_neither_modified_nor_kept(name, form):
    X, y = make_data(name)
    X, model = form(X), make(name)
    weights = {"sample_weight": np.full(len(y), 2.0)}
    weights = weights if has_fit_parameter(model, "sample_weight") else {}
    before = joblib.hash((X, y, weights, model.get_params(deep=False)))
    new_X = X.copy()
    model.fit(X, y, **weights)
    outputs(model, X)
    assert joblib.hash((X, y, weights, model.get_params(deep=False))) == before

    expected = outputs(model, new_X)
    getattr(X, "iloc", X)[:, 0], y[:] = 0, 0
    assert_equal(outputs(model, new_X), expected)


class StatePickler(pickle.Pickler):
    """Takes only the fields of a dataclass, not the cached properties that follow from them."""

    def reducer_override(self, value):
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return tuple, ([getattr(value, field.name) for field in dataclasses.fields(value)],)
        return NotImplemented


def state_of(model):
    file = io.BytesIO()
    StatePickler(file).dump(model)
    return file.getvalue()


@each()
def test_predicting_changes_no_state(name):
    X, y = make_data(name)
    model = make(name).fit(X, y)
    before = state_of(model)
    first = outputs(model, X)
    for output in outputs(model, X).values():
        output[:] = 0
    assert_equal(outputs(model, X), first)
    assert state_of(model) == before


@each()
def test_two_threads_do_not_disturb_each_other(name):
    problems = [make_data(name, seed, n_rows=400) for seed in (1, 2)]
    together = threading.Barrier(2, timeout=60)

    def fit_together(problem):
        together.wait()
        return fit_outputs(name, *problem)

    expected = [fit_outputs(name, *problem) for problem in problems]
    with ThreadPoolExecutor(2) as pool:
        assert_equal(list(pool.map(fit_together, problems * 2)), expected * 2)


def spoil(X, value):
    X = X.copy()
    X.loc[5, "dose"] = value
    return X


@each()
def test_bad_training_data_get_a_clear_error(name):
    X, y = make_data(name)
    model = make(name)
    cases = [
        (spoil(X, np.inf), y, "infinity in column 'dose' at row position 5"),
        (X, np.r_[np.nan, y[1:]], "y contains a missing value"),
        (X, np.r_[np.inf, y[1:]], "y contains infinity"),
        (X, y[1:], "inconsistent numbers of rows: 90, 89"),
        (X, np.c_[y, y], r"1d array, got an array of shape \(90, 2\)"),
        (X["age"].to_numpy(), y, "Expected 2D array"),
        (X[:0], y[:0], "at least one row"),
    ]
    if not get_tags(model).input_tags.allow_nan:
        cases.append((spoil(X, np.nan), y, r"missing value \(NaN\) in column 'dose'"))
    if is_classifier(model):
        cases.append((X, np.ones_like(y), "only one class"))
    for bad_X, bad_y, message in cases:
        with pytest.raises(ValueError, match=message):
            model.fit(bad_X, bad_y)


@each()
def test_bad_new_data_get_a_clear_error(name):
    X, y = make_data(name)
    model = make(name).fit(X, y)
    cases = [
        (spoil(X, -np.inf), "infinity in column 'dose' at row position 5"),
        (X.rename(columns={"dose": "dosage"}), "unseen at fit time:\n- dosage"),
        (X.iloc[:, ::-1], "same order"),
        (X.drop(columns="mass"), "now missing:\n- mass"),
        (X.astype({"age": str}), "'age' was numeric"),
        (X.iloc[0].to_numpy(), "Expected 2D array"),
    ]
    if not get_tags(model).input_tags.allow_nan:
        cases.append((spoil(X, np.nan), r"missing value \(NaN\) in column 'dose'"))
    for bad_X, message in cases:
        for method in outputs(model, X):
            with pytest.raises(ValueError, match=message):
                getattr(model, method)(bad_X)


def assert_unfitted(model, X):
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    with pytest.raises(NotFittedError):
        model.predict(X)


@each()
def test_a_failed_refit_leaves_no_model(name):
    X, y = make_data(name)
    model = make(name).fit(X, y)
    # The new columns are read before y is refused.
    reordered = X.iloc[:, ::-1]
    with pytest.raises(ValueError, match="inconsistent numbers of rows"):
        model.fit(reordered, y[1:])
    assert_unfitted(model, reordered)
    assert_equal(outputs(model.fit(X, y), X), fit_outputs(name, X, y))


NO_EARLY_STOP = {"stopping_rounds": 0, "classification_stop": -1, "regression_stop": -1}
LONG_FITS = {
    "RandomForestClassifier": {"ntree": 10_000},
    "RandomForestRegressor": {"ntree": 10_000},
    "GbmClassifier": {"n_trees": 200_000, "interaction_depth": 4},
    "GbmRegressor": {"n_trees": 200_000, "interaction_depth": 4},
    "DeepLearningClassifier": {"hidden": (200, 200), "epochs": 200, **NO_EARLY_STOP},
    "DeepLearningRegressor": {"hidden": (200, 200), "epochs": 200, **NO_EARLY_STOP},
}


def interrupt_a_long_fit(name):
    """Returns the model, its X, and the seconds that it took to stop, which a benchmark reports."""
    X, y = make_data(name, n_rows=5000)
    model = make(name).fit(X[:100], y[:100]).set_params(**LONG_FITS[name])
    pressed = []

    def press_ctrl_c():
        pressed.append(time.process_time())
        signal.raise_signal(signal.SIGINT)

    # A shell's background job starts with the signal ignored.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, press_ctrl_c)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            model.fit(X, y)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)
    return model, X, time.process_time() - pressed[0]


@pytest.mark.parametrize("name", LONG_FITS)
def test_ctrl_c_stops_a_long_fit(name):
    model, X, _ = interrupt_a_long_fit(name)
    assert_unfitted(model, X)
