"""The thesis's three data sets. `fixtures/data/README.md` gives their origins and terms."""

from importlib.resources import files

import pandas as pd


def read_table(name: str) -> pd.DataFrame:
    """One of the shipped tables, whole and as stored."""
    with (files("parity.fixtures") / "data" / f"{name}.csv").open("rb") as stream:
        return pd.read_csv(stream, float_precision="round_trip")


def load_breast() -> tuple[pd.DataFrame, pd.Series]:
    """Wisconsin breast cancer: 683 × 9. y is 1 for the 239 malignant tumours."""
    table = read_table("breast")
    return _split(table.drop(columns=["Id", "Class"]), table["Class"] == "malignant", "malignant")


def load_heart() -> tuple[pd.DataFrame, pd.Series]:
    """Cleveland heart disease: 297 × 13. y is 1 for the 137 patients with the disease."""
    table = read_table("heart")
    return _split(table.drop(columns="num"), table["num"] > 0, "disease")


def load_prostate() -> tuple[pd.DataFrame, pd.Series]:
    """Stamey's prostate cancer: 97 × 8. y is 1 for the 62 Gleason scores above 6.

    The predictor pgg45 gives y away: it is positive exactly when the score is above 6.
    """
    table = read_table("prostate")
    return _split(table.drop(columns="gleason"), table["gleason"] > 6, "high_grade")


def _split(
    predictors: pd.DataFrame, is_case: pd.Series, name: str
) -> tuple[pd.DataFrame, pd.Series]:
    # One block of doubles, which pandas hands to a model without gathering columns.
    block = pd.DataFrame(predictors.to_numpy(dtype=float), columns=predictors.columns)
    return block, is_case.astype(int).rename(name)


LOADERS = {"breast": load_breast, "heart": load_heart, "prostate": load_prostate}
#: How many rows the thesis trains on.
TRAINING_ROWS = {"breast": 478, "heart": 198, "prostate": 64}
