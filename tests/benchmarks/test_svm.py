"""Support vector machines against e1071 and kernlab."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from parity import KsvmClassifier, SvmClassifier, tune_svm
from tests.benchmarks.inputs import SMALL, WIDE, data, simulated

COSTS = 2.0 ** np.arange(-2, 8)
DECISIONS = 'attr(predict(fit, x[1:50, ], decision.values = TRUE), "decision.values")'


def classes(size):
    """R needs minutes for the usual tall input, so the rows are given where it is tall."""
    x, _, y = simulated(size, 30) if isinstance(size, int) else data(size)
    return x.to_numpy(), y.astype("category"), f"{size:,} × 30" if isinstance(size, int) else size


@pytest.mark.parametrize("size", [SMALL, 10_000, WIDE])
def test_fit(race, size):
    x, y, label = classes(size)
    race(
        "svm",
        label,
        python=lambda: SvmClassifier().fit(x, y),
        r="e1071::svm(x, y, fitted = FALSE)",
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.decision_values(x[:50]), DECISIONS),
        target=1 / 1.2,
    )


@pytest.mark.parametrize("size", [SMALL, 10_000])
def test_ksvm(race, size):
    x, y, label = classes(size)
    race(
        "ksvm",
        label,
        python=lambda: KsvmClassifier(random_state=1).fit(x, y),
        r="set.seed(1); kernlab::ksvm(x, y, fit = FALSE)",
        r_setup='loadNamespace("kernlab")',
        inputs={"x": x, "y": y},
        agree=(
            lambda fit: fit.decision_values(x[:50]),
            'kernlab::predict(fit, x[1:50, ], "decision")',
        ),
        target=1 / 1.2,
    )


@pytest.mark.parametrize("size", [SMALL, 1_500])
def test_tuning(race, size):
    x, y, label = classes(size)
    peer = GridSearchCV(make_pipeline(StandardScaler(), SVC()), {"svc__C": COSTS}, cv=10)
    race(
        "tune (svm), ten costs",
        label,
        python=lambda: tune_svm(SvmClassifier(), x, y, ranges={"cost": COSTS}, random_state=1),
        r="set.seed(1); e1071::tune(e1071::svm, x, y, ranges = list(cost = costs))",
        inputs={"x": x, "y": y, "costs": COSTS},
        agree=(lambda tuned: tuned.performances["error"], "fit$performances$error"),
        peers={"scikit-learn": lambda: peer.fit(x, y)},
        target=3,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    x, y, _ = classes(SMALL)
    model, new_x = SvmClassifier().fit(x, y), np.resize(x, (n_rows, x.shape[1]))
    race(
        "svm predict",
        f"{n_rows:,} × 9",
        python=lambda: model.predict(new_x),
        r="predict(model, new_x)",
        r_setup="model <- e1071::svm(x, y)",
        inputs={"x": x, "y": y, "new_x": new_x},
        agree=(lambda labels: labels, "unname(fit)"),
        target=2,
    )
