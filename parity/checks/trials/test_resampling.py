"""Resampling on awkward data with random options."""

import numpy as np
import pytest

from parity import RRandom, cv_glm, lm
from parity.checks.awkward import awkward_data
from parity.checks.resampling import (
    block_bootstrap,
    bootstrap,
    compare,
    compare_stratified_weights,
    cross_validate,
    pool_folds,
    validate,
)
from parity.reference.tolerances import BOOT_EMPTY_FOLD


def draws_an_empty_fold(data, K):
    rows, rng = data.y.to_frame(), RRandom(data.seed, data.sample_kind)
    return not np.bincount(cv_glm(rows, lm("y ~ 1", rows), K=K, random_state=rng).folds).all()


@pytest.mark.filterwarnings("ignore:K has been set")
def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    # A model that the training rows leave undetermined has no test error to agree on.
    data = awkward_data(rng, classes=0, without=["wide", "missing", "many levels"], most_rows=90)
    n, stream = len(data.x), {"seed": data.seed, "sample_kind": data.sample_kind}

    formula = "y ~ ." if n >= 30 else "y ~ x1"
    model = {"data": data.x.assign(y=data.y), "formula": formula, "family": "gaussian"} | stream
    K = int(rng.integers(2, n + 1 if rng.random() < 0.2 else min(n, 12)))
    if draws_an_empty_fold(data, K):
        compare(against_r, pool_folds, "trial", True, {"error": BOOT_EMPTY_FOLD}, K=K, **model)
    else:
        compare(against_r, cross_validate, "trial", may_refuse=True, K=K, cost="squared", **model)
    compare(against_r, validate, "trial", may_refuse=True, size=rng.uniform(0.6, 0.9) * n, **model)

    pair = rng.normal(size=(n, 2)) * 10.0 ** rng.integers(-3, 7)
    shared = {"pair": pair, "R": int(rng.integers(5, 80)), "conf": rng.choice([0.5, 0.9, 0.95])}
    options = [{}, {"simple": True}, {"stype": "f"}, {"stype": "w"}][rng.integers(4)]
    if rng.random() < 0.6:
        options["strata"] = rng.integers(-3, rng.integers(-2, n // 2 - 3), n) * 5
    if "strata" in options and options.get("stype") == "w":
        compare_stratified_weights(against_r, "trial", options=options, **shared, **stream)
    else:
        compare(against_r, bootstrap, "trial", options=options, **shared, **stream)
    blocks = {"l": int(rng.integers(1, n - 2)), "endcorr": bool(rng.random() < 0.5)}
    blocks["n.sim"] = int(rng.integers(3, 2 * n))
    compare(against_r, block_bootstrap, "trial", options=blocks, **shared, **stream)
