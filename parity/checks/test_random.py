"""R's generator."""

import numpy as np
import pytest

from parity import RRandom
from parity.reference.bridge import reference


def draws(seed, sample_kind, n, prob):
    rng = RRandom(seed, sample_kind=sample_kind)
    return {
        "uniform": rng.runif(700, -2, 5),
        "normal": rng.rnorm(400, 1, 3),
        "permutation": rng.sample(n) + 1,
        "resample": rng.sample(n, 50, replace=True) + 1,
        "from_many": rng.sample(2**31 - 1, 5) + 1,
        "weighted": rng.sample(len(prob), 40, replace=True, prob=prob) + 1,
        "weighted_distinct": rng.sample(len(prob), 3, prob=prob) + 1,
        "weighted_one": rng.sample(len(prob), 1, prob=prob) + 1,
        "random_seed": rng.random_seed,
    }


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(
    ("seed", "n", "n_weights"),
    [(1, 1, 4), (218, 683, 30), (-5, 32768, 200), (2**31 - 1, 32769, 201), (0, 70000, 900)],
)
def test_draws(against_r, seed, sample_kind, n, n_weights):
    # Few distinct weights, so that the order of ties matters.
    prob = np.random.default_rng(n).integers(1, 5, n_weights) / 7
    against_r.side_by_side(
        "set.seed, sample",
        "simulated",
        r=reference("random", "draws"),
        python=draws,
        inputs={"seed": seed, "sample_kind": sample_kind, "n": n, "prob": prob},
        exact=["uniform", "normal"],
    )
