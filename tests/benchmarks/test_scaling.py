"""Compilation, start-up, a second core, and more rows."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

import parity
from tests.benchmarks.conftest import fastest
from tests.benchmarks.inputs import simulated
from tests.test_properties import LONG_FITS, interrupt_a_long_fit

MODELS = {
    "glmnet": "GlmnetCVClassifier(random_state=1)",
    "earth": "EarthClassifier(degree=2)",
    "forest": "RandomForestClassifier(ntree=50, random_state=1)",
    "gbm": "GbmClassifier(random_state=1)",
    "ksvm": "KsvmClassifier(random_state=1)",
    "network": "DeepLearningClassifier(hidden=[20], epochs=3, seed=1)",
}
R_FITS = {
    "glmnet": "glmnet::cv.glmnet(x, y, family = 'binomial')",
    "earth": "earth::earth(x, y, degree = 2, glm = list(family = binomial))",
    "forest": "randomForest::randomForest(x, factor(y), ntree = 50)",
    "gbm": "gbm::gbm.fit(x, y, shrinkage = 0.1, verbose = FALSE)",
}
# Both load their code on a few rows, then reset the peak that Linux records.
PYTHON_PEAK = """
import re, pandas, parity
x = pandas.read_csv("tall.csv").to_numpy(); x, y = x[:, :-1].copy(), x[:, -1].copy()
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
model = parity.{}.fit(x[:300], y[:300])
open("/proc/self/clear_refs", "w").write("5"); before = peak()
model.fit(x, y); print(peak() - before)
"""
R_PEAK = """
x <- as.matrix(read.csv('tall.csv')); y <- x[, 31]; x <- x[, -31]; fit <- function(x, y) {}
peak <- function() read.dcf('/proc/self/status', 'VmHWM') |> sub(pattern = ' kB', replacement = '')
invisible(list(fit(x[1:300, ], y[1:300]), gc())); cat(5, file = '/proc/self/clear_refs')
before <- as.numeric(peak()); model <- fit(x, y); cat(as.numeric(peak()) - before)
"""


def seconds_of(command, **environment):
    began = time.perf_counter()
    subprocess.run(command, check=True, env=os.environ | environment, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def test_help(other_rows):
    command = [Path(sys.executable).with_name("parity"), "--help"]
    other_rows.append(("seconds to start", "parity --help", seconds_of(command)))


@pytest.mark.parametrize("name", MODELS)
def test_first_fit(other_rows, tmp_path, name):
    code = f"import parity; X, y = parity.datasets.load_heart(); parity.{MODELS[name]}.fit(X, y)"
    for measure in ("compiling", "once compiled"):
        seconds = seconds_of([sys.executable, "-c", code], NUMBA_CACHE_DIR=str(tmp_path))
        other_rows.append((f"seconds to a first fit, {measure}", name, seconds))


@pytest.mark.parametrize("name", [name for name in MODELS if name != "ksvm"])
def test_ten_times_the_rows(other_rows, name):
    model = eval(f"parity.{MODELS[name]}", {"parity": parity})
    with threadpool_limits(1):
        small, large = (simulated(n, 20)[::2] for n in (5_000, 50_000))
        model.fit(*small)
        ratio = fastest(lambda: model.fit(*large)) / fastest(lambda: model.fit(*small))
    other_rows.append(("time for 50,000 rows over 5,000", name, ratio))


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("cv.glmnet", parity.GlmnetCVClassifier(random_state=1)),
        ("gbm, 10 folds", parity.GbmClassifier(n_trees=200, cv_folds=10, random_state=1)),
        ("Train, rf", parity.Train(method="rf", method_options={"ntree": 10}, random_state=1)),
    ],
)
def test_two_cores(other_rows, name, model):
    x, _, y = simulated(20_000 if name == "cv.glmnet" else 8_000, 30)
    with threadpool_limits(1):
        model.fit(x[:200], y[:200])
        one, two = (fastest(lambda n=n: model.set_params(n_jobs=n).fit(x, y)) for n in (1, 2))
    other_rows.append(("speed-up on two cores", name, one / two))


def test_ctrl_c(other_rows):
    slowest = max(interrupt_a_long_fit(name)[2] for name in LONG_FITS)
    other_rows.append(("seconds to stop on Ctrl-C", "slowest of forest, gbm, network", slowest))


@pytest.mark.parametrize("name", R_FITS)
def test_memory(other_rows, tmp_path, name):
    """How far a fit on the tall input raises the process's peak, on each side."""
    x, _, y = simulated(20_000, 30)
    x.assign(y=y).to_csv(tmp_path / "tall.csv", index=False)
    for side, command in (
        ("Python", [sys.executable, "-c", PYTHON_PEAK.format(MODELS[name])]),
        ("R", [Path(sys.executable).with_name("Rscript"), "-e", R_PEAK.format(R_FITS[name])]),
    ):
        kilobytes = float(subprocess.check_output(command, cwd=tmp_path).split()[-1])
        other_rows.append((f"MB added by a fit on 20,000 × 30, {side}", name, kilobytes / 1024))
