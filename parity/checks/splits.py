"""The data of the checks, as training and test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from parity.datasets import LOADERS, TRAINING_ROWS, read_table
from parity.rcore.random import RRandom
from parity.reference import bridge

SEEDS = (218, 1, 2020)


@dataclass(frozen=True)
class Split:
    name: str
    seed: int
    x: pd.DataFrame
    y: pd.Series
    new_x: pd.DataFrame
    new_y: pd.Series

    @property
    def inputs(self):
        return {"x": self.x, "y": self.y, "new_x": self.new_x, "seed": self.seed}

    @property
    def class_inputs(self):
        """The same with y as a factor, by which R's packages know to classify."""
        return self.inputs | {"y": self.y.astype("category")}


def make_split(name, seed, x, y, n_training):
    train = RRandom(seed).sample(len(x), n_training)
    test = np.setdiff1d(np.arange(len(x)), train)
    parts = (data.iloc[rows].reset_index(drop=True) for rows in (train, test) for data in (x, y))
    return Split(name, seed, *parts)


def thesis_split(name, seed=218):
    """One of the three data sets; y is 0 or 1. Seed 218 gives the thesis's own split."""
    return make_split(name, seed, *LOADERS[name](), TRAINING_ROWS[name])


def regression_split(seed=218):
    """Stamey's own question: log PSA from the other prostate measurements."""
    table = read_table("prostate").astype(float)
    return make_split("regression", seed, table.drop(columns="lpsa"), table["lpsa"], 67)


def iris_split(seed=218):
    """Three classes: Anderson's irises, as R ships them."""
    table = bridge.run("iris")
    return make_split("iris", seed, table.iloc[:, :4], table["Species"], 100)


def factor_split(seed=218, *, missing=False):
    """The heart data with its codes as factors, one ordered; if asked, with 8% of cells missing."""
    x, y = LOADERS["heart"]()
    labels = {
        "sex": {0: "female", 1: "male"},
        "cp": {1: "typical", 2: "atypical", 3: "non-anginal", 4: "asymptomatic"},
        "Slope": {1: "up", 2: "flat", 3: "down"},
        "Thal": {3: "normal", 6: "fixed", 7: "reversible"},
    }
    for name, levels in labels.items():
        x[name] = pd.Categorical(x[name].map(levels), levels.values(), ordered=name == "Slope")
    if missing:
        x = x.mask(np.random.default_rng(seed).random(x.shape) < 0.08)
    return make_split("factors, missing" if missing else "factors", seed, x, y, 198)
