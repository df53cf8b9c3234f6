"""The estimators for ``h2o.deeplearning``."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier

from parity.models.network.forward import network_outputs
from parity.models.network.importance import gedeon_importance
from parity.models.network.inputs import h2o_order, learn_encoding
from parity.models.network.settings import NO_LIMIT, read_settings
from parity.models.network.threshold import best_f1
from parity.models.network.training import Examples, Score, train_network
from parity.models.network.upload import learn_scaling
from parity.rcore.arrays import Array, Floats
from parity.rcore.estimator import REstimator
from parity.rcore.factors import as_label
from parity.rcore.options import require_flag
from parity.rcore.response import read_numbers


class DeepLearning(REstimator, ABC):
    """A feed-forward network with the weights of ``h2o.deeplearning(reproducible = TRUE)``.

    Parameters
    ----------
    activation : {"Rectifier", "Tanh", "Maxout"}, each also with the suffix "WithDropout"
    hidden : sequence of int
        Units in each hidden layer.
    epochs : float
        The most passes over the rows, rounded up.
    seed : int
        h2o's own seed; R's generator plays no part. -1 or None draws one, kept in `seed_`.
    standardize : bool
        Whether to centre and scale numeric columns and a numeric response.
    input_dropout_ratio : float
    hidden_dropout_ratios : sequence of float, optional
        One per hidden layer, for the "WithDropout" activations; 0.5 by default.
    l1, l2 : float
        Penalties on the weights and biases.
    max_w2 : float
        Limit on the sum of a unit's squared weights.
    adaptive_rate : bool
        True for ADADELTA with `rho` and `epsilon`; False for `rate` and `rate_annealing`.
    rho, epsilon : float
    rate, rate_annealing : float
        The step is ``rate / (1 + rate_annealing * rows seen)``. As in h2o, both are without effect
        unless ``adaptive_rate=False``.
    stopping_rounds : int
        Stop when the loss, averaged over this many epochs, has not fallen for as many; 0 for never.
    stopping_tolerance : float
        The relative fall that counts.
    classification_stop, regression_stop : float
        Stop once the training error rate, or mean squared error, is this low; -1 for never.
    score_training_samples : int
        About how many training rows are scored after each epoch; 0 for all.
    overwrite_with_best_model : bool
        Whether to keep the epoch with the lowest loss rather than the last.
    reproducible : True
        h2o's default, False, does not repeat itself even from a seed, and is refused.
    verbose : bool
        Whether to show a progress bar.

    Attributes
    ----------
    weights_ : list of ndarray of shape (units, channels, inputs)
        Per layer, in single precision. Maxout units have two channels, and others one.
    biases_ : list of ndarray of shape (units, channels)
    input_names_ : list of str
        The inputs of the first layer: factor levels, then numeric columns.
    scoring_history_ : DataFrame
        By epoch, the log loss or mean squared error as `training_loss` and `validation_loss`.
    epochs_, best_epoch_ : int
        How many epochs were run, and after which one the weights were kept.
    variable_importances_ : Series
        Gedeon's importance of each input; the largest is 1.
    """

    _allow_missing = True
    _unseen_level_is_missing = True
    _drop_empty_classes = True

    def __init__(
        self,
        *,
        activation: str = "Rectifier",
        hidden: Sequence[int] | int = (200, 200),
        epochs: float = 10,
        seed: int | None = -1,
        standardize: bool = True,
        input_dropout_ratio: float = 0.0,
        hidden_dropout_ratios: Sequence[float] | None = None,
        l1: float = 0.0,
        l2: float = 0.0,
        max_w2: float = NO_LIMIT,
        adaptive_rate: bool = True,
        rho: float = 0.99,
        epsilon: float = 1e-8,
        rate: float = 0.005,
        rate_annealing: float = 1e-6,
        stopping_rounds: int = 5,
        stopping_tolerance: float = 0.0,
        classification_stop: float = 0.0,
        regression_stop: float = 1e-6,
        score_training_samples: int = 10000,
        overwrite_with_best_model: bool = True,
        reproducible: bool = True,
        verbose: bool = False,
    ) -> None:
        self.activation = activation
        self.hidden = hidden
        self.epochs = epochs
        self.seed = seed
        self.standardize = standardize
        self.input_dropout_ratio = input_dropout_ratio
        self.hidden_dropout_ratios = hidden_dropout_ratios
        self.l1 = l1
        self.l2 = l2
        self.max_w2 = max_w2
        self.adaptive_rate = adaptive_rate
        self.rho = rho
        self.epsilon = epsilon
        self.rate = rate
        self.rate_annealing = rate_annealing
        self.stopping_rounds = stopping_rounds
        self.stopping_tolerance = stopping_tolerance
        self.classification_stop = classification_stop
        self.regression_stop = regression_stop
        self.score_training_samples = score_training_samples
        self.overwrite_with_best_model = overwrite_with_best_model
        self.reproducible = reproducible
        self.verbose = verbose

    def fit(self, X: Any, y: Any, *, validation_frame: tuple[Any, Any] | None = None) -> Self:
        """Train the network.

        Parameters
        ----------
        X : DataFrame or array of shape (n_rows, n_features)
            May hold factors and missing values.
        y : array of shape (n_rows,)
        validation_frame : tuple (X, y), optional
            Rows that decide early stopping, the best epoch and the threshold.
        """
        settings = read_settings(self.get_params(), is_classifier(self))
        progress = require_flag("verbose", self.verbose)
        values = self._fit_predictors(X)
        if len(values) < 2:
            raise ValueError("a network needs at least 2 rows, but X has 1 sample")
        n_outputs = self._learn_response(y, len(values))
        self.encoding_ = learn_encoding(self.schema_, values, settings.standardize)
        training, validation = self._examples(values, y), None
        if validation_frame is not None:
            if not isinstance(validation_frame, tuple | list) or len(validation_frame) != 2:
                raise ValueError("validation_frame must be a pair (X, y)")
            held_out, held_out_y = validation_frame
            validation = self._examples(self._new_predictors(held_out), held_out_y)
        n_inputs = len(self.encoding_.names)
        result = train_network(training, validation, n_inputs, n_outputs, settings, progress)
        self.network_, self.best_epoch_ = result.network, result.best_epoch
        self.seed_, self.epochs_ = settings.seed, len(result.training_losses)
        losses = {"training_loss": result.training_losses}
        if validation is not None:
            losses["validation_loss"] = result.validation_losses
        epochs = pd.RangeIndex(1, self.epochs_ + 1, name="epoch")
        self.scoring_history_ = pd.DataFrame(losses, index=epochs, dtype=float)
        self._keep_score(result.score)
        return self

    @property
    def weights_(self) -> list[Array]:
        return [self.network_.layer_weights(layer) for layer in self.network_.layers]

    @property
    def biases_(self) -> list[Floats]:
        return [self.network_.layer_biases(layer) for layer in self.network_.layers]

    @property
    def input_names_(self) -> list[str]:
        return self.encoding_.names

    @property
    def variable_importances_(self) -> pd.Series:
        first, second, *_ = self.weights_
        ignored = self.encoding_.never_on.copy()
        if self.epochs_ == 0:  # An untrained network has met no missing value at all.
            ignored[[inputs[-1] for inputs in self.encoding_.level_inputs]] = True
        importance = gedeon_importance(first, second, ignored)
        return pd.Series(importance, index=self.input_names_)

    def _outputs(self, X: Any) -> Floats:
        values = self._new_predictors(X)
        return network_outputs(self.network_, self.encoding_.encode(values))

    @abstractmethod
    def _learn_response(self, y: Any, n_rows: int) -> int:
        """Record how y is coded, and return the number of output units."""

    @abstractmethod
    def _examples(self, values: Floats, y: Any) -> Examples:
        """The rows and their targets, coded for training."""

    def _keep_score(self, score: Score) -> None:
        self.metrics_ = {"mse": score.loss}


class DeepLearningClassifier(ClassifierMixin, DeepLearning):
    """``h2o.deeplearning`` for a factor response. `DeepLearning` lists the parameters.

    Attributes
    ----------
    output_classes_ : ndarray of shape (n_classes,)
        The class of each output unit. h2o sorts labels by their bytes; `classes_` and
        `predict_proba` keep R's order.
    threshold_ : float or None
        With two classes, ``output_classes_[1]`` is predicted from this probability upwards. It has
        the best F1 on the validation rows, or else on the training rows.
    metrics_ : dict
        ``logloss`` and ``err``, the share of wrong labels, on those same rows.
    """

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities of shape (n_rows, n_classes), in the order of `classes_`."""
        return self._outputs(X)[:, np.argsort(self._class_order)]

    def predict(self, X: Any) -> Array:
        """Labels: by `threshold_` for two classes, and the most probable of more."""
        outputs = self._outputs(X)
        if self.threshold_ is None:
            return self.output_classes_[outputs.argmax(axis=1)]
        return self.output_classes_[(outputs[:, 1] >= self.threshold_).astype(np.intp)]

    def _learn_response(self, y: Any, n_rows: int) -> int:
        self._fit_classes(y, n_rows)
        self._class_order = h2o_order([as_label(level) for level in self.classes_])
        self.output_classes_ = self.classes_[self._class_order]
        return len(self.classes_)

    def _examples(self, values: Floats, y: Any) -> Examples:
        labels = np.asarray(y).ravel()
        if len(labels) != len(values):
            raise ValueError(f"validation_frame has {len(values)} rows but {len(labels)} labels")
        codes = pd.Index(self.output_classes_).get_indexer(labels)
        if (codes < 0).any():
            label = as_label(labels[codes.argmin()])
            raise ValueError(f"validation_frame has the class {label!r}, which y has not")
        return Examples(self.encoding_.encode(values), codes.astype(float))

    def _keep_score(self, score: Score) -> None:
        binary = len(self.classes_) == 2
        targets = score.examples.targets
        self.threshold_ = best_f1(score.outputs[:, 1], targets)[0] if binary else None
        self.metrics_ = {"logloss": score.loss, "err": score.error()}


class DeepLearningRegressor(RegressorMixin, DeepLearning):
    """``h2o.deeplearning`` for a numeric response. `DeepLearning` lists the parameters.

    Attributes
    ----------
    metrics_ : dict
        ``mse`` on the validation rows, or else on the training rows.
    """

    def predict(self, X: Any) -> Floats:
        """The response, of shape (n_rows,)."""
        outputs = self._outputs(X)
        return self._scaling.undo(outputs[:, 0])

    def _learn_response(self, y: Any, n_rows: int) -> int:
        response = read_numbers(y, n_rows)
        if response.min() == response.max():
            raise ValueError("y is constant, which h2o does not accept")
        self._scaling = learn_scaling(response[:, None], self.standardize)
        return 1

    def _examples(self, values: Floats, y: Any) -> Examples:
        targets = self._scaling.apply(read_numbers(y, len(values))[:, None]).ravel()
        return Examples(self.encoding_.encode(values), targets, self._scaling)
