"""Recovering a split's seed from a printed λ."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from parity import GlmnetClassifier, GlmnetRegressor, RRandom
from parity.audit.seed_search import find_seed
from parity.cli.find_seed import find_seed as command
from parity.datasets import load_heart


def run(*arguments):
    return CliRunner().invoke(command, [*map(str, arguments), "--seeds", "3000"])


def found(search):
    return list(search.hits[["seed", "sample_kind", "path_index"]].itertuples(index=False))


@pytest.mark.parametrize(
    ("table", "size", "printed", "counts"),
    [
        ("breast", 478, "0.04170697", "312,166"),
        ("heart", 198, "0.05035599", "114,84"),
        ("prostate", 64, "0.0001020873", "23,41"),
    ],
)
def test_it_finds_the_thesis_seed(table, size, printed, counts):
    result = run(table, "--train-size", size, "--lambda", printed, "--counts", counts)
    assert result.stdout.startswith("1 hit among seeds 0 to 2,999")
    assert result.stdout.splitlines()[2].split()[:2] == ["218", "Rejection"]


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize(
    ("outcome", "alpha", "columns"), [("two", 0, 5), ("three", 1, 5), ("numbers", 0.4, 70)]
)
def test_it_finds_a_planted_seed(kind, outcome, alpha, columns):
    generator = np.random.default_rng(0)
    x = pd.DataFrame(generator.normal(100, 3, (90, columns))).add_prefix("x")
    x["group"], x["constant"] = generator.choice(list("abc"), 90), 1.0
    signal = x["x0"] + generator.normal(0, 4, 90)
    labels = {"two": ["no", "yes"], "three": ["low", "middle", "high"]}.get(outcome)
    y = pd.qcut(signal, len(labels), labels) if labels else signal
    train = RRandom(-7, kind).sample(90, 60)
    model = (GlmnetClassifier if labels else GlmnetRegressor)(alpha=alpha)
    printed = f"{model.fit(x.iloc[train], y.iloc[train]).lambda_path_[11]:.8g}"
    counts = y.iloc[train].value_counts(sort=False).tolist() if labels else None
    fingerprint = {"printed_lambda": printed, "alpha": alpha, "counts": counts}
    search = find_seed(x, y, train_size=60, seeds=range(-500, 500), **fingerprint)
    assert found(search) == [(-7, kind, 12)]
    assert search.by_chance < 0.01


def test_made_up_lambdas_get_the_hits_that_chance_is_said_to_give():
    x, y = load_heart()
    searches = [
        find_seed(x, y, train_size=198, printed_lambda=f"{value:.6f}", seeds=range(3000))
        for value in np.random.default_rng(0).uniform(0.02, 0.09, 25)
    ]
    expected = sum(search.by_chance for search in searches)
    assert expected > 20
    assert abs(sum(len(search.hits) for search in searches) - expected) < 3 * np.sqrt(expected)


def test_a_lambda_on_no_path_has_no_hit():
    result = run("heart", "--train-size", 198, "--lambda", "12.34567")
    assert result.stdout.startswith("0 hits")


def test_a_coarse_lambda_is_no_evidence():
    search = find_seed(*load_heart(), train_size=198, printed_lambda="0.05", seeds=range(500))
    assert search.by_chance == len(search.hits) > 500


def test_it_reads_a_file(tmp_path):
    x, y = load_heart()
    x.assign(id=range(len(x)), ill=y.map({0: "no", 1: "yes"})).to_csv(
        tmp_path / "heart.csv", index=False
    )
    options = ["--target", "ill", "--drop", "id", "--train-size", 198, "--counts", "114,84"]
    result = run(tmp_path / "heart.csv", *options, "--lambda", "0.363611", "--alpha", 0)
    assert result.stdout.splitlines()[2].split()[:2] == ["218", "Rejection"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--train-size", 297], "train_size must be"),
        (["--lambda", "small"], "is not a number"),
        (["--lambda", "nan"], "is not a number"),
        (["--lambda", "-0.1"], "printed_lambda must be"),
        (["--counts", "100,84"], "sum to 198"),
        (["--counts", "many"], "must be like"),
        (["--alpha", 2], "alpha must be"),
        (["--drop", "weight"], "no column 'weight'"),
    ],
)
def test_bad_input_is_named(options, message):
    result = run("heart", "--train-size", 198, "--lambda", "0.05035599", *options)
    assert result.exit_code != 0
    assert message in result.stderr
