"""R's ``anova``: the terms of one model in turn, or several models against each other."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from parity.models.linear.generalised import GeneralisedLinearModel
from parity.models.linear.inference import chi_squared_p, f_test
from parity.models.linear.model import Model
from parity.rcore.arrays import Floats
from parity.rcore.options import require_choice

Test: TypeAlias = Literal["F", "Chisq", "LRT", "none"]


def anova(model: Model, *others: Model, test: Test | None = None) -> pd.DataFrame:
    """The analysis of variance, or of deviance, with R's rows and columns.

    Parameters
    ----------
    model, *others : results of `lm`, or of `glm`
        One model gives a row per term, each added to those above it. Several give a row each.
    test : {"F", "Chisq", "LRT", "none"}, optional
        By default chi-squared if the family fixes the dispersion, and otherwise F.
    """
    require_model(model)
    test = require_choice("test", test or model.usual_test, ["F", "Chisq", "LRT", "none"])
    if others:
        return _compare_models([model, *others], test)
    if isinstance(model, GeneralisedLinearModel):
        return _deviance_by_term(model, test)
    require_choice("test for a single lm", test, ["F"])
    return _variance_by_term(model)


def require_model(model: object) -> None:
    if not isinstance(model, Model):
        raise ValueError(f"a result of lm or glm is needed, not {type(model).__name__}")


def _variance_by_term(model: Model) -> pd.DataFrame:
    labels = model.formula.labels
    terms = model.frame.design.assign[model.solved.kept] + 1
    df = np.bincount(terms, minlength=1)[1:]
    squares = np.bincount(terms, np.square(model.solved.effects), minlength=1)[1:]
    # A term whose columns are all aliased has no row.
    shown = np.flatnonzero(df)
    df, squares = df[shown], squares[shown]
    tested = f_test(squares, df, model.dispersion, model.df_residual)
    table = {
        "Df": np.append(df, model.df_residual),
        "Sum Sq": np.append(squares, model.deviance),
        "Mean Sq": np.append(squares / df, model.dispersion),
        "F value": np.append(tested["F"], np.nan),
        "Pr(>F)": np.append(tested["Pr(>F)"], np.nan),
    }
    return pd.DataFrame(table, [*(labels[k] for k in shown), "Residuals"])


def _deviance_by_term(model: GeneralisedLinearModel, test: Test) -> pd.DataFrame:
    labels = model.formula.labels
    df, deviance = [model.df_null], [model.null_deviance]
    if between := [model.frame.design.columns_of(range(k)) for k in range(1, len(labels))]:
        ranks, deviances = model.fit_columns(model.frame, between)
        df, deviance = [*df, *(model.nobs - ranks)], [*deviance, *deviances]
    if labels:
        df, deviance = [*df, model.df_residual], [*deviance, model.deviance]
    lost, gain = _falls(df), np.maximum(_falls(deviance), 0)
    table = {"Df": lost, "Deviance": gain, "Resid. Df": df, "Resid. Dev": deviance}
    return pd.DataFrame(table | _tests(gain, lost, model, test), ["NULL", *labels])


def _compare_models(models: Sequence[Model], test: Test) -> pd.DataFrame:
    first = models[0]
    for model in models:
        if type(model) is not type(first):
            raise ValueError("the models must all come from lm, or all from glm")
        if model.formula.response != first.formula.response:
            raise ValueError("the models must all have the same response")
        if len(model.y) != len(first.y):
            raise ValueError("the models were not all fitted to the same number of rows")
    df, deviance = [m.df_residual for m in models], [m.deviance for m in models]
    lost, gain = _falls(df), _falls(deviance)
    is_glm = isinstance(first, GeneralisedLinearModel)
    names = (
        ("Resid. Df", "Resid. Dev", "Df", "Deviance")
        if is_glm
        else ("Res.Df", "RSS", "Df", "Sum of Sq")
    )
    table = dict(zip(names, [df, deviance, lost, gain], strict=True))
    largest = models[int(np.argmin(df))]
    return pd.DataFrame(table | _tests(gain, lost, largest, test), [str(m.formula) for m in models])


def _falls(values: Sequence[float]) -> Floats:
    return np.append(np.nan, 0.0 - np.diff(values))


def _tests(gain: Floats, df: Floats, largest: Model, test: Test) -> dict[str, Floats]:
    if test == "F":
        df_residual = np.inf if largest.fixed_dispersion else largest.df_residual
        return f_test(gain, df, largest.dispersion, df_residual)
    return {} if test == "none" else {"Pr(>Chi)": chi_squared_p(gain / largest.dispersion, df)}
