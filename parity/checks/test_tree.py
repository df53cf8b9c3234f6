"""tree, prune.tree and cv.tree."""

import numpy as np
import pandas as pd
import pytest

from parity import TreeClassifier, TreeRegressor
from parity.checks.defaults import compare_defaults
from parity.checks.splits import SEEDS, factor_split, regression_split, thesis_split
from parity.checks.trees import compare, grow, tree_cv, tree_fit, tree_prune
from parity.reference.bridge import reference
from parity.reference.tolerances import TREE_FAULT, TREE_ROUNDS_CUTS


def check_all(against_r, split, y, new_y, methods, **options):
    data = {"x": split.x, "y": y, **options}
    compare(against_r, tree_fit, split.name, new_x=split.new_x, seed=split.seed, **data)
    for method in methods:
        test_rows = {"new_x": split.new_x, "new_y": new_y}
        compare(against_r, tree_prune, split.name, best=2, method=method, **test_rows, **data)
        compare(against_r, tree_cv, split.name, seed=split.seed, method=method, **data)


def check_classes(against_r, split, **options):
    y, new_y = split.y.astype("category"), split.new_y.astype("category")
    check_all(against_r, split, y, new_y, ["deviance", "misclass"], **options)


def test_classification(against_r, split):
    check_classes(against_r, split)


@pytest.mark.parametrize("seed", SEEDS)
def test_regression(against_r, seed):
    split = regression_split(seed)
    check_all(against_r, split, split.y, split.new_y, ["deviance"])


@pytest.mark.parametrize("missing", [False, True])
def test_factors(against_r, missing):
    check_classes(against_r, factor_split(missing=missing))


@pytest.mark.parametrize(
    "options",
    [
        {"mincut": 12},
        {"minsize": 7},
        {"mindev": 0, "minsize": 2},
        {"mincut": 2, "minsize": 30, "mindev": 0.003},
        {"sample_kind": "Rounding"},
        {"split": "gini", "keep_r_faults": True},
        {"weights": np.linspace(0.8, 1.2, 198), "keep_r_faults": True},
    ],
    ids=lambda options: "-".join(options),
)
def test_options(against_r, options):
    split = factor_split()
    data = {"x": split.x, "y": split.y.astype("category"), "seed": split.seed, **options}
    compare(against_r, tree_fit, split.name, new_x=split.new_x, **data)
    compare(against_r, tree_cv, split.name, K=5, **data)


def test_several_classes(against_r):
    iris = against_r.run("iris")
    x, y = iris.drop(columns="Species"), iris["Species"]
    x["band"] = pd.qcut(x.pop("Petal.Length"), 7, list("cgaebfd")).cat.as_unordered()
    compare(against_r, tree_fit, "iris", x=x, y=y, new_x=x, seed=1)
    compare(against_r, tree_cv, "iris", x=x, y=y, seed=1, method="misclass")


def test_a_factor_is_cut_in_order_if_the_column_before_it_is_ordered(against_r):
    cancer = against_r.run("esoph")
    x, y = cancer.drop(columns="ncases"), cancer["ncases"]
    for columns in (x.columns, x.columns[::-1]):
        compare(against_r, tree_fit, "factors", x=x[columns], y=y, new_x=x[columns], seed=1)


def test_rounding_settles_equally_good_splits_as_in_r(against_r):
    rng = np.random.default_rng(0)
    half = rng.permutation(40) < 20
    x = pd.DataFrame(10.0 * half[:, None] + rng.integers(0, 4, (40, 12))).add_prefix("x")
    for _ in range(8):
        y = pd.Series(9 * half + rng.normal(size=40))
        compare(against_r, tree_fit, "simulated", x=x, y=y, new_x=x, seed=1)


def test_tied_classes_are_drawn_row_by_row(against_r):
    x = pd.DataFrame({"a": np.repeat([0.0, 1.0], 12)})
    y = pd.Series(list("ab" * 6 + "bcd" * 4), dtype="category")
    compare(against_r, tree_fit, "simulated", x=x, y=y, new_x=x, seed=1)


def test_new_values_on_a_cut_missing_or_absent_from_a_node(against_r):
    groups = pd.Categorical(list("abab" * 5 + "bcbc" * 5), list("abcd"))
    x = pd.DataFrame({"dose": np.arange(40.0), "group": groups})
    y = pd.Series(10.0 * (x["dose"] >= 20) + 3 * (groups == "b"))
    new_x = pd.DataFrame(
        {"dose": [19.5, 0, 39, np.nan, 5], "group": pd.Categorical(list("bcaad"), list("abcd"))}
    )
    ours, _ = compare(against_r, tree_fit, "simulated", x=x, y=y, new_x=new_x, seed=1)
    assert (ours["nodes"]["var"][ours["where"] - 1] == "<leaf>").tolist() == [True] + [False] * 4


