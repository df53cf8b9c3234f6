"""cv.glmnet and its predictions beside R, python-glmnet, scikit-learn and adelie."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from glmnet import ElasticNet, LogitNet
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import scale

from parity import GlmnetCVClassifier, GlmnetCVRegressor, model_matrix
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data, simulated

HUNDRED_COLUMNS = "5,000 × 100"
R_SETUP = "library(glmnet); x <- model.matrix(~ ., x)[, -1]"


def adelie_seconds(folder, x, y, family):
    """adelie's entry among the peers; none unless its interpreter is named."""
    interpreter = os.environ.get("PARITY_ADELIE_PYTHON")
    if not interpreter:
        return {}
    np.savez(folder / "data.npz", x=x, y=y.astype(float))
    timed = subprocess.run(
        [interpreter, Path(__file__).with_name("time_adelie.py"), folder / "data.npz", family],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        check=True,
    )
    return {"adelie": float(timed.stdout.split()[-1])}


@pytest.mark.parametrize(
    ("family", "size"),
    [(f, size) for f in ("gaussian", "binomial") for size in (SMALL, TALL, WIDE, FACTORS)]
    + [("binomial", HUNDRED_COLUMNS)],
)
def test_cross_validation(race, tmp_path, family, size):
    x, numbers, classes = simulated(5_000, 100) if size == HUNDRED_COLUMNS else data(size)
    gaussian = family == "gaussian"
    y = (numbers if gaussian else classes).to_numpy()
    matrix = model_matrix(x).to_numpy()
    ratio = 0.01 if size == WIDE else 1e-4
    ours, theirs = (GlmnetCVRegressor, ElasticNet) if gaussian else (GlmnetCVClassifier, LogitNet)
    peers = {"python-glmnet": lambda: theirs(n_splits=10, min_lambda_ratio=ratio).fit(matrix, y)}
    # scikit-learn has no coordinate descent for the logistic lasso.
    if gaussian:
        peers["scikit-learn"] = lambda: LassoCV(cv=10, eps=ratio).fit(scale(matrix), y)
    race(
        f"cv.glmnet {family}",
        size,
        python=lambda: ours(random_state=1).fit(matrix, y),
        r_setup=R_SETUP,
        r="set.seed(1); cv.glmnet(x, y, family = family)",
        inputs={"x": x, "y": y, "family": family},
        agree=(lambda fit: fit.cvm_, "unname(fit$cvm)"),
        peers=peers | adelie_seconds(tmp_path, matrix, y, family),
        target=3,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    x, _, y = data(SMALL)
    matrix = x.to_numpy()
    new_x = matrix[np.arange(n_rows) % len(x)]
    fit = GlmnetCVClassifier(random_state=1).fit(matrix, y)
    race(
        "predict cv.glmnet",
        "1 row" if n_rows == 1 else "100,000 rows",
        python=lambda: fit.predict_proba(new_x),
        r_setup=f'{R_SETUP}; set.seed(1); model <- cv.glmnet(x, y, family = "binomial")',
        r='predict(model, new_x, type = "response")',
        inputs={"x": x, "y": y, "new_x": new_x},
        agree=(lambda probabilities: probabilities[:, 1:], "unname(fit)"),
        target=2,
    )
