"""Standard errors and tests for a solved least-squares problem."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from parity.rcore.arrays import Floats
from parity.rcore.least_squares import LeastSquares


def coefficient_table(
    names: Sequence[str],
    estimates: Floats,
    solved: LeastSquares,
    dispersion: float = 1.0,
    df: int | None = None,
) -> pd.DataFrame:
    """``coef(summary(fit))``: t tests on `df` degrees of freedom, or z tests if that is None.

    As in R, aliased columns have no row.
    """
    estimates = estimates[solved.kept]
    errors = np.sqrt(dispersion * np.square(solved.inverse_triangle).sum(axis=1))
    with np.errstate(all="ignore"):
        ratios = estimates / errors
    tail = special.ndtr(-np.abs(ratios)) if df is None else special.stdtr(df, -np.abs(ratios))
    letter = "z" if df is None else "t"
    return pd.DataFrame(
        np.column_stack([estimates, errors, ratios, 2 * tail]),
        index=[names[j] for j in solved.kept],
        columns=["Estimate", "Std. Error", f"{letter} value", f"Pr(>|{letter}|)"],
    )


def f_test(gain: Any, df: Any, dispersion: Any, df_residual: Any) -> dict[str, Floats]:
    """Test gains in deviance against an estimated dispersion. NaN where there is no test."""
    with np.errstate(all="ignore"):
        statistic = np.where(df == 0, np.nan, np.divide(gain, df) / dispersion)
    statistic = np.where(statistic < 0, np.nan, statistic)
    # With a known dispersion, the denominator has infinitely many degrees of freedom.
    known = special.chdtrc(np.abs(df), statistic * np.abs(df))
    estimated = special.fdtrc(np.abs(df), df_residual, statistic)
    return {"F": statistic, "Pr(>F)": np.where(np.isinf(df_residual), known, estimated)}


def chi_squared_p(statistic: Floats, df: Floats) -> Floats:
    """The upper tail, for a model that gains or loses `df` parameters. NaN without a test."""
    signed = statistic * np.sign(df)
    return np.where((df == 0) | (signed < 0), np.nan, special.chdtrc(np.abs(df), signed))
