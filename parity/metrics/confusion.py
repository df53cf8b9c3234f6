"""caret's ``confusionMatrix``: the table of predicted against true classes, and its statistics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc, betaincinv, chdtrc

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.factors import Factor, as_factor, as_label
from parity.rcore.options import require_number

_TAIL = 0.025  # Each side of the 95% interval.


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """What `confusion_matrix` returns. A figure whose denominator is zero is NaN.

    Attributes
    ----------
    table : DataFrame of shape (n_classes, n_classes)
        Counts, with predictions in rows and the truth in columns.
    positive : label or None
        The class that `sensitivity` refers to. None with several classes, unless one was named.
    accuracy, kappa : float
        The share of correct predictions, and Cohen's kappa.
    accuracy_interval : (float, float)
        The exact (Clopper-Pearson) 95% interval.
    no_information_rate, accuracy_p_value : float
        The share of the largest true class, and the one-sided test that accuracy exceeds it.
    mcnemar_p_value : float
        The test that the table is symmetric.
    by_class : DataFrame of shape (n_classes, 11)
        Each class against the rest, under caret's headings.
    """

    table: pd.DataFrame
    positive: Any
    accuracy: float
    kappa: float
    accuracy_interval: tuple[float, float]
    no_information_rate: float
    accuracy_p_value: float
    mcnemar_p_value: float
    by_class: pd.DataFrame

    @property
    def overall(self) -> pd.Series:
        """caret's ``$overall``, under its names."""
        lower, upper = self.accuracy_interval
        figures = {
            "Accuracy": self.accuracy,
            "Kappa": self.kappa,
            "AccuracyLower": lower,
            "AccuracyUpper": upper,
            "AccuracyNull": self.no_information_rate,
            "AccuracyPValue": self.accuracy_p_value,
            "McnemarPValue": self.mcnemar_p_value,
        }
        return pd.Series(figures)

    @property
    def sensitivity(self) -> float:
        """The share of the positive class that was found."""
        return self._of_positive("Sensitivity")

    @property
    def specificity(self) -> float:
        """The share of the other rows that was not called positive."""
        return self._of_positive("Specificity")

    @property
    def pos_pred_value(self) -> float:
        return self._of_positive("Pos Pred Value")

    @property
    def neg_pred_value(self) -> float:
        return self._of_positive("Neg Pred Value")

    @property
    def f1(self) -> float:
        return self._of_positive("F1")

    @property
    def balanced_accuracy(self) -> float:
        return self._of_positive("Balanced Accuracy")

    def _of_positive(self, figure: str) -> float:
        if self.positive is None:
            raise ValueError(
                f"with {len(self.table)} classes {figure!r} needs a class: "
                "name one with positive=, or read by_class"
            )
        return float(self.by_class[figure].iloc[self.table.index.get_loc(self.positive)])

    def __repr__(self) -> str:
        overall = {
            "Accuracy": f"{self.accuracy:.4f}",
            "95% CI": "({:.4f}, {:.4f})".format(*self.accuracy_interval),
            "No Information Rate": f"{self.no_information_rate:.4f}",
            "P-Value [Acc > NIR]": f"{self.accuracy_p_value:.4g}",
            "Kappa": f"{self.kappa:.4f}",
            "McNemar's Test P-Value": f"{self.mcnemar_p_value:.4g}",
        }
        if self.positive is None:
            by_class = self.by_class.T.to_string(float_format="{:.4f}".format)
        else:
            figures = {name: f"{self._of_positive(name):.4f}" for name in self.by_class}
            by_class = _aligned({"'Positive' Class": str(self.positive)} | figures)
        return "\n\n".join([self.table.to_string(), _aligned(overall), by_class])


def confusion_matrix(
    *, predicted: Any, reference: Any, positive: Any = None, prevalence: Any = None
) -> ConfusionMatrix:
    """caret's ``confusionMatrix(data = predicted, reference, positive, prevalence)``.

    Parameters
    ----------
    predicted, reference : array-like of shape (n,)
        Predicted and true classes, paired by position. They are keywords because caret takes them
        in the reverse of scikit-learn's order.
    positive : label, optional
        The class that sensitivity refers to. With two classes the default is, as in caret, the
        FIRST level: 0 of 0 and 1, "benign" of "benign" and "malignant".
    prevalence : float or mapping from class to float, optional
        The rate of the positive class, or of each class, for the predictive values. By default
        its rate in `reference`.
    """
    classes, counts = _cross_tabulate(predicted, reference)
    if positive is not None or len(classes) == 2:
        positive = classes.tolist()[0 if positive is None else _position(positive, classes)]
    n, correct = int(counts.sum()), int(np.trace(counts))
    largest_share = counts.sum(axis=0).max() / n
    rates = _read_prevalence(prevalence, classes, positive, counts.sum(axis=0) / n)
    return ConfusionMatrix(
        table=pd.DataFrame(
            counts, pd.Index(classes, name="Prediction"), pd.Index(classes, name="Reference")
        ),
        positive=positive,
        accuracy=correct / n,
        kappa=float(cohens_kappa(counts)),
        accuracy_interval=_exact_interval(correct, n),
        no_information_rate=float(largest_share),
        accuracy_p_value=float(bdtrc(correct - 1, n, largest_share)),
        mcnemar_p_value=_mcnemar_p_value(counts),
        by_class=pd.DataFrame(_against_the_rest(counts, rates), pd.Index(classes, name="Class")),
    )


