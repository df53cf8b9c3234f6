"""ROC curves against pROC."""

import numpy as np
import pandas as pd
import pytest

from parity import roc
from parity.checks.defaults import compare_defaults
from parity.checks.splits import factor_split
from parity.reference.bridge import reference


def roc_curve(response, predictor, threshold=0.5, conf_level=0.95, **options):
    curve = roc(response=response, predictor=predictor, **options)
    return {
        "levels": curve.levels,
        "direction": curve.direction,
        "thresholds": curve.thresholds,
        "sensitivities": curve.sensitivities,
        "specificities": curve.specificities,
        "auc": curve.auc,
        "variance": curve.auc_variance,
        "interval": curve.auc_interval(conf_level),
        "best": curve.best(),
        "counts": np.ravel(curve.confusion_matrix(threshold).table, order="F"),
    }


def check(against_r, dataset, may_refuse=False, **inputs):
    against_r.side_by_side(
        "roc",
        dataset,
        r=reference("roc", "roc_curve"),
        python=roc_curve,
        inputs=inputs,
        exact=["thresholds", "sensitivities", "specificities"],
        plots={"sensitivities": "specificities"},
        may_refuse=may_refuse,
    )


def test_a_measurement_as_predictor(against_r, split):
    predictor = split.x.iloc[:, 0]
    check(against_r, split.name, response=split.y, predictor=predictor, threshold=predictor[0])


@pytest.mark.parametrize("direction", ["auto", "<", ">"])
@pytest.mark.parametrize("levels", [["male", "female"], ["female", "male"]], ids="-".join)
def test_levels_direction_and_missing_values(against_r, levels, direction):
    x = factor_split(missing=True).x
    options = {"levels": levels, "direction": direction, "conf_level": 0.8, "threshold": 240}
    check(against_r, "factors, missing", response=x["sex"], predictor=x.iloc[:, 4], **options)


@pytest.mark.filterwarnings("ignore:response has 4 classes")
def test_the_first_two_of_four_classes(against_r):
    x = factor_split().x
    check(against_r, "factors", response=x["cp"], predictor=x.iloc[:, 0], threshold=50)


def test_an_ordered_predictor(against_r):
    split = factor_split()
    check(against_r, "factors", response=split.y, predictor=split.x["Slope"], threshold=1.5)


@pytest.mark.parametrize("direction", ["<", ">"])
def test_neighbouring_doubles(against_r, direction):
    predictor = 1 + np.arange(6) * 2.0**-52
    response = [0, 1, 0, 0, 1, 1]
    check(against_r, "simulated", response=response, predictor=predictor, direction=direction)


@pytest.mark.parametrize("predictor", [[1.0, 1, 1, 1], [1.0, 2, 3, 4]], ids=["constant", "perfect"])
def test_degenerate_predictors(against_r, predictor):
    check(against_r, "simulated", response=[0, 0, 1, 1], predictor=predictor)


@pytest.mark.parametrize(
    ("response", "predictor"),
    [([1, 1], [0.1, 0.2]), ([0, 1], [0.1, np.nan]), ([0, 1], pd.Categorical(["a", "b"]))],
    ids=["one class", "no complete case", "unordered predictor"],
)
def test_refusals(against_r, response, predictor):
    check(against_r, "simulated", may_refuse=True, response=response, predictor=predictor)


def test_defaults(against_r):
    data = ["response", "predictor", "controls", "cases", "density.controls", "density.cases"]
    smoothing = ["smooth", "smooth.method", "smooth.n", "density"]
    output = ["percent", "algorithm", "quiet", "auc", "ci", "ci.method", "plot"]
    compare_defaults(against_r, "roc", "pROC:::roc.default", roc, absent=data + smoothing + output)
