"""The computations behind the numbers in Karl Ho's slides; `reference_r/slides.R` has R's."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd

from parity.audit.claims import read_publication
from parity.audit.verdicts import FEWEST_SEEDS, Auditor, Quantities, Spread
from parity.datasets import read_table
from parity.metrics.confusion import confusion_matrix
from parity.models.glmnet import GlmnetClassifier
from parity.models.lda import LdaClassifier
from parity.models.linear import glm
from parity.models.tree import TreeRegressor
from parity.rcore.arrays import Floats, Ints
from parity.rcore.random import RRandom
from parity.rcore.sums import r_quantile
from parity.selection.bootstrap import boot

#: The slides give no seed. Python and R are shown side by side under this one.
SHOWN_SEED = 1
SEEDED_RECIPES = ("selection", "bootstrap")
#: R's summary prints smaller p-values as this bound.
_LEAST_P_VALUE = 2e-16


def slides_auditor() -> Auditor:
    return Auditor(read_publication("slides"), compute, spread)


def compute(recipe: str) -> Quantities:
    return RECIPES[recipe]()


def spread(recipe: str) -> Spread:
    """Each quantity under each seed; empty for a recipe that draws nothing."""
    if recipe not in SEEDED_RECIPES:
        return {}
    runs = [RECIPES[recipe](seed) for seed in range(1, FEWEST_SEEDS + 1)]
    return {name: [run[name] for run in runs] for name in runs[0]}


def _counts() -> Quantities:
    table = read_table("default")
    counts = pd.crosstab(table["student"], table["default"])
    quantities = {"default rate": counts["Yes"].sum() / len(table)}
    for student, row in counts.iterrows():
        quantities |= {f"student {student}, default {label}": n for label, n in row.items()}
        quantities[f"student {student}, rate"] = row["Yes"] / row.sum()
    return quantities


def _logistic(formula: str) -> Quantities:
    table = glm(formula, read_table("default"), family="binomial").coefficient_table
    quantities: dict[str, float | str] = {}
    for term, estimate, error, z, p in table.itertuples():
        shown_p = f"<{_LEAST_P_VALUE}" if p < _LEAST_P_VALUE else p
        cells = {"estimate": estimate, "error": error, "z": z, "p": shown_p}
        quantities |= {f"{term} {name}": value for name, value in cells.items()}
    return quantities


def _discriminant() -> Quantities:
    table = read_table("default")
    x, defaulted = table[["balance", "student"]], table["default"] == "Yes"
    predicted = LdaClassifier(random_state=SHOWN_SEED).fit(x, defaulted).predict(x)
    confusion = confusion_matrix(predicted=predicted, reference=defaulted, positive=True)
    (right_no, missed), (false_alarms, found) = np.asarray(confusion.table)
    return {
        "false alarms": false_alarms,
        "missed": missed,
        "found": found,
        "defaulters": missed + found,
        "others": right_no + false_alarms,
        "rows": len(table),
        "error": 1 - confusion.accuracy,
        "sensitivity": confusion.sensitivity,
        "specificity": confusion.specificity,
    }


def _salary_tree() -> Quantities:
    players = read_table("hitters").dropna(subset="Salary")
    tree = TreeRegressor().fit(players[["Years", "Hits"]], np.log(players["Salary"]))
    splits = tree.prune(best=3).frame_.query("var != '<leaf>'")
    quantities: dict[str, float | str] = {}
    for place, split in zip(("first", "second"), splits.itertuples(), strict=True):
        quantities[f"{place} variable"] = split.var
        quantities[f"{place} cut"] = float(split.cutleft.removeprefix("<"))
    return quantities


def _selection(seed: int = SHOWN_SEED) -> Quantities:
    """Five-fold errors on pure noise, with the predictors chosen outside and inside the folds."""
    noise = RRandom(seed).rnorm(50 * 5000).reshape(50, 5000, order="F")
    labels, folds = np.arange(50) % 2, np.arange(50) % 5

    def most_correlated(rows: Ints) -> Ints:
        x, y = noise[rows], labels[rows]
        strengths = np.abs((y - y.mean()) @ x) / x.std(axis=0)
        return np.sort(np.argsort(-strengths)[:100])

    def error(choose: Callable[[Ints], Ints]) -> float:
        mistakes = 0
        for fold in range(5):
            held_out = folds == fold
            x = noise[:, choose(np.flatnonzero(~held_out))]
            ridge = GlmnetClassifier(alpha=0, lambdas=[1]).fit(x[~held_out], labels[~held_out])
            mistakes += np.sum(ridge.predict(x[held_out]) != labels[held_out])
        return mistakes / len(labels)

    from_all_rows = most_correlated(np.arange(50))
    return {"outside": error(lambda rows: from_all_rows), "inside": error(most_correlated)}


def _odds() -> Quantities:
    probability = Fraction(1, 5)
    return {"odds": str(probability / (1 - probability)), "e": np.e}


def _safest_share(variance_x: float, variance_y: float, covariance: float) -> float:
    """The share of asset X that gives the portfolio its least variance."""
    return (variance_y - covariance) / (variance_x + variance_y - 2 * covariance)


def _population() -> Quantities:
    return {"share": _safest_share(1, 1.25, 0.5)}


def _estimate_share(returns: Floats, rows: Ints) -> float:
    sample = returns[rows]
    sums = sample.sum(axis=0)
    # The divisor of the covariances cancels.
    (xx, xy), (_, yy) = (sample.T @ sample - sums * sums[:, None] / len(rows)).tolist()
    return _safest_share(xx, yy, xy)


def _bootstrap(seed: int = SHOWN_SEED) -> Quantities:
    shares = boot(read_table("portfolio").to_numpy(), _estimate_share, R=1000, random_state=seed)
    low, high = r_quantile(shares.t[:, 0], [0.05, 0.95])
    return {"standard error": shares.std_error[0], "5% quantile": low, "95% quantile": high}


RECIPES: dict[str, Callable[..., Quantities]] = {
    "counts": _counts,
    "logistic_balance": partial(_logistic, "default ~ balance"),
    "logistic_student": partial(_logistic, "default ~ student"),
    "logistic_all": partial(_logistic, "default ~ balance + income + student"),
    "discriminant": _discriminant,
    "salary_tree": _salary_tree,
    "odds": _odds,
    "selection": _selection,
    "population": _population,
    "bootstrap": _bootstrap,
}
