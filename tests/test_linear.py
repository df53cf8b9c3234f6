"""lm, glm and anova without R."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from parity import anova, glm, lm
from parity.rcore.irls import GlmWarning
from parity.rcore.least_squares import least_squares


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 3)), columns=["y", "a", "b"])
    return table.assign(f=rng.choice(["u", "v", "w"], 40))


def test_the_later_of_dependent_columns_is_aliased_whatever_its_size(data):
    x = np.column_stack([data.a, np.zeros(40), 1e6 * data.a, data.b])
    fit = least_squares(x, data.y.to_numpy())
    assert fit.kept.tolist() == [0, 3]
    assert fit.solution[fit.kept] == pytest.approx(np.linalg.lstsq(x[:, [0, 3]], data.y)[0])


def test_inference_agrees_with_statsmodels(data):
    ours, theirs = lm("y ~ f + a", data), smf.ols("y ~ f + a", data).fit()
    assert ours.coefficient_table["Pr(>|t|)"].to_numpy() == pytest.approx(theirs.pvalues.to_numpy())
    assert ours.confint().to_numpy() == pytest.approx(theirs.conf_int().to_numpy())
    assert ours.hat_values.to_numpy() == pytest.approx(theirs.get_influence().hat_matrix_diag)


def test_a_column_name_is_never_run(data, capsys):
    fit = lm("y ~ .", data[["y", "a"]].rename(columns={"a": "print('run') + `1"}))
    assert fit.coefficients.index[1] == "`print('run') + \\`1`"
    assert fit.update(". ~ .").coefficients.equals(fit.coefficients)
    assert capsys.readouterr().out == ""


def test_a_formula_may_name_thousands_of_columns():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 2001))).add_prefix("x")
    assert lm("x0 ~ " + " + ".join(wide.columns[1:]), wide).rank == 5


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y + a", "needs a ~"),
        ("~ a", "no response"),
        ("y ~ a +", "unexpected end"),
        ("y ~ a b", "backticks"),
        ("y ~ c", "no column named 'c'"),
        ("y ~ ns(a, 3)", "ns is not supported"),
        ("y ~ a + 2", "not a model term"),
        ("y ~ log(f)", "numbers are needed"),
        ("y ~ log(0 * a)", "infinite"),
        ("f ~ a", "response is a factor"),
        ("y ~ poly(a, 40)", "unique points"),
        ("y ~ poly(a, b)", "single number"),
        ("y ~ poly(a, simple = TRUE)", "does not support"),
        ("y ~ (a | f)", "not supported"),
        ("cbind(y, a) ~ b", "several columns"),
    ],
)
def test_a_bad_formula_is_explained(data, formula, message):
    with pytest.raises(ValueError, match=message):
        lm(formula, data)


def test_one_new_row_is_coded_as_the_training_rows_were(data):
    fit = lm("y ~ poly(a, 2) * relevel(factor(f), ref = 'w') + scale(b)", data)
    fit = pickle.loads(pickle.dumps(fit))
    row = data[data.f == "u"].head(1)
    assert fit.predict(row[["f", "b", "a"]]).item() == pytest.approx(
        fit.fitted_values[row.index].item()
    )
    assert fit.predict(row.assign(f=None)).isna().all()
    with pytest.raises(ValueError, match="'z', unseen"):
        fit.predict(row.assign(f="z"))


def test_doubtful_predictions_warn(data):
    with pytest.warns(UserWarning, match="computed afresh"):
        lm("y ~ I(a - mean(a))", data).predict(data)
    with pytest.warns(UserWarning, match="rank-deficient"):
        lm("y ~ a + b", data.assign(b=2 * data.a)).predict(data)


def test_separation_warns_and_the_summary_says_so(data):
    with pytest.warns(GlmWarning):
        fit = glm("I(a > 0) ~ a", data, family="binomial")
    assert "numerically 0 or 1" in pickle.loads(pickle.dumps(fit)).summary()


def test_the_summary_reports_aliases_and_dropped_rows(data):
    data.loc[0, "a"] = np.nan
    summary = lm("y ~ a + I(2 * a)", data).summary()
    assert "1 not defined because of singularities" in summary
    assert "1 of 40 rows deleted" in summary
    with pytest.raises(ValueError, match="same number of rows"):
        anova(lm("y ~ b", data), lm("y ~ a + b", data))
