"""Networks on awkward data, with random options."""

import numpy as np

from parity.checks.awkward import awkward_data
from parity.checks.test_network import check
from parity.models.network.settings import ACTIVATIONS


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    # h2o refuses ordered factors at upload, which a check of its own shows.
    data = awkward_data(rng, classes=int(rng.choice([0, 2, 2, 3, 4])), without=["ordered"])
    hidden = rng.integers(1, 20, rng.choice([1, 1, 2, 3])).tolist()
    activation = str(rng.choice(ACTIVATIONS))
    optional = {
        "input_dropout_ratio": rng.choice([0.05, 0.5]),
        "l1": 10 ** rng.uniform(-6, -2),
        "l2": 10 ** rng.uniform(-6, -2),
        "max_w2": rng.uniform(0.2, 10),
        "adaptive_rate": False,
        "rate": rng.uniform(0.001, 0.02),
        "rate_annealing": 10 ** rng.uniform(-6, -2),
        "rho": rng.uniform(0.9, 0.999),
        "epsilon": 10 ** rng.uniform(-10, -4),
        "standardize": "scales" in data.traits,
        "stopping_rounds": int(rng.integers(0, 4)),
        "stopping_tolerance": rng.uniform(0, 0.1),
        "classification_stop": rng.choice([-1, 0.1, 0.3]),
        "regression_stop": rng.choice([-1, 1.0]),
        "score_training_samples": int(rng.choice([0, 25, 60])),
        "overwrite_with_best_model": False,
    }
    if activation.endswith("WithDropout"):
        optional["hidden_dropout_ratios"] = rng.choice([0, 0.1, 0.5, 0.7], len(hidden)).tolist()
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": data.seed}
    inputs |= {"hidden": hidden, "activation": activation, "epochs": rng.uniform(0.5, 12)}
    inputs |= {name: value for name, value in optional.items() if rng.random() < 0.25}
    if rng.random() < 0.3:
        valid_y = data.y.iloc[rng.integers(0, len(data.y), len(data.new_x))]
        inputs |= {"valid_x": data.new_x, "valid_y": valid_y.reset_index(drop=True)}
    check(against_r, "trial", inputs, may_refuse=True)
