"""R's ``sample`` with unequal probabilities."""

import numpy as np

from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import KIND, ROUNDING, index_below, uniform


def sample_weighted(state: State, weights: Floats, size: int, replace: bool) -> Ints:
    """Draw `size` indices from 0 by the method that R picks for these weights."""
    shares = weights / np.cumsum(weights)[-1]
    if replace and np.count_nonzero(shares.size * shares > 0.1) > 200:
        return _by_alias_table(state, shares, size)
    return _by_cumulative_search(state, shares, size, replace)


@kernel
def _sink(keys: Floats, items: Ints, node: int, heap_size: int) -> None:
    key, item = keys[node], items[node]
    while 2 * node + 1 < heap_size:
        child = 2 * node + 1
        if child + 1 < heap_size and keys[child + 1] < keys[child]:
            child += 1
        if not keys[child] < key:
            break
        keys[node], items[node] = keys[child], items[child]
        node = child
    keys[node], items[node] = key, item


@kernel
def _heapsort_decreasing(keys: Floats, items: Ints) -> None:
    """Not stable: the order in which it leaves equal shares decides the picks."""
    for node in range(keys.size // 2 - 1, -1, -1):
        _sink(keys, items, node, keys.size)
    for last in range(keys.size - 1, 0, -1):
        keys[0], keys[last] = keys[last], keys[0]
        items[0], items[last] = items[last], items[0]
        _sink(keys, items, 0, last)


@kernel
def _by_cumulative_search(state: State, shares: Floats, size: int, replace: bool) -> Ints:
    items = np.arange(shares.size)
    _heapsort_decreasing(shares, items)
    picks = np.empty(size, np.int64)
    remaining, total = shares.size, 1.0
    for i in range(size):
        target = total * uniform(state)
        place, cumulative = 0, shares[0]
        while place < remaining - 1 and cumulative < target:
            place += 1
            cumulative += shares[place]
        picks[i] = items[place]
        if not replace:
            total -= shares[place]
            remaining -= 1
            for j in range(place, remaining):
                shares[j], items[j] = shares[j + 1], items[j + 1]
    return picks


@kernel
def _by_alias_table(state: State, shares: Floats, size: int) -> Ints:
    """Walker's method."""
    n = shares.size
    keep = n * shares
    listed, alias = np.empty(n, np.int64), np.arange(n)
    n_small, donor = 0, n
    for item in range(n):
        if keep[item] < 1:
            listed[n_small] = item
            n_small += 1
        else:
            donor -= 1
            listed[donor] = item
    for place in range(n - 1 if n_small else 0):
        if donor == n:
            break
        alias[listed[place]] = listed[donor]
        keep[listed[donor]] += keep[listed[place]] - 1
        if keep[listed[donor]] < 1:
            donor += 1
    picks = np.empty(size, np.int64)
    for i in range(size):
        if state[KIND] == ROUNDING:
            scaled = n * uniform(state)
            item = int(scaled)
            kept = scaled < keep[item] + item
        else:
            item = index_below(state, n)
            kept = uniform(state) < keep[item]
        picks[i] = item if kept else alias[item]
    return picks
