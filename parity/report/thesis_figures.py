"""The thesis's figures, redrawn from the audit's own fits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from parity.audit.thesis.audit import Audit
from parity.audit.thesis.recipes import MODELS
from parity.audit.thesis.repeats import Ranking
from parity.audit.thesis.split import Outcome, Split, thesis_split
from parity.metrics.roc import roc
from parity.report.figures import COLOURS, drawing, embed, use_log_x

_HEALTHY, _DISEASED = COLOURS[:2]
_GUIDE = {"color": "#555", "linestyle": ":"}
#: Each tuned model's option along the x axis, and the one that separates the lines.
_PROFILES = {
    "LR-Enet": ("lambda", "alpha"),
    "LR-PLS": ("ncomp", None),
    "MARS": ("nprune", "degree"),
    "SVM": ("C", "sigma"),
}


def figures_of(audit: Audit, data: str) -> list[tuple[str, Callable[[], Markup]]]:
    """Each figure's caption, and a function that draws it."""
    split = thesis_split(data)
    runs = {r.partition(".")[2]: o for r, o in audit.outcomes.items() if r.startswith(f"{data}.")}
    models = {label: runs[method] for label, method in MODELS.items()}
    tuned = models | {"SVM": runs.get("svm_search", runs["svm"])}
    pca = runs["pca"].model
    plans: list[tuple[Any, ...]] = [
        ("Correlations between the predictors", _heat_map, split.all_x.corr()),
        ("Scatter matrix: healthy in blue, diseased in orange", _scatter_matrix, split),
        ("Scree plot", _scree, pca),
        ("Loadings, as correlations with the components", _heat_map, pca.rotation * pca.sdev),
        ("Biplot: healthy in blue, diseased in orange", _biplot, pca, split),
    ]
    for penalty in ("ridge", "lasso"):
        search = runs[penalty].model
        plans.append((f"Coefficient path, {penalty}", _coefficient_path, search))
        plans.append((f"Cross-validation, {penalty}: λ.min and λ.1se", _cv_curve, search))
    plans.append(("Lasso coefficients by deviance explained", _by_deviance, runs["lasso"].model))
    plans += [(f"Tuning {m}", _profile, tuned[m].profile, *axes) for m, axes in _PROFILES.items()]
    errors = runs["forest_search"].profile
    assert errors is not None
    plans.append(("Out-of-bag error by trees", _oob_by_trees, errors[runs["forest"].model.mtry]))
    if errors.shape[1] > 1:
        plans.append(("Out-of-bag error by m", _oob_by_mtry, errors.iloc[-1]))
    plans.append(("Boosting, with the best iteration", _boosting, runs["boosting"].model))
    plans.append(("ROC curves on the test rows", _roc_curves, models, split))
    plans.append(("Importances, as a share of each model's largest", _importances, models))
    return [(caption, partial(_draw, caption, *plan)) for caption, *plan in plans]


def ranking_figure(ranking: Ranking) -> Markup:
    table = ranking.table[::-1]
    with drawing(4.4, 2.9) as figure:
        axes = figure.subplots()
        for row, (model, scores) in enumerate(table.iterrows()):
            colour = _DISEASED if model in ranking.conclusion.best else _HEALTHY
            axes.plot(scores[["low", "high"]], [row, row], color=colour)
            axes.plot(scores["mean"], row, "o", color=colour)
        axes.set_yticks(range(len(table)), table.index)
        axes.locator_params("x", nbins=6)
        axes.set(title=ranking.conclusion.title, xlabel="mean test accuracy")
        return embed(figure, f"{ranking.conclusion.title}: accuracy over repeated splits")


def _draw(caption: str, plot: Callable[..., None], *arguments: Any) -> Markup:
    is_square = plot in (_heat_map, _scatter_matrix, _biplot, _importances, _roc_curves)
    with drawing(4.4, 4.2 if is_square else 3.0) as figure:
        plot(figure.subplots(), *arguments)
        return embed(figure, caption, "png" if plot in (_scatter_matrix, _biplot) else "svg")


