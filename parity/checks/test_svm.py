"""e1071's svm and tune, and kernlab's ksvm."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from parity import KsvmClassifier, SvmClassifier, SvmRegressor
from parity.checks.awkward import TRAITS, awkward_data
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, iris_split, regression_split, thesis_split
from parity.checks.support_vectors import check, ksvm_fit, svm_fit, svm_tune
from parity.models.svm.probability import couple_exactly, pairwise_table
from parity.reference.tolerances import KERNLAB_CANCELLATION

KERNELS = [
    {"kernel": "radial"},
    {"kernel": "linear", "cost": 0.5},
    {"kernel": "polynomial", "degree": 2, "coef0": 1.0},
    {"kernel": "sigmoid", "gamma": 0.02},
]


def classes(split, **options):
    return split.class_inputs | options


@pytest.mark.parametrize("options", KERNELS, ids=lambda options: options["kernel"])
def test_svm(against_r, split, options):
    check(against_r, svm_fit, split.name, classes(split, probability=True, **options))


@pytest.mark.parametrize("cost", [0.25, 1, 32])
def test_ksvm(against_r, split, cost):
    check(against_r, ksvm_fit, split.name, classes(split, C=cost, prob_model=True))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", KERNELS, ids=lambda options: options["kernel"])
def test_regression(against_r, seed, options):
    inputs = regression_split(seed).inputs | {"epsilon": 0.2}
    check(against_r, svm_fit, "regression", inputs | options)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kernel", ["rbfdot", "vanilladot"])
def test_ksvm_regression(against_r, seed, kernel):
    check(against_r, ksvm_fit, "regression", regression_split(seed).inputs | {"kernel": kernel})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("twin", "option"), [(svm_fit, "probability"), (ksvm_fit, "prob_model")])
def test_several_classes_and_factors(against_r, seed, twin, option):
    for split in (iris_split(seed), factor_split(seed)):
        check(against_r, twin, split.name, classes(split, **{option: True}))


@pytest.mark.parametrize(
    "options",
    [
        {"scale": False},
        {"scale": False, "kernel": "linear", "cost": 0.01},
        {"scale": [True, False] * 6 + [True]},
        {"class_weights": {"1": 3.0}, "probability": True},
        {"class_weights": "inverse", "cost": 100},
        {"shrinking": False, "tolerance": 1e-5, "cost": 50},
        {"cachesize": 0.1},
    ],
    ids=str,
)
def test_options(against_r, options):
    check(against_r, svm_fit, "heart", classes(thesis_split("heart"), **options))


@pytest.mark.filterwarnings("ignore:.*constant")
@pytest.mark.parametrize("twin", [svm_fit, ksvm_fit])
def test_a_constant_column_turns_scaling_off(against_r, twin):
    split = thesis_split("prostate")
    inputs = classes(split, x=split.x.assign(flat=2.0), new_x=split.new_x.assign(flat=2.0))
    check(against_r, twin, "prostate", inputs)


def test_kernlab_miscouples_four_classes(against_r):
    """Pairwise probabilities that follow from known shares must give those shares back."""
    shares = np.array([0.1, 0.2, 0.3, 0.4])
    pairs = np.array(list(combinations(range(4), 2)))
    pairwise = (shares[pairs[:, 0]] / shares[pairs].sum(axis=1))[None]
    assert np.abs(against_r.run("kernlab::couple(p)", p=pairwise) - shares).max() > 0.05
    np.testing.assert_allclose(couple_exactly(pairwise_table(pairwise, pairs))[0], shares)
    split = regression_split()
    check(
        against_r,
        ksvm_fit,
        "regression",
        split.inputs
        | {"y": pd.qcut(split.y, 4, list("abcd")).cat.as_unordered(), "prob_model": True},
    )


def test_kernlab_loses_digits_far_from_the_origin(against_r):
    """Moving every row alike changes no distance, yet it moves R's decision values."""
    split = regression_split()
    x, new_x = (part[["lcavol", "lweight"]].assign(far=1e5) for part in (split.x, split.new_x))
    inputs = split.inputs | {
        "x": x,
        "new_x": new_x,
        "y": split.x["svi"].astype(int).astype("category"),
    }
    inputs |= {"scaled": False, "kpar": {"sigma": 0.5}}
    check(against_r, ksvm_fit, "regression", inputs, {"decision_values": KERNLAB_CANCELLATION})
    moved = against_r.run(
        "k <- function(x) kernlab::kernelMatrix(kernlab::rbfdot(0.5), x)\n"
        "max(abs(k(x) - k(x[, 1:2])))",
        x=x.to_numpy(),
    )
    assert 1e-8 < moved < KERNLAB_CANCELLATION.bound


@pytest.mark.parametrize("cost", [1, 128])
def test_ksvm_with_shrinking_and_a_small_cache(against_r, cost):
    data = awkward_data(np.random.default_rng(3), without=TRAITS, most_rows=2500)
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": 1, "C": cost, "cache": 0.5}
    check(against_r, ksvm_fit, "simulated", inputs)


def test_tune(against_r, split):
    ranges = {"cost": [0.25, 1.0, 4.0], "gamma": [0.01, 0.1]}
    check(against_r, svm_tune, split.name, classes(split, ranges=ranges), plots={"error": None})


def test_tune_other_data(against_r):
    ranges = {"epsilon": [0.1, 0.4], "cost": [0.5, 2.0]}
    check(against_r, svm_tune, "regression", regression_split().inputs | {"ranges": ranges})
    check(
        against_r,
        svm_tune,
        "factors",
        classes(factor_split(), ranges={"cost": [1.0, 9.0]}, cross=7),
    )


def test_defaults(against_r):
    absent = ["x", "y", "type", "nu", "cross", "fitted", "subset", "na.action"]
    for estimator, others in (
        (SvmClassifier, ["epsilon"]),
        (SvmRegressor, ["class.weights", "probability"]),
    ):
        compare_defaults(against_r, "svm", "e1071:::svm.default", estimator, absent=absent + others)
    compare_defaults(
        against_r,
        "ksvm",
        'eval(body(getMethod(kernlab::ksvm, "matrix"))[[2]][[3]])',
        KsvmClassifier,
        renamed={"C": "C"},
        absent=[*absent, "epsilon", "class.weights", "fit"],
    )
