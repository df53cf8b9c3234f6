"""earth without R."""

import numpy as np
import pandas as pd
import pytest

from parity import EarthClassifier, EarthRegressor, RRandom
from parity.datasets import load_heart, load_prostate
from parity.models.earth.knots import knot_spans, stable_order


@pytest.fixture(scope="module")
def heart():
    return load_heart()


def test_a_planted_hinge_is_found():
    x = pd.DataFrame({"dose": np.arange(100.0), "noise": np.random.default_rng(0).random(100)})
    fit = EarthRegressor(minspan=1).fit(x, 3 + 2 * np.maximum(x["dose"] - 40, 0))
    assert fit.term_names_ == ["(Intercept)", "h(dose-40)"]
    np.testing.assert_allclose(fit.coefficients_, [3, 2])
    np.testing.assert_allclose(fit.predict(pd.DataFrame({"dose": [-5, 200], "noise": 0})), [3, 323])


def test_coefficients_and_subsets_are_least_squares(heart):
    fit = EarthRegressor(degree=2).fit(*heart)
    coefficients, rss = np.linalg.lstsq(fit.basis_matrix(heart[0]), heart[1])[:2]
    np.testing.assert_allclose(fit.coefficients_, coefficients, rtol=1e-9)
    assert fit.rss_ == pytest.approx(rss[0])
    assert fit.selected_terms_.tolist() == fit.prune_terms_[fit.gcv_per_subset_.argmin()].tolist()


def test_the_thesis_model_of_the_heart_data(heart):
    x, y = heart
    train = RRandom(218).sample(len(x), 198)
    test = np.setdiff1d(np.arange(len(x)), train)
    fit = EarthClassifier().fit(x.iloc[train], y.iloc[train])
    assert len(fit.term_names_) == 12
    assert round(fit.score(x.iloc[test], y.iloc[test]), 4) == 0.7374


@pytest.mark.parametrize("model", [EarthRegressor, EarthClassifier])
def test_pruning_again_equals_a_fresh_fit_and_leaves_the_first_alone(heart, model):
    fit = model(degree=2, nprune=3).fit(*heart)
    before = fit.predict(heart[0])
    for nprune in (1, 8, None):
        fresh, pruned = model(degree=2, nprune=nprune).fit(*heart), fit.prune(nprune)
        assert pruned.get_params() == fresh.get_params()
        assert pruned.summary() == fresh.summary()
        np.testing.assert_array_equal(pruned.predict(heart[0]), fresh.predict(heart[0]))
    np.testing.assert_array_equal(fit.predict(heart[0]), before)


def test_a_perfect_fit_keeps_no_idle_term():
    fit = EarthRegressor().fit(*load_prostate())
    assert fit.rsq_ == 1
    assert np.abs(fit.coefficients_).min() > 1e-6


def test_the_summary_shows_every_term(heart):
    fit = EarthClassifier(degree=2).fit(*heart)
    summary = fit.summary()
    assert all(name.replace("*", " * ") in summary for name in fit.term_names_)
    assert f"Selected {len(fit.term_names_)} of {len(fit.dirs_)} terms" in summary
    assert repr(summary) == str(summary)


def test_importance_is_scaled_to_100(heart):
    fit = EarthRegressor().fit(*heart)
    rooted, plain = fit.evimp(trim=False), fit.evimp(trim=False, sqrt=False)
    assert len(rooted) == 13 and rooted["rss"].max() == 100
    np.testing.assert_allclose(rooted["rss"] ** 2 / 100, plain["rss"])
    assert fit.evimp().index.tolist() == rooted.index[rooted["nsubsets"] > 0].tolist()


def test_linpreds_by_position_or_pattern(heart):
    by_name = EarthRegressor(linpreds="^c").fit(*heart)
    positions = [j for j, name in enumerate(heart[0]) if name.startswith("c")]
    assert by_name.dirs_.equals(EarthRegressor(linpreds=positions).fit(*heart).dirs_)
    assert set(by_name.dirs_["cp"]) == {0, 2}


def test_equal_weights_change_nothing_and_others_are_refused(heart):
    plain = EarthRegressor().fit(*heart)
    assert EarthRegressor().fit(*heart, np.full(297, 2.5)).summary() == plain.summary()
    with pytest.raises(ValueError, match="unequal sample_weight is not supported"):
        EarthRegressor().fit(*heart, np.arange(297))


@pytest.mark.parametrize(
    "option",
    [
        *({"degree": 0}, {"nprune": 0}, {"pmethod": "cv"}, {"penalty": -0.5}, {"nk": 1001}),
        *({"thresh": 1}, {"minspan": 298}, {"endspan": -1}, {"newvar_penalty": -1}),
        *({"linpreds": "nothing"}, {"linpreds": "("}, {"linpreds": [13]}, {"maxit": 0}),
    ],
    ids=str,
)
def test_a_bad_option_is_named(heart, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        EarthClassifier(**option).fit(*heart)


def test_spans():
    assert knot_spans(506, 506, 13, 0, 0, 0) == (11, 13, 6)
    assert knot_spans(506, 200, 13, 0, 0, 2) == (33, 34, 6)


def test_ties_stay_in_row_order():
    columns = np.random.default_rng(0).integers(-3, 4, (40, 2000)) * np.resize([1.0, -1.0], 2000)
    np.testing.assert_array_equal(stable_order(columns), np.argsort(columns, kind="stable"))
