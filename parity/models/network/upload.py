"""What a number becomes on its way from R into h2o, and how h2o then standardises it.

``as.h2o`` sends a table as text with 15 significant digits. A long training run can amplify the
digits lost there into different weights, so they are lost here too.
"""

import math
from dataclasses import dataclass

import numpy as np

from parity.rcore.arrays import Floats
from parity.rcore.jit import kernel

_DIGITS = 15
_EXACT_POWERS_OF_TEN = np.array([float(10**k) for k in range(23)])
_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True)
class Scaling:
    """Per column, the mean, what is subtracted, and what the rest is multiplied by."""

    means: Floats
    centres: Floats
    multipliers: Floats

    def apply(self, columns: Floats) -> Floats:
        out = np.empty(columns.shape)
        _standardise(np.ascontiguousarray(columns), self.centres, self.multipliers, out)
        return out

    def undo(self, columns: Floats) -> Floats:
        return columns / self.multipliers + self.centres


def learn_scaling(columns: Floats, standardize: bool) -> Scaling:
    """The scaling of a matrix of shape (n_rows, n_columns), whose columns all vary."""
    moments = [_mean_and_multiplier(column) for column in columns.T]
    means, multipliers = np.array(moments).reshape(-1, 2).T.copy()
    if standardize:
        return Scaling(means, means, multipliers)
    return Scaling(means, np.zeros_like(means), np.ones_like(means))


@kernel(_nrt=False)
def _as_uploaded(value: float) -> float:
    """Round to 15 significant digits. Values below 1e-8 or from 1e15 on are left as they are."""
    size = abs(value)
    if not 1e-8 <= size < 1e15:
        return value
    binary_exponent = (np.float64(size).view(np.int64) >> 52) - 1023
    decimals = min(_DIGITS - 1 - math.floor(binary_exponent * math.log10(2)), 22)
    decimals -= size * _EXACT_POWERS_OF_TEN[decimals] >= 10.0**_DIGITS
    power = _EXACT_POWERS_OF_TEN[decimals]
    scaled = size * power
    digits = np.rint(scaled)
    if abs(scaled - digits) == 0.5:
        lost = _lost_in_product(size, power)
        digits = scaled + math.copysign(0.5, lost) if lost else digits
    return math.copysign(digits / power, value)


@kernel
def _lost_in_product(a: float, b: float) -> float:
    """The exact product less the rounded one, by Dekker's splitting."""
    a_high, b_high = a * _SPLITTER - (a * _SPLITTER - a), b * _SPLITTER - (b * _SPLITTER - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


@kernel(_nrt=False)
def _standardise(columns: Floats, centres: Floats, multipliers: Floats, out: Floats) -> None:
    for row in range(columns.shape[0]):
        for j in range(columns.shape[1]):
            out[row, j] = (_as_uploaded(columns[row, j]) - centres[j]) * multipliers[j]


def _mean_and_multiplier(column: Floats) -> tuple[float, float]:
    """The mean and the reciprocal standard deviation of the values that are present."""
    present = column[~np.isnan(column)]
    # h2o stores a column in one of several forms, and each rounds its moments in its own way.
    sparse = 8 * np.count_nonzero(column) < len(column)
    if not sparse and ((present == 0) | (present == 1)).all():
        ones = int(present.sum())
        mean, squares = ones / len(present), ones * (len(present) - ones) / len(present)
    else:
        mean, squares = _moments(present, bool(sparse))
    return mean, 1 / math.sqrt(squares / (len(present) - 1)) if squares > 0 else 1.0


@kernel(_nrt=False)
def _moments(values: Floats, sparse: bool) -> tuple[float, float]:
    """Welford's running mean and sum of squares. A sparse column's zeros join as one block."""
    count, mean, squares = 0, 0.0, 0.0
    for raw in values:
        if raw != 0 or not sparse:
            value = _as_uploaded(raw)
            count += 1
            deviation = value - mean
            mean += deviation / count
            squares += deviation * (value - mean)
    zeros = len(values) - count
    if zeros:
        squares += mean * mean * count * zeros / len(values)
        mean = mean * count / len(values)
    return mean, squares