def _heat_map(axes: Any, table: pd.DataFrame, colours: str = "RdBu_r", low: float = -1) -> None:
    axes.imshow(table, cmap=colours, vmin=low, vmax=1, aspect="auto", interpolation="none")
    for (row, column), value in np.ndenumerate(table.to_numpy()):
        text = f"{value:.2f}".replace("0.", ".").replace("1.00", "1")
        ink = "white" if abs(value) > 0.6 else "black"
        axes.text(column, row, text, ha="center", va="center", size=6.5, color=ink, in_layout=False)
    _name_cells(axes, table.index, table.columns)


def _name_cells(axes: Any, rows: Any, columns: Any) -> None:
    axes.set_yticks(range(len(rows)), rows, size=8)
    axes.set_xticks(range(len(columns)), columns, rotation=90, size=8)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _scatter_matrix(axes: Any, split: Split) -> None:
    """All panels on one pair of axes, which is many times quicker than a pair each."""
    x, p = split.all_x.to_numpy(), split.all_x.shape[1]
    offsets = 0.84 * ((x - x.min(axis=0)) / np.ptp(x, axis=0) - 0.5)
    rows, columns = np.nonzero(~np.eye(p, dtype=bool))
    for is_case, colour in enumerate((_HEALTHY, _DISEASED)):
        own = offsets[split.all_y == is_case]
        across, down = (columns + own[:, columns]).ravel(), (rows - own[:, rows]).ravel()
        axes.plot(across, down, ".", color=colour, markersize=1.6, markeredgewidth=0, alpha=0.6)
        for j in range(p):
            counts, edges = np.histogram(own[:, j], 10, (-0.421, 0.421))
            floor = j + 0.42
            axes.stairs(
                floor - 0.8 * counts / counts.max(), j + edges, baseline=floor, color=colour
            )
    axes.hlines(np.arange(p + 1) - 0.5, -0.5, p - 0.5, "#ccc", linewidth=0.5)
    axes.vlines(np.arange(p + 1) - 0.5, -0.5, p - 0.5, "#ccc", linewidth=0.5)
    axes.set(xlim=(-0.5, p - 0.5), ylim=(p - 0.5, -0.5))
    _name_cells(axes, split.all_x.columns, split.all_x.columns)


def _scree(axes: Any, pca: Any) -> None:
    _, share, total = pca.importance.to_numpy()
    components = np.arange(1, len(share) + 1)
    axes.bar(components, share, label="each")
    axes.plot(components, total, ".-", color=_DISEASED, label="cumulative")
    axes.set(xlabel="component", ylabel="share of the variance", xticks=components)
    axes.legend()


def _biplot(axes: Any, pca: Any, split: Split) -> None:
    scores, loadings = pca.x.to_numpy()[:, :2], pca.rotation.iloc[:, :2]
    axes.scatter(*scores.T, s=8, c=np.where(split.all_y, _DISEASED, _HEALTHY), alpha=0.5, lw=0)
    tips = loadings * (0.85 * np.abs(scores).max(axis=0) / loadings.abs().max().to_numpy()).min()
    gap = np.ptp(np.concatenate([scores[:, 1], tips.iloc[:, 1]])) / 26
    last = {True: -np.inf, False: -np.inf}
    for name, (across, up) in tips.sort_values("PC2").iterrows():
        # On each side, labels climb so that none covers the one below.
        height = last[across > 0] = max(up, last[across > 0] + gap)
        axes.plot([0, across], [0, up], color="#222", linewidth=0.7)
        axes.plot([across, 1.12 * across], [up, height], linewidth=0.5, **_GUIDE)
        side = "left" if across > 0 else "right"
        axes.text(1.12 * across, height, name, size=7.5, ha=side, va="center")
    axes.margins(x=0.15)
    axes.set(xlabel="PC1", ylabel="PC2")


