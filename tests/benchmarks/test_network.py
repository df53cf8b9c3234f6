"""Networks against h2o with ``reproducible = TRUE``. Uploading the data is not timed."""

import pytest
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from parity import DeepLearningClassifier, model_matrix
from parity.reference.bridge import reference_source
from parity.reference.h2o import require_h2o
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data, simulated

# The first, untimed fit lets Java compile h2o's code.
SETUP = (
    reference_source("network")
    + """
frame <- upload(x, factor(y))
train <- function(rows = frame) do.call(h2o::h2o.deeplearning, c(
  list(y = ".y", training_frame = rows, reproducible = TRUE), options
))
model <- train(frame[1:200, ])
"""
)
THESIS = {"activation": "Maxout", "hidden": [9, 3, 2], "epochs": 100, "stopping_rounds": 0}


@pytest.mark.parametrize(
    ("work", "size", "options"),
    [
        ("network 200-200", SMALL, {}),
        ("network Maxout 9-3-2", SMALL, THESIS),
        ("network Maxout 9-3-2", TALL, THESIS | {"epochs": 10}),
        ("network 200-200", TALL, {"epochs": 1}),
        ("network 200-200", WIDE, {"epochs": 1}),
        ("network 200-200", FACTORS, {"epochs": 1}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_fit(race, work, size, options):
    require_h2o()
    x, _, y = data(size)
    model = DeepLearningClassifier(seed=1, **options)
    peers = {}
    if size == SMALL and not options:
        # Like h2o, it updates after every row; its rule is Adam rather than ADADELTA.
        peer = MLPClassifier(model.hidden, batch_size=1, max_iter=model.epochs, random_state=1)
        peers["scikit-learn MLP"] = lambda: peer.fit(scale(model_matrix(x)), y)
    race(
        work,
        size,
        python=lambda: model.fit(x, y),
        r="train()",
        r_setup=SETUP,
        inputs={"x": x, "y": y, "options": options | {"seed": 1}},
        agree=(lambda fit: fit.metrics_["logloss"], "h2o::h2o.logloss(fit)"),
        peers=peers,
        target=8,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    require_h2o()
    rows, _, classes = simulated(100_000, 10)
    x, y, new_x = rows[:200], classes[:200], rows[:n_rows]
    model = DeepLearningClassifier(seed=1).fit(x, y)
    race(
        "predict network 200-200",
        f"{n_rows:,} × 10",
        python=lambda: model.predict_proba(new_x),
        r="h2o::h2o.predict(model, new_frame)",
        r_setup=SETUP + "new_frame <- upload(new_x)",
        inputs={"x": x, "y": y, "new_x": new_x, "options": {"seed": 1}},
        agree=(lambda probabilities: probabilities[:, 1], "as.vector(fit$p1)"),
        target=2,
    )
