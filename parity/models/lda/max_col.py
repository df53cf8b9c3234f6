"""R's ``max.col``, by which ``predict.lda`` chooses a class: near ties are settled at random."""

import numpy as np

from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import uniform

_RELATIVE_TIE = 1e-5


@kernel
def max_col(probabilities: Floats, state: State) -> Ints:
    """Each row's largest column. Any tie with the leader so far costs a draw."""
    chosen = np.zeros(len(probabilities), np.int64)
    for i in range(len(probabilities)):
        row = probabilities[i]
        largest = 0.0
        for value in row:
            largest = max(largest, value)
        margin, leader, tied = _RELATIVE_TIE * largest, row[0], 1
        for k in range(1, len(row)):
            if row[k] > leader + margin:
                chosen[i], leader, tied = k, row[k], 1
            elif row[k] >= leader - margin:
                tied += 1
                if tied * uniform(state) < 1:
                    chosen[i] = k
    return chosen
