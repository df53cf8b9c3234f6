"""Fit every model on every split."""

import warnings
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from parity.rcore.contrasts import expand, expanded_names
from parity.rcore.frame import read_predictors
from parity.rcore.options import require_choice, require_integer, require_number
from parity.rcore.random import LARGEST_SEED, RRandom
from parity.selection.caret import create_data_partition
from parity.study.learners import LEARNERS
from parity.study.preparation import Prepared
from parity.study.results import Fit, Split, Study
from parity.study.store import Store

_SLOWEST_FIRST = ("svm", "gbm", "rf", "enet", "mars", "network")


def fit_study(
    data: Prepared,
    *,
    seed: int = 218,
    train_fraction: float = 2 / 3,
    repeats: int = 1,
    models: Collection[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = False,
    store: Path | None = None,
) -> Study:
    """Tune and test each model on `repeats` splits, with the seeds `seed`, `seed` + 1, …

    Every fit starts from its split's seed, so none depends on another, or on `n_jobs`. Finished
    fits are kept in the folder `store`, and found there again.
    """
    repeats = require_integer("repeats", repeats, low=1)
    seed = require_integer("seed", seed, low=-LARGEST_SEED, high=LARGEST_SEED - repeats + 1)
    require_number("train_fraction", train_fraction, above=0, below=1)
    chosen, left_out = _choose_models(models, data)
    x, y = design_matrix(data), coded_target(data)
    splits = [draw_split(y, seed + index, train_fraction) for index in range(repeats)]
    _require_enough_rows(data, splits[0])

    kept = Store(store, x, y)
    fits = {(m, i): kept.load(m, i, split) for i, split in enumerate(splits) for m in chosen}
    pending = sorted(
        (key for key, fit in fits.items() if fit is None),
        key=lambda key: (key[1], (*_SLOWEST_FIRST, key[0]).index(key[0])),
    )
    pool = Parallel(n_jobs=n_jobs, return_as="generator_unordered", batch_size=1)
    arriving = pool(delayed(fit_one)(m, i, splits[i], x, y) for m, i in pending)
    done = len(fits) - len(pending)
    for fit in tqdm(arriving, "fits", len(fits), initial=done, disable=not progress):
        kept.save(fit, splits[fit.split])
        fits[fit.model, fit.split] = fit
    return Study(data, train_fraction, splits, [fit for fit in fits.values() if fit], left_out)


def design_matrix(data: Prepared) -> pd.DataFrame:
    """The predictors as numbers, with factors as contrast columns."""
    schema, values = read_predictors(data.x)
    names = pd.Series(expanded_names(schema))
    # The factor "a" with a level "1" meets the column "a1".
    repeat = names.groupby(names).cumcount()
    names = names.where(repeat == 0, names + " (" + (repeat + 1).astype(str) + ")")
    return pd.DataFrame(expand(schema, values), columns=names.tolist())


def coded_target(data: Prepared) -> pd.Series:
    """The target with its classes as c01, c02, …: caret's folds follow the locale's text order."""
    y = data.y.reset_index(drop=True)
    codes = [f"c{k + 1:02}" for k in range(len(data.classes))]
    return y.cat.rename_categories(codes) if codes else y


def draw_split(y: pd.Series, seed: int, train_fraction: float) -> Split:
    train = create_data_partition(y, p=train_fraction, random_state=RRandom(seed))[0]
    return Split(seed, train, np.setdiff1d(np.arange(len(y)), train))


def fit_one(model: str, index: int, split: Split, x: pd.DataFrame, y: pd.Series) -> Fit:
    """Tune one model on the split's training rows, and predict its test rows."""
    varying = x.loc[:, np.ptp(x.to_numpy()[split.train], axis=0) > 0]
    # The order of BLAS's sums depends on its number of threads.
    with threadpool_limits(1), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            tuned = LEARNERS[model].tune(
                varying.iloc[split.train], y.iloc[split.train], RRandom(split.seed)
            )
            new_x = varying.iloc[split.test]
            predicted, probabilities = np.asarray(tuned.model.predict(new_x)), np.empty((0, 0))
            if y.dtype == "category":
                predicted = y.cat.categories.get_indexer(predicted)
                probabilities = tuned.model.predict_proba(new_x)
            if not np.isfinite(predicted).all() or not np.isfinite(probabilities).all():
                raise ValueError("its predictions are not finite")
        except Exception as error:  # One model's failure must not cost the others.
            return Fit(model, index, error=f"{type(error).__name__}: {error}")
    importance = tuned.importance.fillna(0).clip(lower=0)
    return Fit(
        model,
        index,
        predicted=predicted.tolist(),
        probabilities=probabilities.tolist(),
        tuning={name: np.asarray(value).tolist() for name, value in tuned.choice.items()},
        profile=tuned.profile.to_dict("list"),
        importance=(100 * importance / (importance.max() or 1)).to_dict(),
        warnings=sorted({str(warning.message) for warning in caught}),
    )


def _choose_models(
    models: Collection[str] | None, data: Prepared
) -> tuple[list[str], dict[str, str]]:
    listed = LEARNERS if models is None else [models] if isinstance(models, str) else models
    asked = {require_choice("a model", name.lower(), LEARNERS) for name in listed}
    left_out = {
        name: f"it does not support a target with {data.task}"
        for name in asked
        if data.task == "several classes" and not LEARNERS[name].takes_several_classes
    }
    chosen = [name for name in LEARNERS if name in asked and name not in left_out]
    if not chosen:
        raise ValueError(f"none of the chosen models supports a target with {data.task}")
    return chosen, dict(sorted(left_out.items()))


def _require_enough_rows(data: Prepared, split: Split) -> None:
    for part, rows, least, remedy in (
        ("training", split.train, 3, "raise"),
        ("test", split.test, 1, "lower"),
    ):
        counts = data.y.iloc[rows].value_counts() if data.classes else None
        if len(rows) < 5 * least or (counts is not None and counts.min() < least):
            few = "" if counts is None else f", {counts.min()} of class {counts.idxmin()!r}"
            raise ValueError(
                f"{len(rows)} {part} rows{few} are too few; {remedy} the training fraction"
            )
