"""glmnet and cv.glmnet on awkward data with random options."""

import numpy as np

from parity import model_matrix
from parity.checks.awkward import awkward_data
from parity.checks.glmnets import compare_cv, compare_paths

MEASURES = {0: ["mse", "mae"], 2: ["deviance", "class", "auc", "mse", "mae"]}


def random_options(rng, p):
    factors = rng.uniform(0.2, 3, p)
    factors[rng.integers(p)] = rng.choice([0, 1, np.inf])
    rare = {
        "lambda.min.ratio": float(rng.choice([0.3, 0.05, 0.001])),
        "lambda": 10 ** rng.uniform(-2.5, 0, 6),
        "standardize": False,
        "intercept": False,
        "penalty.factor": factors,
        "lower.limits": float(rng.choice([0, -0.5])),
        "upper.limits": rng.uniform(0.1, 2, p),
        "type.gaussian": "naive",
        "control": {"dfmax": int(rng.integers(1, p + 1))},
    }
    usual = {"alpha": float(rng.choice([0, 0.2, 0.7, 1, 1])), "nlambda": int(rng.choice([20, 100]))}
    return usual | {name: value for name, value in rare.items() if rng.random() < 0.12}


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.choice([0, 0, 2, 2, 2, 3, 4]))
    data = awkward_data(rng, classes=classes, without=["missing"])
    options = random_options(rng, model_matrix(data.x).shape[1])
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "options": options}
    inputs["weights"] = data.weights if rng.random() < 0.3 else None
    compare_paths(against_r, "trial", inputs, may_refuse=True)
    options |= {
        "nfolds": int(rng.integers(3, 7)),
        "type.measure": str(rng.choice(MEASURES.get(classes, ["deviance", "class", "mse", "mae"]))),
        "grouped": bool(rng.random() < 0.85),
    }
    inputs |= {"seed": data.seed, "kind": data.sample_kind}
    compare_cv(against_r, "trial", inputs, may_refuse=True)
