"""A matrix product whose last bits do not depend on how the caller's rows lie in memory."""

import numpy as np

from parity.rcore.arrays import Floats

_CELLS_IN_CACHE = 2**15
_FEWEST_ROWS = 64


def product(x: Floats, coefficients: Floats) -> Floats:
    """``x @ coefficients``, of shape (n,) or (n, m).

    BLAS adds in another order for each memory order, so x reaches it column by column. Turning
    x in blocks that fit the cache is several times quicker than turning it whole.
    """
    step = max(_FEWEST_ROWS, _CELLS_IN_CACHE // max(1, x.shape[1]))
    result = np.empty((len(x), *coefficients.shape[1:]))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        np.matmul(np.asfortranarray(x[rows]), coefficients, out=result[rows])
    return result
