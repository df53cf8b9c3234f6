"""A ROC curve with DeLong's interval, against pROC."""

from parity import roc
from tests.benchmarks.inputs import simulated


def test_curve_and_interval(race):
    x, _, y = simulated(10_000, 30)
    score = x["x1"]
    race(
        "roc with DeLong's interval",
        "10,000 rows",
        python=lambda: roc(response=y, predictor=score).auc_interval(),
        r="pROC::ci.auc(pROC::roc(y, score, quiet = TRUE))",
        r_setup="loadNamespace('pROC')",
        inputs={"y": y, "score": score},
        agree=(list, "as.numeric(fit)[c(1, 3)]"),
        target=1,
    )
