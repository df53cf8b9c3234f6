"""Training epoch by epoch, with h2o's scoring, early stopping and choice of the best epoch."""

from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from parity.models.network.backward import Averages, new_averages, train_rows
from parity.models.network.forward import network_outputs, new_units
from parity.models.network.inputs import Rows
from parity.models.network.network import LINEAR, SOFTMAX, Network, start_network
from parity.models.network.pcg import fill_first_uniforms, shuffle, wrap
from parity.models.network.settings import Settings
from parity.models.network.threshold import best_f1, least_error
from parity.models.network.upload import Scaling
from parity.rcore.arrays import Floats
from parity.rcore.work import batches


@dataclass(frozen=True)
class Examples:
    """Rows with their class codes or standardised responses."""

    rows: Rows
    targets: Floats
    #: That of a numeric response; None for classes.
    scaling: Scaling | None = None


@dataclass(frozen=True)
class Score:
    """A network's outputs on some examples, and their log loss or mean squared error."""

    examples: Examples
    outputs: Floats
    loss: float

    def error(self) -> float:
        """The share of wrong labels, or for a regression the mean squared error."""
        if self.outputs.shape[1] == 1:
            return self.loss
        if self.outputs.shape[1] == 2:
            return best_f1(self.outputs[:, 1], self.examples.targets)[1]
        return float(np.mean(self.outputs.argmax(axis=1) != self.examples.targets))

    def is_within(self, error: float) -> bool:
        """Whether `error` is reached, without the search for a threshold where that is plain."""
        binary = self.outputs.shape[1] == 2
        if binary and least_error(self.outputs[:, 1], self.examples.targets) > error:
            return False
        return self.error() <= error


@dataclass(frozen=True)
class Training:
    """The network that was kept, the epoch that it comes from, and the loss after every epoch."""

    network: Network
    best_epoch: int
    training_losses: list[float]
    validation_losses: list[float]
    #: The kept network on the validation rows, or without any on the scored training rows.
    score: Score


def train_network(
    training: Examples,
    validation: Examples | None,
    n_inputs: int,
    n_outputs: int,
    settings: Settings,
    progress: bool = False,
) -> Training:
    """Fit a classifier with `n_outputs` classes, or a regression if that is 1."""
    output_kind = LINEAR if n_outputs == 1 else SOFTMAX
    network = start_network(
        sizes=[n_inputs, *settings.hidden, n_outputs],
        kinds=[LINEAR, *[settings.kind] * len(settings.hidden), output_kind],
        dropout=[*settings.dropout, 0.0],
        seed=settings.seed,
    )
    averages = new_averages(network)
    sample = _scoring_sample(training, settings)
    training_losses: list[float] = []
    validation_losses: list[float] = []
    watched = training_losses if validation is None else validation_losses
    best = None
    epochs = range(1, settings.epochs + 1)
    for epoch in tqdm(epochs, desc="epochs") if progress else epochs:
        _train_epoch(network, averages, training, epoch, settings)
        score = on_sample = _score(network, sample)
        training_losses.append(on_sample.loss)
        if validation is not None:
            score = _score(network, validation)
            validation_losses.append(score.loss)
        if best is None or np.float32(score.loss) < np.float32(best[2].loss):
            best = network.snapshot(), epoch, score
        if _has_converged(watched, settings) or on_sample.is_within(settings.good_enough):
            break
    if best is None:
        epoch, score = 0, _score(network, validation or sample)
    elif settings.overwrite_with_best_model and np.float32(best[2].loss) < np.float32(score.loss):
        network, epoch, score = best  # The last epoch wins a tie; among earlier ones, the first.
    return Training(network, epoch, training_losses, validation_losses, score)


def _train_epoch(
    network: Network, averages: Averages, training: Examples, epoch: int, settings: Settings
) -> None:
    order = np.arange(len(training.targets))
    rows_seen = (epoch - 1) * len(order)
    seed = settings.seed + rows_seen
    shuffle(wrap((0x8734093502429734 + seed) * (0x9823423497823423 + epoch)), order)
    rate = settings.rate / (1 + settings.rate_annealing * rows_seen)
    rule = settings.rule._replace(rate=np.float32(rate))
    rows, targets, units = training.rows, training.targets, new_units(network)
    for start, stop in batches(len(order), len(network.weights)):
        train_rows(network, rule, averages, rows, targets, order[start:stop], wrap(seed), units)


def _scoring_sample(training: Examples, settings: Settings) -> Examples:
    """About `score_training_samples` rows, the same after every epoch; 0 means all rows."""
    n_rows = len(training.targets)
    if not 0 < settings.score_training_samples < n_rows:
        return training
    uniforms = np.empty(n_rows)
    fill_first_uniforms(wrap(settings.seed), uniforms)
    chosen = uniforms < np.float32(settings.score_training_samples) / np.float32(n_rows)
    chosen[-1] |= not chosen.any()
    indicators, numbers, stand_ins = training.rows
    rows = Rows(indicators[chosen], numbers[chosen], stand_ins)
    return replace(training, rows=rows, targets=training.targets[chosen])


def _score(network: Network, examples: Examples) -> Score:
    outputs, targets = network_outputs(network, examples.rows), examples.targets
    if not np.isfinite(outputs).all():
        raise ValueError(
            "the network is unstable: its weights grew without bound. Try the Tanh activation, "
            "adaptive_rate=True, a lower rate, or a limit by l1, l2 or max_w2"
        )
    if examples.scaling is not None:
        fitted, actual = examples.scaling.undo(outputs[:, 0]), examples.scaling.undo(targets)
        losses = (fitted - actual.astype(np.float32)) ** 2  # h2o scores against single precision.
    else:
        of_true_class = outputs[np.arange(len(outputs)), targets.astype(np.intp)]
        losses = -np.log(np.maximum(1 - (1 - of_true_class), 1e-15))
    return Score(examples, outputs, float(losses.mean()))


def _has_converged(losses: list[float], settings: Settings) -> bool:
    """Whether none of the last k moving averages of the loss improves on the one before them."""
    k = settings.stopping_rounds
    if k == 0 or len(losses) < 2 * k:
        return False
    recent = losses[-2 * k :]
    reference, *later = (sum(recent[start : start + k]) / k for start in range(k + 1))
    return reference == 0 or min(later) / reference >= 1 - settings.stopping_tolerance
