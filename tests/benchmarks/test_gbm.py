"""gbm beside R, scikit-learn's exact boosting, and LightGBM, which cuts only between bins."""

import lightgbm
import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier

from parity import GbmClassifier, GbmRegressor
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data

OPTIONS = {"n_trees": 100, "interaction_depth": 3, "shrinkage": 0.1, "random_state": 1}
# gbm.fit spares R the formula, which would dominate on wide data.
FIT_IN_R = """
set.seed(1)
gbm::gbm.fit(x, y, distribution = distribution, n.trees = 100, interaction.depth = 3,
             shrinkage = 0.1, verbose = FALSE, keep.data = FALSE)
"""
LOAD = "loadNamespace('gbm')"


def peers(x, y, size):
    shared = {"subsample": 0.5, "random_state": 1}
    binned = lightgbm.LGBMClassifier(
        num_leaves=4, min_child_samples=10, subsample_freq=1, n_jobs=1, verbose=-1, **shared
    )
    exact = GradientBoostingClassifier(max_leaf_nodes=4, min_samples_leaf=10, **shared)
    timed = {"LightGBM": lambda: binned.fit(x, y)}
    if size != FACTORS:  # scikit-learn's trees do not split on factors.
        timed["scikit-learn"] = lambda: exact.fit(x, y)
    return timed


@pytest.mark.parametrize("size", [SMALL, TALL, WIDE, FACTORS])
def test_bernoulli(race, size):
    x, _, y = data(size)
    race(
        "gbm bernoulli",
        size,
        python=lambda: GbmClassifier(**OPTIONS).fit(x, y),
        r=FIT_IN_R,
        r_setup=LOAD,
        inputs={"x": x, "y": y, "distribution": "bernoulli"},
        agree=(lambda fit: fit.fit_, "fit$fit"),
        peers=peers(x, y, size),
        target=5,
    )


@pytest.mark.parametrize("distribution", ["gaussian", "laplace"])
def test_regression(race, distribution):
    x, y, _ = data(TALL)
    race(
        f"gbm {distribution}",
        TALL,
        python=lambda: GbmRegressor(distribution=distribution, **OPTIONS).fit(x, y),
        r=FIT_IN_R,
        r_setup=LOAD,
        inputs={"x": x, "y": y, "distribution": distribution},
        agree=(lambda fit: fit.fit_, "fit$fit"),
        target=5,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    x, _, y = data(SMALL)
    new_x = x.iloc[np.arange(n_rows) % len(x)].reset_index(drop=True)
    fit = GbmClassifier(**OPTIONS).fit(x, y)
    race(
        "gbm predict",
        f"{n_rows:,} × 9",
        python=lambda: fit.predict_proba(new_x),
        r="predict(model, new_x, n.trees = 100, type = 'response')",
        r_setup=f"model <- {{{FIT_IN_R}}}",
        inputs={"x": x, "y": y, "new_x": new_x, "distribution": "bernoulli"},
        agree=(lambda probabilities: probabilities[:, 1], "fit"),
        target=2,
    )
