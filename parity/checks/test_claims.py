"""The thesis's printed results: each recipe beside R, and the verdict of each claim."""

import os

import pytest

from parity.audit.thesis.audit import thesis_auditor
from parity.audit.thesis.recipes import SHOWN_SEED, outcome_of
from parity.checks.claims import check_claims, recipes_of
from parity.datasets import LOADERS
from parity.reference.bridge import reference
from parity.reference.h2o import require_h2o

AUDITOR = thesis_auditor()
COMPUTED = AUDITOR.publication.computed_recipes
#: How many rows of each table of five networks h2o refits. It takes seconds over each.
NETWORKS = int(os.environ.get("PARITY_NETWORKS", 1))


def comparable(quantities):
    """Numbers as doubles, and a list of names as one text, as thesis.R gives it."""
    return {
        name: ", ".join(v) if isinstance(v, list) else v if isinstance(v, str) else float(v)
        for name, v in quantities.items()
    }


@pytest.mark.parametrize("recipe", COMPUTED)
def test_recipe(against_r, recipe):
    data, _, method = recipe.partition(".")
    if method == "network":
        require_h2o()
    x, y = LOADERS[data]()
    in_r = reference("thesis", "run_recipe")
    r = comparable(in_r(recipe=method, data=data, x=x, y=y, seed=SHOWN_SEED, networks=NETWORKS))
    python = comparable(outcome_of(recipe).quantities)
    try:
        against_r.compare(method, python=python, r=r, method="thesis recipes", dataset=data)
    finally:
        check_claims(against_r, AUDITOR, recipe, r)


@pytest.mark.parametrize("name", [r for r in recipes_of(AUDITOR.publication) if r not in COMPUTED])
def test_claims_without_a_recipe(against_r, name):
    check_claims(against_r, AUDITOR, name, {})
