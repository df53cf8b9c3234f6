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
    "The multinomial lasso is not identified: rounding moves R's answer along a flat direction.",
)
H2O_IMPORTANCE = Tolerance(3e-7, "h2o computes its importances in single precision.")

KERNLAB_COUPLING = Tolerance(
    CLOSE.bound,
    "From four classes on, kernlab's couple() puts pairwise probabilities in the wrong cells. "
    "Given our pairwise probabilities, it returns R's numbers.",
    known_difference=True,
)
KERNLAB_CANCELLATION = Tolerance(
    1e-2,
    "kernlab predicts from |u|² + |v|² - 2 u·v, which far from the origin is rounding noise of up "
    "to 1e-16 sigma |u|². The support vectors are identical.",
    known_difference=True,
)
