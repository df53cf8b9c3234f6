"""Several packages chained on one stream, in random order."""

import numpy as np

import parity
from parity.checks.awkward import TRAITS, awkward_data
from parity.reference.bridge import reference
from parity.reference.grading import FAILING, grade
from parity.reference.tolerances import GLMNET_ROUNDING_DECIDES

STEPS = ["glmnet", "forest", "gbm", "svm", "ksvm"]


def script(x, y, seed, sample_kind, steps):
    rng = parity.RRandom(seed, sample_kind)
    fits = {
        "glmnet": (parity.GlmnetCVClassifier(alpha=0, nfolds=4), lambda fit: fit.cvm_),
        "forest": (parity.RandomForestClassifier(ntree=15), lambda fit: fit.err_rate_["OOB"]),
        "gbm": (parity.GbmClassifier(n_trees=15, n_minobsinnode=3), lambda fit: fit.train_error_),
        "svm": (parity.SvmClassifier(probability=True), lambda fit: fit.sigmoids_[0, 0]),
        "ksvm": (parity.KsvmClassifier(), lambda fit: fit.sigma_),
    }
    results = {}
    for step in steps:
        rows = rng.sample(len(x), 0.9 * len(x))
        model, result = fits[step]
        results[step] = result(model.set_params(random_state=rng).fit(x[rows], y.iloc[rows]))
    return results | {"random_seed": rng.random_seed}


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng([218, trial_seed])
    # Each package's own trials cover the other traits; here the stream is on trial.
    data = awkward_data(rng, without=set(TRAITS) - {"ties", "duplicate rows", "scales"})
    inputs = {"x": data.x.to_numpy(), "y": data.y, "seed": data.seed}
    inputs |= {"sample_kind": data.sample_kind, "steps": rng.permutation(STEPS).tolist()}
    tolerances = {"glmnet": GLMNET_ROUNDING_DECIDES} if rounding_decides_glmnet(inputs) else {}
    r = reference("script", "script")
    against_r.side_by_side(
        "a whole script", "trial", r=r, python=script, inputs=inputs, tolerances=tolerances
    )


def rounding_decides_glmnet(inputs):
    """Whether R's curve differs from ours, and from its own when the same folds are reordered."""
    curve = reference("script", "script")(**inputs)["glmnet"]

    def differs(result):
        return next(grade("", result["glmnet"], curve)).grade in FAILING

    reordered = (reference("script", "script")(**inputs, rotate=k) for k in range(1, 30))
    return differs(script(**inputs)) and any(map(differs, reordered))
