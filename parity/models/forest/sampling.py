"""The draws that choose a tree's rows and a node's variables. All use raw uniforms."""

from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import fill_uniform, uniform


class Sampler(NamedTuple):
    """How to draw a tree's rows, and the rows last drawn. Without strata, all rows form one."""

    replace: bool
    #: Stratum s is ``members[bounds[s]:bounds[s + 1]]``, and gives ``sizes[s]`` rows.
    members: Ints
    bounds: Ints
    sizes: Ints
    #: The case weights, and room for a binary tree of their sums; both empty without weights.
    weights: Floats
    weight_tree: Floats
    #: The rows in the order drawn, and how often each row was.
    drawn: Ints
    times: Ints
    out_of_bag: Ints
    uniforms: Floats
    pool: Ints


def make_sampler(strata: Ints, sizes: Ints, replace: bool, weights: Floats | None) -> Sampler:
    """`strata` holds each row's stratum as a code from 0."""
    n_rows, n_drawn = strata.size, int(sizes.sum())
    return Sampler(
        replace=replace,
        members=np.argsort(strata, kind="stable").astype(np.uint32),
        bounds=np.append(0, np.cumsum(np.bincount(strata))),
        sizes=sizes,
        weights=np.empty(0) if weights is None else weights / weights.max(),
        weight_tree=np.empty(0 if weights is None else 4 * n_rows),
        drawn=np.empty(n_drawn, np.uint32),
        times=np.empty(n_rows, np.uint32),
        out_of_bag=np.empty(n_rows, np.uint32),
        uniforms=np.empty(n_drawn),
        pool=np.empty(n_rows, np.uint32),
    )


@kernel(_nrt=False)
def draw_rows(state: State, sampler: Sampler) -> int:
    """Fill the sampler's `drawn`, `times` and `out_of_bag`, and return how many are left out."""
    fill_uniform(state, sampler.uniforms)
    done = 0
    for s in range(sampler.sizes.size):
        members = sampler.members[sampler.bounds[s] : sampler.bounds[s + 1]]
        stop = done + sampler.sizes[s]
        uniforms, drawn = sampler.uniforms[done:stop], sampler.drawn[done:stop]
        if sampler.weights.size:
            _draw_by_weight(uniforms, members, sampler, drawn)
        elif sampler.replace:
            for i in range(drawn.size):
                drawn[i] = members[np.uint32(members.size * uniforms[i])]
        else:
            _draw_from_pool(uniforms, members, sampler.pool, drawn)
        done = stop
    times, left_out = sampler.times, np.uint64(0)
    for row in range(times.size):
        times[row] = 0
    for i in range(sampler.drawn.size):
        times[sampler.drawn[i]] += 1
    for row in range(times.size):
        sampler.out_of_bag[left_out] = row
        left_out += np.uint64(times[row] == 0)
    return int(np.int64(left_out))


@kernel(_nrt=False)
def _draw_from_pool(uniforms: Floats, members: Ints, pool: Ints, drawn: Ints) -> None:
    for i in range(members.size):
        pool[i] = members[i]
    for i in range(drawn.size):
        remaining = members.size - i
        pick = int(remaining * uniforms[i])
        drawn[i], pool[pick] = pool[pick], pool[remaining - 1]


@kernel(_nrt=False)
def _draw_by_weight(uniforms: Floats, members: Ints, sampler: Sampler, drawn: Ints) -> None:
    """Locate each uniform among the cumulative weights of the members still to be had."""
    sums, first_leaf = sampler.weight_tree, 1
    while first_leaf < members.size:
        first_leaf *= 2
    for i in range(first_leaf):
        sums[first_leaf + i] = sampler.weights[members[i]] if i < members.size else 0.0
    for node in range(first_leaf - 1, 0, -1):
        sums[node] = sums[2 * node] + sums[2 * node + 1]
    for i in range(drawn.size):
        node, target = 1, uniforms[i] * sums[1]
        while node < first_leaf:
            goes_right = (target > sums[2 * node]) & (sums[2 * node + 1] > 0)
            target -= sums[2 * node] * goes_right
            node = 2 * node + goes_right
        drawn[i] = members[node - first_leaf]
        if not sampler.replace:
            sums[node] = 0.0
            while node > 1:
                node //= 2
                sums[node] = sums[2 * node] + sums[2 * node + 1]


@kernel(_nrt=False)
def refill(pool: Ints) -> None:
    for i in range(pool.size):
        pool[i] = i


@kernel(_nrt=False)
def pick_variable(state: State, pool: Ints, already_picked: int) -> int:
    remaining = pool.size - already_picked
    pick = int(remaining * uniform(state))
    variable, pool[pick] = pool[pick], pool[remaining - 1]
    return np.int64(variable)  # type: ignore[return-value]
