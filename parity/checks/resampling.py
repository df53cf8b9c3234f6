"""The Python twins of ``reference_r/resampling.R``, for checks, trials and planted faults."""

import numpy as np

from parity import RRandom, boot, cv_glm, glm, jackknife, one_standard_error, tsboot, validation_set
from parity.reference.bridge import reference
from parity.reference.tolerances import BOOT_MISPLACED_STRATUM_SIZES
from parity.selection.resampling import squared_error

COSTS = {
    "squared": squared_error,
    "misclassified": lambda y, yhat: np.mean(abs(y - yhat) > 0.5),
}


def validate(data, formula, family, size, seed, sample_kind="Rejection"):
    rng = RRandom(seed, sample_kind)
    result = validation_set(data, glm(formula, data, family=family), size, random_state=rng)
    return {"train": result.train + 1, "error": result.error, "random_seed": rng.random_seed}


def cross_validate(data, formula, family, K, cost, seed, sample_kind="Rejection"):
    rng = RRandom(seed, sample_kind)
    cv = cv_glm(data, glm(formula, data, family=family), COSTS[cost], K, random_state=rng)
    return {"K": cv.K, "delta": cv.delta, "random_seed": rng.random_seed}


def pool_folds(data, formula, family, K, seed, sample_kind="Rejection"):
    fit = glm(formula, data, family=family)
    cv = cv_glm(data, fit, K=K, random_state=RRandom(seed, sample_kind))
    return {"folds": cv.folds + 1, "error": cv.delta[0]}


def choose_simplest(errors):
    std_errors = errors.std(axis=0, ddof=1) / np.sqrt(len(errors))
    return {"chosen": one_standard_error(errors.mean(axis=0), std_errors) + 1}


def summarise(b, conf, rng):
    intervals = {kind: b.ci(conf, type=kind) for kind in ("perc", "basic", "norm")}
    moments = {"t0": b.t0, "t": b.t, "bias": b.bias, "std_error": b.std_error}
    return moments | intervals | {"random_seed": rng.random_seed}


def least_risk(pair, rows):
    v = np.cov(pair[rows].T)
    return (v[1, 1] - v[0, 1]) / (v[0, 0] + v[1, 1] - 2 * v[0, 1]), pair[rows, 1].mean()


def bootstrap(pair, R, conf, seed, options=None, sample_kind="Rejection"):
    rng, options = RRandom(seed, sample_kind), options or {}
    by_rows = options.get("stype", "i") == "i"
    statistic = least_risk if by_rows else lambda pair, weights: weights @ pair
    return summarise(boot(pair, statistic, R, **options, random_state=rng), conf, rng)


def block_bootstrap(pair, R, conf, seed, options, sample_kind="Rejection"):
    def statistic(series):
        return np.mean(series[1:, 0] * series[:-1, 0]), series[0, 1]

    rng = RRandom(seed, sample_kind)
    options = {name.replace(".", "_"): value for name, value in options.items()}
    return summarise(
        tsboot(pair, statistic, R, sim="fixed", **options, random_state=rng), conf, rng
    )


def leave_each_out(pair):
    j = jackknife(pair, least_risk)
    return {"t": j.t, "bias": j.bias, "std_error": j.std_error, "influence": j.influence[:, 0]}


_METHODS = {
    validate: "validation set",
    cross_validate: "cv.glm",
    pool_folds: "cv.glm",
    choose_simplest: "one-standard-error rule",
    bootstrap: "boot",
    block_bootstrap: "tsboot",
    leave_each_out: "jackknife",
}


def compare(against_r, python, dataset, may_refuse=False, tolerances=None, **inputs):
    """Run `python` beside the R function of its name."""
    r = reference("resampling", python.__name__)
    return against_r.side_by_side(
        _METHODS[python],
        dataset,
        r=r,
        python=python,
        inputs=inputs,
        may_refuse=may_refuse,
        tolerances=tolerances,
    )


def compare_stratified_weights(against_r, dataset, *, pair, R, seed, options, sample_kind, conf):
    replicates = against_r.run(
        """
        set.seed(seed, sample.kind = sample_kind)
        sizes <- ave(pair[, 1], strata, FUN = length)
        statistic <- function(pair, counts) colSums(pair * counts / sizes)
        boot::boot(pair, statistic, R, stype = "f", strata = strata)$t
        """,
        pair=pair,
        R=R,
        seed=seed,
        sample_kind=sample_kind,
        strata=options["strata"],
    )
    ours = bootstrap(pair, R, conf, seed, options, sample_kind)["t"]
    labels = {"method": "boot", "dataset": dataset, "tolerance": BOOT_MISPLACED_STRATUM_SIZES}
    against_r.compare("t", python=ours, r=replicates, **labels)
