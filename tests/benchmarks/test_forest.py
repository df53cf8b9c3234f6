"""Random forests beside R and scikit-learn."""

import numpy as np
import pytest
from sklearn import ensemble

from parity import RandomForestClassifier, RandomForestRegressor
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data

TREES = {SMALL: 500, TALL: 6, WIDE: 8, FACTORS: 20}
GROW = "set.seed(1); randomForest::randomForest(x, y, ntree = ntree)"
KINDS = pytest.mark.parametrize("kind", ["classification", "regression"])


def contestants(kind, size, ntree):
    """x, y, our forest, and scikit-learn's with the same settings."""
    x, numbers, labels = data(size)
    if kind == "classification":
        peer = ensemble.RandomForestClassifier(ntree, random_state=1)
        return (
            x,
            labels.astype("category"),
            RandomForestClassifier(ntree=ntree, random_state=1),
            peer,
        )
    # R splits more than five entries, and scikit-learn counts distinct rows: four is the nearest.
    peer = ensemble.RandomForestRegressor(
        ntree, max_features=1 / 3, min_samples_split=4, random_state=1
    )
    return x, numbers, RandomForestRegressor(ntree=ntree, random_state=1), peer


@KINDS
@pytest.mark.parametrize("size", TREES)
def test_fit(race, kind, size):
    x, y, model, peer = contestants(kind, size, TREES[size])
    race(
        f"randomForest {kind}",
        size,
        python=lambda: model.fit(x, y),
        r=GROW,
        inputs={"x": x, "y": y, "ntree": model.ntree},
        agree=(lambda fit: fit.importance_.iloc[:, 0].to_numpy(), "as.vector(fit$importance)"),
        # scikit-learn has no splits on sets of levels.
        peers={} if size == FACTORS else {"scikit-learn": lambda: peer.fit(x, y)},
        target=4 if kind == "classification" else 2,
    )


@KINDS
@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, kind, n_rows):
    # An odd number of trees leaves no tied votes, which R would draw anew on each repeat.
    x, y, model, peer = contestants(kind, TALL, 25)
    new_x = x.sample(n_rows, replace=True, random_state=0, ignore_index=True)
    x, y = x[:2000], y[:2000]
    model.fit(x, y)
    peer.fit(x, y)
    race(
        f"randomForest {kind}, predict",
        "1 row" if n_rows == 1 else f"{n_rows:,} rows",
        python=lambda: model.predict(new_x),
        r_setup=f"forest <- {{{GROW}}}",
        r="predict(forest, new_x)",
        inputs={"x": x, "y": y, "ntree": model.ntree, "new_x": new_x},
        agree=(lambda found: np.squeeze(found).astype(float), "as.numeric(as.vector(fit))"),
        peers={"scikit-learn": lambda: peer.predict(new_x)},
        target=2,
    )
