"""The suite can fail: faults planted in the linear models are caught and named."""

from dataclasses import replace

import numpy as np
import pytest

from parity.checks import test_linear, test_pcr, test_selection
from parity.checks.splits import thesis_split
from parity.models.linear import design
from parity.models.pcr import components
from parity.reference.referee import Referee
from parity.selection.stepwise import search
from parity.selection.subsets import fit


def test_n_for_n_minus_one_is_caught(monkeypatch):
    decompose = components.decompose

    def biased(values, *rest, **options):
        pca = decompose(values, *rest, **options)
        return replace(pca, sdev=pca.sdev * np.sqrt(1 - 1 / len(values)))

    monkeypatch.setattr(components, "decompose", biased)
    with pytest.raises(AssertionError, match=r"sdev: \d+ of 13 differ, first at \[0\]"):
        test_pcr.test_components_with_their_signs(Referee(), thesis_split("heart"), {})


def test_treatment_contrasts_for_an_ordered_factor_are_caught(monkeypatch):
    monkeypatch.setitem(design.CONTRASTS, "contr.poly", design.CONTRASTS["contr.treatment"])
    with pytest.raises(AssertionError, match=r"coefficients: .* \(\(Intercept\)\)"):
        test_linear.test_formulas(Referee(), "chol ~ slope", missing=False)


def test_a_search_that_ignores_marginality_is_caught(monkeypatch):
    monkeypatch.setattr(search, "droppable_terms", lambda formula, lower: list(formula.terms))
    with pytest.raises(AssertionError, match="steps: "):
        test_selection.test_step_options(
            Referee(), None, {"formula": "y ~ (age + sex + bp + peak)^2"}
        )


def test_a_backward_search_in_the_wrong_order_is_caught(monkeypatch):
    order = fit.backward_order
    monkeypatch.setattr(fit, "backward_order", lambda *problem: order(*problem)[::-1])
    with pytest.raises(AssertionError, match=r"which: \d+ of \d+ differ, first at \[0, "):
        test_selection.test_subsets(Referee(), thesis_split("heart"), "backward")
