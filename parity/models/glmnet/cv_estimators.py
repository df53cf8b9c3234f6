"""R's ``cv.glmnet`` as estimators."""

import math
from typing import Any, Literal, TypeAlias

import numpy as np

from parity.models.glmnet.base import PathClassifier, PathEstimator, PathRegressor
from parity.models.glmnet.cross_validation import cross_validate, draw_folds, read_folds
from parity.models.glmnet.fit import Data
from parity.models.glmnet.options import PathOptions, read_penalties
from parity.models.glmnet.path import Path
from parity.rcore.arrays import Floats
from parity.rcore.options import require_choice, require_flag
from parity.rcore.random import RandomState

Measure: TypeAlias = Literal["default", "mse", "mae", "deviance", "class", "auc"]


class _GlmnetCV(PathEstimator):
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
        type_measure: Measure = "default",
        nfolds: int = 10,
        foldid: Any = None,
        grouped: bool = True,
        keep: bool = False,
        s: Literal["lambda.1se", "lambda.min"] | float = "lambda.1se",
        random_state: RandomState = None,
        n_jobs: int | None = None,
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
        self.type_measure = type_measure
        self.nfolds = nfolds
        self.foldid = foldid
        self.grouped = grouped
        self.keep = keep
        self.s = s
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit_path(self, data: Data, options: PathOptions) -> Path:
        if self.foldid is None:
            folds = draw_folds(self._start_stream(self.random_state), len(data.y), self.nfolds)
        else:
            folds = read_folds(self.foldid, len(data.y))
        result = cross_validate(
            data,
            options,
            folds,
            measure=self.type_measure,
            grouped=require_flag("grouped", self.grouped),
            keep=require_flag("keep", self.keep),
            n_jobs=self.n_jobs,
        )
        self.foldid_, self.type_measure_ = folds, result.measure
        self.cvm_, self.cvsd_ = result.cvm, result.cvsd
        self.cvlo_, self.cvup_ = result.cvm - result.cvsd, result.cvm + result.cvsd
        self.index_min_, self.index_1se_ = result.index_min, result.index_1se
        self.lambda_min_ = float(result.path.lambdas[result.index_min])
        self.lambda_1se_ = float(result.path.lambdas[result.index_1se])
        # Over several classes, R reports the median count, rounded up.
        in_model = np.count_nonzero(result.path.coefficients[:, :, 1:], axis=2)
        self.nzero_ = np.ceil(np.median(in_model, axis=1)).astype(int)
        link = result.held_out
        self.fit_preval_ = link[:, 0] if link is not None and link.shape[1] == 1 else link
        return result.path

    def _penalties(self, s: Any) -> Floats:
        if isinstance(s, str):
            chosen = {"lambda.1se": self.lambda_1se_, "lambda.min": self.lambda_min_}
            s = chosen[require_choice("s", s, chosen)]
        return read_penalties("s", s)


class GlmnetCVRegressor(PathRegressor, _GlmnetCV):
    """``cv.glmnet(x, y)``: a `GlmnetRegressor`, with its parameters, whose λ is cross-validated.

    Parameters
    ----------
    type_measure : {"default", "mse", "mae", "deviance"}
        The loss. The default and the deviance are the mean squared error.
    nfolds : int
        How many folds to draw, unstratified.
    foldid : array-like of shape (n,), optional
        Each row's fold, numbered from 0 or from 1. Nothing is then drawn.
    grouped : bool
        Take the standard error over folds, or else over rows.
    keep : bool
        Keep the out-of-fold linear predictors as `fit_preval_`.
    s : {"lambda.1se", "lambda.min"} or float
        The λ of `coef_` and of predictions.
    random_state : int or RRandom, optional
        The seed to set, or the stream to continue.
    n_jobs : int, optional
        Workers over the folds. The numbers do not depend on it.

    Attributes
    ----------
    cvm_, cvsd_, cvlo_, cvup_, nzero_ : ndarray of shape (n_lambdas,)
        Along `lambda_path_`: the mean loss, its standard error, their difference and sum, and the
        number of coefficients.
    lambda_min_, lambda_1se_ : float
        The largest λ with the best loss, and the largest within a standard error of it.
    index_min_, index_1se_ : int
        Their positions in `lambda_path_`.
    foldid_ : ndarray of shape (n,)
        Each row's fold, from 0.
    type_measure_ : str
        The loss that was used.
    """


class GlmnetCVClassifier(PathClassifier, _GlmnetCV):
    """``cv.glmnet(x, y, family = "binomial")``, or ``"multinomial"`` for three classes or more.

    A `GlmnetClassifier` with the further parameters and attributes of `GlmnetCVRegressor`.
    `type_measure` is "deviance" (the default), "class", "mse", "mae" or, for two classes, "auc".
    """
