"""earth against R. No maintained Python package fits the same model."""

import pytest

from parity import EarthClassifier, EarthRegressor
from tests.benchmarks.inputs import FACTORS, SMALL, TALL, WIDE, data, simulated

SETUP = "suppressPackageStartupMessages(library(earth))"


@pytest.mark.parametrize(
    ("size", "degree"), [(SMALL, 1), (TALL, 1), (SMALL, 2), (TALL, 2), (WIDE, 2), (FACTORS, 2)]
)
def test_fit(race, size, degree):
    x, y, _ = data(size)
    # R would take minutes over the default 201 terms on the wide input.
    options = {"nk": 21} if size == WIDE else {}
    race(
        f"earth, degree {degree}",
        size,
        python=lambda: EarthRegressor(degree=degree, **options).fit(x, y),
        r=f"earth(x, y, degree = {degree}{', nk = 21' if options else ''})",
        r_setup=SETUP,
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.coefficients_, "unname(fit$coefficients)"),
        target=5 if degree == 2 else 2,
    )


def test_binomial(race):
    x, _, y = data(SMALL)
    race(
        "earth, degree 2, binomial",
        SMALL,
        python=lambda: EarthClassifier(degree=2).fit(x, y),
        r="earth(x, y, degree = 2, glm = list(family = binomial))",
        r_setup=SETUP,
        inputs={"x": x, "y": y},
        agree=(lambda fit: fit.glm_coefficients_, "unname(fit$glm.coefficients)"),
        target=5,
    )


@pytest.mark.parametrize("n_rows", [1, 100_000])
def test_predict(race, n_rows):
    x, y, _ = simulated(100_000, 10)
    new_x, x, y = x[:n_rows], x[:2000], y[:2000]
    model = EarthRegressor(degree=2).fit(x, y)
    race(
        "earth, predict",
        f"{n_rows:,} × 10",
        python=lambda: model.predict(new_x),
        r="predict(model, new_x)",
        r_setup=f"{SETUP}; model <- earth(x, y, degree = 2)",
        inputs={"x": x, "y": y, "new_x": new_x},
        agree=(lambda predicted: predicted, "as.vector(fit)"),
        target=2,
    )
