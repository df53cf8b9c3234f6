"""Linear discriminant analysis on awkward data."""

import numpy as np
import pytest

from parity.checks.awkward import awkward_data
from parity.checks.test_lda import check, check_up_to_sign
from parity.reference.bridge import reference


@pytest.mark.filterwarnings("ignore:variables are collinear")
def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.integers(2, 5))
    # Both sides refuse constant columns, so most trials go without them.
    refused = ["constant", "unused levels", "scales"] if trial_seed % 4 else []
    data = awkward_data(rng, classes=classes, without=["missing", *refused])
    options = {
        "method": str(rng.choice(["moment", "mle"])),
        "prior": rng.dirichlet(np.full(classes, 3)),
        "new_prior": rng.dirichlet(np.full(classes, 3)),
        "dimen": int(rng.integers(1, 4)),
        "tol": rng.choice([1e-2, 1e-7]),
    }
    chosen = {name: value for name, value in options.items() if rng.random() < 0.4}
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": data.seed}
    if classes > 2 and reference("lda", "signs_are_noise")(**inputs, **chosen):
        check_up_to_sign(against_r, "trial", inputs | chosen)
    else:
        check(against_r, "trial", inputs | chosen, may_refuse=True)
