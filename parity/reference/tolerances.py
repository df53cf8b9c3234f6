"""Every tolerance of the suite, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    """A bound on max |Python - R|, relative to the largest entry of R's array.

    With `known_difference`, R is at fault or the problem is ill-posed: what is compared is a weaker
    property that must still hold, and the report says so.
    """

    bound: float
    reason: str
    known_difference: bool = False


EXACT = Tolerance(0.0, "Rows, folds, trees, terms, choices, labels and the generator's state.")
CLOSE = Tolerance(1e-8, "Floats: the two sides may add the same terms in another order.")

MULTINOMIAL_LASSO = Tolerance(
    2e-7,
    "The multinomial lasso is not identified: rounding moves R's own answer along a flat direction.",
)
H2O_IMPORTANCE = Tolerance(3e-7, "h2o computes its importances in single precision.")
