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

EARTH_TIED_TERMS = Tolerance(
    CLOSE.bound,
    "Two different terms fit exactly as well, and rounding picks R's. The terms before them and "
    "the RSS with either must agree.",
    known_difference=True,
)
EARTH_TIED_PARENTS = Tolerance(
    CLOSE.bound,
    "Two parents have the same score, and rounding orders R's queue. The terms must agree until "
    "that order matters, and the other order must then give R's next term.",
    known_difference=True,
)
EARTH_HUGE_TERMS = Tolerance(
    CLOSE.bound,
    "Once a term's norm passes 1e10, R's rounding error passes its absolute thresholds. The "
    "terms before that one must agree.",
    known_difference=True,
)
EARTH_PERFECT_FIT = Tolerance(
    CLOSE.bound,
    "The fit is exact, so rounding picks which idle terms R keeps. The forward terms and the "
    "least-squares fitted values must agree.",
    known_difference=True,
)
EARTH_SEPARATED = Tolerance(
    CLOSE.bound,
    "The terms separate the classes, so the logistic coefficients grow without limit and magnify "
    "rounding. Both passes must agree, and so must the fitted probabilities unless both are "
    "within 1e-6 of certain.",
    known_difference=True,
)
EARTH_TIED_CLASSES = Tolerance(
    CLOSE.bound,
    "Two classes are equally likely, and rounding picks one. The probabilities and all other "
    "labels must agree.",
    known_difference=True,
)

GBM_ONE_CLASS = Tolerance(
    0.0,
    "When the rows of a fit or a fold hold one class, the starting score is infinite, and R's "
    "gbm can crash the process. Python stops with a message. Compared: that R's rows and folds "
    "also hold one class.",
    known_difference=True,
)
GBM_WEIGHTLESS_LEAF = Tolerance(
    0.0,
    "For the laplace median of a leaf whose rows all have weight 0, R returns stray memory (its "
    "help asks for positive weights). Python takes no step there. Compared: the earlier trees, "
    "and that tree's splits.",
    known_difference=True,
)
GBM_UNSET_COUNT = Tolerance(
    0.0,
    "When the first laplace tree of a fit or a fold has no split, R reads a row count that it "
    "never set, and so takes the mean sign on some runs and the median on others. Python takes "
    "the mean sign. Compared: R's trees, and Python's under the nearer of the two choices.",
    known_difference=True,
)
GBM_MISPLACED_WEIGHTS = Tolerance(
    CLOSE.bound,
    "gbm 2.2.3 reorders the rows for each fold but not their weights, so its weighted CV curve "
    "is wrong. Python keeps each weight with its row. Compared: R's curve, and Python's with R's "
    "fault put in.",
    known_difference=True,
)

CARET_ONE_CLASS = Tolerance(
    CLOSE.bound,
    "A resample's training rows hold one class, which Python then predicts. R's glm predicts the "
    "first level even if that is the absent one, and R's gbm can crash. The resamples must "
    "agree.",
    known_difference=True,
)
CARET_ABSENT_CLASS = Tolerance(
    CLOSE.bound,
    "A resample's training rows lack a class, and kernlab then gives the others the wrong "
    "labels. Python keeps them right. The resamples must agree.",
    known_difference=True,
)
CARET_SEPARATED = Tolerance(
    CLOSE.bound,
    "A logistic fit separates the classes, so its coefficients grow without limit and magnify "
    "rounding. The resamples and the generator's state must agree.",
    known_difference=True,
)
CARET_SEPARATED_AT_LAST = Tolerance(
    CLOSE.bound,
    "The final logistic fit separates the classes, so its probabilities and z values magnify "
    "rounding. The tuning table, the choice and the predicted classes must agree.",
    known_difference=True,
)
CARET_PERFECT_FIT = Tolerance(
    CLOSE.bound,
    "The final fit is exact, so its errors and t values are made of rounding. The resamples, the "
    "generator's state and the predictions must agree.",
    known_difference=True,
)
CARET_ARBITRARY_COMPONENTS = Tolerance(
    CLOSE.bound,
    "Two principal components have the same variance, or a component lies beyond the rank, so "
    "rounding sets R's directions. The resamples must agree.",
    known_difference=True,
)
CARET_ILL_POSED_MARS = Tolerance(
    CLOSE.bound,
    "One of the earth fits is ill-posed by the criteria of earth's own checks. The resamples and "
    "the generator's state must agree.",
    known_difference=True,
)

PLS_UNSTABLE_COMPONENTS = Tolerance(
    CLOSE.bound,
    "R's later components change when the rows are merely reversed: nothing is left to explain, "
    "or the columns' scales are too far apart. The components before those must agree.",
    known_difference=True,
)
PLS_STABLE = Tolerance(
    1e-9,
    "How little R may move for its result to be a reference.",
)

PCR_TIED_COMPONENTS = Tolerance(
    CLOSE.bound,
    "Components of equal variance can be rotated at will; models that hold all or none agree.",
    known_difference=True,
)

LM_PERFECT_FIT = Tolerance(
    CLOSE.bound,
    "Rounding decides the tests of a perfect or separated fit; its rank and fitted values agree.",
    known_difference=True,
)

SELECTION_TIED_SUBSETS = Tolerance(
    CLOSE.bound,
    "Rounding breaks ties between subsets; on dependent columns leaps also overruns nvmax.",
    known_difference=True,
)
SELECTION_STEP_ZERO_WEIGHTS = Tolerance(
    0.0,
    "step's table subtracts the rows of weight 0 from the residual degrees of freedom twice.",
    known_difference=True,
)

BOOT_EMPTY_FOLD = Tolerance(
    CLOSE.bound,
    "With folds of one or two rows, cv.glm can draw an empty fold, and its estimate is then NaN. "
    "Python passes over that fold. Compared: the error of R's glm over the same folds.",
    known_difference=True,
)
BOOT_MISPLACED_STRATUM_SIZES = Tolerance(
    CLOSE.bound,
    "With strata and stype 'w', boot divides each row's count by the size of some other row's "
    "stratum, so its weights do not sum to 1. Python's do. Compared: R's replicates from stype "
    "'f', with each count divided by the size of its own stratum.",
    known_difference=True,
)

TREE_FAULT = Tolerance(
    CLOSE.bound,
    "R's search misplaces case weights and miscomputes the first Gini index. Our split must be "
    "the best of all, found by brute force in R; `keep_r_faults=True` gives R's tree.",
    known_difference=True,
)
TREE_ROUNDS_CUTS = Tolerance(
    CLOSE.bound,
    "R predicts from cuts rounded to 6 digits, and so misroutes its own training rows. Our "
    "predictions must be the means of the leaves that R grew those rows into.",
    known_difference=True,
)

H2O_MAXOUT_IMPORTANCE = Tolerance(
    CLOSE.bound,
    "h2o reads Maxout's interleaved channels as an ordinary matrix, so its importances go to the "
    "wrong variables. The same misreading of our weights gives h2o's numbers.",
    known_difference=True,
)

LDA_SIGN = Tolerance(
    CLOSE.bound,
    "R's own discriminants change sign when the data change in their last bits, so sizes are "
    "compared. Posteriors and labels do not depend on the signs.",
    known_difference=True,
)

GLMNET_ROUNDING_DECIDES = Tolerance(
    1e-3,
    "R's own glmnet path changes when the rows are reordered, so rounding decides it. The λ "
    "values and the deviance explained must still agree as far as both paths go, as must the "
    "folds; in a whole script, the CV curve.",
    known_difference=True,
)
