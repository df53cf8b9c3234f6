"""R's ``glmnet`` as estimators."""

import math
from typing import Any, Literal

from parity.models.glmnet.base import PathClassifier, PathEstimator, PathRegressor


class _Glmnet(PathEstimator):
    def __init__(
        self,
        *,
        alpha: float = 1.0,
        nlambda: int = 100,
        lambda_min_ratio: float | None = None,
        lambdas: Any = None,
        standardize: bool = True,
        intercept: bool = True,
        thresh: float = 1e-7,
        maxit: int = 100_000,
        dfmax: int | None = None,
        pmax: int | None = None,
        exclude: Any = None,
        penalty_factor: Any = 1.0,
        lower_limits: Any = -math.inf,
        upper_limits: Any = math.inf,
        type_gaussian: Literal["covariance", "naive"] | None = None,
        s: float | None = None,
    ) -> None:
        self.alpha = alpha
        self.nlambda = nlambda
        self.lambda_min_ratio = lambda_min_ratio
        self.lambdas = lambdas
        self.standardize = standardize
        self.intercept = intercept
        self.thresh = thresh
        self.maxit = maxit
        self.dfmax = dfmax
        self.pmax = pmax
        self.exclude = exclude
        self.penalty_factor = penalty_factor
        self.lower_limits = lower_limits
        self.upper_limits = upper_limits
        self.type_gaussian = type_gaussian
        self.s = s


class GlmnetRegressor(PathRegressor, _Glmnet):
    """``glmnet(x, y)``: least squares along a path of elastic-net penalties.

    Parameters
    ----------
    alpha : float
        The lasso's share of the penalty: 1 is the lasso and 0 is ridge.
    nlambda : int
        The most models on an automatic path, which ends early once the fit stops improving.
    lambda_min_ratio : float, optional
        The last λ over the first: 1e-4, or 0.01 with fewer rows than columns.
    lambdas : float or array-like, optional
        R's ``lambda``: fit exactly these, largest first.
    standardize, intercept : bool
        Whether to penalise columns at unit variance, and whether to fit an intercept.
    thresh, maxit : float, int
        The convergence threshold, and the most sweeps for the whole path.
    dfmax, pmax : int, optional
        End the path once more columns than this are in the model, or ever have been.
    exclude : array-like, optional
        Columns of the model matrix to leave out, by name or by position from 0.
    penalty_factor, lower_limits, upper_limits : float or array-like of shape (p,)
        For each column of the model matrix, a multiplier of λ and bounds on its coefficient.
    type_gaussian : {"covariance", "naive"}, optional
        R's two orders of visiting columns; by default "naive" from 500 columns on.
    s : float, optional
        The λ of `coef_` and of predictions; by default the last of the path.

    Attributes
    ----------
    lambda_path_, intercept_path_, dev_ratio_, df_ : ndarray of shape (n_lambdas,)
    coef_path_ : ndarray of shape (p, n_lambdas)
    coef_, intercept_ : ndarray of shape (p,), float
        The model at `s`.
    coef_names_ : list of str
        The p columns of the model matrix.
    nulldev_, npasses_ : float, int
        The null deviance, and the sweeps that the path took.
    """


class GlmnetClassifier(PathClassifier, _Glmnet):
    """``glmnet(x, y, family = "binomial")``, or ``"multinomial"`` for three classes or more.

    Parameters and attributes are those of `GlmnetRegressor`; as in R, `type_gaussian` has no
    bearing here. With two classes the coefficients model the second of `classes_`. With more,
    coefficients and intercepts gain a first axis over `classes_`.
    """
