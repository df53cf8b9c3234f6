"""Recipes for the correlations, the principal components, ridge and the lasso."""

from functools import cache

import numpy as np
import pandas as pd

from parity.audit.printed import Value
from parity.audit.thesis.split import Outcome, Split, labelled, leaders, scores_on_test
from parity.models.glmnet import GlmnetClassifier, GlmnetCVClassifier, GlmnetRegressor
from parity.models.pcr import PcrClassifier, prcomp
from parity.rcore.arrays import Floats

_COMPONENTS = {"breast": [1, 2, 3], "heart": [1, 2, 3, 4, 5, 7, 8], "prostate": [1, 2, 3, 4]}
_ALPHAS = {"ridge": 0, "lasso": 1}
#: Points of glmnet's default path, from 1, that the coefficient tables turn out to show.
_BREAST_RIDGE_POINT = 90
_HEART_GAUSSIAN_POINTS = {"ridge": 60, "lasso": 16}


def correlations(split: Split) -> Outcome:
    matrix = split.all_x.corr()
    pairs = matrix.where(np.tri(len(matrix), k=-1, dtype=bool))
    quantities: dict[str, Value] = {
        "smallest": pairs.min(axis=None),
        "largest": pairs.max(axis=None),
        "largest among the first nine": pairs.iloc[:9, :9].max(axis=None),
    }
    if split.name == "breast":
        quantities |= labelled("Cell.size with", matrix["Cell.size"])
        is_weak = (matrix > 0.5).sum() == 1  # Only with itself.
        quantities["never above 0.5"] = matrix.index[is_weak].tolist()
    return Outcome(quantities, matrix)


def pca(split: Split) -> Outcome:
    fit = prcomp(split.all_x, scale=True)
    quantities: dict[str, Value] = {
        "components": len(fit.sdev),
        "columns with the response": split.all_x.shape[1] + 1,
    }
    for row, (_, values) in zip(("sd", "share", "total"), fit.importance.iterrows(), strict=True):
        quantities |= labelled(row, values)
    return Outcome(quantities, fit)


def pcr(split: Split) -> Outcome:
    components = _COMPONENTS[split.name]
    fit = PcrClassifier(ncomp=components, scale=True).fit(split.x, split.y)
    table = fit.coefficient_table_.set_axis(["estimate", "error", "z", "p"], axis=1)
    quantities = scores_on_test(split, fit.predict(split.test_x)) | {
        "components": len(components),
        "null deviance": fit.null_deviance_,
        "null df": fit.df_null_,
        "deviance": fit.deviance_,
        "df": fit.df_residual_,
        "AIC": fit.aic_,
        "not significant": table.index[table["p"] >= 0.05].tolist(),
    }
    for column in table:
        quantities |= labelled(column, table[column])
    for column in ("estimate", "z"):
        quantities |= labelled(f"reversed {column}", -table[column].iloc[1:])
    for term, p in table["p"].items():
        quantities[f"stars {term}"] = "*" * sum(p <= level for level in (0.05, 0.01, 0.001))
    return Outcome(quantities, fit, fit.decision_function(split.test_x))


def penalised(split: Split, penalty: str) -> Outcome:
    """Ridge or the lasso at the cross-validated λ."""
    search = _cross_validate(split)[penalty]
    fit = search
    if split.name == "breast":
        # Table 4.3's digits are those of a fit at one λ, which stops elsewhere than the path does.
        fit = _fit_at(split, penalty, search.lambda_1se_)
    quantities = scores_on_test(split, fit.predict(split.test_x)) | {"lambda": search.lambda_1se_}
    if len(explaining := search.df_[search.dev_ratio_ >= 0.8]):
        quantities["kept to explain 80%"] = explaining[0]
    return Outcome(
        quantities | _coefficients(split, fit.coef_),
        search,
        fit.decision_function(split.test_x),
        pd.Series(np.abs(fit.coef_), split.x.columns),
    )


def ridge_at_other_lambda(split: Split) -> Outcome:
    """What Table 4.3's ridge column shows."""
    penalty = _cross_validate(split)["ridge"].lambda_path_[_BREAST_RIDGE_POINT - 1]
    fit = _fit_at(split, "ridge", penalty)
    return Outcome({"lambda": penalty} | _coefficients(split, fit.coef_))


def gaussian(split: Split, penalty: str) -> Outcome:
    """What Table 4.9 shows: least squares on the 0/1 outcome, and a logistic fit at that λ."""
    path = GlmnetRegressor(alpha=_ALPHAS[penalty]).fit(split.x, split.y)
    point = _HEART_GAUSSIAN_POINTS[penalty] - 1
    logistic = _fit_at(split, penalty, path.lambda_path_[point])
    quantities = scores_on_test(split, logistic.predict(split.test_x))
    quantities["lambda"] = path.lambda_path_[point]
    return Outcome(quantities | _coefficients(split, path.coef_path_[:, point]))


@cache
def _cross_validate(split: Split) -> dict[str, GlmnetCVClassifier]:
    """Ridge and then the lasso, on the stream that drew the split."""
    stream = split.stream()
    return {
        penalty: GlmnetCVClassifier(
            alpha=alpha,
            type_measure="class" if split.name == "breast" else "deviance",
            random_state=stream,
        ).fit(split.x, split.y)
        for penalty, alpha in _ALPHAS.items()
    }


def _fit_at(split: Split, penalty: str, strength: float) -> GlmnetClassifier:
    return GlmnetClassifier(alpha=_ALPHAS[penalty], lambdas=strength).fit(split.x, split.y)


def _coefficients(split: Split, values: Floats) -> dict[str, Value]:
    coefficients = pd.Series(values, split.x.columns)
    return labelled("coefficient", coefficients) | {
        "kept": int(np.count_nonzero(values)),
        "dropped": coefficients.index[values == 0].tolist(),
        "top three": leaders(coefficients.abs())["top three"],
    }
