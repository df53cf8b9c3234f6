"""caret's ``train``, with its folds and its data partition."""

from parity.selection.caret.folds import create_data_partition, create_folds
from parity.selection.caret.method import Context, Method, Tune
from parity.selection.caret.rows import Rows
from parity.selection.caret.train import FailedFitWarning, Train

__all__ = [
    "Context",
    "FailedFitWarning",
    "Method",
    "Rows",
    "Train",
    "Tune",
    "create_data_partition",
    "create_folds",
]
