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

MODELS = {
    "glmnet": "GlmnetCVClassifier(random_state=1)",
    "earth": "EarthClassifier(degree=2)",
    "forest": "RandomForestClassifier(ntree=50, random_state=1)",
    "gbm": "GbmClassifier(random_state=1)",
    "ksvm": "KsvmClassifier(random_state=1)",
    "network": "DeepLearningClassifier(hidden=[20], epochs=3, seed=1)",
}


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