def _coefficient_path(axes: Any, search: Any) -> None:
    _coefficient_lines(axes, search, search.lambda_path_)
    use_log_x(axes)
    axes.set_xlabel("λ")


def _by_deviance(axes: Any, search: Any) -> None:
    _coefficient_lines(axes, search, search.dev_ratio_)
    axes.set_xlabel("share of the deviance explained")


def _coefficient_lines(axes: Any, search: Any, positions: Any) -> None:
    for j, (name, path) in enumerate(zip(search.coef_names_, search.coef_path_, strict=True)):
        axes.plot(positions, path, "-" if j < len(COLOURS) else "--", label=name, linewidth=1.1)
    axes.axvline(positions[search.index_1se_], **_GUIDE)
    axes.set_ylabel("coefficient")
    _legend_beside(axes)


def _cv_curve(axes: Any, search: Any) -> None:
    axes.fill_between(search.lambda_path_, search.cvlo_, search.cvup_, alpha=0.2, linewidth=0)
    axes.plot(search.lambda_path_, search.cvm_)
    for chosen in (search.lambda_min_, search.lambda_1se_):
        axes.axvline(chosen, **_GUIDE)
    use_log_x(axes)
    loss = "misclassification" if search.type_measure_ == "class" else search.type_measure_
    axes.set(xlabel="λ", ylabel=loss)


def _profile(axes: Any, profile: pd.DataFrame, option: str, by: str | None) -> None:
    for value, line in profile.groupby(by) if by else [(0, profile)]:
        line = line.sort_values(option)
        axes.plot(line[option], line["Accuracy"], ".-", label=f"{by} {value:.3g}", linewidth=1.1)
    if option in ("lambda", "C"):
        use_log_x(axes)
    if by:
        _legend_beside(axes)
    axes.set(xlabel=option, ylabel="cross-validated accuracy")


def _oob_by_trees(axes: Any, errors: pd.Series) -> None:
    axes.plot(errors)
    axes.set(xlabel=f"trees, with m = {errors.name}", ylabel="out-of-bag error")


def _oob_by_mtry(axes: Any, errors: pd.Series) -> None:
    axes.plot(errors, ".-")
    axes.set(
        xlabel=f"m, with {errors.name:,} trees", ylabel="out-of-bag error", xticks=errors.index
    )


def _boosting(axes: Any, fit: Any) -> None:
    trees = np.arange(1, len(fit.cv_error_) + 1)
    axes.plot(trees, fit.train_error_, label="training")
    axes.plot(trees, fit.cv_error_, label="cross-validation")
    axes.axvline(fit.best_iteration_, **_GUIDE)
    axes.set(xlabel="trees", ylabel="Bernoulli deviance")
    axes.legend()


def _roc_curves(axes: Any, models: dict[str, Outcome], split: Split) -> None:
    for label, outcome in models.items():
        curve = roc(response=split.test_y, predictor=outcome.risk, levels=[0, 1], direction="<")
        name = f"{label}, AUC {curve.auc:.3f}"
        axes.plot(1 - curve.specificities, curve.sensitivities, label=name, linewidth=1.1)
    axes.set(xlabel="1 − specificity", ylabel="sensitivity for the disease")
    axes.legend(loc="lower right", fontsize=8)


def _importances(axes: Any, models: dict[str, Outcome]) -> None:
    table = pd.DataFrame({m: o.importance for m, o in models.items() if o.importance is not None})
    table = table.fillna(0)
    # The SVM's are areas under ROC curves, which start from one half; caret rescales them too.
    table["SVM"] -= table["SVM"].min()
    table /= table.max()
    _heat_map(axes, table.loc[table.mean(axis=1).sort_values().index[::-1]], "Blues", 0)


def _legend_beside(axes: Any) -> None:
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=7, labelspacing=0.3)
