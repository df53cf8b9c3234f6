"""pROC's ROC curve, the area under it, and DeLong's interval for that area."""

import warnings
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d

from parity.metrics.confusion import ConfusionMatrix, confusion_matrix
from parity.rcore.arrays import Floats, Ints
from parity.rcore.factors import as_factor, as_label
from parity.rcore.options import require_choice, require_flag, require_number


@dataclass(frozen=True)
class Roc:
    """A ROC curve, from the threshold that calls every row a case to the one that calls none.

    Attributes
    ----------
    levels : tuple
        The class of the controls, then that of the cases, to which sensitivity refers.
    direction : {"<", ">"}
        A row is called a case if its predictor is at least ("<") or at most (">") the threshold.
    controls, cases : ndarray
        The predictor in each class.
    thresholds : ndarray of shape (n_distinct + 1,)
        The midpoints between the predictor's distinct values, and an infinity at each end.
    sensitivities, specificities : ndarray of shape (n_distinct + 1,)
    """

    levels: tuple[Any, Any]
    direction: str
    controls: Floats
    cases: Floats
    thresholds: Floats
    sensitivities: Floats
    specificities: Floats

    @property
    def auc(self) -> float:
        """The area under the curve: the chance that a case outranks a control. Ties count half."""
        return float(np.trapezoid(self.sensitivities, self.specificities))

    @property
    def auc_variance(self) -> float:
        """DeLong's variance of `auc`; NaN if a class has a single row."""
        if min(len(self.cases), len(self.controls)) < 2:
            return np.nan
        # The rows of one step of the curve all outrank the same share of the other class.
        steps = (self.sensitivities, self.specificities)
        variance = 0.0
        for own, other, n in ((*steps, len(self.cases)), (*steps[::-1], len(self.controls))):
            placements = (other[1:] + other[:-1]) / 2
            variance += float(np.abs(np.diff(own)) @ (placements - self.auc) ** 2) / (n - 1)
        return variance

    def auc_interval(self, conf_level: float = 0.95) -> tuple[float, float]:
        """``ci.auc(method = "delong")``: the lower and the upper limit, kept within 0 and 1."""
        level = require_number("conf_level", conf_level, above=0, below=1)
        reach = NormalDist().inv_cdf((1 + level) / 2) * np.sqrt(self.auc_variance)
        lower, upper = np.clip([self.auc - reach, self.auc + reach], 0, 1).tolist()
        return lower, upper

    def best(self) -> pd.DataFrame:
        """``coords(roc, "best")``: the points where sensitivity plus specificity is highest."""
        youden = self.sensitivities + self.specificities
        at = youden == youden.max()
        return pd.DataFrame(
            {
                "threshold": self.thresholds[at],
                "specificity": self.specificities[at],
                "sensitivity": self.sensitivities[at],
            }
        )

    def confusion_matrix(self, threshold: float) -> ConfusionMatrix:
        """The confusion matrix at any threshold, with the cases as its positive class."""
        if threshold not in (-np.inf, np.inf):
            require_number("threshold", threshold)
        values = np.concatenate([self.controls, self.cases])
        called = values >= threshold if self.direction == "<" else values <= threshold
        is_case = np.arange(len(values)) >= len(self.controls)
        predicted, reference = (
            pd.Categorical.from_codes(codes.astype(int), list(self.levels))
            for codes in (called, is_case)
        )
        return confusion_matrix(predicted=predicted, reference=reference, positive=self.levels[1])

    def __repr__(self) -> str:
        control, case = map(as_label, self.levels)
        return (
            f"ROC curve of {len(self.controls)} controls ({control}) {self.direction} "
            f"{len(self.cases)} cases ({case}); area {self.auc:.4f}"
        )


