"""lm, glm and selection on awkward data, with formulas drawn at random."""

import numpy as np
import pandas as pd
import pytest

from parity import regsubsets
from parity.checks.awkward import awkward_data
from parity.checks.test_linear import check, design, fit_model, generalised_model, linear_model
from parity.checks.test_selection import (
    METHODS,
    check_subsets,
    check_tied_subsets,
    stepwise,
    subsets,
)
from parity.reference.bridge import reference
from parity.reference.tolerances import LM_PERFECT_FIT

pytestmark = pytest.mark.filterwarnings("ignore")


def random_terms(rng, names, depth):
    if depth == 0:
        return str(rng.choice(names))
    left, right = (random_terms(rng, names, rng.integers(depth)) for _ in range(2))
    shape = rng.choice(
        ["{} + {}", "{} + {}", "{} * {}", "{}:{}", "{}/{}", "{} %in% {}", "({} + {})^2"]
    )
    return f"({shape.format(left, right)})"


def draw(trial_seed, classes=0, without=()):
    rng = np.random.default_rng(trial_seed)
    data = awkward_data(rng, classes=classes, without=without)
    names = list(data.x.columns)
    chosen = rng.choice(names[:2] + names[-3:], 3).tolist()
    formula = f"y ~ {chosen[0]} {rng.choice(['+', '*'])} {chosen[1]} + {chosen[2]}"
    inputs = {
        "formula": ("y ~ ." if rng.random() < 0.5 else formula)
        + (" - 1" if rng.random() < 0.2 else ""),
        "data": data.x.assign(y=data.y),
        "weights": data.weights if rng.random() < 0.4 else None,
    }
    return rng, data, inputs


def test_formula_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    data = pd.DataFrame(rng.normal(size=(60, 3)), columns=["y", "a", "b c"])
    data["f"], data["l"] = rng.choice(["p", "Q", "r"], 60), rng.random(60) < 0.5
    data["o"] = pd.Categorical(rng.integers(3, size=60), ordered=True)
    names = ["a", "`b c`", "f", "l", "o", "poly(a, 2)"]
    formula = "y ~ " + rng.choice(["", "", "0 + ", ". + "]) + random_terms(rng, names, 3)
    formula += rng.choice(["", "", " - 1", " + .", f" - {random_terms(rng, names, 1)} + a:f"])
    check(against_r, design, "trial", formula=formula, data=data)


def undetermined(against_r, inputs):
    """If rounding decides R's tests, compare what it does not decide, and return True.

    That is so when the residuals are rounding noise, or when a fitted probability is within 1e-7
    of 0 or 1: the classes are then separated, and the estimates diverge.
    """
    model = {name: inputs.get(name) for name in ("formula", "data", "family", "weights")}
    theirs = reference("linear", "fit_quality")(**model)
    if theirs is None or not theirs["undetermined"]:
        return False
    fit = fit_model(**model)
    ours = {"fitted": fit.fitted_values, "rank": fit.rank}
    against_r.compare(
        "fit",
        python=ours,
        r={name: theirs[name] for name in ours},
        tolerance=LM_PERFECT_FIT,
        method="glm" if model["family"] else "lm",
        dataset="trial",
    )
    return True


def test_lm_trial(against_r, trial_seed):
    _, data, inputs = draw(trial_seed)
    if not undetermined(against_r, inputs):
        check(against_r, linear_model, "trial", may_refuse=True, new_data=data.new_x, **inputs)


def test_glm_trial(against_r, trial_seed):
    rng, data, inputs = draw(trial_seed, classes=2)
    inputs |= {"family": str(rng.choice(["binomial", "quasibinomial"])), "new_data": data.new_x}
    if not undetermined(against_r, inputs):
        check(against_r, generalised_model, "trial", may_refuse=True, **inputs)


def test_step_trial(against_r, trial_seed):
    rng, _, inputs = draw(trial_seed, without=["wide"])
    inputs |= {"direction": str(rng.choice(["both", "backward"])), "k": rng.choice([2.0, 4.0])}
    if not undetermined(against_r, inputs):
        check(against_r, stepwise, "trial", "step", may_refuse=True, **inputs)


def test_subsets_trial(against_r, trial_seed):
    rng, _, inputs = draw(trial_seed, without=["wide"])
    inputs["formula"] = "y ~ ."
    options = {"method": str(rng.choice(METHODS)), "nvmax": int(rng.integers(2, 7))}
    x = against_r.run("model.matrix(y ~ ., data)", data=inputs["data"])
    if len(x) == 0:
        with pytest.raises(ValueError, match="every row has a missing value"):
            regsubsets(**inputs, **options)
    elif reference("subsets", "is_determined")(**inputs, nvmax=options["nvmax"]):
        check_subsets(against_r, subsets, "trial", **inputs, **options)
    else:
        check_tied_subsets(against_r, "trial", inputs, options)
