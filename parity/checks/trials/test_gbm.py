"""gbm on awkward data with random options."""

import numpy as np

from parity import RRandom
from parity.checks.awkward import awkward_data
from parity.checks.boosting import (
    boost,
    compare_boost,
    compare_laplace,
    compare_one_class,
    fit_gbm,
    lacks_a_class,
)


def boost_twice(x, y, new_x, seed, options, weights, sample_kind):
    rng = RRandom(seed, sample_kind)
    result = boost(x, y, new_x, seed, options, weights, rng=rng)
    following = fit_gbm(x, y, options | {"cv.folds": 0}, rng, weights)
    return result | {"next_fitted": following.fit_, "next_random_seed": rng.random_seed}


def random_options(rng, distribution, n_rows, n_columns):
    options = {
        "distribution": distribution,
        "n.trees": int(rng.integers(2, 25)),
        "interaction.depth": int(rng.choice([1, 2, 3, 6, 49])),
        "n.minobsinnode": int(rng.integers(1, 2 + min(n_rows // 10, 10))),
        "shrinkage": float(rng.choice([0.001, 0.1, 0.5, 1])),
        "bag.fraction": float(rng.choice([0.5, 0.7, 1])),
        "train.fraction": float(rng.choice([1, 1, 0.8])),
    }
    if rng.random() < 0.25:
        options["var.monotone"] = rng.integers(-1, 2, n_columns).tolist()
    if rng.random() < 0.35:
        options["cv.folds"] = int(rng.integers(2, 6))
        if rng.random() < 0.5:
            options["n.cores"] = 1
        if distribution == "bernoulli":
            options["class.stratify.cv"] = bool(rng.random() < 0.5)
    return options


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    distribution = ("bernoulli", "gaussian", "laplace")[trial_seed % 3]
    classes = 2 * (distribution == "bernoulli")
    data = awkward_data(rng, classes=classes, most_rows=int(rng.choice([100, 100, 600, 3000])))
    options = random_options(rng, distribution, *data.x.shape)
    weights = None
    # R misplaces weights in its folds; test_gbm.py has that case.
    if "cv.folds" not in options and rng.random() < 0.6:
        weights = data.weights * (rng.random(len(data.x)) >= rng.choice([0, 0, 0.15]))
    inputs = {
        "x": data.x,
        "y": data.y.cat.codes if classes else data.y,
        "new_x": data.new_x,
        "seed": data.seed,
        "options": options,
        "weights": weights,
        "sample_kind": data.sample_kind,
    }
    if classes and lacks_a_class(inputs):
        compare_one_class(against_r, "trial", inputs)
    elif distribution == "laplace":
        # Zero weights could spoil R's second fit out of sight, so none follows them.
        is_chained = weights is None or weights.all()
        compare_laplace(against_r, "trial", inputs, boost_twice if is_chained else boost)
    else:
        compare_boost(against_r, "trial", inputs, python=boost_twice, may_refuse=True)
