"""Linear discriminant analysis against MASS."""

import numpy as np
import pandas as pd
import pytest

from parity import LdaClassifier, RRandom
from parity.checks.awkward import awkward_data
from parity.checks.defaults import compare_defaults
from parity.checks.splits import factor_split, iris_split, thesis_split
from parity.reference.bridge import reference
from parity.reference.tolerances import LDA_SIGN


def lda(x, y, new_x, seed, new_prior=None, dimen=None, **options):
    rng = RRandom(seed)
    fit = LdaClassifier(**options).fit(x, y)
    return {
        "prior": fit.prior_.to_numpy(),
        "means": fit.means_,
        "scaling": fit.scaling_,
        "svd": fit.svd_,
        "scores": fit.transform(new_x, prior=new_prior, dimen=dimen),
        "posterior": fit.predict_proba(new_x, prior=new_prior, dimen=dimen),
        "labels": fit.predict(new_x, prior=new_prior, dimen=dimen, random_state=rng),
        "random_seed": rng.random_seed,
    }


def check(against_r, dataset, inputs, may_refuse=False):
    return against_r.side_by_side(
        "lda",
        dataset,
        r=reference("lda", "lda"),
        python=lda,
        inputs=inputs,
        plots={"posterior": None},
        may_refuse=may_refuse,
    )


def lda_up_to_sign(**inputs):
    result = lda(**inputs)
    return result | {name: abs(result[name]) for name in ("scaling", "scores")}


def check_up_to_sign(against_r, dataset, inputs):
    against_r.side_by_side(
        "lda",
        dataset,
        r=reference("lda", "lda_up_to_sign"),
        python=lda_up_to_sign,
        inputs=inputs,
        tolerances={"scaling": LDA_SIGN, "scores": LDA_SIGN},
    )


def test_two_classes(against_r, split):
    check(against_r, split.name, split.inputs)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "mle"},
        {"prior": [0.6, 0.1, 0.3]},
        {"prior": [0.5, 0.5, 0.0]},
        {"new_prior": [0.1, 0.1, 0.8]},
        {"dimen": 1},
        {"tol": 0.15},
    ],
    ids=str,
)
def test_three_classes(against_r, options):
    check(against_r, "iris", iris_split().inputs | options)


def test_factors_and_polynomial_contrasts(against_r):
    check(against_r, "factors", factor_split().inputs)


def test_collinear_columns(against_r):
    inputs = thesis_split("heart").inputs
    for name in ("x", "new_x"):
        inputs[name] = inputs[name].assign(total=inputs[name].sum(axis=1))
    check(against_r, "heart", inputs)


def test_signs_that_rounding_decides_in_r(against_r):
    rng = np.random.default_rng(596)
    data = awkward_data(rng, classes=int(rng.integers(2, 5)), without=["missing"])
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": 1}
    assert reference("lda", "signs_are_noise")(**inputs)
    assert not reference("lda", "signs_are_noise")(**iris_split().inputs)
    check_up_to_sign(against_r, "simulated", inputs)


def test_near_ties_are_settled_from_the_stream(against_r):
    x, new_x = pd.DataFrame({"a": [-2.0, -1, 0, 0, 1, 2]}), pd.DataFrame({"a": np.full(30, 1e-6)})
    inputs = {"x": x, "y": [0, 0, 0, 1, 1, 1], "new_x": new_x, "seed": 1}
    ours, _ = check(against_r, "simulated", inputs)
    assert set(ours["labels"]) == {0, 1}


@pytest.mark.parametrize(
    ("column", "options"),
    [([1.0, 1, 2, 2], {}), ([1.0, 2, 1, 2], {}), ([1.0, 2, 3, 5], {"prior": [0.5, 0.6]})],
    ids=["constant within classes", "equal means", "prior"],
)
def test_refusals(against_r, column, options):
    x = pd.DataFrame({"a": column})
    inputs = {"x": x, "y": [0, 0, 1, 1], "new_x": x, "seed": 1} | options
    assert check(against_r, "simulated", inputs, may_refuse=True) == (None, None)


def test_defaults(against_r):
    compare_defaults(
        against_r,
        "lda",
        "MASS:::lda.default",
        LdaClassifier,
        absent=["x", "grouping", "CV", "nu"],
        differing={"prior": "None stands for R's `proportions`, the shares of the classes"},
    )
