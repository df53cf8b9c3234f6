"""The forward pass: grow the model by the best pair of hinges until a stopping rule applies."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from parity.models.earth.basis import Basis, Triangle
from parity.models.earth.candidates import (
    Candidates,
    Leader,
    challenge,
    list_candidates,
    project_out,
)
from parity.models.earth.knots import knot_spans, stable_order
from parity.models.earth.settings import Settings, gcv
from parity.models.earth.terms import ABOVE, BELOW, LINEAR, Hinge, Term, Terms, name_terms
from parity.rcore.arrays import Floats

#: R counts a sum of squares, or a change in R², below this as zero.
ALMOST_ZERO = 1e-10


class Stop(IntEnum):
    """R's `termcond`."""

    NK_TOO_SMALL = 1
    GRSQ_INFINITE = 2
    GRSQ_LOW = 3
    SMALL_CHANGE = 4
    RSQ_REACHED = 5
    NO_GAIN = 6
    NK_REACHED = 7


@dataclass(frozen=True)
class ForwardPass:
    terms: Terms
    triangle: Triangle
    termcond: Stop


@dataclass
class _Slot:
    """A term as a possible parent. Its candidates are listed when it is first searched."""

    term: Term
    values: Floats
    candidates: Candidates | None = None
    n_projected: int = 1


class ParentQueue:
    """Friedman's (1993) fast MARS: search the parents that did best, or have waited longest."""

    def __init__(self, fast_k: int, fast_beta: float) -> None:
        self.length = max(fast_k, 3) if fast_k > 0 else None
        self.ageing = 2 * fast_beta
        self.scores, self.stamps = [math.inf], [0]

    def record(self, slot: int, score: float, step: int) -> None:
        # Two parents often offer the same term. Rounded, their scores tie on every machine.
        self.scores[slot], self.stamps[slot] = float(f"{score:.9e}"), step

    def extend(self, n_terms: int, step: int) -> None:
        """R adds an entry per term, not per slot: after an empty slot the newest terms wait."""
        self.scores += [math.inf] * n_terms
        self.stamps += [step] * n_terms

    def after(self, step: int) -> list[int]:
        """The slots to visit in the next step, in order."""
        ranked = sorted(range(len(self.scores)), key=self.scores.__getitem__, reverse=True)
        priority = {
            slot: rank + self.ageing * (step - self.stamps[slot])
            for rank, slot in enumerate(ranked)
        }
        return sorted(ranked, key=priority.__getitem__)[: self.length]


def forward_pass(x: Floats, y: Floats, names: list[str], settings: Settings) -> ForwardPass:
    """Grow terms for x of shape (n_rows, n_predictors) and y of shape (n_responses, n_rows)."""
    y_means = y.mean(axis=1)
    # A constant's mean can round, and the residue must not pass for a signal.
    centred = np.where((y == y[:, :1]).all(axis=1)[:, None], 0.0, y - y_means[:, None])
    deviation = math.sqrt(np.square(centred).sum() / (len(x) - 1)) if len(y) == 1 else 1.0
    growth = _Growth(np.ascontiguousarray(x.T), centred / (deviation or 1.0), settings)
    termcond = growth.run()
    terms = name_terms(growth.terms, growth.columns, names)
    return ForwardPass(terms, growth.basis.triangle(centred, y_means), termcond)


def least_novelty(step: int) -> float:
    """The share of a hinge's sum of squares that must be new to the model. Steps count from 1."""
    return 0.01 if step <= 7 else 1e-5


