"""The options of ``h2o.deeplearning``, checked and put into the form that training uses."""

import math
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np

from parity.models.network.backward import Rule
from parity.models.network.network import MAXOUT, RECTIFIER, TANH
from parity.rcore.options import require_choice, require_flag, require_integer, require_number

#: h2o's default for ``max_w2``, the largest number in single precision.
NO_LIMIT = 3.4028235e38
_KINDS = {"Tanh": TANH, "Rectifier": RECTIFIER, "Maxout": MAXOUT}
ACTIVATIONS = [name + suffix for name in _KINDS for suffix in ("", "WithDropout")]


@dataclass(frozen=True)
class Settings:
    """Everything that decides a fit besides the data."""

    seed: int
    kind: int
    hidden: list[int]
    #: For the inputs, then for each hidden layer.
    dropout: list[float]
    standardize: bool
    epochs: int
    rule: Rule
    rate: float
    rate_annealing: float
    stopping_rounds: int
    stopping_tolerance: float
    #: The training error at which to stop: ``classification_stop`` or ``regression_stop``.
    good_enough: float
    score_training_samples: int
    overwrite_with_best_model: bool


def read_settings(options: dict[str, Any], classifies: bool) -> Settings:
    """Check an estimator's parameters."""

    def number(name: str, **limits: float) -> float:
        return require_number(name, options[name], **limits)

    def flag(name: str) -> bool:
        return require_flag(name, options[name])

    if not flag("reproducible"):
        raise ValueError(
            "reproducible=False is not supported: h2o then seeds dropout from the clock and lets "
            "threads race, so it has no numbers to match"
        )
    activation = require_choice("activation", options["activation"], ACTIVATIONS)
    hidden = [require_integer("hidden", size, low=1) for size in _listed(options["hidden"])]
    if not hidden:
        raise ValueError("hidden must give the size of at least one layer")
    max_w2 = number("max_w2", above=0)
    if max_w2 >= NO_LIMIT:
        max_w2 = 1000 if activation == "Rectifier" else math.inf
    rule = Rule(
        adaptive=flag("adaptive_rate"),
        rate=np.float32(0),
        rho=np.float32(number("rho", above=0, below=1)),
        epsilon=np.float32(number("epsilon", above=0)),
        l1=np.float32(number("l1", low=0)),
        l2=np.float32(number("l2", low=0)),
        max_w2=np.float32(max_w2),
    )
    stop = "classification_stop" if classifies else "regression_stop"
    return Settings(
        seed=read_seed(options["seed"]),
        kind=_KINDS[activation.removesuffix("WithDropout")],
        hidden=hidden,
        dropout=[
            number("input_dropout_ratio", low=0, below=1),
            *_hidden_dropout(options["hidden_dropout_ratios"], activation, len(hidden)),
        ],
        standardize=flag("standardize"),
        epochs=math.ceil(number("epochs", low=0)),
        rule=rule,
        rate=number("rate", low=0),
        rate_annealing=number("rate_annealing", low=0),
        stopping_rounds=require_integer("stopping_rounds", options["stopping_rounds"], low=0),
        stopping_tolerance=number("stopping_tolerance", low=0, below=1),
        good_enough=number(stop, low=-1),
        score_training_samples=require_integer(
            "score_training_samples", options["score_training_samples"], low=0
        ),
        overwrite_with_best_model=flag("overwrite_with_best_model"),
    )


def read_seed(seed: Any) -> int:
    """A seed as given, or a fresh one for h2o's -1 and for None."""
    if seed is None or require_integer("seed", seed, low=-(2**63), high=2**63 - 1) == -1:
        return secrets.randbelow(2**31)
    return int(seed)


def _hidden_dropout(ratios: Any, activation: str, n_layers: int) -> list[float]:
    drops = activation.endswith("WithDropout")
    if ratios is None:
        return [0.5 if drops else 0.0] * n_layers
    if not drops:
        raise ValueError(f"hidden_dropout_ratios needs activation='{activation}WithDropout'")
    listed = _listed(ratios)
    if len(listed) != n_layers:
        raise ValueError(f"hidden_dropout_ratios has {len(listed)} values for {n_layers} layers")
    return [require_number("hidden_dropout_ratios", ratio, low=0, below=1) for ratio in listed]


def _listed(value: Any) -> list[Any]:
    return list(value) if np.ndim(value) else [value]
