"""The study's ten tuned models, each against the R script that a reviewer would run."""

import pandas as pd
import pytest

from parity.checks.splits import factor_split, iris_split, regression_split
from parity.study.in_r import compare_fit
from parity.study.learners import LEARNERS
from parity.study.preparation import prepare
from parity.study.run import fit_study

SEVERAL = [name for name, learner in LEARNERS.items() if learner.takes_several_classes]


@pytest.mark.parametrize(
    ("make_split", "model"),
    [(split, model) for split in (factor_split, regression_split) for model in LEARNERS]
    + [(iris_split, model) for model in SEVERAL if model != "network"],
)
def test_study(against_r, make_split, model):
    split = make_split()
    data = prepare(pd.concat([split.x, split.y], axis="columns"), split.y.name)
    study = fit_study(data, models=[model], seed=7)
    compare_fit(against_r, study, study.fits[0], split.name)
