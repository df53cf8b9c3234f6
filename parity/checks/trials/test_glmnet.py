"""glmnet and cv.glmnet on awkward data with random options."""

import numpy as np

from parity import model_matrix
from parity.checks.awkward import awkward_data
from parity.checks.glmnets import compare_cv, compare_paths, cv_fit, path_fit
from parity.reference.bridge import reference
from parity.reference.grading import FAILING, grade
from parity.reference.referee import Referee
from parity.reference.tolerances import GLMNET_ROUNDING_DECIDES

_MOST_ORDERS = 200
CV_OPTIONS = ("nfolds", "type.measure", "grouped")
MEASURES = {0: ["mse", "mae"], 2: ["deviance", "class", "auc", "mse", "mae"]}


def random_options(rng, p):
    factors = rng.uniform(0.2, 3, p)
    factors[rng.integers(p)] = rng.choice([0, 1, np.inf])
    rare = {
        "lambda.min.ratio": float(rng.choice([0.3, 0.05, 0.001])),
        "lambda": 10 ** rng.uniform(-2.5, 0, 6),
        "standardize": False,
        "intercept": False,
        "penalty.factor": factors,
        "lower.limits": float(rng.choice([0, -0.5])),
        "upper.limits": rng.uniform(0.1, 2, p),
        "type.gaussian": "naive",
        "control": {"dfmax": int(rng.integers(1, p + 1))},
    }
    usual = {"alpha": float(rng.choice([0, 0.2, 0.7, 1, 1])), "nlambda": int(rng.choice([20, 100]))}
    return usual | {name: value for name, value in rare.items() if rng.random() < 0.12}


def r_depends_on_row_order(inputs):
    """Whether R fails the comparison with itself, given the same rows and folds in other orders."""
    r = reference("glmnet", "cv_fit" if "seed" in inputs else "path_fit")
    first = r(**inputs)
    for attempt in range(_MOST_ORDERS):
        order = np.random.default_rng(attempt).permutation(len(inputs["y"]))
        moved = inputs | {"x": inputs["x"].iloc[order], "y": inputs["y"].iloc[order]}
        if inputs["weights"] is not None:
            moved["weights"] = inputs["weights"][order]
        expected = dict(first)
        if "seed" in inputs:
            moved["options"] = inputs["options"] | {"foldid": first["foldid"][order]}
            expected |= {name: first[name][order] for name in ("foldid", "fit.preval")}
            del expected["random_seed"]
        if any(graded.grade in FAILING for graded in grade("", r(**moved), expected)):
            return True
    return False


def compare_what_rounding_leaves(against_r, method, inputs):
    path_inputs = {name: inputs[name] for name in ("x", "y", "new_x", "weights")}
    path_inputs["options"] = {
        name: value for name, value in inputs["options"].items() if name not in CV_OPTIONS
    }
    sides = [path_fit(**path_inputs), reference("glmnet", "path_fit")(**path_inputs)]
    shared = min(np.size(side["lambda"]) for side in sides)
    ours, theirs = (
        {name: side[name][:shared] for name in ("lambda", "dev.ratio")} for side in sides
    )
    if "seed" in inputs:
        for side, fit in (ours, cv_fit), (theirs, reference("glmnet", "cv_fit")):
            result = fit(**inputs)
            side |= {name: result[name] for name in ("foldid", "random_seed")}
    against_r.compare(
        "", python=ours, r=theirs, method=method, dataset="trial", tolerance=GLMNET_ROUNDING_DECIDES
    )


def compare_unless_ill_posed(against_r, method, inputs):
    compare = compare_cv if method == "cv.glmnet" else compare_paths
    referee = Referee()
    try:
        compare(referee, "trial", inputs, may_refuse=True)
    except AssertionError as difference:
        if "refused" in str(difference) or not r_depends_on_row_order(inputs):
            against_r.checks += referee.checks
            raise
        compare_what_rounding_leaves(against_r, method, inputs)
    else:
        against_r.checks += referee.checks


def test_trial(against_r, trial_seed):
    rng = np.random.default_rng(trial_seed)
    classes = int(rng.choice([0, 0, 2, 2, 2, 3, 4]))
    data = awkward_data(rng, classes=classes, without=["missing"])
    options = random_options(rng, model_matrix(data.x).shape[1])
    inputs = {"x": data.x, "y": data.y, "new_x": data.new_x, "options": options}
    inputs["weights"] = data.weights if rng.random() < 0.3 else None
    compare_unless_ill_posed(against_r, "glmnet", inputs)
    options |= {
        "nfolds": int(rng.integers(3, 7)),
        "type.measure": str(rng.choice(MEASURES.get(classes, ["deviance", "class", "mse", "mae"]))),
        "grouped": bool(rng.random() < 0.85),
    }
    inputs |= {"seed": data.seed, "kind": data.sample_kind}
    compare_unless_ill_posed(against_r, "cv.glmnet", inputs)
