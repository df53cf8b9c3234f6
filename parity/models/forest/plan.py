"""What classification and regression forests have in common: their plan and their result."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from parity.models.forest.permutation import PermutationImportance
from parity.models.forest.sampling import Sampler
from parity.models.forest.trees import Forest, Growth
from parity.rcore.arrays import Floats, Ints
from parity.rcore.work import batches


@dataclass(frozen=True)
class Plan:
    """The checked options of one fit."""

    ntree: int
    growth: Growth
    sampler: Sampler
    n_levels: Ints
    #: 0 without permutation importance.
    n_perm: int
    keep_inbag: bool
    progress: bool

    @property
    def n_drawn(self) -> int:
        return self.sampler.drawn.size

    def batches(self) -> Iterator[tuple[int, int]]:
        """Ranges of trees, between which Python can show progress and hear Ctrl-C."""
        passes = self.growth.mtry + 3 + self.n_perm * self.n_levels.size / 4
        cost = 50 * max(self.n_drawn, self.sampler.times.size) * passes
        return batches(self.ntree, cost, "trees" if self.progress else None)

    def empty_record(self) -> tuple[Ints, Floats, Ints]:
        """Room for each tree's size, each variable's gain, and if wanted each tree's sample."""
        inbag_shape = (self.ntree, self.sampler.times.size if self.keep_inbag else 0)
        sizes = np.empty(self.ntree, np.int64)
        return sizes, np.zeros(self.n_levels.size), np.empty(inbag_shape, np.int32)


@dataclass(frozen=True)
class ForestFit:
    """`inbag`, if kept, counts how often each row was drawn, with shape (n_rows, ntree)."""

    forest: Forest
    impurity_importance: Floats
    permutation_importance: PermutationImportance | None
    oob_times: Ints
    inbag: Ints | None
