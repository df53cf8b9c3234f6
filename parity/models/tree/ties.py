"""How R's ``predict.tree`` chooses a class."""

import numpy as np

from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import index_below


@kernel
def likeliest_classes(shares: Floats, state: State) -> Ints:
    """The column of each row's largest share. A row with an exact tie draws among the tied."""
    chosen, tied = np.empty(len(shares), np.int64), np.empty(shares.shape[1], np.int64)
    for row in range(len(shares)):
        largest, n_tied = -1.0, 0
        for k, share in enumerate(shares[row]):
            if share > largest:
                largest, n_tied = share, 0
            if share == largest:
                tied[n_tied] = k
                n_tied += 1
        chosen[row] = tied[index_below(state, n_tied) if n_tied > 1 else 0]
    return chosen
