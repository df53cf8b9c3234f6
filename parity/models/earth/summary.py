"""A fitted MARS model in words, laid out as R's ``summary`` is."""

import numpy as np
import pandas as pd

from parity.models.earth.fit import EarthFit
from parity.models.earth.forward import Stop
from parity.models.earth.importance import variable_importance
from parity.models.earth.terms import BELOW, Term
from parity.rcore.arrays import Floats
from parity.rcore.printout import Printout


def summarise(fit: EarthFit, coefficients: Floats, headings: list[str], note: str = "") -> Printout:
    """The coefficient table, then `note` if any, then the statistics of the two passes."""
    terms = fit.terms.terms
    order = sorted(range(len(terms)), key=lambda k: _reading_order(terms[k]))
    names = [name.replace("*", " * ") for name in fit.terms.names]
    table = pd.DataFrame(coefficients, index=names, columns=headings).iloc[order]
    blocks = [table.to_string(float_format="{:.7g}".format), note, _statistics(fit)]
    return Printout("\n\n".join(block for block in blocks if block))


def _reading_order(term: Term) -> tuple[object, ...]:
    """Simple terms first, then by predictor and knot."""
    hinges = sorted(term)
    return (
        len(hinges),
        [h.predictor for h in hinges],
        [(h.cut, h.direction != BELOW) for h in hinges],
    )


def _statistics(fit: EarthFit) -> str:
    size = len(fit.selected)
    importance = variable_importance(fit, trim=False, sqrt=True)
    ranked = [name if used else f"{name}-unused" for name, used in importance["used"].items()]
    n_shown = max(10, int(importance["used"].sum()))
    degrees = np.bincount([len(term) for term in fit.terms.terms])
    kind = {1: " (intercept only model)", 2: " (additive model)"}.get(len(degrees), "")
    rss, gcv = fit.rss_per_subset, fit.gcv_per_subset
    return (
        f"Selected {size} of {len(fit.forward.terms)} terms, "
        f"and {importance['used'].sum()} of {len(importance)} predictors\n"
        f"Termination condition: {_why_stopped(fit)}\n"
        f"Importance: {', '.join(ranked[:n_shown])}{', ...' * (len(ranked) > n_shown)}\n"
        f"Number of terms at each degree of interaction: {' '.join(map(str, degrees))}{kind}\n"
        f"GCV {gcv[size - 1]:.7g}    RSS {rss[size - 1]:.7g}    "
        f"GRSq {fit.share_explained(gcv):.7g}    RSq {fit.share_explained(rss):.7g}"
    )


def _why_stopped(fit: EarthFit) -> str:
    thresh, n_terms = fit.settings.thresh, len(fit.forward.terms)
    reason = {
        Stop.GRSQ_INFINITE: "GRSq -Inf",
        Stop.GRSQ_LOW: "GRSq -10",
        Stop.SMALL_CHANGE: f"RSq changed by less than {thresh:g}",
        Stop.RSQ_REACHED: f"Reached maximum RSq {1 - thresh:.4f}",
        Stop.NO_GAIN: "No new term increases RSq",
    }.get(fit.forward.termcond)
    if reason is None:
        return f"Reached nk {fit.settings.nk}"
    return f"{reason} at {n_terms} term{'s' * (n_terms > 1)}"
