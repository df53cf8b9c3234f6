"""tree against R. scikit-learn's CART is held to the same limits on growth."""

import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from parity import TreeClassifier, TreeRegressor
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data, simulated

SETUP = "library(tree); data <- cbind(x, y = if (is.integer(y)) factor(y) else y)"


@pytest.mark.parametrize("kind", ["regression", "classification"])
@pytest.mark.parametrize("size", [SMALL, TALL, WIDE, FACTORS])
def test_fit(race, size, kind):
    x, numbers, classes = data(size)
    if kind == "regression":
        y, model, peer = numbers, TreeRegressor(), DecisionTreeRegressor()
        peer.set_params(min_impurity_decrease=0.01 * y.var(ddof=0))
    else:
        y, model, peer = classes, TreeClassifier(), DecisionTreeClassifier(criterion="entropy")
        peer.set_params(min_impurity_decrease=0.01)
    peer.set_params(min_samples_split=10, min_samples_leaf=5)
    race(
        f"tree, {kind}",
        size,
        python=lambda: model.fit(x, y),
        r="tree(y ~ ., data)",
        r_setup=SETUP,
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.frame_["dev"].to_numpy(), "fit$frame$dev"),
        peers=None if size == FACTORS else {"scikit-learn": lambda: peer.fit(x, y)},
        target=1,
    )


def test_cv(race):
    x, y, _ = simulated(10_000, 10)
    model = TreeRegressor(random_state=1).fit(x, y)
    race(
        "cv.tree",
        "10,000 × 10",
        python=lambda: model.cv(x, y),
        r="set.seed(1); cv.tree(model)",
        r_setup=f"{SETUP}; model <- tree(y ~ ., data, model = TRUE)",
        inputs={"x": x, "y": y},
        agree=(lambda table: table["dev"].to_numpy(), "fit$dev"),
        target=1,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    x, y, _ = simulated(100_000, 10)
    new_x, x, y = x[:n_rows], x[:2000], y[:2000]
    model = TreeRegressor().fit(x, y)
    race(
        "tree, predict",
        f"{n_rows:,} × 10",
        python=lambda: model.predict(new_x),
        r="predict(model, new_x)",
        r_setup=f"{SETUP}; model <- tree(y ~ ., data)",
        inputs={"x": x, "y": y, "new_x": new_x},
        agree=(lambda predicted: predicted, "unname(fit)"),
        target=2,
    )
