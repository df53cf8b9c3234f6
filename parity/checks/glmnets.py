"""The Python twins of reference_r/glmnet.R, shared by its checks and its trials."""

import numpy as np

from parity import (
    GlmnetClassifier,
    GlmnetCVClassifier,
    GlmnetCVRegressor,
    GlmnetRegressor,
    RRandom,
)
from parity.reference.bridge import reference


def spelled_for_python(options):
    """R's options under our names, with `control` unpacked and columns counted from 0."""
    ours = {name.replace(".", "_"): value for name, value in options.items()}
    ours |= ours.pop("control", {})
    if "lambda" in ours:
        ours["lambdas"] = ours.pop("lambda")
    if "exclude" in ours:
        ours["exclude"] = ours["exclude"] - 1
    return ours


def response(fit, new_x, s):
    """R's ``type = "response"``, which for two classes is the second's probability."""
    if not hasattr(fit, "classes_"):
        return fit.predict(new_x, s=s)
    probabilities = fit.predict_proba(new_x, s=s)
    return probabilities[:, 1] if len(fit.classes_) == 2 else probabilities


def path_fit(x, y, new_x, options, weights=None):
    model = GlmnetClassifier if y.dtype == "category" else GlmnetRegressor
    fit = model(**spelled_for_python(options)).fit(x, y, sample_weight=weights)
    return {
        "lambda": fit.lambda_path_.squeeze(),
        "coefficients": fit.coef(fit.lambda_path_),
        "dev.ratio": 1 + fit.dev_ratio_.squeeze(),
        "nulldev": fit.nulldev_,
        "df": fit.df_.squeeze(),
        "npasses": fit.npasses_,
        "response": response(fit, new_x, np.array([2, 0.3, 0.01, 0]) * fit.lambda_path_[0]),
    }


def cv_fit(x, y, new_x, seed, options, weights=None, kind="Rejection"):
    rng = RRandom(seed, kind)
    model = GlmnetCVClassifier if y.dtype == "category" else GlmnetCVRegressor
    fit = model(keep=True, random_state=rng, **spelled_for_python(options))
    fit.fit(x, y, sample_weight=weights)
    return {
        "foldid": fit.foldid_ + 1,
        "lambda": fit.lambda_path_,
        "cvm": fit.cvm_,
        "cvsd": fit.cvsd_,
        "nzero": fit.nzero_,
        "index": np.array([fit.index_min_, fit.index_1se_]) + 1,
        "lambda.min": fit.lambda_min_,
        "lambda.1se": fit.lambda_1se_,
        "fit.preval": fit.fit_preval_,
        "coefficients": fit.coef("lambda.1se"),
        "response": response(fit, new_x, "lambda.min"),
        "labels": fit.predict(new_x).astype(str),
        "random_seed": rng.random_seed,
    }


def compare_paths(against_r, dataset, inputs, **settings):
    return against_r.side_by_side(
        "glmnet",
        dataset,
        r=reference("glmnet", "path_fit"),
        python=path_fit,
        inputs={name: value for name, value in inputs.items() if name not in ("seed", "kind")},
        plots={"coefficients": "lambda"} if inputs["y"].nunique() == 2 else {},
        **settings,
    )


def compare_cv(against_r, dataset, inputs, **settings):
    return against_r.side_by_side(
        "cv.glmnet",
        dataset,
        r=reference("glmnet", "cv_fit"),
        python=cv_fit,
        inputs=inputs,
        plots={"cvm": "lambda"},
        **settings,
    )
