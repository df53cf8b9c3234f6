"""caret's confusionMatrix."""

import numpy as np
import pandas as pd
import pytest

from parity import PlsClassifier
from parity.checks.caret import confusion
from parity.reference.bridge import reference


def compare(against_r, dataset, **inputs):
    against_r.side_by_side(
        "confusionMatrix",
        dataset,
        r=reference("caret", "confusion"),
        python=confusion,
        inputs=inputs,
    )


def from_counts(counts):
    """Predicted and true classes that give the table `counts`."""
    levels = ["b", "a", "c"][: len(counts)]
    cells = np.divmod(np.repeat(np.arange(np.size(counts)), np.ravel(counts)), len(counts))
    predicted, truth = (pd.Categorical.from_codes(codes, levels) for codes in cells)
    return {"predicted": predicted, "reference": truth}


@pytest.mark.parametrize("positive", [None, "1"])
def test_test_rows(against_r, split, positive):
    predicted = PlsClassifier().fit(split.x, split.y).predict(split.new_x)
    labels = {"predicted": pd.Categorical(predicted), "reference": pd.Categorical(split.new_y)}
    compare(against_r, split.name, **labels, positive=positive)


@pytest.mark.parametrize(
    "counts",
    [
        [[10, 0], [0, 5]],
        [[0, 4], [7, 0]],
        [[9, 3], [3, 9]],
        [[9, 3], [0, 0]],
        [[0, 0], [4, 9]],
        [[9, 0], [3, 0]],
        [[9, 0], [0, 0]],
        [[9000, 228], [23, 105]],
        [[9, 2, 1], [3, 8, 4], [0, 1, 7]],
        [[9, 0, 1], [0, 8, 4], [2, 1, 7]],
        [[9, 2, 0], [3, 8, 0], [0, 0, 0]],
    ],
    ids=str,
)
def test_edge_tables(against_r, counts):
    compare(against_r, "simulated", **from_counts(counts))


def test_prevalence(against_r):
    two, three = from_counts([[20, 3], [6, 11]]), from_counts([[9, 2, 1], [3, 8, 4], [0, 1, 7]])
    compare(against_r, "simulated", **two, prevalence=0.02)
    compare(against_r, "simulated", **two, prevalence=0.02, positive="a")
    compare(against_r, "simulated", **three, prevalence={"a": 0.7, "b": 0.2, "c": 0.1})
