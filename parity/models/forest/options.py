"""From randomForest's options to a checked `Plan`."""

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from parity.models.forest.plan import Plan
from parity.models.forest.sampling import Sampler, make_sampler
from parity.models.forest.trees import MAX_LEVELS, Growth
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.factors import as_label
from parity.rcore.frame import Schema
from parity.rcore.options import require_flag, require_integer, require_number
from parity.rcore.response import read_weights


def read_plan(model: Any, schema: Schema, sampler: Sampler, default_mtry: int, n_perm: int) -> Plan:
    n_levels = schema.n_unordered_levels
    if n_levels.max() > MAX_LEVELS:
        raise ValueError(
            f"column {schema.names[n_levels.argmax()]!r} has {n_levels.max()} levels; "
            f"a forest takes at most {MAX_LEVELS}"
        )
    asked = default_mtry if model.mtry is None else require_number("mtry", model.mtry)
    mtry = min(max(round(asked), 1), n_levels.size)
    if not 1 <= asked <= n_levels.size:
        warnings.warn(f"mtry={asked:g} is out of range; as in R, {mtry} is used", stacklevel=4)
    max_nodes = 2 * sampler.drawn.size + 1
    if model.maxnodes is not None:
        max_nodes = min(max_nodes, 2 * require_integer("maxnodes", model.maxnodes, low=2) - 1)
    return Plan(
        ntree=require_integer("ntree", model.ntree, low=1),
        growth=Growth(mtry, require_integer("nodesize", model.nodesize, low=1), max_nodes),
        sampler=sampler,
        n_levels=n_levels,
        n_perm=n_perm if require_flag("importance", model.importance) else 0,
        keep_inbag=require_flag("keep_inbag", model.keep_inbag),
        progress=bool(model.do_trace),
    )


def read_sampler(
    sampsize: Any, replace: bool, n_rows: int, strata: Ints | None, sample_weight: Any
) -> Sampler:
    """`strata` are codes from 0. As in R they count only if `sampsize` has a size for each."""
    replace = require_flag("replace", replace)
    if sampsize is None:
        sampsize = n_rows if replace else math.ceil(0.632 * n_rows)
    sizes = np.array([int(require_number("sampsize", s, low=1)) for s in np.atleast_1d(sampsize)])
    if sizes.size == 1:
        strata = np.zeros(n_rows, np.int64)
    elif strata is None:
        raise ValueError("a regression forest takes one sampsize, not several")
    available = np.bincount(strata)
    if sizes.size != available.size:
        raise ValueError(f"sampsize has {sizes.size} sizes for {available.size} strata")
    if (sizes > available).any():
        raise ValueError(
            f"sampsize {sizes.tolist()} exceeds the rows there are, {available.tolist()}"
        )
    weights = None if sample_weight is None else read_weights(sample_weight, n_rows)
    if weights is not None and not weights.all():
        raise ValueError(
            f"sample_weight is zero at row position {weights.argmin()}; "
            "as in R, a forest needs positive weights, so drop those rows"
        )
    return make_sampler(strata, sizes, replace, weights)


def in_level_order(name: str, values: Any, levels: Array) -> Any:
    """A value per level: a sequence as it is, and a mapping by label."""
    if not isinstance(values, Mapping | pd.Series):
        return values
    given = {as_label(label): value for label, value in values.items()}
    labels = [as_label(level) for level in levels]
    if given.keys() != set(labels):
        raise ValueError(f"{name} must name each of {labels}, but names {list(given)}")
    return [given[label] for label in labels]


def read_shares(name: str, values: Any, classes: Array) -> Floats:
    """`classwt` or `cutoff`: a positive number per class."""
    listed = np.atleast_1d(in_level_order(name, values, classes))
    if len(listed) != len(classes):
        raise ValueError(
            f"{name} needs {len(classes)} values, one per class, but has {len(listed)}"
        )
    return np.array([require_number(name, value, above=0) for value in listed])


def read_cutoff(cutoff: Any, classes: Array) -> Floats:
    if cutoff is None:
        return np.full(len(classes), 1 / len(classes))
    shares = read_shares("cutoff", cutoff, classes)
    if math.fsum(shares) > 1:
        raise ValueError(f"cutoff must sum to at most 1, not {shares.sum():g}")
    return shares
