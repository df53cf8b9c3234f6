"""R's quicksort, ``sort.int(method = "quick")``: Singleton's algorithm (CACM 347).

It is not stable. The order in which it leaves equal keys fixes the order of later sums, and so
decides between splits that are equally good.
"""

import numpy as np

from parity.rcore.arrays import Floats, Ints
from parity.rcore.jit import kernel

#: Entries that `quicksort` needs for the ranges it puts aside: two for each halving.
STACK_SIZE = 128
_SHORT = 12


def quicksort_order(values: Floats) -> Ints:
    """``sort.int(values, method = "quick", index.return = TRUE)$ix - 1``."""
    keys = np.array(values, dtype=np.float64)
    items = np.arange(keys.size, dtype=np.uint32)
    quicksort(keys, items, np.empty(STACK_SIZE, np.int64))
    return items.astype(np.int64)


@kernel(_nrt=False)
def quicksort(keys: Floats, items: Ints, stack: Ints) -> None:
    """Sort `keys` in place, and move `items` with them. `stack` is scratch space."""
    first, last, depth = 0, keys.size - 1, 0
    fraction, is_first_partition = 0.375, True
    while True:
        size = last - first + 1
        if size >= _SHORT or (first == 0 and size >= 2):
            if is_first_partition or size < _SHORT:
                fraction += 0.0390625 if fraction < 0.5898437 else -0.21875
            is_first_partition = False
            down, up = _partition(keys, items, first, first + int((size - 1) * fraction), last)
            if down - first <= last - up:
                stack[depth], stack[depth + 1], last = up, last, down
            else:
                stack[depth], stack[depth + 1], first = first, down, up
            depth += 2
            continue
        _insertion_sort(keys, items, first, last)
        if depth == 0:
            return
        depth -= 2
        first, last = stack[depth], stack[depth + 1]


@kernel(_nrt=False)
def _exchange(keys: Floats, items: Ints, i: int, j: int) -> None:
    keys[i], keys[j] = keys[j], keys[i]
    items[i], items[j] = items[j], items[i]


@kernel(_nrt=False)
def _partition(keys: Floats, items: Ints, first: int, middle: int, last: int) -> tuple[int, int]:
    """Hoare's scheme about a median of three. Returns where the two scans stopped."""
    for i, j in ((first, middle), (middle, last), (first, middle)):
        if keys[i] > keys[j]:
            _exchange(keys, items, i, j)
    pivot, up, down = keys[middle], first, last
    while True:
        down -= 1
        while keys[np.uint64(down)] > pivot:
            down -= 1
        up += 1
        while keys[np.uint64(up)] < pivot:
            up += 1
        if up > down:
            return down, up
        _exchange(keys, items, up, down)


@kernel(_nrt=False)
def _insertion_sort(keys: Floats, items: Ints, first: int, last: int) -> None:
    for i in range(first + 1, last + 1):
        key, item, place = keys[i], items[i], i
        while place > first and keys[place - 1] > key:
            keys[place], items[place] = keys[place - 1], items[place - 1]
            place -= 1
        keys[place], items[place] = key, item
