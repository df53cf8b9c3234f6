"""`parity study` and `run_study`, with no R."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import LocalCluster

from parity import run_study
from parity.cli import main
from parity.datasets import load_heart, load_prostate
from parity.report import study_writer
from parity.study import run
from parity.study.learners import LEARNERS
from parity.study.preparation import prepare
from parity.study.ranking import rank_models

HEART = pd.concat(load_heart(), axis="columns")
QUICK = ["lasso", "pls"]


def command(tmp_path, frame, *options, target="disease", out="out"):
    frame.to_csv(tmp_path / "table.csv", index=False)
    arguments = [tmp_path / "table.csv", "--target", target, "--out", tmp_path / out, *options]
    return CliRunner().invoke(main, ["study", *map(str, arguments)], catch_exceptions=False)


def written(tmp_path, name, out="out"):
    return (tmp_path / out / name).read_text(encoding="utf-8")


def break_model(monkeypatch, name, error):
    def tune(*_):
        raise error

    monkeypatch.setitem(LEARNERS, name, replace(LEARNERS[name], tune=tune))


def test_the_default_study_scores_its_own_predictions(tmp_path):
    assert command(tmp_path, HEART, "--jobs", "1").exit_code == 0
    document = json.loads(written(tmp_path, "study.json"))
    table = pd.read_csv(tmp_path / "out" / "predictions.csv")
    assert {model["name"] for model in document["models"]} == set(LEARNERS)
    assert (table["observed"] == HEART["disease"].to_numpy()[table["row"] - 2]).all()
    for model in document["models"]:
        right, ill = table[model["name"]] == table["observed"], table["observed"] == 1
        found = [model[metric] for metric in ("accuracy", "sensitivity", "specificity")]
        assert found == pytest.approx([right.mean(), right[ill].mean(), right[~ill].mean()])
        assert model["auc"] > 0.85


def test_test_rows_have_no_say_in_tuning_or_scaling():
    first = run_study(HEART, "disease", models=["enet", "svm"])
    changed, test = HEART.copy(), first.splits[0].test
    changed.iloc[test[1:], :-1] *= 1000
    for before, after in zip(
        first.fits, run_study(changed, "disease", models=["enet", "svm"]).fits, strict=True
    ):
        assert (before.profile, before.importance) == (after.profile, after.importance)
        assert before.probabilities[0] == pytest.approx(after.probabilities[0], rel=1e-12)


def test_leaks_and_identifiers_are_named_before_any_accuracy(tmp_path):
    frame = pd.concat(load_prostate(), axis="columns").assign(patient=np.arange(97) + 100)
    frame.loc[4, "age"] = np.nan
    done = command(tmp_path, frame, "--models", "lasso", "--jobs", "1", target="high_grade")
    for text in (done.output, written(tmp_path, "study.html")):
        top = text.partition("accuracy")[0]
        assert "pgg45 alone gives away high_grade: whether it exceeds 0" in top
        assert "patient is an identifier" in top
        assert "1 dropped for missing values (row 6)" in text and "Positive class: 1" in text


def test_honest_predictors_are_not_called_leaks():
    rare = HEART.assign(disease=np.arange(297) % 59 == 0)
    assert prepare(HEART, "disease").leaks == prepare(rare, "disease").leaks == {}
    assert prepare(HEART, "disease").identifiers == []


def test_the_positive_class_is_the_disease_unless_named():
    frame = HEART.assign(disease=HEART["disease"].map({0: "no disease", 1: "disease"}))
    [usual], [other] = (
        run_study(frame, "disease", models=["pls"], positive=label).models
        for label in (None, "No disease")
    )
    assert prepare(frame, "disease").positive == "disease"
    assert (usual["sensitivity"], usual["accuracy"]) == (other["specificity"], other["accuracy"])


def test_other_targets_run_the_models_that_support_them(tmp_path):
    several = run_study(HEART, "Thal", models=["pls", "gbm"], out=tmp_path / "several")
    assert (list(several.leaderboard.index), list(several.left_out)) == (["pls"], ["gbm"])
    continuous = run_study(HEART, "thalach", models=QUICK, repeats=2, out=tmp_path / "continuous")
    assert continuous.leaderboard["rmse"].is_monotonic_increasing
    assert "gbm was left out" in written(tmp_path, "study.html", "several")


def test_one_failure_leaves_the_others(tmp_path, monkeypatch):
    break_model(monkeypatch, "pls", RuntimeError("no luck"))
    done = command(tmp_path, HEART, "--models", "lasso,pls", "--jobs", "1")
    document = json.loads(written(tmp_path, "study.json"))
    assert done.exit_code == 1 and "pls failed: RuntimeError: no luck" in done.output
    assert [model["name"] for model in document["models"]] == ["lasso"]


def test_an_interrupted_run_keeps_old_results_and_resumes(tmp_path, monkeypatch):
    def files():
        return {name: written(tmp_path, name) for name in study_writer.OUTPUT_FILES}

    options = {"models": QUICK, "out": tmp_path / "out"}
    run_study(HEART, "disease", **options)
    before = files()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        break_model(patch, "pls", KeyboardInterrupt())
        run_study(HEART, "disease", repeats=2, **options)
    assert files() == before

    fitted, fit_one = [], run.fit_one
    monkeypatch.setattr(run, "fit_one", lambda *task: fitted.append(task[:2]) or fit_one(*task))
    resumed = run_study(HEART, "disease", repeats=2, **options)
    assert fitted == [("pls", 1)]
    assert resumed.models == run_study(HEART, "disease", repeats=2, models=QUICK).models
    fitted.clear()
    run_study(HEART.assign(chol=HEART["chol"] + 1), "disease", **options)
    assert len(fitted) == 2


def test_users_text_stays_text(tmp_path):
    frame = HEART.rename(columns={"ca": '<b>é" $x_$`'})
    frame["disease"] = frame["disease"].map({0: "=1+1", 1: '<script>");q("'})
    assert command(tmp_path, frame, "--models", "lasso", "--jobs", "1").exit_code == 0
    page = written(tmp_path, "study.html")
    assert "<script>" not in page and "<b>é" not in page and "&lt;b&gt;é" in page
    assert ",=1+1" not in written(tmp_path, "predictions.csv")
    assert '");q("' not in written(tmp_path, "study.R")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "Disease"], "did you mean 'disease'"),
        (["--positive", "ill"], "'ill' is not one of ['0', '1']"),
        (["--models", "knn"], "a model must be one of 'ridge'"),
        (["--train-fraction", "70"], "train_fraction must be"),
        (["--train-fraction", "0.999"], "lower the training fraction"),
        (["--repeats", "0"], "repeats must be"),
        (["--drop", "disease"], "cannot be dropped"),
    ],
)
def test_bad_options_are_named(tmp_path, options, message):
    done = command(tmp_path, HEART, *options)
    assert done.exit_code == 1 and message in done.output


def test_the_input_is_never_overwritten(tmp_path):
    HEART.to_csv(path := tmp_path / "predictions.csv")
    done = CliRunner().invoke(
        main, ["study", str(path), "--target", "disease", "--out", str(tmp_path)]
    )
    assert done.exit_code == 1 and "would overwrite" in done.output


def test_one_worker_two_workers_and_dask_agree(tmp_path):
    options = ["--models", "lasso,enet,rf", "--repeats", "2"]
    local = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **local) as cluster:
        ways = {"one": ["--jobs", "1"], "two": ["--jobs", "2"]}
        ways["dask"] = ["--scheduler", cluster.scheduler_address]
        for out, way in ways.items():
            assert command(tmp_path, HEART, *options, *way, out=out).exit_code == 0
        assert cluster.scheduler.n_tasks >= 6
    assert len({written(tmp_path, "predictions.csv", out) for out in ways}) == 1


def test_overlapping_splits_widen_the_interval():
    scores = pd.DataFrame({"a": [0.8, 0.9, 0.7, 0.8], "b": [0.7, 0.7, 0.7, 0.7]})
    best = rank_models(scores, n_train=200, n_test=100).loc["a"]
    # t(3) is 3.182446; the variance is multiplied by 1/4 + 100/200.
    assert best["high"] - best["mean"] == pytest.approx(
        3.182446 * np.sqrt(0.75 * scores["a"].var())
    )
