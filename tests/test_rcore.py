"""The generator, the data sets and the input rules, with no R."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity import RRandom, datasets, model_matrix
from parity.rcore import jit, twister
from parity.rcore.frame import read_new_predictors, read_predictors
from parity.rcore.response import read_classes


@pytest.mark.parametrize(
    ("name", "shape", "cases", "total", "weighted"),
    [
        ("breast", (683, 9), 239, 19353, 6167574),
        ("heart", (297, 13), 137, 177176.5, 26203596.3),
        ("prostate", (97, 8), 62, 9296.6979271017, 502835.20598047),
    ],
)
def test_data_sets_match_their_checksums(name, shape, cases, total, weighted):
    x, y = datasets.LOADERS[name]()
    row_sums = x.to_numpy().sum(axis=1)
    assert (x.shape, y.sum()) == (shape, cases)
    assert row_sums.sum() == pytest.approx(total, rel=1e-14)
    assert row_sums @ np.arange(1, len(x) + 1) == pytest.approx(weighted, rel=1e-14)


def test_known_draws():
    assert RRandom(1).runif(1)[0] == 0.26550866314209998
    assert RRandom(1).rnorm(1)[0] == -0.62645381074233242
    assert (RRandom(1, "Rounding").sample(10) + 1).tolist() == [3, 4, 5, 7, 2, 8, 9, 6, 10, 1]
    assert (RRandom(218).sample(683, 478)[:3] + 1).tolist() == [574, 212, 379]


@settings(derandomize=True, deadline=None, database=None)
@given(seed=st.integers(-(2**31) + 1, 2**31 - 1), before=st.integers(0, 2000))
def test_skipping_drawing_and_pickling_leave_the_same_stream(seed, before):
    drawn, skipped = RRandom(seed), RRandom(seed)
    drawn.runif(before)
    twister.skip(skipped.state, before)
    restored = pickle.loads(pickle.dumps(skipped))
    assert np.array_equal(drawn.random_seed, restored.random_seed)
    assert drawn.runif(1)[0] == twister.uniform(restored.state)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RRandom(2**31), "seed must be a whole number"),
        (lambda: RRandom(1, "Walker"), "sample_kind must be one of"),
        (lambda: RRandom(1).sample(3, 4), "sample of 4 from 3"),
        (lambda: RRandom(1).sample(3, 2, prob=[1, 0, 0]), "too few positive"),
        (lambda: read_classes(["a", np.nan, "b"], 3), "missing value"),
        (lambda: model_matrix(pd.DataFrame({"dose": [1, "2 mg"]})), "'dose' mixes text"),
        (lambda: model_matrix(pd.DataFrame({"day": pd.to_datetime(["2020"])})), "'day' holds"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_new_levels_match_by_label():
    schema, _ = read_predictors(pd.DataFrame({"f": pd.Categorical(["x", "y"], ["y", "x"])}))
    assert read_new_predictors(pd.DataFrame({"f": ["x", "y"]}), schema).ravel().tolist() == [1, 0]
    with pytest.raises(ValueError, match="level 'z', unseen"):
        read_new_predictors(pd.DataFrame({"f": ["z"]}), schema)


def test_an_edit_to_an_imported_kernel_changes_the_cache_key(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_PACKAGE", tmp_path)
    (tmp_path / "caller.py").write_text("from parity.callee import draw\n")
    keys = set()
    for body in ("draw = 1", "draw = 2"):
        (tmp_path / "callee.py").write_text(body)
        keys.add(jit.source_hash.__wrapped__(tmp_path / "caller.py"))
    assert len(keys) == 2
