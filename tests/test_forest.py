"""Random forests, from Python alone."""

import numpy as np
import pandas as pd
import pytest

from parity import RandomForestClassifier, RandomForestRegressor, RRandom, datasets, tune_rf
from parity.models.forest import classification
from parity.rcore.quicksort import quicksort_order

X, Y = datasets.load_heart()


@pytest.mark.parametrize(
    ("name", "mtry", "ntree", "printed"),
    [
        ("breast", 3, 500, [0.9773, 0.9726, 0.9756]),
        ("heart", 6, 500, [0.9130, 0.6981, 0.7980]),
        ("prostate", 3, 36, [1.0, 1.0, 1.0]),
    ],
    ids=["Table 4.6", "Table 4.12", "Table 4.18"],
)
def test_the_thesis_rows_come_out_for_most_seeds(name, mtry, ntree, printed):
    """The rows hold the recall of the healthy, the recall of the cases, and the accuracy."""
    x, y = datasets.LOADERS[name]()
    train = RRandom(218).sample(len(x), datasets.TRAINING_ROWS[name])
    new_x, new_y = x.drop(index=train), y.drop(index=train)
    hits = 0
    for seed in range(1, 21):
        fit = RandomForestClassifier(mtry=mtry, ntree=ntree, random_state=seed)
        right = fit.fit(x.iloc[train], y.iloc[train]).predict(new_x) == new_y
        hits += np.round([*right.groupby(new_y).mean(), right.mean()], 4).tolist() == printed
    assert hits > 10


def test_quicksort_leaves_ties_as_r_does():
    in_r = [5, 8, 11, 14, 2, 4, 13, 7, 10, 1, 12, 9, 6, 3, 15]
    assert (quicksort_order([2, 1, 3] * 5) + 1).tolist() == in_r


def test_predicting_changes_no_state():
    rng = RRandom(1)
    fit = RandomForestClassifier(ntree=2, random_state=rng).fit(X, Y)
    after_fit, labels = rng.random_seed, fit.predict(X)
    assert (fit.predict(X, random_state=rng) == labels).all()
    assert (rng.random_seed == after_fit).all()
    rng.runif(5)
    assert (fit.predict(X) == labels).all()
    differs = fit.predict(X, random_state=2) != labels
    assert differs.any()
    assert (fit.predict_proba(X)[differs] == 0.5).all()


def test_apply_and_get_tree_give_the_predictions():
    fit = RandomForestRegressor(ntree=4, random_state=1).fit(X, Y)
    leaves = [fit.get_tree(k).loc[nodes] for k, nodes in enumerate(fit.apply(X).T)]
    assert all((table["left"] == -1).all() for table in leaves)
    assert np.allclose(np.mean([table["prediction"] for table in leaves], axis=0), fit.predict(X))


def test_pure_leaves_make_averaging_and_voting_the_same():
    many = pd.concat([X] * 15)
    by_vote, averaged = (
        RandomForestClassifier(ntree=9, mtry=13, aggregation=how, random_state=1).fit(X, Y)
        for how in ("vote", "probability")
    )
    assert np.array_equal(by_vote.predict_proba(many), averaged.predict_proba(many))


def test_options_may_name_the_classes():
    named = {"classwt": {1: 3, 0: 1}, "cutoff": {1: 0.3, 0: 0.7}, "sampsize": {1: 20, 0: 40}}
    listed = {"classwt": [1, 3], "cutoff": [0.7, 0.3], "sampsize": [40, 20]}
    first, second = (
        RandomForestClassifier(ntree=5, keep_inbag=True, random_state=1, **options).fit(X, Y)
        for options in (named, listed)
    )
    assert first.err_rate_.equals(second.err_rate_)
    assert (first.inbag_[Y == 1].sum(axis=0) == 20).all()


def test_a_long_fit_returns_to_python_between_batches(monkeypatch):
    """That is when Ctrl-C is heard."""
    grow, stops = classification._grow_trees, []

    def interrupted(*arguments):
        grow(*arguments)
        stops.append(arguments[-3])
        raise KeyboardInterrupt

    monkeypatch.setattr(classification, "_grow_trees", interrupted)
    with pytest.raises(KeyboardInterrupt):
        RandomForestClassifier(ntree=100_000).fit(X, Y)
    assert stops[0] < 1000


def test_progress(capsys):
    RandomForestRegressor(ntree=7, do_trace=True).fit(X, Y)
    assert "7/7" in capsys.readouterr().err


def test_constant_columns_stop_a_classifier():
    with pytest.raises(ValueError, match="predictors are constant"):
        RandomForestClassifier().fit(np.ones((10, 2)), [0, 1] * 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ntree": 0}, "ntree must be"),
        ({"sampsize": 1}, "only one class"),
        ({"sampsize": 298}, "exceeds the rows"),
        ({"sampsize": [5, 5, 5]}, "3 sizes for 2 strata"),
        ({"sampsize": [5, 5], "strata": [0, 1]}, "a group for each of the 297 rows"),
        ({"cutoff": [0.7, 0.7]}, "sum to at most 1"),
        ({"classwt": [0, 1]}, "classwt must be"),
        ({"classwt": {0: 1, 2: 1}}, "must name each"),
        ({"aggregation": "mean"}, "aggregation must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        RandomForestClassifier(**options).fit(X, Y)


def test_bad_data():
    with pytest.raises(ValueError, match="'id' has 297 levels"):
        RandomForestRegressor().fit(X.assign(id=X.index.astype(str)), Y)
    with pytest.raises(ValueError, match="zero at row position 0"):
        RandomForestRegressor().fit(X, Y, np.arange(len(X)))
    with pytest.raises(ValueError, match="nothing to tune"):
        tune_rf(RandomForestClassifier(), pd.DataFrame({"a": Y, "b": -Y}), Y, random_state=1)


def test_options_that_r_passes_over_give_a_warning():
    with pytest.warns(UserWarning, match="13 is used"):
        RandomForestClassifier(ntree=1, mtry=20).fit(X, Y)
    with pytest.warns(UserWarning, match="strata has no effect"):
        RandomForestClassifier(ntree=1, strata=X["sex"]).fit(X, Y)