class _Growth:
    """The state of a forward pass. Every step takes two slots, even if it fills only one."""

    def __init__(self, columns: Floats, y: Floats, settings: Settings) -> None:
        self.columns, self.y, self.settings = columns, y, settings
        self.n_predictors, self.n_rows = columns.shape
        self.order = stable_order(columns)
        self.tss = max(float(np.square(y).sum()), ALMOST_ZERO)
        self.basis = Basis(self.n_rows, min(settings.nk, self.n_rows))
        self.basis_y = np.zeros((len(self.basis.q), len(y)))
        self.terms: list[Term] = [()]
        self.slots: list[_Slot | None] = [_Slot((), np.ones(self.n_rows))]
        self.queue = ParentQueue(settings.fast_k, settings.fast_beta)
        self.discounts = np.full(self.n_predictors, 1 / (1 + settings.newvar_penalty))
        self.n_counted = 1

    def run(self) -> Stop:
        if self.settings.nk < 3:
            return Stop.NK_TOO_SMALL
        rss = previous_gain = self.tss
        for step in range(1, (self.settings.nk - 1) // 2 + 1):
            parent, leader = self._search(step, cap=min(1.01 * rss, 10 * previous_gain))
            hinges = self._hinges(leader)
            n_counted = self.n_counted + (1 if math.isnan(leader.cut) else len(hinges))
            new_rss = rss - leader.gain if rss - leader.gain >= ALMOST_ZERO else 0.0
            if refusal := self._refusal(rss, new_rss, n_counted):
                return refusal
            if parent is None:
                return Stop.NO_GAIN
            self._add(parent, hinges, step)
            rss, previous_gain, self.n_counted = new_rss, leader.gain, n_counted
            if 1 - rss / self.tss >= 1 - self.settings.thresh:
                return Stop.RSQ_REACHED
        return Stop.NK_REACHED

    def _search(self, step: int, cap: float) -> tuple[_Slot | None, Leader]:
        winner, leader = None, Leader(0.0, -1, math.nan, False)
        for index in self.queue.after(step - 1):
            slot = self.slots[index]
            if slot is None:
                continue
            own_best, gain, predictor, cut, paired = challenge(
                self._current_candidates(slot),
                leader.gain,
                leader.paired,
                self.discounts,
                least_novelty(step),
                cap,
            )
            self.queue.record(index, own_best if len(slot.term) < self.n_predictors else -1, step)
            if predictor >= 0:
                # R lifts the new-variable penalty here, so later parents must beat the full gain.
                gain /= float(self.discounts[predictor])
                winner, leader = slot, Leader(gain, predictor, cut, paired)
        return winner, leader

    def _current_candidates(self, slot: _Slot) -> Candidates:
        if slot.candidates is None:
            slot.candidates = self._list_candidates(slot)
        new = slice(slot.n_projected, self.basis.size)
        project_out(slot.candidates, self.columns, self.basis.q[new], self.basis_y[new])
        slot.n_projected = self.basis.size
        return slot.candidates

    def _list_candidates(self, slot: _Slot) -> Candidates:
        settings = self.settings
        spans = knot_spans(
            self.n_rows,
            int(np.count_nonzero(slot.values > 0)),
            self.n_predictors,
            settings.minspan,
            settings.endspan,
            settings.adjust_endspan if slot.term else 0.0,
        )
        allowed = np.ones(self.n_predictors, bool)
        for hinge in slot.term:
            allowed[hinge.predictor] = False
        return list_candidates(
            self.columns, self.order, self.y, slot.values, spans, allowed, settings.linpreds
        )

    def _hinges(self, leader: Leader) -> list[Hinge]:
        """The factors by which the winning parent is multiplied, one for each new term."""
        j, cut = leader.predictor, leader.cut
        if math.isnan(cut):
            cut = float(self.columns[j].min())
            if self.settings.auto_linpreds or self.settings.linpreds[j]:
                return [Hinge(j, LINEAR, cut)]
        # A partner below the minimum is all zero, yet takes a place in R's queue.
        return [Hinge(j, ABOVE, cut), Hinge(j, BELOW, cut)][: 1 + leader.paired]

    def _refusal(self, rss: float, new_rss: float, n_terms: int) -> Stop | None:
        """Why a step's terms are discarded, if they are."""
        thresh, penalty = self.settings.thresh, self.settings.penalty
        if thresh == 0:
            return None
        null_gcv = gcv(self.tss, 1, self.n_rows, penalty)
        grsq = 1 - gcv(new_rss, n_terms, self.n_rows, penalty) / null_gcv
        if grsq < -10:
            return Stop.GRSQ_INFINITE if grsq < -1000 else Stop.GRSQ_LOW
        return Stop.SMALL_CHANGE if (rss - new_rss) / self.tss < max(thresh, ALMOST_ZERO) else None

    def _add(self, parent: _Slot, hinges: list[Hinge], step: int) -> None:
        slots: list[_Slot | None] = [None, None]
        for k, hinge in enumerate(hinges):
            term, values = (*parent.term, hinge), parent.values * hinge.values(self.columns)
            if self.basis.append(values):
                self.terms.append(term)
                self.basis_y[self.basis.size - 1] = self.y @ self.basis.q[self.basis.size - 1]
            if len(term) < self.settings.degree:
                slots[k] = _Slot(term, values)
        self.slots += slots
        self.discounts[hinges[0].predictor] = 1.0
        self.queue.extend(len(hinges), step)
