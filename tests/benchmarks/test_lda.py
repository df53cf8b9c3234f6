"""Linear discriminant analysis against MASS."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from parity import LdaClassifier
from tests.benchmarks.inputs import simulated


def test_fit(race):
    x, _, y = simulated(10_000, 30)
    race(
        "lda",
        "10,000 × 30",
        python=lambda: LdaClassifier().fit(x, y),
        r="MASS::lda(x, y)",
        r_setup="x <- as.matrix(x); y <- factor(y); loadNamespace('MASS')",
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.scaling_, "fit$scaling"),
        peers={"scikit-learn": lambda: LinearDiscriminantAnalysis().fit(x, y)},
        target=1,
    )


def test_predict(race):
    x, _, y = simulated(100_000, 10)
    model = LdaClassifier().fit(x, y)
    race(
        "predict lda",
        "100,000 × 10",
        python=lambda: model.predict(x),
        r="predict(model, x)",
        r_setup="x <- as.matrix(x); model <- MASS::lda(x, factor(y))",
        inputs={"x": x, "y": y},
        agree=(lambda _: model.predict_proba(x), "unname(fit$posterior)"),
        target=2,
    )
