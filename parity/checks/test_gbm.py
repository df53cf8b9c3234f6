"""Gradient boosting against R's gbm, and Huber's loss against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from parity import GbmClassifier, GbmRegressor
from parity.checks.boosting import (
    boost,
    compare_boost,
    compare_laplace,
    compare_one_class,
    fit_gbm,
    forked_workers,
    large_unset_count,
)
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, regression_split, thesis_split
from parity.models.gbm import cross_validation
from parity.models.gbm.out_of_bag import smooth_improvements
from parity.reference.bridge import reference
from parity.reference.tolerances import GBM_MISPLACED_WEIGHTS

BERNOULLI = {"distribution": "bernoulli", "n.trees": 40, "interaction.depth": 3}
LOSSES = ["bernoulli", "gaussian", "laplace"]


def inputs_for(loss, split, options=None, **changes):
    """For the regression losses, the response is the peak heart rate of the heart data."""
    inputs = split.inputs | {"options": BERNOULLI | {"distribution": loss} | (options or {})}
    if loss != "bernoulli":
        x, new_x = (rows.drop(columns="thalach") for rows in (split.x, split.new_x))
        inputs |= {"x": x, "y": split.x["thalach"].fillna(150), "new_x": new_x}
    return inputs | changes


def case_weights(n):
    return np.random.default_rng(n).uniform(0.2, 3, n)


def test_cross_validated_fit(against_r, split):
    options = BERNOULLI | {"n.trees": 100, "cv.folds": 5}
    compare_boost(against_r, split.name, split.inputs | {"options": options})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("loss", ["gaussian", "laplace"])
def test_regression(against_r, loss, seed):
    split = regression_split(seed)
    options = BERNOULLI | {"distribution": loss, "n.minobsinnode": 4, "cv.folds": 4}
    compare_boost(against_r, split.name, split.inputs | {"options": options})


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_factors_and_missing_values(against_r, loss, weighted):
    split = factor_split(missing=True)
    weights = case_weights(len(split.x)) if weighted else None
    options = {"interaction.depth": 6, "n.minobsinnode": 3}
    compare_boost(against_r, split.name, inputs_for(loss, split, options, weights=weights))


@pytest.mark.parametrize(
    "options",
    [
        {"interaction.depth": 1, "shrinkage": 0.01},
        {"interaction.depth": 49, "n.minobsinnode": 1, "n.trees": 10},
        {"bag.fraction": 1},
        {"train.fraction": 0.7},
        {"train.fraction": 0.7, "cv.folds": 3},
        {"cv.folds": 1},
        {"cv.folds": 4, "n.cores": 1},
        {"cv.folds": 4, "n.cores": 2, "class.stratify.cv": True},
        {"var.monotone": [1, 0, -1] * 4 + [1]},
    ],
    ids=str,
)
def test_options(against_r, options):
    compare_boost(against_r, "heart", inputs_for("bernoulli", thesis_split("heart"), options))


def test_script_from_before_r_3_6(against_r):
    inputs = inputs_for("bernoulli", thesis_split("heart"), {"cv.folds": 5}, sample_kind="Rounding")
    compare_boost(against_r, "heart", inputs)


@pytest.mark.parametrize("loss", LOSSES)
def test_half_of_a_column_missing(against_r, loss):
    inputs = inputs_for(loss, thesis_split("heart"), {"n.minobsinnode": 5})
    for rows in ("x", "new_x"):
        inputs[rows] = inputs[rows].assign(cp=inputs[rows]["cp"].mask(lambda cp: cp.index % 2 == 0))
    ours, _ = compare_boost(against_r, "factors, missing", inputs)
    assert inputs["x"].columns.get_loc("cp") in set(ours["nodes"]["split_var"])


def test_new_values_exactly_on_split_points(against_r):
    inputs = inputs_for("bernoulli", thesis_split("heart"))
    # Every midpoint between training values, so every split point that any tree can have.
    midpoints = {
        name: np.unique(np.add.outer(column.unique(), column.unique()) * 0.5)
        for name, column in inputs["x"].items()
    }
    length = max(map(len, midpoints.values()))
    inputs["new_x"] = pd.DataFrame({k: np.resize(v, length) for k, v in midpoints.items()})
    _, theirs = compare_boost(against_r, "heart", inputs)
    for split in theirs["nodes"].query("split_var >= 0").itertuples():
        assert split.split_code_pred in inputs["new_x"].iloc[:, split.split_var].to_numpy()


@pytest.mark.parametrize("loss", LOSSES)
def test_values_one_bit_apart(against_r, loss):
    """Their midpoint is one of them, so rows go to another side than the split search put them."""
    rng = np.random.default_rng(0)
    steps = rng.integers(0, 6, (200, 3))
    x = pd.DataFrame(1 + steps * 2.0**-52, columns=list("abc"))
    y = steps @ [1, -1, 0.5] + rng.normal(size=200)
    options = BERNOULLI | {"distribution": loss, "n.trees": 15, "n.minobsinnode": 3}
    y = (y > 1) * 1 if loss == "bernoulli" else y
    inputs = {"x": x, "y": y, "new_x": x, "seed": 1, "options": options}
    compare_boost(against_r, "simulated", inputs)


def test_level_unseen_in_training_counts_as_missing(against_r):
    inputs = inputs_for("bernoulli", factor_split(missing=True))
    cp = inputs["new_x"]["cp"].cat.rename_categories({"atypical": "unheard of"})
    inputs["new_x"] = inputs["new_x"].assign(cp=cp)
    compare_boost(against_r, "factors, missing", inputs)


def test_many_rows(against_r):
    """Here the histograms rule out most variables, and must never rule out R's choice."""
    rng = np.random.default_rng(3)
    x = pd.DataFrame(rng.normal(size=(6000, 12)).round(3)).add_prefix("x")
    y = (x["x0"] * x["x1"] + x["x2"] + rng.normal(size=len(x)) > 0) * 1
    x = x.mask(rng.random(x.shape) < np.linspace(0, 0.2, 12))
    options = BERNOULLI | {"interaction.depth": 8, "shrinkage": 0.4}
    inputs = {"x": x, "y": y, "new_x": x[:2500], "seed": 1, "options": options}
    compare_boost(against_r, "simulated", inputs | {"weights": case_weights(len(x))})


