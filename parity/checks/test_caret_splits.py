"""createFolds and createDataPartition, also under other locales and R's old sampler."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from parity import create_data_partition, create_folds
from parity.checks.caret import splits
from parity.checks.defaults import compare_defaults
from parity.reference.bridge import reference, reference_source

RANDOM = np.random.default_rng(0)
OUTCOMES = {
    "levels out of order": pd.Categorical(RANDOM.choice(["b", "a", "c"], 83), ["c", "a", "b"]),
    "numbers as levels": pd.Categorical(RANDOM.choice([2, 10, 9], 60)),
    "classes smaller than k": pd.Categorical(["a"] * 30 + ["b"] * 3 + ["c"]),
    "fewer rows than folds": pd.Categorical(list("ababab")),
    "text": RANDOM.choice(["no", "Yes", "é"], 50).astype(object),
    "logical": RANDOM.random(41) < 0.3,
    "zero and one": RANDOM.integers(0, 2, 70),
    "numbers": RANDOM.normal(size=97) * 40,
    "few numbers": RANDOM.normal(size=31),
    "close numbers": 1000 + RANDOM.normal(size=90) / 100,
    "tied numbers": RANDOM.poisson(0.8, 120) * 1.0,
}


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("outcome", OUTCOMES)
def test_splits(against_r, outcome, sample_kind):
    inputs = {"y": OUTCOMES[outcome], "seed": 7, "k": 10, "p": 0.7, "sample_kind": sample_kind}
    against_r.side_by_side(
        "createFolds", "simulated", r=reference("caret", "splits"), python=splits, inputs=inputs
    )


def test_defaults(against_r):
    compare_defaults(
        against_r, "createFolds", "caret::createFolds", create_folds, absent=["y", "list"]
    )
    compare_defaults(
        against_r,
        "createFolds",
        "caret::createDataPartition",
        create_data_partition,
        absent=["y", "list"],
        differing={"groups": "R's min(5, length(y)) is applied to our 5."},
    )


LOCALE_IN_R = """
labels <- rep(c("a", "B", "_c", "Z"), 9)
for (y in list(labels, (1:48 - 9)^3)) {
  found <- splits(y, seed = 3, k = 4, p = 0.5)
  cat("[", toString(unlist(c(found$folds, found$partitions))), "]\\n")
}
"""
LOCALE_IN_PYTHON = """
import numpy as np
from parity.checks.caret import splits
for y in ["a", "B", "_c", "Z"] * 9, (np.arange(1, 49) - 9) ** 3:
    found = splits(y, seed=3, k=4, p=0.5)
    print(np.concatenate(found["folds"] + found["partitions"]).tolist())
"""


def test_the_locale_orders_the_strata(against_r, tmp_path):
    against_r.run("NULL")  # Starting R puts its Rscript on the path.
    (tmp_path / "caret.R").write_text(reference_source("caret"), encoding="utf-8")
    (tmp_path / "splits.R").write_text('source("caret.R")' + LOCALE_IN_R)
    commands = [sys.executable, "-c", LOCALE_IN_PYTHON], [shutil.which("Rscript"), "splits.R"]
    in_r = []
    for locale in ("C", "C.UTF-8"):
        settings = {"cwd": tmp_path, "env": os.environ | {"LC_ALL": locale}, "text": True}
        python, r = (
            [np.array(json.loads(line)) for line in output.splitlines()]
            for output in (subprocess.check_output(command, **settings) for command in commands)
        )
        quantity = f"rows under {locale}"
        against_r.compare(quantity, python=python, r=r, method="createFolds", dataset="simulated")
        in_r.append(r[0])
    # The case tests something only if R's own rows for the text depend on the locale.
    assert not np.array_equal(*in_r)
