"""What every model takes from base R: sums, the order of levels, labels and contrasts."""

import numpy as np
import pandas as pd
import pytest

from parity import model_matrix
from parity.checks.awkward import LABELS
from parity.checks.splits import factor_split
from parity.rcore import sums
from parity.rcore.factors import as_factor, as_label
from parity.reference.bridge import reference


def summaries(x):
    centres, scales = sums.r_scale(x)
    return {
        "sum": sums.r_sum(x),
        "mean": sums.r_mean(x),
        "sd": sums.r_sd(x),
        "centres": centres,
        "scales": scales,
        "quantiles": sums.r_quantile(x[:, 0], np.arange(11) / 10),
        "labels": [as_label(value) for value in x[0]],
    }


@pytest.mark.parametrize("seed", range(3))
def test_summaries(against_r, seed):
    x = np.random.default_rng(seed).normal(3, size=(997, 25)) * 10.0 ** np.arange(-12, 13)
    x[0] = [float(f"{value:.{1 + seed * 5}g}") for value in x[0]]
    against_r.side_by_side(
        "base R",
        "simulated",
        r=reference("base", "summaries"),
        python=summaries,
        inputs={"x": x},
        exact=["sum", "mean", "sd", "centres", "scales", "quantiles"],
    )


def level_order(labels, locale):
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LC_ALL", locale)
        return {"levels": as_factor(labels).levels}


@pytest.mark.parametrize("locale", ["C", "en_US.UTF-8"])
def test_level_order(against_r, locale):
    rng = np.random.default_rng(0)
    letters = list("aAbBeEéÉèäÄoøØßszZ019 _-.,([<+")
    words = ["".join(rng.choice(letters, rng.integers(1, 5))) for _ in range(400)]
    against_r.side_by_side(
        "base R",
        "simulated",
        r=reference("base", "level_order"),
        python=level_order,
        inputs={"labels": [*LABELS, *words], "locale": locale},
    )


def design(x):
    return {"design": model_matrix(x)}


@pytest.mark.parametrize("n_levels", [2, 3, 5, 12])
def test_contrasts(against_r, n_levels):
    x = factor_split().x
    x["grade"] = pd.Categorical(np.arange(len(x)) % n_levels, ordered=True)
    x["old"] = x["Age"] > 55
    x["site"] = np.resize(LABELS[:5], len(x))
    against_r.side_by_side(
        "base R", "factors", r=reference("base", "design"), python=design, inputs={"x": x}
    )
