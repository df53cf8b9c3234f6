"""Gradient boosting, without R."""

import numpy as np
import pandas as pd
import pytest

from parity import GbmClassifier, GbmRegressor, RRandom, datasets
from parity.models.gbm.bag import draw_bag, empty_bag, sum_root
from parity.models.gbm.bounds import bound_gains, empty_histograms, fill_histogram, rounding_in
from parity.models.gbm.columns import prepare_columns
from parity.models.gbm.cuts import best_numeric_cut

X, Y = datasets.load_heart()


def test_predictions_default_to_the_best_iteration():
    fit = GbmClassifier(cv_folds=3, interaction_depth=3, random_state=1).fit(X, Y)
    assert fit.best_iteration_ == fit.cv_error_.argmin() + 1 < 100
    assert np.array_equal(fit.predict_proba(X), fit.predict_proba(X, fit.best_iteration_))
    assert np.array_equal(fit.decision_function(X, 100), fit.fit_)


def test_staged_predictions_equal_shorter_fits():
    counts = [30, 5, 30, 12]
    staged = GbmClassifier(n_trees=30, random_state=1).fit(X, Y).predict_proba(X, counts)
    for place, count in enumerate(counts):
        shorter = GbmClassifier(n_trees=count, random_state=1).fit(X, Y)
        assert np.array_equal(staged[:, place], shorter.predict_proba(X))


def test_workers_change_nothing():
    one, two = (GbmClassifier(cv_folds=5, n_jobs=n, random_state=1).fit(X, Y) for n in (1, 2))
    assert np.array_equal(one.cv_error_, two.cv_error_)
    assert np.array_equal(one.fit_, two.fit_)


def test_rows_without_weight_do_not_reach_the_cv_curve():
    weights = (np.arange(len(Y)) % 3 > 0) * 1.0
    model = GbmRegressor(cv_folds=4, random_state=1)
    curve = model.fit(X, Y, weights).cv_error_
    assert np.array_equal(curve, model.fit(X, Y + 1000 * (weights == 0), weights).cv_error_)


def test_text_labels():
    labels = Y.map({0: "absent", 1: "present"})
    coded, named = (GbmClassifier(random_state=1).fit(X, y) for y in (Y, labels))
    assert np.array_equal(named.predict(X) == "present", coded.predict(X) == 1)


def test_monotone_directions_by_name():
    fit = GbmClassifier(var_monotone={"Age": -1}, n_trees=400, random_state=1).fit(X, Y)
    steps = np.diff(fit.partial_dependence("Age")["y"])
    assert steps.max() < 1e-12
    assert steps.min() < -0.01


def test_huber_loss_resists_outliers():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 2))
    y = x[:, 0] + 300 * (rng.random(600) < 0.03)
    errors = {
        loss: np.abs(
            GbmRegressor(distribution=loss, random_state=1).fit(x, y).fit_ - x[:, 0]
        ).mean()
        for loss in ("gaussian", "huber")
    }
    assert errors["huber"] < errors["gaussian"] / 10


@pytest.mark.parametrize("seed", range(20))
def test_no_cut_exceeds_its_bound(seed):
    rng = np.random.default_rng(seed)
    n, p, min_rows = int(rng.integers(30, 3000)), 24, int(rng.integers(1, 8))
    values = np.round(rng.normal(size=(p, n)) * np.geomspace(0.5, 1e4, p)[:, None])
    residuals = rng.standard_t(2, n) + rng.choice([0, 1e6]) + (values[-1] > 0)
    values[rng.random((p, n)) < rng.choice([0, 0.02, 0.7], (p, 1))] = np.nan
    columns = prepare_columns(values, n, np.zeros(p, np.int64), np.zeros(p, np.int64))
    bag = empty_bag(rng.lognormal(0, rng.choice([0, 1]), n), n, n // 2, 1)
    bag.residuals[:] = residuals
    draw_bag(bag, RRandom(seed).state)
    sum_root(bag)
    histograms, bounds = empty_histograms(columns, n // 2, 1), np.empty(p)
    fill_histogram(histograms, columns, bag, 0)
    bound_gains(histograms, columns, bag, 0, min_rows, rounding_in(bag), bounds)
    gains = [best_numeric_cut(columns, j, bag, 0, min_rows).gain for j in range(p)]
    assert np.isfinite(bounds).all()
    assert (gains <= bounds).all()


def test_progress(capsys):
    GbmClassifier(cv_folds=2, verbose=True).fit(X, Y)
    shown = capsys.readouterr().err
    assert "2/2" in shown
    assert "100/100" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distribution": "adaboost"}, "distribution must be one of 'bernoulli'"),
        ({"interaction_depth": 50}, "interaction_depth"),
        ({"n_minobsinnode": 80}, "too few training rows"),
        ({"train_fraction": 0.001}, "too few training rows"),
        ({"bag_fraction": 1.5}, "bag_fraction"),
        ({"var_monotone": [1]}, "needs 13 values"),
        ({"var_monotone": {"Age": 2}}, "var_monotone"),
        ({"var_monotone": {"height": 1}}, "not a predictor"),
        ({"cv_folds": 200, "class_stratify_cv": True}, "only 160 rows in a class"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        GbmClassifier(**options).fit(X, Y)


def test_bad_data():
    with pytest.raises(ValueError, match="'chol' has only missing values"):
        GbmClassifier().fit(X.assign(chol=np.nan), Y)
    with pytest.raises(ValueError, match="Only binary"):
        GbmClassifier().fit(X, X["cp"].astype(int))
    with pytest.raises(ValueError, match="only one class"):
        GbmClassifier(train_fraction=0.5).fit(X, Y.sort_values())
    with pytest.raises(ValueError, match="more than 1024 levels"):
        GbmRegressor().fit(pd.DataFrame({"id": map(str, range(1025))}), np.arange(1025))


def test_bad_requests():
    fit = GbmClassifier(n_trees=5).fit(X, Y)
    with pytest.raises(ValueError, match=r"n_trees .* at most 5"):
        fit.predict(X, [2, 6])
    with pytest.raises(ValueError, match="cv_folds above 1"):
        fit.perf("cv")
    with pytest.raises(ValueError, match="different predictors"):
        fit.partial_dependence(["Age", 0])
