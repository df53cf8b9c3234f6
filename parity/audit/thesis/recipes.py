"""Every recipe by name: "heart.lasso" is the recipe "lasso" on the heart data."""

import warnings
from collections.abc import Callable
from functools import cache, partial

from parity.audit.thesis import linear, tuned, unseeded
from parity.audit.thesis.split import Outcome, Split, thesis_split
from parity.rcore.irls import GlmWarning

#: The seed of the one run that is shown, and compared with R, where the thesis's is unknown.
SHOWN_SEED = 1

#: The thesis's labels for its ten models, in the order of its tables.
MODELS = {
    "LR-Ridge": "ridge",
    "LR-Lasso": "lasso",
    "LR-Enet": "elastic_net",
    "LR-PC": "pcr",
    "LR-PLS": "pls",
    "MARS": "mars",
    "SVM": "svm",
    "RF": "forest",
    "GBM": "boosting",
    "FFNN": "network",
}
_DETERMINED: dict[str, Callable[[Split], Outcome]] = {
    "correlations": linear.correlations,
    "pca": linear.pca,
    "pcr": linear.pcr,
    "ridge": partial(linear.penalised, penalty="ridge"),
    "lasso": partial(linear.penalised, penalty="lasso"),
    "ridge_at_other_lambda": linear.ridge_at_other_lambda,
    "gaussian_ridge": partial(linear.gaussian, penalty="ridge"),
    "gaussian_lasso": partial(linear.gaussian, penalty="lasso"),
    "elastic_net": tuned.elastic_net,
    "pls": tuned.pls,
    "mars": tuned.mars,
    "mars_coarse": partial(tuned.mars, sizes=5),
    "svm": tuned.svm,
    "network_errors": unseeded.network_errors,
}
_UNSEEDED: dict[str, Callable[[Split, int], Outcome]] = {
    "svm_search": tuned.svm_search,
    "forest": unseeded.forest,
    "forest_search": unseeded.forest_search,
    "boosting": unseeded.boosting,
    "network": unseeded.network,
}


def needs_sweep(recipe: str) -> bool:
    return recipe.partition(".")[2] in _UNSEEDED


@cache
def outcome_of(recipe: str) -> Outcome:
    """The run that the audit shows."""
    return run_recipe(recipe, SHOWN_SEED)


def run_recipe(recipe: str, seed: int, without: str | None = None) -> Outcome:
    """Run a recipe, if asked `without` a predictor. Only unseeded recipes use `seed`."""
    data, _, method = recipe.partition(".")
    split = thesis_split(data).without(without) if without else thesis_split(data)
    with warnings.catch_warnings():
        # The classes are nearly or wholly separable, and R warns of that too.
        warnings.simplefilter("ignore", GlmWarning)
        if needs_sweep(recipe):
            return _UNSEEDED[method](split, seed)
        return _DETERMINED[method](split)
