"""Subset selection and stepwise selection without R."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from parity import add1, drop1, lm, regsubsets, select_by_p_value, step


def table(n_rows, n_columns):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(
        rng.normal(size=(n_rows, n_columns)) + rng.normal(size=(n_rows, 1))
    ).add_prefix("x")
    return x.assign(y=3 * x.x1 - 2 * x.x2 + rng.normal(size=n_rows))


@pytest.mark.filterwarnings("ignore:.*linear dependencies")
@pytest.mark.parametrize("dependent", [False, True])
def test_branch_and_bound_equals_trying_every_subset(dependent):
    data = table(25, 6)
    if dependent:
        data["x4"] = 3 * data.x1 - 2 * data.x2
    expected = []
    for size in range(1, 5):
        choices = combinations(data.columns[:-1], size)
        expected += sorted(lm("y ~ " + " + ".join(c), data).deviance for c in choices)[:3]
    assert regsubsets("y ~ .", data, nvmax=4, nbest=3).rss == pytest.approx(expected)


def test_forward_search_works_with_more_columns_than_rows():
    with pytest.warns(UserWarning, match="linear dependencies"):
        found = regsubsets("y ~ .", table(40, 100), method="forward", nvmax=3)
    assert found.coef(2).index.tolist() == ["(Intercept)", "x1", "x2"]
    with pytest.raises(ValueError, match="more rows than columns"):
        found.best_size("cp")


def test_all_searches_find_the_true_model():
    data = table(200, 6)
    found, empty, scope = (
        regsubsets("y ~ .", data),
        lm("y ~ 1", data),
        "~ " + " + ".join(data.columns[:-1]),
    )
    by_bic = step(empty, scope, k=np.log(200))
    assert (
        by_bic.formula.labels
        == select_by_p_value(empty, scope, enter=0.01).formula.labels
        == ["x1", "x2"]
    )
    assert found.predict(data, found.best_size()).to_numpy() == pytest.approx(
        by_bic.fitted_values.to_numpy()
    )


def test_terms_can_be_listed():
    fit = lm("y ~ x1 * x2", table(30, 4))
    assert drop1(fit).index.tolist() == ["<none>", "x1:x2"]
    assert drop1(fit, ["x1"]).index.tolist() == ["<none>", "x1"]
    assert add1(fit, ["x3"]).loc["x3", "RSS"] == pytest.approx(fit.update("~ . + x3").deviance)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "seqrep"}, "method must be"),
        ({"force_in": ["z"]}, "force_in must be"),
        ({"force_in": ["x1"], "force_out": ["x1"]}, "both in and out"),
        ({}, "really_big"),
        ({"method": "forward", "nbest": 2}, "not supported"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        regsubsets("y ~ .", table(80, 51), **options)


def test_step_refuses_to_compare_models_on_different_rows():
    data = table(200, 6)
    data.loc[0, "x0"] = np.nan
    with pytest.raises(ValueError, match="rows in use"):
        step(lm("y ~ x0 + x1 + x2", data), k=10)
