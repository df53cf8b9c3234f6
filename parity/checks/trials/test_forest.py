"""Random data and options for randomForest."""

import numpy as np
import pandas as pd

from parity.checks.awkward import awkward_data
from parity.checks.forests import chained_forests, check_forest
from parity.reference.bridge import reference


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng([4712, trial_seed])
    classes = int(rng.choice([0, 0, 2, 2, 3, 4]))
    data = awkward_data(rng, classes=classes, without=["missing"] if rng.random() < 0.9 else [])
    n, p = data.x.shape
    options = {
        "mtry": int(rng.integers(1, p + 1)),
        "nodesize": int(rng.integers(1, 8)),
        "maxnodes": int(rng.integers(2, 12)),
        "importance": True,
        "replace": False,
        "sampsize": int(rng.integers(n // 2, n)),
    }
    strata = None
    if classes:
        options["classwt"] = rng.uniform(0.2, 3, classes).tolist()
        options["cutoff"] = (rng.dirichlet([5] * classes) * 0.99).tolist()
        if rng.random() < 0.5:
            groups = data.y
            if rng.random() < 0.5:
                groups = strata = pd.Series(pd.Categorical(rng.permutation(n) % 3))
            counts = groups.value_counts(sort=False)
            options["sampsize"] = [int(rng.integers((c + 1) // 2, c + 1)) for c in counts]
    else:
        options["n_perm"] = 3
    options = {name: value for name, value in options.items() if rng.random() < 0.3}
    if strata is not None and "sampsize" in options:
        options["strata"] = strata
    if rng.random() < 0.2:
        options["weights"] = data.weights
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": data.seed}
    inputs |= {"sample_kind": data.sample_kind, "ntree": int(rng.integers(5, 25))}
    check_forest(against_r, "trial", inputs | options, may_refuse=True)
    if rng.random() < 0.3:
        against_r.side_by_side(
            "randomForest",
            "trial",
            r=reference("forest", "chained_forests"),
            python=chained_forests,
            inputs={"x": data.x, "y": data.y, "seed": data.seed, "sizes": [1, 4, 2]},
            exact=["trees"],
            keys=["tree", "node"],
            may_refuse=True,
        )
