"""pls::plsr and caret::plsda."""

import numpy as np
import pandas as pd
import pytest

from parity import PlsClassifier, PlsRegressor
from parity.checks.caret import plsda_fit, plsr_fit, with_named_classes
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, regression_split
from parity.reference.bridge import reference


def compare_plsr(against_r, dataset, inputs, **options):
    inputs = {name: inputs[name] for name in ("x", "y", "new_x")} | options
    r = reference("pls", "plsr_fit")
    against_r.side_by_side("plsr", dataset, r=r, python=plsr_fit, inputs=inputs)


def compare_plsda(against_r, dataset, inputs, **options):
    inputs = {name: inputs[name] for name in ("x", "y", "new_x")} | options
    r = reference("pls", "plsda_fit")
    against_r.side_by_side("plsda", dataset, r=r, python=plsda_fit, inputs=inputs)


@pytest.mark.parametrize("options", [{}, {"ncomp": 6, "scale": True}], ids=str)
def test_plsda(against_r, split, options):
    compare_plsda(against_r, split.name, with_named_classes(split), **options)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("options", [{}, {"scale": True}, {"ncomp": 3, "method": "oscorespls"}])
def test_plsr(against_r, seed, options):
    compare_plsr(against_r, "regression", regression_split(seed).inputs, **options)


def test_factors(against_r):
    split = factor_split()
    compare_plsr(against_r, split.name, split.inputs, ncomp=8)
    compare_plsda(against_r, split.name, with_named_classes(split), ncomp=8)


@pytest.mark.parametrize("method", ["kernelpls", "oscorespls"])
def test_directions_too_close_for_the_iteration_to_converge(against_r, method):
    codes = np.arange(90) % 3
    angles = 2 * np.pi * codes / 3
    noise = np.random.default_rng(0).normal(size=(90, 4)) / 10
    x = pd.DataFrame(noise + np.c_[np.cos(angles), np.sin(angles), np.zeros((90, 2))]).add_prefix(
        "x"
    )
    inputs = {"x": x, "y": pd.Categorical.from_codes(codes, list("abc")), "new_x": x}
    compare_plsda(against_r, "simulated", inputs, ncomp=3, method=method)
    first = [plsda_fit(**inputs, method=m)["coefficients"][0] for m in ("kernelpls", "oscorespls")]
    assert np.abs(first[0] - first[1]).max() > 1e-4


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
