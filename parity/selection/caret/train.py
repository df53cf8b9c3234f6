"""`Train`: caret's ``train``."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.estimator import REstimator
from parity.rcore.factors import Factor
from parity.rcore.options import require_choice, require_flag, require_integer
from parity.rcore.random import LARGEST_SEED, RandomState, RRandom
from parity.rcore.response import read_numbers, read_weights
from parity.rcore.work import run_all
from parity.selection.caret.choice import Selection, choose, means_and_deviations
from parity.selection.caret.evaluation import Plan, evaluate, probabilities_of
from parity.selection.caret.grid import read_grid, share_fits
from parity.selection.caret.importance import filter_importance
from parity.selection.caret.inputs import (
    Interface,
    Task,
    is_classification,
    model_schema,
    model_values,
    require_accepted,
)
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.methods import find_method
from parity.selection.caret.preprocess import Recipe, read_recipe
from parity.selection.caret.resamples import Resampling, draw_resamples, read_resamples
from parity.selection.caret.rows import Rows, as_input
from parity.selection.caret.summaries import SMALLER_IS_BETTER, choose_summary

_FIT_SEEDS = 1_000_000


class FailedFitWarning(UserWarning):
    """Some resamples could not be fitted, so the tuning table averages over the others."""


class Train(REstimator):
    """caret's ``train``: tune a model by resampling, then refit the best candidate on all rows.

    Parameters
    ----------
    method : str or Method
        "earth", "gbm", "glm", "glmnet", "pcr", "pls", "rf", "svmLinear2", "svmRadial", or your own.
    method_options : dict, optional
        R's ``...``: further options for the model, such as ``{"ntree": 100}``.
    pre_process : sequence of {"zv", "nzv", "center", "scale", "range", "pca"}, optional
        Estimated anew on the training rows of each resample.
    pre_proc_options : dict, optional
        "thresh" or "pca_comp" for "pca"; "freq_cut" and "unique_cut" for "nzv".
    metric : str, optional
        "Accuracy" (the default), "Kappa", "logLoss", and for two classes "ROC", "Sens", "Spec".
        For a regression "RMSE" (the default), "Rsquared", "MAE". It implies ``summaryFunction``.
    tune_grid : dict, DataFrame or list of dict, optional
        The candidates. A dict's values are crossed, as by ``expand.grid``.
    tune_length : int
        The size of the method's default grid.
    resampling : {"cv", "repeatedcv", "boot", "LGOCV"}
        ``trainControl``'s ``method``, whose default in R is "boot".
    number : int, optional
        Folds, by default 10; or resamples of "boot" and "LGOCV", by default 25.
    repeats : int
        Rounds of cross-validation.
    p : float
        The training share of "LGOCV".
    index : sequence of arrays, optional
        Each resample's training positions, from 0, in place of the four options above.
    class_probs : bool
        Fit a model that gives probabilities, which matters to the support vector machines only.
        A metric that needs probabilities implies it.
    selection_function : {"best", "oneSE", "tolerance"}
        The best candidate, or the simplest within one standard error or 1.5% of it.
    interface : {"formula", "xy"}
        ``train(y ~ ., data)`` turns factors into contrast columns; ``train(x, y)`` keeps them.
    task : {"auto", "classification", "regression"}
        "auto" classifies text, booleans, Categoricals, and whole numbers with two distinct values.
    verbose_iter : bool
        Show a progress bar.
    n_jobs : int, optional
        Resamples fitted at once. It never changes a result.
    random_state : int, RRandom or None

    Attributes
    ----------
    results_ : DataFrame
        A row per candidate: its values, each metric's mean, and each metric's deviation ("...SD").
    best_tune_ : dict
    best_index_ : int
        Its row in `results_`.
    best_score_ : float
        Its mean of `metric_`.
    resample_ : DataFrame
        Its metrics in each resample.
    index_ : list of ndarray
        Each resample's training positions.
    final_model_ : estimator
        Fitted to all rows. It takes what `model_inputs` returns.
    pre_process_ : PreProcess or None
    """

    def __init__(
        self,
        *,
        method: str | Method = "rf",
        method_options: Mapping[str, Any] | None = None,
        pre_process: str | Sequence[str] | None = None,
        pre_proc_options: Mapping[str, Any] | None = None,
        metric: str | None = None,
        tune_grid: Any = None,
        tune_length: int = 3,
        resampling: Resampling = "cv",
        number: int | None = None,
        repeats: int = 1,
        p: float = 0.75,
        index: Sequence[Any] | None = None,
        class_probs: bool = False,
        selection_function: Selection = "best",
        interface: Interface = "formula",
        task: Literal["auto"] | Task = "auto",
        verbose_iter: bool = False,
        n_jobs: int | None = None,
        random_state: RandomState = None,
    ) -> None:
        self.method = method
        self.method_options = method_options
        self.pre_process = pre_process
        self.pre_proc_options = pre_proc_options
        self.metric = metric
        self.tune_grid = tune_grid
        self.tune_length = tune_length
        self.resampling = resampling
        self.number = number
        self.repeats = repeats
        self.p = p
        self.index = index
        self.class_probs = class_probs
        self.selection_function = selection_function
        self.interface = interface
        self.task = task
        self.verbose_iter = verbose_iter
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def _allow_missing(self) -> bool:  # type: ignore[override]
        return self.interface == "xy" and find_method(self.method).takes_missing

    @property
    def _task(self) -> str:
        return getattr(self, "task_", self.task)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self._task == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        elif self._task == "classification":
            several = find_method(self.method).for_classes().takes_several_classes
            tags.estimator_type = "classifier"
            tags.classifier_tags = ClassifierTags(multi_class=several)
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Tune and refit. As in caret, weights go to the fits but not to the metrics."""
        method = find_method(self.method)
        require_choice("selection_function", self.selection_function, get_args(Selection))
        recipe = read_recipe(self.pre_process, self.pre_proc_options)
        given = self._given_rows = self._read_rows(X, y, sample_weight)
        values = model_values(given.schema, given.values, self.interface)
        rows = replace(given, values=values, schema=model_schema(given.schema, self.interface))
        method = self.method_ = method.for_classes() if rows.n_classes else method
        require_accepted(rows, method)
        summary, self.metric_ = choose_summary(self.metric, rows.n_classes)
        class_probs = require_flag("class_probs", self.class_probs) or summary.needs_probabilities
        self.class_probs_ = class_probs = class_probs and rows.n_classes > 0
        options = dict(self.method_options or {})

        stream = self._start_stream(self.random_state)
        self.index_ = self._resamples(rows, stream)
        grid = self._grid(rows, recipe, stream)
        fits = share_fits(grid, method)
        seeds = stream.sample(_FIT_SEEDS, len(self.index_) * len(fits) + 1) + 1
        plan = Plan(method, options, recipe, grid, fits, summary, class_probs, stream.sample_kind)
        self._choose(grid, self._score(plan, rows, seeds[:-1]), summary.metrics)

        # caret does not restore the caller's stream: it continues from the final fit.
        stream.set_seed(int(seeds[-1]))
        self._final_rows, self.pre_process_ = recipe.prepare(rows)
        context = Context(stream, options, class_probs)
        self.final_model_ = method.fit(self._final_rows, self.best_tune_, context)
        return self

    def predict(self, X: Any) -> Array:
        """Classes or numbers, of shape (n,)."""
        inputs = self.model_inputs(X)
        return self.method_.predict(self.final_model_, inputs, [self.best_tune_])[0]

    @available_if(lambda self: self._task != "regression")
    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n, n_classes), in the order of `classes_`."""
        inputs, tunes = self.model_inputs(X), [self.best_tune_]
        return probabilities_of(self.classes_, self.method_, self.final_model_, inputs, tunes)[0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, or for a regression R², as scikit-learn's estimators report them."""
        measure = r2_score if self._task == "regression" else accuracy_score
        return float(measure(y, self.predict(X), sample_weight=sample_weight))

    def model_inputs(self, X: Any) -> pd.DataFrame:
        """X as `final_model_` takes it: factors expanded, and preprocessed."""
        values = self._new_predictors(X)
        values = model_values(self.schema_, values, self.interface)
        if self.pre_process_ is not None:
            values = self.pre_process_.apply(values)
        return as_input(values, self._final_rows.schema, named=True)

    def var_imp(self, *, scale: bool = True) -> pd.DataFrame:
        """caret's ``varImp``: the column "Overall", or one per class. `scale` maps to 0-100."""
        self._require_fitted()
        table = self.method_.importance(self.final_model_, self._final_rows, self.best_tune_)
        if table is None:
            table = filter_importance(self._given_rows)
        if not require_flag("scale", scale):
            return table
        table = table - table.min(axis=None)
        return table / table.max(axis=None) * 100

    def _require_fitted(self) -> None:
        check_is_fitted(self, "final_model_")

    def _read_rows(self, X: Any, y: Any, sample_weight: Any) -> Rows:
        for stale in ("final_model_", "classes_"):
            self.__dict__.pop(stale, None)
        values = self._fit_predictors(X)
        if len(values) < 2:
            raise ValueError("resampling needs at least 2 rows, but X has 1 sample")
        outcome: Factor | Floats
        if is_classification(y, self.task, self.metric):
            codes = self._fit_classes(y, len(values))
            self.task_, outcome = "classification", Factor(codes, self.classes_)
        else:
            self.task_, outcome = "regression", read_numbers(y, len(values))
        weights = None if sample_weight is None else read_weights(sample_weight, len(values))
        # Copied because the rows are kept for `var_imp`.
        return Rows(values.copy(), self.schema_, outcome, weights)

    def _resamples(self, rows: Rows, stream: RRandom) -> list[Ints]:
        # Resamples come from a stream of their own, whose seed is drawn even if they are given.
        own = RRandom(int(stream.sample(LARGEST_SEED, 1)[0]) + 1, stream.sample_kind)
        if self.index is not None:
            return read_resamples(self.index, len(rows))
        return draw_resamples(rows, self.resampling, self.number, self.repeats, self.p, own)

    def _grid(self, rows: Rows, recipe: Recipe, stream: RRandom) -> list[Tune]:
        method, grid = self.method_, self.tune_grid
        if grid is None:
            length = require_integer("tune_length", self.tune_length, low=1)
            # caret preprocesses for the grid only if there are several parameters.
            seen = recipe.for_grid().prepare(rows)[0] if len(method.parameters) > 1 else rows
            grid = method.default_grid(seen, length, stream)
        return read_grid(grid, method)

    def _score(self, plan: Plan, rows: Rows, seeds: Ints) -> Floats:
        """Scores of shape (resamples, metrics, candidates)."""
        rows = replace(rows, named=bool(plan.options))  # Options may refer to columns by name.
        blocks = seeds.reshape(len(self.index_), -1)
        evaluations = run_all(
            evaluate,
            [(plan, rows, *resample) for resample in zip(self.index_, blocks, strict=True)],
            n_jobs=self.n_jobs,
            progress="resamples" if require_flag("verbose_iter", self.verbose_iter) else None,
        )
        scores = np.array([evaluation.scores for evaluation in evaluations])
        failures = [evaluation.errors[0] for evaluation in evaluations if evaluation.errors]
        if np.isnan(scores[:, plan.summary.metrics.index(self.metric_)]).all():
            cause = failures[0] if failures else "it is undefined on the held-out rows"
            raise ValueError(f"{self.metric_} is missing in every resample: {cause}")
        if failures:
            message = f"fits failed in {len(failures)} of {len(scores)} resamples: {failures[0]}"
            warnings.warn(message, FailedFitWarning, stacklevel=4)
        return scores

    def _choose(self, grid: list[Tune], scores: Floats, metrics: tuple[str, ...]) -> None:
        order = sorted(range(len(grid)), key=lambda row: tuple(grid[row].values()))
        grid, scores = [grid[row] for row in order], scores[:, :, order]
        means, deviations = means_and_deviations(scores)
        self.results_ = pd.DataFrame(
            {name: [tune[name] for tune in grid] for name in self.method_.parameters}
            | dict(zip(metrics, means, strict=True))
            | dict(zip([f"{metric}SD" for metric in metrics], deviations, strict=True))
        )
        metric = metrics.index(self.metric_)
        gains = -means[metric] if self.metric_ in SMALLER_IS_BETTER else means[metric]
        errors = deviations[metric] / np.sqrt(len(scores))
        ranked = sorted(range(len(grid)), key=lambda row: self.method_.complexity(grid[row]))
        best = ranked[choose(gains[ranked], errors[ranked], self.selection_function)]
        self.best_index_, self.best_tune_ = best, grid[best]
        self.best_score_ = float(means[metric, best])
        self.resample_ = pd.DataFrame(scores[:, :, best], columns=list(metrics))