def cohens_kappa(counts: Ints) -> Floats:
    """Kappa of each table in an array of shape (..., n_classes, n_classes)."""
    n = counts.sum(axis=(-2, -1))
    observed = np.trace(counts, axis1=-2, axis2=-1) / n
    shares = counts.sum(axis=-1) / n[..., None] * (counts.sum(axis=-2) / n[..., None])
    expected = shares.sum(axis=-1, dtype=np.longdouble).astype(float)
    with np.errstate(invalid="ignore"):
        return (observed - expected) / (1 - expected)


def _cross_tabulate(predicted: Any, reference: Any) -> tuple[Array, Ints]:
    guess, truth = _read_labels(predicted, "predicted"), _read_labels(reference, "reference")
    if len(guess.codes) != len(truth.codes):
        raise ValueError(
            f"predicted and reference differ in length: {len(guess.codes)}, {len(truth.codes)}"
        )
    known = truth.levels.tolist()
    others = [level for level in guess.levels.tolist() if level not in known]
    is_declared = getattr(reference, "dtype", None) == "category"
    if others and (is_declared or (len(others) == len(guess.levels) and len(known + others) > 2)):
        raise ValueError(f"predicted has the class {others[0]!r}, but reference has {known}")
    # A small sample may lack a class that was predicted.
    classes = (
        as_factor(known + others, "predicted with reference").levels if others else truth.levels
    )
    if len(classes) < 2:
        raise ValueError(
            f"there is only one class ({known[0]!r}); pass a Categorical that declares the others"
        )
    rows, columns = (
        np.array([classes.tolist().index(level) for level in side.levels.tolist()])[side.codes]
        for side in (guess, truth)
    )
    k = len(classes)
    return classes, np.bincount(rows * k + columns, minlength=k * k).reshape(k, k)


def _read_labels(values: Any, name: str) -> Factor:
    if np.ndim(values) != 1 or len(values) == 0:
        raise ValueError(f"{name} must hold one class per row, but has shape {np.shape(values)}")
    factor = as_factor(values, name)
    if (factor.codes < 0).any():
        raise ValueError(f"{name} has a missing value at row position {factor.codes.argmin()}")
    is_fractional = factor.levels.dtype.kind == "f" and (factor.levels % 1 != 0).any()
    if is_fractional and getattr(values, "dtype", None) != "category":
        raise ValueError(f"{name} holds fractions; it must hold classes, not probabilities")
    return factor


def _position(label: Any, classes: Array) -> int:
    """Find a class by its value, or by its text as R would write it."""
    for position, level in enumerate(classes.tolist()):
        if label in (level, as_label(level)):
            return position
    raise ValueError(f"{label!r} is not one of the classes {classes.tolist()}")


def _read_prevalence(prevalence: Any, classes: Array, positive: Any, observed: Floats) -> Floats:
    if prevalence is None:
        return observed
    if not hasattr(prevalence, "items"):
        if len(classes) > 2:
            raise ValueError("with several classes, prevalence must map each class to its rate")
        rate = require_number("prevalence", prevalence, low=0, high=1)
        return np.where(classes == positive, rate, 1 - rate)
    rates = np.full(len(classes), np.nan)
    for label, rate in prevalence.items():
        rates[_position(label, classes)] = require_number("prevalence", rate, low=0, high=1)
    if np.isnan(rates).any():
        raise ValueError(f"prevalence must give a rate for each of {classes.tolist()}")
    return rates


def _exact_interval(correct: int, n: int) -> tuple[float, float]:
    lower = betaincinv(correct, n - correct + 1, _TAIL) if correct > 0 else 0.0
    upper = betaincinv(correct + 1, n - correct, 1 - _TAIL) if correct < n else 1.0
    return float(lower), float(upper)


def _mcnemar_p_value(counts: Ints) -> float:
    """With a continuity correction for two classes; Bowker's extension for more."""
    pairs = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[pairs].astype(float)
    if len(counts) == 2:
        gaps = np.maximum(gaps - 1, 0)
    with np.errstate(invalid="ignore"):
        return float(chdtrc(len(gaps), (gaps**2 / (counts + counts.T)[pairs]).sum()))


@np.errstate(invalid="ignore")
def _against_the_rest(counts: Ints, prevalence: Floats) -> dict[str, Floats]:
    n, hits, called, present = counts.sum(), np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    sensitivity, precision = hits / present, hits / called
    specificity = (n - called - present + hits) / (n - present)
    true_positive, false_negative = sensitivity * prevalence, (1 - sensitivity) * prevalence
    true_negative = specificity * (1 - prevalence)
    false_positive = (1 - specificity) * (1 - prevalence)
    return {
        "Sensitivity": sensitivity,
        "Specificity": specificity,
        "Pos Pred Value": true_positive / (true_positive + false_positive),
        "Neg Pred Value": true_negative / (true_negative + false_negative),
        "Precision": precision,
        "Recall": sensitivity,
        "F1": 2 * precision * sensitivity / (precision + sensitivity),
        "Prevalence": prevalence,
        "Detection Rate": hits / n,
        "Detection Prevalence": called / n,
        "Balanced Accuracy": (sensitivity + specificity) / 2,
    }


def _aligned(figures: dict[str, str]) -> str:
    return "\n".join(f"{name:>22} : {text}" for name, text in figures.items())
