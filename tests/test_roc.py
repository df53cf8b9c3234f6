"""ROC curves, without R."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from parity import roc
from parity.datasets import load_heart

X, Y = load_heart()
AGE = X.iloc[:, 0]


def test_the_area_is_scikit_learn_s_in_either_direction():
    rising, falling = (roc(response=Y, predictor=sign * AGE) for sign in (1, -1))
    assert (rising.direction, falling.direction) == ("<", ">")
    assert rising.auc == falling.auc == pytest.approx(roc_auc_score(Y, AGE))


def test_the_variance_is_delong_s_by_its_definition():
    curve = roc(response=Y, predictor=AGE)
    wins = (np.sign(curve.cases[:, None] - curve.controls) + 1) / 2
    expected = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert curve.auc_variance == pytest.approx(expected)


@pytest.mark.parametrize("direction", ["<", ">"])
def test_confusion_matrices_lie_on_the_curve(direction):
    curve = roc(response=Y, predictor=AGE, direction=direction)
    matrices = [curve.confusion_matrix(threshold) for threshold in curve.thresholds[::7]]
    np.testing.assert_allclose([m.sensitivity for m in matrices], curve.sensitivities[::7])
    np.testing.assert_allclose([m.specificity for m in matrices], curve.specificities[::7])


def test_further_classes_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="3 classes"):
        assert roc(response=[0, 1, 2], predictor=[0.1, 0.9, 0.0]).auc == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictor": [0.1]}, "2 rows, but predictor 1"),
        ({"predictor": [0.1, np.inf]}, "infinity"),
        ({"predictor": ["a", "b"]}, "numeric or ordered"),
        ({"predictor": [0.1, np.nan]}, "there is no case"),
        ({"predictor": [0.1, np.nan], "na_rm": False}, "position 1"),
        ({"levels": [0, 2]}, "levels must be two of"),
        ({"direction": "up"}, "direction must be one of"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        roc(**{"response": [0, 1], "predictor": [0.1, 0.9]} | arguments)
