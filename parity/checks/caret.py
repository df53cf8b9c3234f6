"""The Python twins of ``reference_r/caret.R``, for the checks and the trials."""

import numpy as np
import pandas as pd

from parity import (
    RRandom,
    Train,
    confusion_matrix,
    create_data_partition,
    create_folds,
)
from parity.reference.bridge import reference


def train_fit(x, y, new_x, seed, sample_kind="Rejection", weights=None, importance=True, **options):
    rng = RRandom(seed, sample_kind)
    fit = Train(**options, random_state=rng).fit(x, y, weights)
    result = {
        "random_seed": rng.random_seed,
        "training_rows": np.concatenate(fit.index_) + 1,
        "results": fit.results_,
        "best_row": fit.best_index_ + 1,
        "predictions": fit.predict(new_x),
    }
    needs_asking = options["method"].startswith("svm")
    if fit.task_ == "classification" and (fit.class_probs_ or not needs_asking):
        result["probabilities"] = fit.predict_proba(new_x)
    if importance:
        table = fit.var_imp(scale=False)
        result |= {"importance": table.to_numpy(), "important": table.index}
    return result


def splits(y, seed, k, p, sample_kind="Rejection"):
    rng = RRandom(seed, sample_kind)
    folds = create_folds(y, k, random_state=rng)
    training = create_folds(y, k, return_train=True, random_state=rng)
    partitions = create_data_partition(y, times=2, p=p, random_state=rng)
    return {
        "folds": [rows + 1 for rows in folds],
        "training": [rows + 1 for rows in training],
        "partitions": [rows + 1 for rows in partitions],
        "random_seed": rng.random_seed,
    }


def confusion(predicted, reference, **options):
    found = confusion_matrix(predicted=predicted, reference=reference, **options)
    by_class = found.by_class.loc[[found.positive]] if len(found.table) == 2 else found.by_class
    return {"table": found.table.to_numpy(), "overall": found.overall, "by_class": by_class}


def with_named_classes(split):
    """A split's inputs with 0 and 1 as a factor; caret's probabilities need names for classes."""
    return split.inputs | {"y": pd.Categorical.from_codes(split.y, ["healthy", "diseased"])}


def compare_train(against_r, dataset, inputs, *, may_refuse=False, **options):
    metric = options.get("metric")
    return against_r.side_by_side(
        f"train {options['method']}",
        dataset,
        r=reference("caret", "train_fit"),
        python=train_fit,
        inputs=inputs | options,
        # Ties between candidates are decided without tolerance, so these must match to the bit.
        exact=["results.Accuracy", *[f"results.{metric}"] * (metric in ("Kappa", "ROC"))],
        keys=["alpha", "lambda", "ncomp", "degree", "nprune", "mtry", "n_trees", "C", "cost"],
        may_refuse=may_refuse,
    )
