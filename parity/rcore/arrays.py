"""Array types used in annotations."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: R's `.Random.seed`: the kind code, the position, and the generator's 624 words.
State: TypeAlias = NDArray[np.uint32]
