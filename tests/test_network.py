"""Networks and their grid, without R."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from parity import DeepLearningClassifier, DeepLearningGrid, DeepLearningRegressor
from parity.datasets import load_heart
from parity.models.network.arithmetic import weighted_sum
from parity.models.network.threshold import best_f1, least_error
from parity.models.network.upload import learn_scaling

X, Y = load_heart()


def small(**options):
    return DeepLearningClassifier(**{"hidden": [8], "seed": 1} | options)


@pytest.mark.parametrize("activation", ["Tanh", "RectifierWithDropout", "Maxout"])
def test_it_learns(activation):
    model = small(activation=activation, epochs=50).fit(X[:200], Y[:200])
    assert model.score(X[200:], Y[200:]) > 0.7
    assert model.weights_[0].shape == (8, 2 if activation == "Maxout" else 1, 13)


def test_a_fresh_seed_is_recorded_and_repeats_the_fit():
    first = small(seed=-1).fit(X, Y)
    again = small(seed=first.seed_).fit(X, Y)
    np.testing.assert_array_equal(first.predict_proba(X), again.predict_proba(X))


def test_the_threshold_has_the_best_f1_on_the_validation_rows():
    model = small().fit(X[:200], Y[:200], validation_frame=(X[200:], Y[200:]))
    probabilities = model.predict_proba(X[200:])[:, 1]
    best = max(f1_score(Y[200:], probabilities >= cut) for cut in probabilities)
    assert f1_score(Y[200:], model.predict(X[200:])) == pytest.approx(best)


def test_the_best_epoch_is_kept():
    model = small(hidden=[50], epochs=200, stopping_rounds=2)
    model.fit(X[:100], Y[:100], validation_frame=(X[100:], Y[100:]))
    losses = model.scoring_history_["validation_loss"]
    assert model.best_epoch_ == losses.idxmin() < model.epochs_ < 200
    assert model.metrics_["logloss"] == losses.min()


def test_probabilities_follow_r_s_classes_though_h2o_sorts_by_bytes():
    model = small(epochs=30).fit(X, Y.map({0: "absent", 1: "Present"}))
    assert model.classes_.tolist() == ["absent", "Present"]
    assert model.output_classes_.tolist() == ["Present", "absent"]
    assert np.corrcoef(model.predict_proba(X)[:, 1], Y)[0, 1] > 0.5


def test_maxout_importances_find_the_one_variable_that_matters():
    found = 0
    for seed in range(24):
        x = np.random.default_rng(seed).normal(size=(500, 6))
        model = small(activation="Maxout", hidden=[8, 4], epochs=20, seed=seed)
        found += model.fit(x, x[:, seed % 6] > 0).variable_importances_.argmax() == seed % 6
    assert found >= 22  # Chance would find 4.


def test_numbers_keep_the_15_digits_that_as_h2o_sends():
    rng = np.random.default_rng(0)
    values = rng.uniform(-9, 9, (5000, 1)).round(16) * 10.0 ** rng.integers(-3, 13, (5000, 1))
    sent = learn_scaling(values, standardize=False).apply(values)
    assert sent.ravel().tolist() == [float(f"{value:.15g}") for value in values.ravel()]


@pytest.mark.parametrize("length", [1, 7, 8, 9, 37])
def test_the_vector_dot_product_reads_exactly_its_inputs(length):
    weights, inputs = np.arange(50, dtype=np.float32), np.arange(50.0) + 1
    assert weighted_sum(weights, inputs[:length]) == weights[:length] @ inputs[:length]


def test_the_quick_floor_is_below_the_error():
    rng = np.random.default_rng(0)
    probabilities = rng.random(3000)
    is_positive = (rng.random(3000) < probabilities).astype(float)
    assert 0 < least_error(probabilities, is_positive) <= best_f1(probabilities, is_positive)[1]


def test_progress(capsys):
    small(verbose=True, epochs=3).fit(X, Y)
    assert "3/3" in capsys.readouterr().err


def test_missing_numbers_without_standardising_warn():
    with pytest.warns(UserWarning, match="predicts from 0"):
        small(standardize=False).fit(X.mask(X == 1), Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"activation": "relu"}, "activation must be one of"),
        ({"hidden": [4, 0]}, "hidden must be a whole number"),
        ({"hidden": []}, "at least one layer"),
        ({"hidden_dropout_ratios": [0.2]}, "RectifierWithDropout"),
        ({"activation": "TanhWithDropout", "hidden_dropout_ratios": [0.2, 0.2]}, "2 values for 1"),
        ({"reproducible": False}, "not supported"),
        ({"input_dropout_ratio": 1}, "below 1"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        small(**options).fit(X, Y)


def test_bad_data():
    with pytest.raises(ValueError, match="every column of X is constant"):
        small().fit(X * 0, Y)
    with pytest.raises(ValueError, match="ordered factor"):
        small().fit(X.assign(cp=pd.Categorical(X["cp"], ordered=True)), Y)
    with pytest.raises(ValueError, match="has the class '2'"):
        small().fit(X, Y, validation_frame=(X, Y * 2))
    with pytest.raises(ValueError, match="unstable"):
        options = {"adaptive_rate": False, "rate": 0.9, "standardize": False, "seed": 1}
        DeepLearningRegressor(activation="Maxout", hidden=[5, 5], **options).fit(X, Y * 1e3)


def test_a_grid_gives_each_model_its_own_seed_whatever_the_workers():
    space = {"hidden": [[3], [4, 2]], "l1": [0, 1e-3, 1e-2]}
    search = {"hyper_params": space, "strategy": "RandomDiscrete", "max_models": 4, "seed": 7}
    one, two = (DeepLearningGrid(**search, n_jobs=n).fit(X, Y) for n in (1, 2))
    pd.testing.assert_frame_equal(one.summary_, two.summary_, check_exact=True)
    assert [model.seed_ for model in one.models_] == [7, 8, 9, 10]
    alone = DeepLearningClassifier(**one.best_params_, seed=one.best_model_.seed_).fit(X, Y)
    np.testing.assert_array_equal(one.predict_proba(X), alone.predict_proba(X))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hyper_params": {"depth": [1]}}, "not 'depth'"),
        ({"hyper_params": {"l1": []}}, "no values for 'l1'"),
        ({"max_models": 3}, "RandomDiscrete"),
        ({"sort_by": "mse"}, "sort_by must be one of"),
    ],
)
def test_bad_searches(options, message):
    with pytest.raises(ValueError, match=message):
        DeepLearningGrid(**options).fit(X, Y)
