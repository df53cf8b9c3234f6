"""The ten models over repeated splits, tuned inside each: which conclusions survive."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from parity.audit.thesis.split import SPLIT_SEED
from parity.datasets import LOADERS
from parity.study.preparation import prepare
from parity.study.ranking import corrected_p_value, rank_models
from parity.study.run import fit_study

LEVEL = 0.05
#: The thesis's label for each of the study's models.
LABELS = {
    "ridge": "LR-Ridge",
    "lasso": "LR-Lasso",
    "enet": "LR-Enet",
    "pcr": "LR-PC",
    "pls": "LR-PLS",
    "mars": "MARS",
    "svm": "SVM",
    "rf": "RF",
    "gbm": "GBM",
    "network": "FFNN",
}


@dataclass(frozen=True)
class Conclusion:
    """What the thesis concludes: the `best` models, and risk `factors` read off `cited` models."""

    title: str
    data: str
    train_fraction: float
    best: tuple[str, ...]
    factors: tuple[str, ...]
    cited: tuple[str, ...]
    without: tuple[str, ...] = ()


_PROSTATE_BEST = ("LR-Lasso", "LR-Enet", "RF", "GBM")
CONCLUSIONS = {
    "breast": Conclusion(
        "Breast cancer",
        "breast",
        0.7,
        best=("SVM", "RF", "FFNN"),
        factors=("Cell.size", "Cell.shape", "Bare.nuclei", "Bl.cromatin"),
        cited=("RF", "SVM", "FFNN"),
    ),
    "heart": Conclusion(
        "Heart disease",
        "heart",
        2 / 3,
        best=("LR-PLS", "LR-PC", "LR-Ridge", "LR-Enet"),
        factors=("ca", "Thal", "Exang"),
        cited=("LR-Ridge", "LR-Lasso", "LR-PLS", "LR-Enet"),
    ),
    "prostate": Conclusion(
        "Prostate cancer",
        "prostate",
        2 / 3,
        best=_PROSTATE_BEST,
        factors=("pgg45", "lcavol", "lcp"),
        cited=_PROSTATE_BEST,
    ),
    "prostate_without_pgg45": Conclusion(
        "Prostate cancer without pgg45",
        "prostate",
        2 / 3,
        best=_PROSTATE_BEST,
        factors=("lcavol", "lcp"),
        cited=_PROSTATE_BEST,
        without=("pgg45",),
    ),
}


def repeat_study(
    name: str,
    repeats: int,
    *,
    first: int = 0,
    models: Collection[str] | None = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> dict[str, Any]:
    """Scores and importances on `repeats` splits from number `first` on, as plain data."""
    conclusion = CONCLUSIONS[name]
    x, y = LOADERS[conclusion.data]()
    study = fit_study(
        prepare(x.join(y), str(y.name), positive=1, drop=conclusion.without),
        seed=SPLIT_SEED + first,
        train_fraction=conclusion.train_fraction,
        repeats=repeats,
        models=models,
        n_jobs=n_jobs,
        progress=verbose,
    )
    if study.failures:
        raise RuntimeError(f"models failed on the {name} data: {study.failures}")
    return {
        "n_train": study.n_train,
        "n_test": study.n_test,
        "scores": {
            metric: study.scores(metric).rename(columns=LABELS).to_dict("list")
            for metric in ("accuracy", "sensitivity", "specificity")
        },
        "importances": {
            LABELS[model]: study.importances(model).round(2).to_dict("list")
            for model in study.finished
        },
    }


@dataclass(frozen=True)
class Ranking:
    """A conclusion against `runs`, which `repeat_study` made."""

    conclusion: Conclusion
    runs: dict[str, Any]

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        return pd.DataFrame(self.runs["scores"]["accuracy"])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Best first: `rank_models`' columns, the disease's recalls, and how many each beats."""
        table = rank_models(self.accuracy, self.runs["n_train"], self.runs["n_test"])
        table[["low", "high"]] = table[["low", "high"]].clip(0, 1)
        for metric in ("sensitivity", "specificity"):
            table[metric] = pd.DataFrame(self.runs["scores"][metric]).mean()
        table["beats"] = [sum(self._beats(a, b) for b in table.index) for a in table.index]
        return table

    @cached_property
    def standings(self) -> dict[str, str]:
        """For each model named best: "confirmed" if it beats every model not so named, "beaten" if
        any model beats it, and otherwise "undecided"."""
        rivals = self.accuracy.columns.difference(self.conclusion.best)
        standings = dict.fromkeys(self.conclusion.best, "undecided")
        for model in standings:
            if any(self._beats(other, model) for other in self.accuracy):
                standings[model] = "beaten"
            elif all(self._beats(model, rival) for rival in rivals):
                standings[model] = "confirmed"
        return standings

    @cached_property
    def factors(self) -> pd.DataFrame:
        """How often each predictor is among as many leaders as the thesis names.

        A column per model, then "cited" for the models that the thesis drew on, and "all".
        """
        shares = {}
        for model, values in self.runs["importances"].items():
            importance = pd.DataFrame(values)
            ranks = importance.rank(axis="columns", ascending=False, method="max")
            shares[model] = ((ranks <= len(self.conclusion.factors)) & (importance > 0)).mean()
        table = pd.DataFrame(shares).fillna(0)
        means = {
            "cited": table[list(self.conclusion.cited)].mean(axis=1),
            "all": table.mean(axis=1),
        }
        return table.assign(**means).sort_values("cited", ascending=False, kind="stable")

    def _beats(self, model: str, other: str) -> bool:
        """By the corrected resampled t test, with Bonferroni's allowance for every pair."""
        lead = self.accuracy[model] - self.accuracy[other]
        n_models = self.accuracy.shape[1]
        p_value = corrected_p_value(lead, self.runs["n_train"], self.runs["n_test"])
        return bool(lead.mean() > 0 and p_value < LEVEL / (n_models * (n_models - 1) / 2))
