"""The figures of the study's page."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from parity.report.figures import COLOURS, drawing, embed, use_log_x
from parity.study.learners import LEARNERS
from parity.study.results import Study

_COLOUR_OF = dict(zip(LEARNERS, COLOURS, strict=True))
_MOST_PREDICTORS = 15


def leaderboard(study: Study) -> Markup:
    metric, models = study.metrics[0], study.models[::-1]
    with drawing(5, 0.9 + 0.26 * len(models)) as figure:
        axes = figure.subplots()
        for row, model in enumerate(models):
            colour = _COLOUR_OF[model["name"]]
            axes.plot(model["intervals"].get(metric, [np.nan] * 2), [row, row], color=colour)
            axes.plot(model[metric], row, "o", color=colour)
        axes.set_yticks(range(len(models)), [model["title"] for model in models])
        axes.set(xlabel=f"test {metric}", ylim=(-0.6, len(models) - 0.4))
        return embed(figure, f"Test {metric} of each model")


def roc_curves(study: Study) -> Markup:
    with drawing(5, 3.6) as figure:
        axes = figure.subplots()
        for name, fits in study.finished.items():
            curve = study.roc(*fits)
            axes.plot(1 - curve.specificities, curve.sensitivities, **_style(name))
        _finish_unit_square(figure, axes, "1 − specificity", "sensitivity")
        return embed(figure, "ROC curves on the test rows")


def calibration(study: Study) -> Markup:
    n_groups = int(np.clip(study.n_test // 20, 3, 10))
    with drawing(5, 3.6) as figure:
        axes = figure.subplots()
        for name, fits in study.finished.items():
            cases, risks = np.hstack([study.cases_and_risks(fit) for fit in fits])
            # By value, so that rows with equal probabilities stay together.
            edges = np.quantile(risks, np.arange(1, n_groups) / n_groups)
            groups = pd.DataFrame({"risk": risks, "case": cases})
            means = groups.groupby(np.searchsorted(edges, risks)).mean()
            axes.plot(means["risk"], means["case"], marker=".", **_style(name))
        _finish_unit_square(figure, axes, "predicted probability", "observed share")
        return embed(figure, "Calibration on the test rows")


def predicted_against_observed(study: Study) -> Markup:
    best, table = study.models[0], study.predictions
    with drawing(4, 3.6) as figure:
        axes = figure.subplots()
        axes.plot(table["observed"], table[best["name"]], ".", alpha=0.5)
        axes.axline((table["observed"].mean(),) * 2, slope=1, color="#999", linestyle=":")
        axes.set(title=best["title"], xlabel="observed", ylabel="predicted")
        return embed(figure, "The best model's predictions", "png")


def risk_factors(study: Study) -> pd.DataFrame:
    """The leading predictors by mean importance, with a column per model."""
    table = pd.DataFrame({n: study.importances(n).mean() for n in study.finished}).fillna(0)
    return table.loc[table.mean(axis="columns").nlargest(_MOST_PREDICTORS).index]


def tuning(study: Study, name: str) -> Markup:
    fit = study.finished[name][0]
    profile = pd.DataFrame(fit.profile)
    option, *second, score = profile.columns
    with drawing(3.4, 2.5) as figure:
        axes = figure.subplots()
        lines = profile.groupby(second[0]) if second else [("", profile)]
        for value, line in lines:
            label = f"{second[0]} {value:g}" if second else None
            axes.plot(line[option], line[score], marker="." if len(line) < 30 else "", label=label)
        if 0 < profile[option].min() < profile[option].max() / 100 and option != "n_trees":
            use_log_x(axes)
        if second and len(lines) <= 4:
            axes.legend(fontsize=7)
        if option in fit.tuning:
            axes.axvline(fit.tuning[option], color="#555", linestyle=":")
        axes.set(title=LEARNERS[name].title, xlabel=option, ylabel=textwrap.fill(score, 26))
        return embed(figure, f"Tuning of {name}")


def _style(name: str) -> dict[str, Any]:
    return {"color": _COLOUR_OF[name], "label": name, "linewidth": 1.1}


def _finish_unit_square(figure: Any, axes: Any, xlabel: str, ylabel: str) -> None:
    axes.plot([0, 1], [0, 1], color="#999", linestyle=":")
    axes.set(xlabel=xlabel, ylabel=ylabel, aspect="equal")
    figure.legend(loc="outside right center")
