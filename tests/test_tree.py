"""tree without R."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

from parity import RRandom, TreeClassifier, TreeRegressor
from parity.datasets import load_heart


@pytest.fixture(scope="module")
def heart():
    return load_heart()


@pytest.fixture(scope="module")
def steps():
    x = pd.DataFrame({"dose": np.arange(40.0), "arm": ["$a$", "b"] * 20})
    return TreeRegressor().fit(x, 10.0 * (x["dose"] >= 20) * (1 + (x["arm"] == "b")))


def test_text_and_summary(steps):
    assert steps.text().splitlines()[3:] == [
        "1) root 40 2750 7.5",
        "  2) dose < 19.5 20 0 0 *",
        "  3) dose > 19.5 20 500 15",
        "    6) arm: $a$ 10 0 10 *",
        "    7) arm: b 10 0 20 *",
    ]
    assert "used in tree construction: dose, arm\nNumber of terminal nodes: 3" in steps.summary()


@pytest.mark.parametrize("kind", ["proportional", "uniform"])
def test_the_plot_labels_every_node(steps, kind):
    figure = Figure()
    ax = steps.plot(type=kind, ax=figure.subplots())
    figure.draw_without_rendering()
    assert [label.get_text() for label in ax.texts] == ["dose < 19.5", "0", "arm: $a$", "10", "20"]
    heights = [label.xy[1] for label in ax.texts]
    assert heights == ([2750, 500, 500, 0, 0] if kind == "proportional" else [3, 2, 2, 1, 1])


def test_pruning(steps):
    assert steps.pruning_sequence().to_dict("list") == {
        "size": [3, 2, 1],
        "dev": [0, 500, 2750],
        "k": [-np.inf, 500, 2250],
    }
    assert steps.prune(k=500).frame_.index.tolist() == [1, 2, 3]
    assert len(steps.prune(k=499).frame_) == len(steps.frame_) == 5
    with pytest.warns(UserWarning, match="best is bigger"):
        assert len(steps.prune(best=9).frame_) == 5


def test_weighted_splits_are_those_of_cart():
    rng = np.random.default_rng(0)
    x = rng.permuted(np.tile(np.arange(300.0), (3, 1)), axis=1).T
    y, weights = np.sin(x[:, 0] / 40) + rng.normal(size=300), rng.uniform(1, 4, 300)
    ours = TreeRegressor(mincut=20, minsize=40, mindev=0).fit(x, y, weights)
    cart = DecisionTreeRegressor(min_samples_leaf=20, random_state=0).fit(x, y, weights)
    np.testing.assert_allclose(ours.predict(x), cart.predict(x))


def test_rows_with_a_missing_value_or_no_weight_are_left_out(heart):
    x, y = heart[0].copy(), heart[1]
    x.iloc[:5, 0] = np.nan
    fit = TreeClassifier().fit(x, y, np.arange(297) < 290)
    assert fit.n_omitted_ == 12
    assert fit.frame_.equals(TreeClassifier().fit(x[5:290], y[5:290]).frame_)


def test_tied_classes_draw_from_a_copy_of_the_stream():
    x = np.zeros((50, 1))
    fit = TreeClassifier(random_state=3).fit(x, np.arange(50) % 2)
    expected = RRandom(3).sample(2, 50, replace=True)
    for _ in range(2):
        np.testing.assert_array_equal(fit.predict(x), expected)


def test_cv_follows_the_seed_the_folds_and_the_control(heart):
    fit = TreeClassifier(mindev=0.001, random_state=7).fit(*heart)
    drawn = fit.cv(*heart)
    assert drawn.equals(fit.cv(*heart, random_state=7))
    assert drawn.equals(fit.cv(*heart, rand=RRandom(7).sample(10, 297, replace=True)))
    assert drawn["dev"][0] < fit.cv(*heart, same_control=True)["dev"][0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit, x, y: fit.prune(), "either best or k"),
        (lambda fit, x, y: fit.prune(k=[1, 2]), "k must be a number"),
        (lambda fit, x, y: fit.prune(best=1).prune(best=1), "single node"),
        (lambda fit, x, y: fit.cv(x, y + 1), "2, which is not a fitted class"),
        (lambda fit, x, y: fit.cv(x, y, rand=np.ones(297)), "at least two folds"),
        (lambda fit, x, y: TreeRegressor(split="gini").fit(x, y), "split must be"),
        (lambda fit, x, y: TreeRegressor().fit(x, y).prune(k=1, method="misclass"), "method must"),
        (lambda fit, x, y: TreeRegressor().fit(x * np.nan, y), "no row has"),
    ],
)
def test_errors_name_their_cause(heart, call, message):
    with pytest.raises(ValueError, match=message):
        call(TreeClassifier().fit(*heart), *heart)


def test_a_search_that_would_take_hours_is_refused():
    x = pd.DataFrame({"site": pd.Categorical(np.arange(90) % 30)})
    with pytest.raises(ValueError, match="too many groups"):
        TreeClassifier().fit(x, np.arange(90) % 3)
