"""e1071's svm and tune, and kernlab's ksvm."""

import pytest

from parity import KsvmClassifier, SvmClassifier, SvmRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, iris_split, regression_split, thesis_split
from parity.checks.support_vectors import check, ksvm_fit, svm_fit, svm_tune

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
