"""Random trials of earth."""

import numpy as np

from parity.checks.awkward import awkward_data
from parity.checks.mars_ill_posed import compare_or_explain

CHOICES = {
    "nprune": [1, 2, 5, 12],
    "pmethod": ["none"],
    "penalty": [-1, 0, 1.5, 5],
    "nk": [1, 4, 11, 41],
    "thresh": [0, 1e-5, 0.02],
    "minspan": [-3, 1, 4],
    "endspan": [1, 3],
    "newvar.penalty": [0.05, 1],
    "fast.k": [0, 1, 5],
    "fast.beta": [0, 0.5],
    "linpreds": [True, "x1"],
    "Adjust.endspan": [0, 1, 0.7],
    "Auto.linpreds": [False],
    "Force.xtx.prune": [True],
}


def draw(trial_seed):
    rng = np.random.default_rng(trial_seed)
    data = awkward_data(rng, classes=int(rng.choice([0, 0, 0, 2, 2, 3])), without=["missing"])
    options = {"degree": int(rng.choice([1, 2, 2, 3]))}
    for name, values in CHOICES.items():
        if rng.random() < 0.15:
            options[name] = values[rng.integers(len(values))]
    return {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": data.seed, **options}


def test_trial(against_r, trial_seed):
    compare_or_explain(against_r, "trial", **draw(trial_seed))