BEST_FIRST_SPLIT = """
impurity <- function(rows) {
  w <- weights[rows]
  if (!is.factor(y)) return(sum(w * (y[rows] - weighted.mean(y[rows], w))^2))
  sum(w) * (1 - sum(proportions(tapply(w, y[rows], sum, default = 0))^2))
}
sizes <- 5:(nrow(x) - 5)
total <- sapply(sizes, function(k) impurity(rank(x$a) <= k) + impurity(rank(x$a) > k))
sum(weights[rank(x$a) <= sizes[which.min(total)]])
"""


@pytest.mark.parametrize("fault", ["weights", "gini"])
def test_r_misses_the_best_split(against_r, fault):
    rng = np.random.default_rng(0)
    r_misses = 0
    for _ in range(6):
        x = pd.DataFrame({"a": rng.normal(size=60)})
        y, weights, options = x["a"] + rng.normal(size=60), rng.uniform(0.2, 3, 60), {}
        if fault == "gini":
            y, weights, options = pd.qcut(y, 3, list("abc")), np.ones(60), {"split": "gini"}
        inputs = {"x": x, "y": y, "new_x": x, "seed": 1, "weights": weights, **options}
        _, theirs = compare(against_r, tree_fit, "simulated", keep_r_faults=True, **inputs)
        best = against_r.run(BEST_FIRST_SPLIT, x=x, y=y, weights=weights)
        r_misses += not np.isclose(theirs["nodes"]["n"][1], best)
        against_r.compare(
            "weight of the first branch",
            python=grow(x, y, weights, **options).frame_["n"][2],
            r=best,
            method="tree",
            dataset="simulated",
            tolerance=TREE_FAULT,
        )
    assert r_misses > 0


def test_r_places_weights_rightly_where_its_fault_has_no_effect(against_r):
    split = factor_split()
    x, weights = split.x.select_dtypes("category"), np.random.default_rng(0).uniform(0.2, 3, 198)
    inputs = {"x": x, "y": split.x["thalach"], "new_x": x, "seed": 1, "mindev": 0.002}
    compare(against_r, tree_fit, split.name, weights=weights, **inputs)


def test_r_misroutes_rows_when_a_cut_needs_more_than_six_digits(against_r):
    x = pd.DataFrame({"seconds": 1.7e9 + np.arange(40.0)})
    y = pd.Series(np.repeat([0.0, 1.0], 20))
    inputs = {"x": x, "y": y, "new_x": x, "seed": 1}
    _, theirs = compare(against_r, tree_fit, "simulated", keep_r_faults=True, **inputs)
    assert len(set(theirs["predicted"])) == 1
    against_r.compare(
        "predicted",
        python=TreeRegressor().fit(x, y).predict(x),
        r=against_r.run("fit <- tree::tree(y ~ ., x); fit$frame$yval[fit$where]", x=x, y=y),
        method="tree",
        dataset="simulated",
        tolerance=TREE_ROUNDS_CUTS,
    )


def test_cv_by_hand_is_cv_tree(against_r):
    split = thesis_split("heart")
    inputs = {
        "x": split.x,
        "y": split.x["Age"] ** 2,
        "seed": 1,
        "weights": np.linspace(1, 1.2, 198),
    }
    by_hand, whole = (reference("tree", name)(**inputs) for name in ("tree_cv_by_hand", "tree_cv"))
    np.testing.assert_allclose(by_hand["dev"], whole["dev"], rtol=1e-12)


@pytest.mark.parametrize(
    ("x", "y", "options"),
    [
        (np.arange(33.0), pd.Categorical(np.arange(33) % 2), {"mindev": 0, "minsize": 2}),
        (pd.Categorical(range(33)), np.arange(33.0), {}),
        (np.arange(33.0), np.arange(33.0), {"mincut": 3, "minsize": 5}),
        (np.arange(33.0), np.ones(33), {}),
    ],
    ids=["too deep", "33 levels", "mincut", "single node"],
)
def test_both_refuse(against_r, x, y, options):
    inputs = {"x": pd.DataFrame({"a": x}), "y": pd.Series(y), "seed": 1, **options}
    assert compare(against_r, tree_cv, "simulated", may_refuse=True, **inputs) == (None, None)


def test_defaults(against_r):
    data = ["formula", "data", "weights", "subset", "na.action", "control", "method"]
    kept = ["model", "x", "y", "wts"]
    compare_defaults(against_r, "tree", "tree::tree", TreeClassifier, absent=data + kept)
    adjusted = dict.fromkeys(["mincut", "minsize"], "R's default gives way to the other option")
    compare_defaults(
        against_r, "tree", "tree::tree.control", TreeRegressor, absent=["nobs"], differing=adjusted
    )
    compare_defaults(
        against_r,
        "prune.tree",
        "tree::prune.tree",
        TreeClassifier.pruning_sequence,
        renamed={"newdata": "X", "nwts": "sample_weight"},
        absent=["tree", "best", "loss"],
    )
    compare_defaults(
        against_r,
        "cv.tree",
        "tree::cv.tree",
        TreeClassifier.cv,
        renamed={"K": "K"},
        absent=["object", "FUN"],
    )
