"""ROC curves on awkward data."""

import numpy as np

from parity.checks.awkward import awkward_data
from parity.checks.test_roc import check


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    data = awkward_data(rng, classes=int(rng.integers(2, 5)))
    predictor = data.x[rng.choice([c for c in ("x1", "x2", "flat") if c in data.x])]
    options = {
        "direction": str(rng.choice(["auto", "<", ">"])),
        "conf_level": rng.uniform(0.5, 0.999),
        "threshold": rng.choice(predictor.dropna()) * rng.choice([1, 0.9]),
    }
    if rng.random() < 0.5:
        options["levels"] = rng.permutation(data.y.cat.categories)[:2].tolist()
    check(against_r, "trial", may_refuse=True, response=data.y, predictor=predictor, **options)