def roc(
    *,
    response: Any,
    predictor: Any,
    levels: Any = None,
    direction: Literal["auto", "<", ">"] = "auto",
    na_rm: bool = True,
) -> Roc:
    """``pROC::roc(response, predictor)``.

    Parameters
    ----------
    response : array-like of shape (n,)
        The true classes.
    predictor : array-like of shape (n,)
        Numbers or an ordered Categorical, paired with `response` by position.
    levels : pair of labels, optional
        The class of the controls, then of the cases; rows of other classes are left out. Needed
        only to reverse R's order of levels, or to choose among more than two.
    direction : {"auto", "<", ">"}
        "<" if cases have the higher values. "auto" compares the medians, which flatters a useless
        predictor: state the direction when you resample or compare models.
    na_rm : bool
        Whether to leave out rows with a missing value, rather than refuse them.
    """
    require_choice("direction", direction, ["auto", "<", ">"])
    classes = as_factor(_one_column(response, "response"), "response")
    values = _read_predictor(_one_column(predictor, "predictor"))
    if len(values) != len(classes.codes):
        raise ValueError(f"response has {len(classes.codes)} rows, but predictor {len(values)}")
    present = ~np.isnan(values) & (classes.codes >= 0)
    if not require_flag("na_rm", na_rm) and not present.all():
        raise ValueError(f"the row at position {present.argmin()} has a missing value")
    codes = _choose_levels(classes.labels, levels)
    controls, cases = (values[present & (classes.codes == code)] for code in codes)
    for group, name, code in zip((controls, cases), ("control", "case"), codes, strict=True):
        if not len(group):
            raise ValueError(f"there is no {name}: no complete row is {classes.labels[code]!r}")
        if np.isinf(group).any():
            raise ValueError("predictor contains infinity, which no threshold can pass")
    if direction == "auto":
        direction = "<" if np.median(controls) <= np.median(cases) else ">"
    sign = 1.0 if direction == "<" else -1.0
    thresholds, missed, cleared = _sweep(sign * controls, sign * cases)
    control, case = classes.levels[codes].tolist()
    return Roc(
        levels=(control, case),
        direction=direction,
        controls=controls,
        cases=cases,
        thresholds=sign * thresholds,
        sensitivities=(len(cases) - missed) / len(cases),
        specificities=cleared / len(controls),
    )


def _sweep(controls: Floats, cases: Floats) -> tuple[Floats, Ints, Ints]:
    """Rising thresholds, with the numbers of cases and of controls below each."""
    values = np.concatenate([np.sort(controls), np.sort(cases)])
    order = values.argsort(kind="stable")  # Merges the two sorted runs.
    values = values[order]
    steps = np.flatnonzero(values[1:] != values[:-1]) + 1
    lower, upper = values[steps - 1], values[steps]
    middles = lower / 2 + upper / 2
    # Two neighbouring doubles have no number between them.
    thresholds = np.concatenate([[-np.inf], np.where(middles > lower, middles, upper), [np.inf]])
    rows_below = np.concatenate([[0], steps, [len(values)]])
    cases_below = np.append(0, np.cumsum(order >= len(controls)))[rows_below]
    return thresholds, cases_below, rows_below - cases_below


def _one_column(values: Any, name: str) -> pd.Series:
    if isinstance(values, pd.Series | pd.Categorical | list) and np.ndim(values) == 1:
        return pd.Series(values)
    return pd.Series(column_or_1d(values, input_name=name))


def _read_predictor(column: pd.Series) -> Floats:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        return np.where(column.isna(), np.nan, column.cat.codes.to_numpy(dtype=float) + 1)
    if column.dtype.kind not in "fiu":
        raise ValueError(f"predictor must be numeric or ordered, not of type {column.dtype}")
    return column.to_numpy(dtype=float, na_value=np.nan)


def _choose_levels(labels: list[str], levels: Any) -> list[int]:
    """The codes of the controls and the cases."""
    if levels is None:
        if len(labels) < 2:
            raise ValueError(f"response must have two classes, but has only {labels}")
        if len(labels) > 2:
            message = f"response has {len(labels)} classes; only {labels[:2]} are used. Set levels"
            warnings.warn(message, stacklevel=3)
        return [0, 1]
    chosen = [as_label(level) for level in levels] if np.ndim(levels) == 1 else []
    if len(chosen) != 2 or len(set(chosen) & set(labels)) != 2:
        raise ValueError(f"levels must be two of the classes {labels}, not {levels!r}")
    return [labels.index(label) for label in chosen]
