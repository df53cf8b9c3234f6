"""pls::plsr and caret::plsda."""

import numpy as np
import pandas as pd
import pytest

from parity import PlsClassifier, PlsRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.pls import compare_pls, moves_with_row_order, plsda_fit, plsr_fit
from parity.checks.splits import SEEDS, factor_split, regression_split
from parity.reference.bridge import reference


@pytest.mark.parametrize("options", [{}, {"ncomp": 6, "scale": True}], ids=str)
def test_plsda(against_r, split, options):
    compare_pls(against_r, split.name, split.class_inputs, **options)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [{}, {"scale": True}, {"ncomp": 3, "method": "oscorespls"}])
def test_plsr(against_r, seed, options):
    compare_pls(against_r, "regression", regression_split(seed).inputs, **options)


def test_factors(against_r):
    split = factor_split()
    compare_pls(against_r, split.name, split.inputs, ncomp=8)
    compare_pls(against_r, split.name, split.class_inputs, ncomp=8)


@pytest.mark.parametrize("method", ["kernelpls", "oscorespls"])
def test_directions_too_close_for_the_iteration_to_converge(against_r, method):
    codes = np.arange(90) % 3
    angles = 2 * np.pi * codes / 3
    noise = np.random.default_rng(0).normal(size=(90, 4)) / 10
    x = pd.DataFrame(noise + np.c_[np.cos(angles), np.sin(angles), np.zeros((90, 2))]).add_prefix(
        "x"
    )
    inputs = {"x": x, "y": pd.Categorical.from_codes(codes, list("abc")), "new_x": x}
    compare_pls(against_r, "simulated", inputs, ncomp=3, method=method)
    first = [plsda_fit(**inputs, method=m)["coefficients"][0] for m in ("kernelpls", "oscorespls")]
    assert np.abs(first[0] - first[1]).max() > 1e-4


def test_r_loses_its_digits_on_columns_of_very_different_scales(against_r):
    split = regression_split()
    scales = 10.0 ** np.array([6, -6, 0, 6, -3, 3, -6, 0])
    inputs = {"x": split.x * scales, "y": split.y, "new_x": split.new_x * scales}
    assert moves_with_row_order(reference("pls", "plsr_fit"), inputs, method="oscorespls")
    # All components together are least squares, which R's lm solves accurately.
    plain = against_r.run("unname(predict(lm(y ~ ., cbind(x, y)), new_x))", **inputs)
    ours = plsr_fit(**inputs, method="oscorespls")["predictions"][:, -1]
    against_r.compare("least squares", python=ours, r=plain, method="plsr", dataset="regression")


def test_defaults(against_r):
    absent = ["formula", "Y.add", "data", "subset", "na.action", "center", "validation"]
    compare_defaults(
        against_r,
        "plsr",
        "pls::mvr",
        PlsRegressor,
        absent=[*absent, "model", "x", "y"],
        differing={"method": "R reads it from pls.options()."},
    )
    in_r = against_r.run("pls::pls.options()$plsralg")
    against_r.compare(
        "method", python=PlsRegressor().method, r=in_r, method="plsr", dataset="defaults"
    )
    absent = ["x", "y", "probMethod", "prior"]
    compare_defaults(against_r, "plsda", "caret:::plsda.default", PlsClassifier, absent=absent)
