"""The Python twins of ``reference_r/gbm.R``, for gbm's checks, trials and planted faults."""

from contextlib import contextmanager
from unittest import mock

import numpy as np
import pandas as pd

from parity import GbmClassifier, GbmRegressor, RRandom
from parity.models.gbm import boosting
from parity.reference import bridge
from parity.reference.tolerances import (
    GBM_ONE_CLASS,
    GBM_UNSET_COUNT,
    GBM_WEIGHTLESS_LEAF,
)

# Unless n.cores is 1, gbm fits its folds on a socket cluster with a worker per core, and R's
# sockets listen on every network interface. Two forked workers that answer through pipes do the
# same work in other processes, which is all that matters to the random stream, and open no port.
_FORKED_CLUSTER = """
list(
  makeCluster = function(...) structure(list(), class = "cluster"),
  stopCluster = function(...) NULL,
  parLapply = function(cl, X, fun, ...) {
    results <- parallel::mclapply(X, fun, ..., mc.cores = 2)
    for (result in results) if (inherits(result, "try-error")) stop(result)
    results
  }
)
"""
_SWAP = """
space <- asNamespace("parallel")
previous <- mget(names(functions), space)
for (name in names(functions)) {
  unlockBinding(name, space)
  assign(name, functions[[name]], space)
  lockBinding(name, space)
}
previous
"""
EXACT_PARTS = ("nodes", "start", "fitted", "staged", "cv_fitted", "next_fitted")


@contextmanager
def forked_workers():
    """While this lasts, R's gbm cross-validates in two forked processes instead of on sockets."""
    originals = bridge.run(_SWAP, functions=bridge.run(_FORKED_CLUSTER))
    try:
        yield
    finally:
        bridge.run(_SWAP, functions=originals)


def fit_gbm(x, y, options, random_state, weights=None):
    model = GbmClassifier if options["distribution"] == "bernoulli" else GbmRegressor
    options = {name.replace(".", "_"): value for name, value in options.items()}
    return model(**options, random_state=random_state).fit(x, y, sample_weight=weights)


def all_nodes(fit):
    trees = {tree: fit.pretty_tree(tree) for tree in range(fit.n_trees)}
    nodes = pd.concat(trees, names=["tree", "node"]).reset_index()
    return nodes.assign(left_levels=nodes["left_levels"].map("|".join))


def boost(x, y, new_x, seed, options, weights=None, sample_kind="Rejection", rng=None):
    rng = rng or RRandom(seed, sample_kind)
    fit = fit_gbm(x, y, options, rng, weights)
    is_classifier = isinstance(fit, GbmClassifier)
    link = fit.decision_function if is_classifier else fit.predict
    return {
        "nodes": all_nodes(fit),
        "start": fit.init_f_,
        "fitted": fit.fit_,
        "train_error": fit.train_error_,
        "oobag_improve": fit.oobag_improve_,
        "predicted": fit.predict_proba(new_x)[:, 1] if is_classifier else fit.predict(new_x),
        "staged": link(new_x, n_trees=[1, fit.n_trees // 2, fit.n_trees]),
        "influence": fit.relative_influence(fit.n_trees - 1),
        "random_seed": rng.random_seed,
        "valid_error": fit.valid_error_,
        "best_test": fit.perf("test") if fit.train_fraction < 1 else None,
        "cv_error": fit.cv_error_,
        "cv_fitted": fit.cv_fitted_,
        "best_cv": fit.perf("cv") if fit.cv_folds > 1 else None,
    }


def compare_boost(against_r, dataset, inputs, python=boost, **settings):
    """Run `python` beside the R function of its name; trees and scores must match to the bit."""
    curve = "cv_error" if inputs["options"].get("cv.folds", 0) > 1 else "train_error"
    with forked_workers():
        return against_r.side_by_side(
            "gbm",
            dataset,
            r=bridge.reference("gbm", python.__name__),
            python=python,
            inputs=inputs,
            exact=EXACT_PARTS,
            keys=["tree", "node"],
            plots={curve: None},
            **settings,
        )


def lacks_a_class(inputs):
    """Whether Python refuses these inputs for holding one class."""
    try:
        fit_gbm(
            *(inputs[name] for name in ("x", "y", "options")),
            RRandom(inputs["seed"], inputs.get("sample_kind", "Rejection")),
            inputs.get("weights"),
        )
    except ValueError as refusal:
        return "only one class" in str(refusal)
    return False


def compare_one_class(against_r, dataset, inputs):
    """Let R draw the folds, without the fit that would crash it."""
    code = """
        set.seed(seed, sample.kind = sample_kind)
        rows <- seq_len(floor(c(options$train.fraction, 1)[1] * length(y)))
        sets <- list(if (is.null(weights)) rows else rows[weights[rows] > 0])
        if (!is.null(options$cv.folds)) {
          folds <- sample(rep(seq_len(options$cv.folds), length.out = length(rows)))
          sets <- c(sets, lapply(unique(folds), function(fold) rows[folds != fold]))
        }
        any(vapply(sets, function(set) length(unique(y[set])) == 1, TRUE))
    """
    has_one_class = against_r.run(code, **{"weights": None, "sample_kind": "Rejection"} | inputs)
    against_r.compare(
        "one class",
        python=lacks_a_class(inputs),
        r=has_one_class,
        method="gbm",
        dataset=dataset,
        tolerance=GBM_ONE_CLASS,
    )


@contextmanager
def large_unset_count():
    """Fit as R does when the memory behind `GBM_UNSET_COUNT` holds a large number instead of 0."""
    empty_bag = boosting.empty_bag

    def with_large_count(*sizes):
        return empty_bag(*sizes)._replace(last_leaf_count=np.array([2**31]))

    with mock.patch.object(boosting, "empty_bag", with_large_count):
        yield


def compare_laplace(against_r, dataset, inputs, python=boost):
    """Compare whole, unless R reads stray memory; then compare what that leaves determined."""
    try:
        usual = python(**inputs)
    except ValueError:
        return compare_boost(against_r, dataset, inputs, python, may_refuse=True)
    with large_unset_count():
        other = python(**inputs)
    parts = ("train_error", "cv_error", "next_fitted")
    reads_count = not all(np.array_equal(usual.get(part), other.get(part)) for part in parts)
    if not reads_count and _weightless_trees(usual).empty:
        return compare_boost(against_r, dataset, inputs, python)

    with forked_workers():
        theirs = bridge.reference("gbm", "boost")(**inputs)
    first_error = theirs["train_error"][0]
    ours = min(usual, other, key=lambda result: abs(result["train_error"][0] - first_error))
    last = min(_weightless_trees(ours), default=np.inf)
    values = ["split_code_pred", "prediction"]
    determined = [
        {
            "before": nodes[nodes["tree"] < last],
            "at": nodes[nodes["tree"] == last].drop(columns=values),
        }
        for nodes in (ours["nodes"], theirs["nodes"])
    ]
    tolerance = GBM_UNSET_COUNT if reads_count else GBM_WEIGHTLESS_LEAF
    labels = {"method": "gbm", "dataset": dataset, "tolerance": tolerance}
    against_r.compare("nodes", python=determined[0], r=determined[1], **labels)
    return ours, theirs


def _weightless_trees(result):
    nodes = result["nodes"]
    return nodes["tree"][nodes["weight"].abs() < 1e-9]
