"""What the thesis's own split shows: the leak in the prostate data, and the disease's recall."""

from dataclasses import dataclass

import pandas as pd

from parity.audit.thesis.recipes import MODELS, SHOWN_SEED, outcome_of, run_recipe
from parity.audit.thesis.split import thesis_split
from parity.datasets import read_table

LEAK = "pgg45"


@dataclass(frozen=True)
class Leak:
    """`accuracy` has a row per model, and the columns "with" and "without" the leak.

    `rows_given_away` counts the rows where pgg45 > 0 equals the outcome, and `majority` is the test
    accuracy of always naming the training rows' larger class.
    """

    rows: int
    rows_given_away: int
    majority: float
    accuracy: pd.DataFrame


def measure_leak() -> Leak:
    split = thesis_split("prostate")
    accuracy = {}
    for label, method in MODELS.items():
        # The printed γ and cost were tuned with the leak, so the SVM is tuned again.
        rerun = "svm_search" if method == "svm" else method
        accuracy[label] = {
            "with": outcome_of(f"prostate.{method}").quantities["accuracy"],
            "without": run_recipe(f"prostate.{rerun}", SHOWN_SEED, LEAK).quantities["accuracy"],
        }
    return Leak(
        rows=len(split.all_y),
        rows_given_away=int(((split.all_x[LEAK] > 0) == split.all_y).sum()),
        majority=float((split.test_y == split.y.mode()[0]).mean()),
        accuracy=pd.DataFrame.from_dict(accuracy, orient="index"),
    )


def disease_recalls(data: str) -> pd.DataFrame:
    """Each model's test scores with the disease as the positive class, and its errors in rows."""
    rows = {label: outcome_of(f"{data}.{method}").quantities for label, method in MODELS.items()}
    table = pd.DataFrame.from_dict(rows, orient="index")[["sensitivity", "specificity", "accuracy"]]
    truth = thesis_split(data).test_y
    return table.loc[list(MODELS)].assign(
        cases=truth.sum(),
        missed=((1 - table["sensitivity"]) * truth.sum()).round().astype(int),
        rows=len(truth),
        wrong=((1 - table["accuracy"]) * len(truth)).round().astype(int),
    )


def repeated_breast_ids() -> int:
    """How many rows of the breast data carry the sample code of an earlier row."""
    return int(read_table("breast")["Id"].duplicated().sum())
