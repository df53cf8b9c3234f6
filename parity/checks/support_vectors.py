"""The Python twins of reference_r/svm.R."""

import numpy as np

from parity import KsvmClassifier, KsvmRegressor, RRandom, SvmClassifier, SvmRegressor, tune_svm
from parity.reference import bridge
from parity.reference.bridge import reference
from parity.reference.tolerances import KERNLAB_COUPLING


def svm_fit(x, y, new_x, seed, sample_kind="Rejection", **options):
    rng = RRandom(seed, sample_kind)
    if y.dtype == "category":
        fit = SvmClassifier(**options, random_state=rng).fit(x, y)
    else:
        fit = SvmRegressor(**options).fit(x, y)
    return describe(fit, new_x, rng)


def svm_tune(x, y, new_x, seed, ranges, cross=10, sample_kind="Rejection", **options):
    rng = RRandom(seed, sample_kind)
    svm = (SvmClassifier if y.dtype == "category" else SvmRegressor)(**options)
    tuned = tune_svm(svm, x, y, ranges=ranges, cross=cross, random_state=rng)
    return {
        "random_seed": rng.random_seed,
        "training_rows": np.concatenate(tuned.train_ind) + 1,
        "error": tuned.performances["error"],
        "dispersion": tuned.performances["dispersion"],
        "best": tuned.best_parameters,
        "predictions": tuned.best_model.predict(new_x),
    }


def ksvm_fit(x, y, new_x, seed, sample_kind="Rejection", **options):
    rng = RRandom(seed, sample_kind)
    ksvm = KsvmClassifier if y.dtype == "category" else KsvmRegressor
    fit = ksvm(**options, random_state=rng).fit(x, y)
    return describe(fit, new_x, rng) | {"sigma": getattr(fit, "sigma_", None)}


def describe(fit, new_x, rng):
    result = {
        "random_seed": rng.random_seed,
        "support": fit.support_ + 1,
        "predictions": fit.predict(new_x),
    }
    if hasattr(fit, "decision_values"):
        result["decision_values"] = fit.decision_values(new_x)
    if hasattr(fit, "predict_proba"):
        result["probabilities"] = fit.predict_proba(new_x)
    return result


def ksvm_pairs(x, y, new_x, seed, sample_kind="Rejection", **options):
    """`ksvm_fit`, with R's own faulty last step applied to our pairwise probabilities."""
    rng = RRandom(seed, sample_kind)
    fit = KsvmClassifier(**options, random_state=rng).fit(x, y)
    coupled = bridge.run("kernlab::couple(1 - p)", p=fit.pairwise_proba(new_x))
    return describe(fit, new_x, rng) | {"sigma": fit.sigma_, "probabilities": coupled}


METHODS = {svm_fit: "svm", svm_tune: "tune (svm)", ksvm_fit: "ksvm"}


def check(against_r, twin, dataset, inputs, tolerances=None, **how):
    method, r = METHODS[twin], reference("svm", twin.__name__)
    if inputs.get("prob_model") and inputs["y"].nunique() > 3:
        twin, tolerances = ksvm_pairs, {"probabilities": KERNLAB_COUPLING} | (tolerances or {})
    how |= {"exact": ["sigma", "best"], "tolerances": tolerances}
    return against_r.side_by_side(method, dataset, r=r, python=twin, inputs=inputs, **how)
