"""A finished study, and the scores that follow from its predictions."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from parity.metrics.confusion import confusion_matrix
from parity.metrics.roc import Roc, roc
from parity.rcore.arrays import Array, Ints
from parity.study.learners import LEARNERS
from parity.study.preparation import Prepared
from parity.study.ranking import rank_models

METRICS = {
    "two classes": ("accuracy", "sensitivity", "specificity", "auc"),
    "several classes": ("accuracy", "kappa"),
    "continuous": ("rmse", "mae", "r_squared"),
}
_RANGES = {"kappa": (-1, 1), "rmse": (0, None), "mae": (0, None), "r_squared": (None, 1)}


@dataclass(frozen=True)
class Split:
    """Row positions, and the seed from which they and every model on them start."""

    seed: int
    train: Ints
    test: Ints


@dataclass(frozen=True)
class Fit:
    """One tuned model on one split, as plain data. With an `error`, the rest is empty."""

    model: str
    split: int
    #: Class codes from 0, or numbers.
    predicted: list[float] = field(default_factory=list)
    probabilities: list[list[float]] = field(default_factory=list)
    tuning: dict[str, Any] = field(default_factory=dict)
    #: The tuning curve by column: the option, optionally a second one, then the score.
    profile: dict[str, list[Any]] = field(default_factory=dict)
    #: From 0 to 100, by column of the model matrix.
    importance: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True)
class Study:
    """What `parity.run_study` returns.

    Attributes
    ----------
    left_out : dict
        Models that do not support this target, with the reason.
    parity : list of dict or None
        The comparisons with R, if it was run.
    """

    data: Prepared
    train_fraction: float
    splits: list[Split]
    fits: list[Fit]
    left_out: dict[str, str]
    parity: list[dict[str, Any]] | None = None

    @property
    def n_train(self) -> int:
        return len(self.splits[0].train)

    @property
    def n_test(self) -> int:
        return len(self.splits[0].test)

    @property
    def metrics(self) -> tuple[str, ...]:
        """The first one ranks the models."""
        return METRICS[self.data.task]

    @cached_property
    def failures(self) -> dict[str, str]:
        """Each model that failed on any split, with its first error. These are not ranked."""
        return {fit.model: fit.error for fit in reversed(self.fits) if fit.error}

    @cached_property
    def finished(self) -> dict[str, list[Fit]]:
        """Each other model's fits, by split."""
        names = dict.fromkeys(fit.model for fit in self.fits if fit.model not in self.failures)
        return {name: [fit for fit in self.fits if fit.model == name] for name in names}

    @cached_property
    def models(self) -> list[dict[str, Any]]:
        """The leaderboard, best first: each metric with its 95% interval, where it has one."""
        rows = {name: {"name": name, "title": LEARNERS[name].title} for name in self.finished}
        entries: dict[str, dict[str, Any]] = {}
        for name, row in rows.items():
            blank = dict.fromkeys(METRICS["two classes"])
            entries[name] = row | blank | self._scores[name].mean().to_dict()
            entries[name] |= {"intervals": {}, "tuning": self.finished[name][0].tuning}
        if len(self.splits) == 1:
            for name, entry in entries.items():
                entry["intervals"] = self._intervals(self.finished[name][0])
        elif entries:
            self._add_ranking(entries)
        sign = 1 if self.data.task == "continuous" else -1
        return sorted(entries.values(), key=lambda entry: sign * entry[self.metrics[0]])

    @property
    def leaderboard(self) -> pd.DataFrame:
        return pd.DataFrame(self.models, columns=["name", *self.metrics]).set_index("name")

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """A row per split and test row: the truth, and each model's prediction."""
        blocks = []
        for index, split in enumerate(self.splits):
            observed = self.data.y.iloc[split.test]
            block = {"split": index + 1, "row": list(observed.index), "observed": observed.array}
            for name, fits in self.finished.items():
                block |= self._prediction_columns(name, fits[index])
            blocks.append(pd.DataFrame(block))
        return pd.concat(blocks, ignore_index=True)

    def scores(self, metric: str) -> pd.DataFrame:
        """A row per split and a column per model."""
        return pd.DataFrame({name: table[metric] for name, table in self._scores.items()})

    def importances(self, model: str) -> pd.DataFrame:
        """A row per split and a column per predictor, from 0 to 100."""
        return pd.DataFrame([fit.importance for fit in self.finished[model]]).fillna(0.0)

    def cases_and_risks(self, fit: Fit) -> tuple[Array, Array]:
        """For each test row, whether it is positive, and the model's probability of that."""
        positive = self.data.classes.index(str(self.data.positive))
        return self._observed(fit) == positive, np.array(fit.probabilities)[:, positive]

    def roc(self, *fits: Fit) -> Roc:
        """The curve of these fits' test rows, pooled."""
        cases, risks = map(np.concatenate, zip(*map(self.cases_and_risks, fits), strict=True))
        return roc(response=cases, predictor=risks, levels=[False, True], direction="<")

    @cached_property
    def _scores(self) -> dict[str, pd.DataFrame]:
        return {n: pd.DataFrame(map(self._score, fits)) for n, fits in self.finished.items()}

    def _observed(self, fit: Fit) -> Array:
        y = self.data.y.cat.codes if self.data.classes else self.data.y
        return y.to_numpy()[self.splits[fit.split].test]

    def _confusion(self, fit: Fit) -> Any:
        predicted, reference = (
            pd.Categorical.from_codes(codes, self.data.classes)
            for codes in (fit.predicted, self._observed(fit))
        )
        return confusion_matrix(
            predicted=predicted, reference=reference, positive=self.data.positive
        )

    def _score(self, fit: Fit) -> dict[str, float]:
        if self.data.task == "continuous":
            observed = self._observed(fit)
            errors = observed - fit.predicted
            mse = np.mean(errors**2)
            r_squared = 1 - mse / observed.var()
            return {"rmse": np.sqrt(mse), "mae": np.abs(errors).mean(), "r_squared": r_squared}
        table = self._confusion(fit)
        return {m: self.roc(fit).auc if m == "auc" else getattr(table, m) for m in self.metrics}

    def _intervals(self, fit: Fit) -> dict[str, tuple[float, float]]:
        """On one split: Clopper and Pearson's for the shares, DeLong's for the AUC."""
        from scipy.stats import binomtest

        if self.data.task == "continuous":
            return {}
        intervals = {"accuracy": tuple(self._confusion(fit).accuracy_interval)}
        if self.data.task == "two classes":
            right, cases = self._observed(fit) == fit.predicted, self.cases_and_risks(fit)[0]
            for metric, hits in (("sensitivity", right[cases]), ("specificity", right[~cases])):
                intervals[metric] = tuple(binomtest(int(hits.sum()), len(hits)).proportion_ci())
            intervals["auc"] = self.roc(fit).auc_interval()
        return intervals

    def _add_ranking(self, entries: dict[str, dict[str, Any]]) -> None:
        for metric in self.metrics:
            ranking = rank_models(
                self.scores(metric), self.n_train, self.n_test, lower_is_better=metric == "rmse"
            )
            limits = ranking[["low", "high"]].clip(*_RANGES.get(metric, (0, 1)))
            for name, entry in entries.items():
                entry["intervals"][metric] = tuple(limits.loc[name])
                entry.setdefault("p_value_against_best", ranking.loc[name, "p_value"])

    def _prediction_columns(self, name: str, fit: Fit) -> dict[str, Any]:
        classes = self.data.classes
        if not classes:
            return {name: fit.predicted}
        columns = {name: pd.Categorical.from_codes(fit.predicted, classes)}
        for label, column in zip(classes, np.transpose(fit.probabilities), strict=True):
            if self.data.positive in (None, label):
                columns[f"{name}: P({label})"] = column
        return columns
