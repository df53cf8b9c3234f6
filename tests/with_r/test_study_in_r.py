"""The study's R script, and --with-r."""

import json
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd

from parity.checks.splits import factor_split
from parity.reference import bridge
from parity.study.learners import LEARNERS
from tests.test_study import HEART, command, written


def test_the_script_gives_the_same_numbers(tmp_path):
    split = factor_split()
    frame = split.x.rename(columns={"ca": 'é"`\\); q()'})
    frame["disease"] = split.y.map({0: 'süß "no"', 1: "Ill\\"})
    done = command(
        tmp_path, frame, "--models", "lasso,pls,rf", "--repeats", "2", "--jobs", "1", out="a b"
    )
    assert done.exit_code == 0
    bridge.start()  # Puts this environment's Rscript on the path.
    script = ["Rscript", tmp_path / "a b" / "study.R"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    in_r = {line.split()[0]: line.split()[1:] for line in printed.splitlines()[1:]}
    for model in json.loads(written(tmp_path, "study.json", "a b"))["models"]:
        ours = [model[metric] for metric in ("accuracy", "sensitivity", "specificity", "auc")]
        np.testing.assert_allclose(np.array(in_r[model["name"]], float), ours, atol=1e-6)
    ours, theirs = (
        pd.read_csv(tmp_path / "a b" / f) for f in ("predictions.csv", "r_predictions.csv")
    )
    assert (ours["rf"] == 'süß "no"').tolist() == (theirs["rf"] == 2).tolist()


def test_a_disagreement_makes_the_exit_code_non_zero(tmp_path, monkeypatch):
    options = ["--models", "lasso", "--jobs", "1", "--with-r"]
    assert command(tmp_path, HEART, *options).exit_code == 0
    monkeypatch.setitem(LEARNERS, "lasso", replace(LEARNERS["lasso"], tune=LEARNERS["ridge"].tune))
    done = command(tmp_path, HEART, *options, out="wrong")
    assert done.exit_code == 1 and "lasso, tuning.lambda: 1 of 1 differ" in done.output
    assert "This run failed" in written(tmp_path, "study.html", "wrong")
