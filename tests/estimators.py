"""A small, quick and seeded instance of every public estimator, and data to fit it on."""

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

import parity

_NETWORK = {"hidden": (8,), "epochs": 20, "seed": 1}

_TEMPLATES = [
    parity.GlmnetClassifier(nlambda=10, lambda_min_ratio=0.01, s=0.01),
    parity.GlmnetRegressor(nlambda=10, lambda_min_ratio=0.01, s=0.01),
    parity.GlmnetCVClassifier(nlambda=10, lambda_min_ratio=0.01, nfolds=3, random_state=1),
    parity.GlmnetCVRegressor(nlambda=10, lambda_min_ratio=0.01, nfolds=3, random_state=1),
    parity.PcrClassifier(),
    parity.PcrRegressor(),
    parity.PlsClassifier(),
    parity.PlsRegressor(),
    parity.EarthClassifier(),
    parity.EarthRegressor(),
    parity.RandomForestClassifier(ntree=20, importance=True, random_state=1),
    parity.RandomForestRegressor(ntree=20, importance=True, random_state=1),
    parity.GbmClassifier(n_trees=20, n_minobsinnode=1, random_state=1),
    parity.GbmRegressor(n_trees=20, n_minobsinnode=1, random_state=1),
    parity.SvmClassifier(probability=True, random_state=1),
    parity.SvmRegressor(),
    parity.KsvmClassifier(random_state=1),
    parity.KsvmRegressor(random_state=1),
    parity.DeepLearningClassifier(**_NETWORK),
    parity.DeepLearningRegressor(**_NETWORK),
    parity.LdaClassifier(random_state=1),
    parity.TreeClassifier(random_state=1),
    parity.TreeRegressor(random_state=1),
    parity.Train(
        method="glmnet",
        tune_grid={"alpha": [0.5], "lambda": [0.01, 0.1]},
        number=3,
        task="classification",
        random_state=1,
    ),
    parity.DeepLearningGrid(
        parity.DeepLearningClassifier(**_NETWORK), hyper_params={"l1": [0, 1e-4]}, seed=1
    ),
]
ESTIMATORS = {type(template).__name__: template for template in _TEMPLATES}


def make(name, **options):
    """A new, unfitted instance."""
    return clone(ESTIMATORS[name]).set_params(**options)


def make_data(name, seed=0, n_rows=90):
    """Four named columns, one of them with ties, and the kind of outcome that `name` takes."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=["age", "dose", "mass", "rank"])
    X["rank"] = X["rank"].round()
    y = X.to_numpy() @ [1, -1, 0.5, 0.5] + rng.normal(size=n_rows)
    return X, (y > 0).astype(np.int64) if is_classifier(ESTIMATORS[name]) else y