def tiny_laplace_inputs(missing=0.2, **changes):
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.normal(size=(12, 2)), columns=list("ab")).mask(
        rng.random((12, 2)) < missing
    )
    options = {"distribution": "laplace", "n.trees": 80, "n.minobsinnode": 1, "shrinkage": 1}
    return {"x": x, "y": rng.normal(size=12), "new_x": x, "seed": 1, "options": options} | changes


@pytest.mark.parametrize("missing", [0, 0.2])
def test_laplace_trees_without_a_split(against_r, missing):
    """Such a tree is the mean of its signs, unless the last missing branch before it had rows."""
    _, theirs = compare_boost(against_r, "simulated", tiny_laplace_inputs(missing))
    unsplit = theirs["nodes"].query("node == 0 and split_var < 0")["prediction"].abs()
    assert (unsplit != 1).any() if missing else set(unsplit) == {1}


def test_first_laplace_tree_without_a_split(against_r):
    """No response lies above the median, so all residuals have the same sign."""
    inputs = tiny_laplace_inputs(y=np.minimum(np.arange(12.0), 3))
    assert boost(**inputs)["nodes"]["prediction"][0] == -1
    with large_unset_count():
        assert boost(**inputs)["nodes"]["prediction"][0] > -1
    compare_laplace(against_r, "simulated", inputs)


def test_laplace_leaf_without_weight(against_r):
    weights = case_weights(12) * (np.arange(12) % 3 > 0)
    inputs = tiny_laplace_inputs(weights=weights)
    assert (boost(**inputs)["nodes"]["weight"].abs() < 1e-9).any()
    compare_laplace(against_r, "simulated", inputs)


def test_fold_with_one_class(against_r):
    inputs = inputs_for("bernoulli", thesis_split("heart"), {"cv.folds": 3})
    compare_one_class(against_r, "heart", inputs | {"y": (np.arange(198) == 7) * 1})


def test_r_misplaces_weights_in_its_folds(against_r, monkeypatch):
    weights = case_weights(198)
    inputs = inputs_for("bernoulli", thesis_split("heart"), {"cv.folds": 4}, weights=weights)
    with forked_workers():
        theirs = reference("gbm", "boost")(**inputs)
    ours = boost(**inputs)
    labels = {"method": "gbm", "dataset": "heart"}
    against_r.compare("fitted", python=ours["fitted"], r=theirs["fitted"], **labels)
    assert np.abs(ours["cv_error"] - theirs["cv_error"]).max() > 0.01

    monkeypatch.setattr(cross_validation, "fold_weights", lambda weights, order: weights)
    faulty = boost(**inputs)["cv_error"]
    against_r.compare(
        "cv_error", python=faulty, r=theirs["cv_error"], tolerance=GBM_MISPLACED_WEIGHTS, **labels
    )


