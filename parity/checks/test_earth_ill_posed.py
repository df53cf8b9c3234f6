"""The cause of each of earth's known differences.

In each case R's own answer rests on something that is zero in exact arithmetic.
"""

import numpy as np
import pandas as pd
import pytest

from parity.checks.mars import mars
from parity.checks.mars_ill_posed import compare_or_explain
from parity.checks.trials.test_earth import draw
from parity.datasets import load_prostate
from parity.reference import tolerances
from parity.reference.bridge import reference

pytestmark = pytest.mark.filterwarnings("ignore:.*glm")


def in_r(x, y, **options):
    return reference("earth", "earth_fit")(x=x, y=y, new_x=x, seed=1, **options)


def cause(against_r, dataset, x, y, **options):
    return compare_or_explain(against_r, dataset, x=x, y=y, new_x=x, seed=1, **options)


def test_r_keeps_idle_terms_in_a_perfect_fit(against_r):
    x, y = load_prostate()
    theirs, ours = in_r(x, y), mars(x, y)
    assert np.abs(theirs["fitted"].ravel() - y).max() < 1e-12
    idle = np.abs(theirs["coefficients"].ravel()) < 1e-12
    assert idle.any()
    assert (theirs["selected"][~idle] - 1).tolist() == ours.selected_terms_.tolist()
    assert cause(against_r, "prostate", x, y) is tolerances.EARTH_PERFECT_FIT


def test_huge_units_spoil_rs_search(against_r):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.uniform(0, 100, (300, 5))).add_prefix("x")
    y = np.sin(x["x0"] * x["x1"] / 3000) + (x["x2"] / 100 - 0.5) ** 2 + rng.normal(size=300) / 20
    # A power of two rescales every value exactly.
    huge = x * 2.0**30
    assert in_r(huge, y, degree=2)["rsq"] != pytest.approx(in_r(x, y, degree=2)["rsq"], abs=1e-6)
    assert mars(huge, y, degree=2).rsq_ == pytest.approx(mars(x, y, degree=2).rsq_, abs=1e-12)
    assert cause(against_r, "simulated", x, y, degree=2) is None
    assert cause(against_r, "simulated", huge, y, degree=2) is tolerances.EARTH_HUGE_TERMS


def test_r_picks_either_of_two_equal_terms(against_r):
    rng = np.random.default_rng(0)
    cases = []
    for a in rng.normal(size=(12, 80)):
        y = pd.Series(np.abs(a) + rng.normal(size=80) / 2)
        cases.append((pd.DataFrame({"a": a, "tripled": 3 * a}), y))
    by_choice = {in_r(x, y, nk=3)["dirs"][1].argmax(): (x, y) for x, y in cases}
    assert cause(against_r, "simulated", *by_choice[0], nk=3) is None
    assert cause(against_r, "simulated", *by_choice[1], nk=3) is tolerances.EARTH_TIED_TERMS


def test_r_searches_two_equal_parents_in_either_order(against_r):
    """The case is rare; the random trials found this one."""
    trial = draw(3301)
    x, y = trial["x"], trial["y"]
    options = {name: trial[name] for name in ("degree", "newvar.penalty")}
    nudged = [x.assign(x1=x["x1"] * (1 + k * 2.0**-50)) for k in range(20)]
    assert len({tuple(in_r(x, y, **options)["terms"]) for x in nudged}) > 1
    assert len({tuple(mars(x, y, **options).dirs_.index) for x in nudged}) == 1
    assert cause(against_r, "simulated", x, y, **options) in (None, tolerances.EARTH_TIED_PARENTS)


def test_separation_magnifies_rounding_in_the_refit(against_r):
    iris = against_r.run("iris")
    x, y = iris.drop(columns="Species"), iris["Species"]
    moved = against_r.run(
        """
        basis <- earth::earth(x, model.matrix(~ y - 1))$bx
        refit <- function(rows) sapply(levels(y), function(class) {
          suppressWarnings(coef(glm.fit(basis[rows, ], y[rows] == class, family = binomial())))
        })
        max(abs(refit(1:150) - refit(150:1))) / max(abs(refit(1:150)))
        """,
        x=x,
        y=y,
    )
    assert moved > 1e-10, "reversing the rows should move R's coefficients far beyond rounding"
    assert cause(against_r, "iris", x, y) in (None, tolerances.EARTH_SEPARATED)


def test_r_picks_either_of_two_equally_likely_classes(against_r):
    rng = np.random.default_rng(0)
    cases = [
        (pd.DataFrame({"a": np.arange(n)}), pd.Series(rng.permutation(n) % 2, dtype="category"))
        for n in range(10, 50, 2)
    ]
    by_choice = {in_r(x, y, nk=1)["labels"][0]: (x, y) for x, y in cases}
    assert set(by_choice) == {"0", "1"}
    assert cause(against_r, "simulated", *by_choice["1"], nk=1) in (
        None,
        tolerances.EARTH_TIED_CLASSES,
    )
