"""Random data and options for e1071 and kernlab."""

import numpy as np

from parity.checks.awkward import awkward_data
from parity.checks.support_vectors import check, ksvm_fit, svm_fit, svm_tune
from parity.reference.tolerances import KERNLAB_CANCELLATION


def draw_inputs(rng):
    # R's formulas drop incomplete rows silently; we refuse them.
    data = awkward_data(rng, classes=rng.choice([0, 2, 2, 3, 4]), without=["missing"])
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "seed": data.seed}
    return data, inputs | {"sample_kind": data.sample_kind}


def test_e1071(against_r, trial_seed):
    rng = np.random.default_rng([1071, trial_seed])
    data, inputs = draw_inputs(rng)
    inputs["kernel"] = str(rng.choice(["radial", "radial", "linear", "polynomial", "sigmoid"]))
    if {"constant", "scales"} <= data.traits:
        # Left unscaled, the unbounded kernels take either side ten million steps: minutes.
        inputs["kernel"] = "radial"
    inputs |= {"degree": int(rng.integers(1, 4)), "coef0": rng.choice([0.0, 1.0])}
    if rng.random() < 0.2:
        inputs |= {
            "ranges": {"cost": [0.3, 5.0], "gamma": [0.05, 0.4]},
            "cross": rng.integers(2, 6),
        }
        check(against_r, svm_tune, "trial", inputs, may_refuse=True)
        return
    inputs |= {"cost": rng.choice([0.1, 1, 10]), "shrinking": rng.random() < 0.8}
    if data.y.dtype == "category":
        inputs["probability"] = rng.random() < 0.6
        if rng.random() < 0.3:
            inputs["class_weights"] = {data.y.iloc[0]: rng.uniform(0.3, 3)}
    check(against_r, svm_fit, "trial", inputs, may_refuse=True)


def test_kernlab(against_r, trial_seed):
    rng = np.random.default_rng([9033, trial_seed])
    data, inputs = draw_inputs(rng)
    inputs["C"] = rng.choice([0.25, 1, 16])
    if rng.random() < 0.3:
        inputs["kpar"] = {"sigma": rng.uniform(0.01, 1)}
    if data.y.dtype == "category":
        inputs["prob_model"] = rng.random() < 0.6
    # A constant column turns scaling off, and only then can a row be far from the origin.
    numbers = data.x.select_dtypes("number")
    is_far = (numbers.nunique() == 1).any() and numbers.abs().max(axis=None) > 1e3
    floats = ["decision_values", "probabilities"] if data.y.dtype == "category" else ["predictions"]
    tolerances = dict.fromkeys(floats if is_far else [], KERNLAB_CANCELLATION)
    check(against_r, ksvm_fit, "trial", inputs, tolerances, may_refuse=True)