def test_weighted_cv_equals_r_folds_fitted_one_by_one(against_r):
    split, weights = thesis_split("heart"), case_weights(198)
    curve = against_r.run(
        """
        set.seed(1)
        folds <- sample(rep(1:4, length.out = length(y)))
        seeds <- as.integer(runif(4, -(2^31 - 1), 2^31))
        rowSums(sapply(1:4, function(fold) {
          rows <- order(folds == fold)
          set.seed(seeds[fold])
          fit <- gbm::gbm.fit(x[rows, ], y[rows], w = w[rows], nTrain = sum(folds != fold),
                              shrinkage = 0.1, verbose = FALSE)
          fit$valid.error * mean(folds == fold)
        }))
        """,
        x=split.x,
        y=split.y,
        w=weights,
    )
    fit = GbmClassifier(cv_folds=4, random_state=1).fit(split.x, split.y, weights)
    against_r.compare("cv_error", python=fit.cv_error_, r=curve, method="gbm", dataset="heart")


def choose_out_of_bag(x, y, seed, options):
    fit = fit_gbm(x, y, options, seed)
    return {"best": fit.perf(), "smoothed": smooth_improvements(fit.oobag_improve_)}


@pytest.mark.parametrize("n_trees", [10, 11, 39, 50, 100, 137, 500, 1200])
def test_out_of_bag_choice(against_r, n_trees):
    inputs = inputs_for("bernoulli", thesis_split("heart"), {"n.trees": n_trees})
    del inputs["new_x"]
    r = reference("gbm", "choose_out_of_bag")
    against_r.side_by_side("gbm", "heart", r=r, python=choose_out_of_bag, inputs=inputs)


def interpret(x, y, seed, options, variables, n_trees, type):
    fit = fit_gbm(x, y, options, seed)
    return {
        "summary": fit.summary(n_trees),
        "scaled": fit.relative_influence(n_trees, scale=True),
        "dependence": {
            label: fit.partial_dependence(names, n_trees, continuous_resolution=12, type=type)
            for label, names in variables.items()
        },
    }


@pytest.mark.parametrize(
    ("loss", "type"), [("bernoulli", "link"), ("bernoulli", "response"), ("laplace", "link")]
)
def test_influence_and_partial_dependence(against_r, loss, type):
    inputs = inputs_for(loss, factor_split(missing=True), {"n.minobsinnode": 4})
    del inputs["new_x"]
    sets = (["Oldpeak"], ["cp"], ["Slope"], ["Age", "Thal"], ["ca", "cp", "chol"])
    inputs |= {"variables": {":".join(s): s for s in sets}, "n_trees": 30, "type": type}
    against_r.side_by_side(
        "gbm", "factors, missing", r=reference("gbm", "interpret"), python=interpret, inputs=inputs
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("alpha", "depth"), [(0.9, 1), (0.9, 4), (0.6, 2)])
def test_huber_loss_against_scikit_learn(against_r, alpha, depth, weighted):
    """Without bagging both are deterministic. scikit-learn's trees read single precision."""
    rng = np.random.default_rng(depth)
    x = rng.normal(size=(800, 4)).astype(np.float32).astype(float)
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + rng.standard_t(2, len(x))
    weights = case_weights(len(x)) if weighted else None
    ours = GbmRegressor(
        distribution="huber", alpha=alpha, interaction_depth=depth, n_trees=40, bag_fraction=1
    ).fit(x, y, weights)
    theirs = GradientBoostingRegressor(
        loss="huber",
        alpha=alpha,
        max_leaf_nodes=depth + 1,
        max_depth=None,
        n_estimators=40,
        min_samples_leaf=10,
    ).fit(x, y, weights)
    against_r.compare(
        "huber",
        python={"staged": ours.predict(x, range(1, 41)).T, "train_error": ours.train_error_},
        r={"staged": np.array(list(theirs.staged_predict(x))), "train_error": theirs.train_score_},
        method="boosting with Huber's loss",
        dataset="simulated",
        reference="scikit-learn",
    )


@pytest.mark.parametrize("model", [GbmClassifier, GbmRegressor])
def test_defaults(against_r, model):
    absent = ["formula", "data", "weights", "keep.data"]
    if model is GbmRegressor:
        absent.append("class.stratify.cv")
    differing = (
        {"distribution": "R guesses gaussian for a numeric y"} if model is GbmRegressor else {}
    )
    compare_defaults(against_r, "gbm", "gbm::gbm", model, absent=absent, differing=differing)
