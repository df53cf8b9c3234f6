"""The slides' printed numbers: each recipe beside R, and the verdict of each claim."""

import pytest

from parity.audit.slides import RECIPES, SEEDED_RECIPES, SHOWN_SEED, slides_auditor
from parity.checks.claims import check_claims, recipes_of
from parity.datasets import read_table
from parity.reference.bridge import reference
from parity.reference.tolerances import EXACT

AUDITOR = slides_auditor()
LABELS = {"method": "slides' recipes", "dataset": "ISLR"}


@pytest.mark.parametrize("recipe", recipes_of(AUDITOR.publication))
def test_claims(against_r, recipe):
    r = {}
    try:
        if recipe in RECIPES:
            _, r = against_r.side_by_side(
                **LABELS,
                r=reference("slides", recipe),
                python=RECIPES[recipe],
                inputs={"seed": SHOWN_SEED} if recipe in SEEDED_RECIPES else {},
                exact=["first cut", "second cut"],
            )
    finally:
        check_claims(against_r, AUDITOR, recipe, r)


@pytest.mark.parametrize("name", ["Default", "Portfolio", "Hitters"])
def test_the_shipped_tables_are_islrs(against_r, name):
    r = against_r.run(f"ISLR::{name}")
    # Hitters' row names are a column here.
    python = read_table(name.lower()).drop(columns="Player", errors="ignore")
    against_r.compare(name, python=python, r=r.reset_index(drop=True), tolerance=EXACT, **LABELS)
