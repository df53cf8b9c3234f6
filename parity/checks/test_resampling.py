"""Resampling against R's boot."""

import numpy as np
import pandas as pd
import pytest

from parity import boot, tsboot
from parity.checks.defaults import compare_defaults
from parity.checks.resampling import (
    block_bootstrap,
    bootstrap,
    choose_simplest,
    compare,
    compare_stratified_weights,
    cross_validate,
    leave_each_out,
    pool_folds,
    validate,
)
from parity.checks.splits import SEEDS, factor_split, regression_split, thesis_split
from parity.datasets import read_table
from parity.reference.bridge import reference
from parity.reference.tolerances import BOOT_EMPTY_FOLD


def table(split):
    return split.x.assign(y=split.y)


def logistic_model(split):
    """Three predictors, which separate the classes in none of the data sets."""
    formula = "y ~ " + " + ".join(f"`{name}`" for name in split.x.columns[:3])
    return {"data": table(split), "formula": formula, "family": "binomial", "seed": split.seed}


def curved_model(seed=218):
    data, formula = table(regression_split(seed)), "y ~ poly(lcavol, 3) + lweight * svi"
    return {"data": data, "formula": formula, "family": "gaussian", "seed": seed}


def pair_of(split):
    return split.x.to_numpy()[:, [0, 3]]


def test_validation_set(against_r, split):
    compare(against_r, validate, split.name, size=0.7 * len(split.x), **logistic_model(split))


@pytest.mark.parametrize("cost", ["squared", "misclassified"])
def test_ten_folds(against_r, split, cost):
    compare(against_r, cross_validate, split.name, K=10, cost=cost, **logistic_model(split))


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("K", [None, 2, 5, 28, 40])
def test_regression_folds(against_r, K, sample_kind):
    """No K gives leave-one-out. Of 67 rows, 28 and 40 folds cannot be even, and R moves them."""
    inputs = curved_model() | {"K": K, "cost": "squared", "sample_kind": sample_kind}
    compare(against_r, cross_validate, "regression", **inputs)


def test_empty_fold(against_r):
    """For 48 folds, R draws 97 of 144 labels, three of each."""
    inputs = curved_model() | {
        "data": read_table("prostate").rename(columns={"lpsa": "y"}),
        "K": 48,
    }
    assert np.isnan(reference("resampling", "cross_validate")(cost="squared", **inputs)["delta"][0])
    compare(against_r, pool_folds, "regression", tolerances={"error": BOOT_EMPTY_FOLD}, **inputs)


def test_folds_with_factors(against_r):
    model = {"data": table(factor_split()), "formula": "y ~ .", "family": "binomial"}
    compare(against_r, cross_validate, "factors", K=6, cost="misclassified", seed=1, **model)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_standard_error(against_r, seed):
    errors = 1 / np.arange(1, 13) + np.random.default_rng(seed).uniform(0, 0.3, (10, 12))
    ours, _ = compare(against_r, choose_simplest, "simulated", errors=errors)
    assert ours["chosen"] > 1


def test_bootstrap(against_r, split):
    compare(
        against_r, bootstrap, split.name, pair=pair_of(split), R=200, conf=0.95, seed=split.seed
    )


@pytest.mark.parametrize("stratified", [False, True])
@pytest.mark.parametrize("options", [{}, {"simple": True}, {"stype": "f"}, {"stype": "w"}], ids=str)
def test_bootstrap_options(against_r, options, stratified):
    split = thesis_split("heart")
    if stratified:
        # Levels out of alphabetical order, one of them with a single row.
        labels = ["lone", *split.y[1:].map({0: "well", 1: "ill"})]
        options = options | {"strata": pd.Categorical(labels, ["well", "lone", "ill"])}
    inputs = {"pair": pair_of(split), "R": 99, "conf": 0.9, "seed": 1, "options": options}
    if stratified and options.get("stype") == "w":
        compare_stratified_weights(against_r, "heart", sample_kind="Rejection", **inputs)
    else:
        compare(against_r, bootstrap, "heart", **inputs)


def test_r_misplaces_stratum_sizes(against_r):
    """R recycles the rows' stratum sizes down the columns of its replicates × rows table."""
    strata, R = np.repeat([1, 2], [3, 7]), 4
    code = 'set.seed(1); boot::boot(strata, function(d, w) w, R, stype = "w", strata = strata)$t'
    theirs = against_r.run(code, strata=strata, R=R)
    counts = boot(strata, lambda _, counts: counts, R, stype="f", strata=strata, random_state=1).t
    recycled = np.resize(np.bincount(strata)[strata], counts.size).reshape(counts.shape, order="F")
    against_r.compare(
        "misplaced weights", python=counts / recycled, r=theirs, method="boot", dataset="simulated"
    )
    assert not np.allclose(theirs.sum(axis=1), 2)


def test_interval_from_too_few_replicates(against_r):
    pair = pair_of(thesis_split("heart"))
    compare(against_r, bootstrap, "heart", pair=pair, R=12, conf=0.99, seed=1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "options", [{"l": 1}, {"l": 11}, {"l": 20, "endcorr": False}, {"l": 7, "n.sim": 300}], ids=str
)
def test_block_bootstrap(against_r, options, seed):
    walk = np.random.default_rng(seed).normal(size=(198, 2)).cumsum(axis=0)
    inputs = {"pair": walk, "R": 100, "conf": 0.9, "seed": seed, "options": options}
    compare(against_r, block_bootstrap, "simulated", **inputs)


@pytest.mark.parametrize("name", ["breast", "heart", "prostate"])
def test_jackknife(against_r, name):
    compare(against_r, leave_each_out, name, pair=pair_of(thesis_split(name)))


def test_defaults(against_r):
    unsupported = ["ran.gen", "parallel", "ncpus", "cl"]
    absent = [*unsupported, "L", "m", "weights", "mle"]
    compare_defaults(against_r, "boot", "boot::boot", boot, renamed={"R": "R"}, absent=absent)
    compare_defaults(
        against_r,
        "tsboot",
        "boot::tsboot",
        tsboot,
        renamed={"R": "R"},
        absent=[*unsupported, "orig.t", "ran.args", "norm"],
        differing={"sim": "R's default, a model's own simulation, is unsupported"},
    )
