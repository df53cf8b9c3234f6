"""randomForest's tie rule, and the votes that it settles.

A contest keeps its best score and a counter. A better candidate takes the lead, resets the counter
and wastes a draw. One that equals the best raises the counter, and takes the lead with chance
1 / counter. Wasted draws are only counted, and skipped together before the next one that matters.
"""

from typing import NamedTuple

import numpy as np

from parity.rcore.arrays import Bools, Floats, Ints, State
from parity.rcore.jit import kernel
from parity.rcore.twister import skip, uniform

#: The counter of a fresh contest, and once a candidate has set a record.
FRESH, AFTER_RECORD = 1, 2


@kernel(_nrt=False)
def wins_tie(state: State, wasted: int, counter: int, single_precision: bool) -> bool:
    """Skip `wasted` draws, then draw for a tie. Classification trees round its chance."""
    skip(state, wasted)
    chance = 1.0 / counter
    return uniform(state) < (np.float64(np.float32(chance)) if single_precision else chance)


@kernel(_nrt=False)
def find_leader(scores: Floats) -> tuple[int, int, bool]:
    """The first class with the top score, the draws wasted up to it, and whether it is tied."""
    best, leader, draws, wasted = 0.0, 0, 0, 0
    for k in range(scores.size):
        draws += scores[k] >= best
        is_record = scores[k] > best
        leader, wasted = (k, draws) if is_record else (leader, wasted)
        best = max(best, scores[k])
    return leader, wasted, draws > wasted


@kernel(_nrt=False)
def choose_class(state: State, scores: Floats, wasted: int, single_precision: bool) -> int:
    """Hold the contest among the classes, after skipping `wasted` draws."""
    leader, more, _ = find_leader(scores)
    skip(state, wasted + more)
    counter = AFTER_RECORD
    for k in range(leader + 1, scores.size):
        if scores[k] == scores[leader]:
            counter += 1
            if wins_tie(state, 0, counter, single_precision):
                leader = k
    return leader


class Ballot(NamedTuple):
    """Votes for a set of rows, which R relabels after every tree."""

    votes: Floats
    n_votes: Floats
    cutoff: Floats
    #: -1 for a row without votes.
    labels: Ints
    #: What `find_leader` said when the row's votes last changed.
    wasted: Ints
    is_tied: Bools
    scores: Floats


def empty_ballot(n_rows: int, cutoff: Floats) -> Ballot:
    return Ballot(
        votes=np.zeros((n_rows, cutoff.size)),
        n_votes=np.zeros(n_rows),
        cutoff=cutoff,
        labels=np.full(n_rows, -1),
        wasted=np.zeros(n_rows, np.int64),
        is_tied=np.zeros(n_rows, np.bool_),
        scores=np.empty(cutoff.size),
    )


@kernel(_nrt=False)
def _score(votes: Floats, n_votes: float, cutoff: Floats, scores: Floats) -> Floats:
    for k in range(scores.size):
        scores[k] = votes[k] / n_votes / cutoff[k]
    return scores


@kernel(_nrt=False, inline="always")
def cast_vote(ballot: Ballot, row: int, label: np.uint32) -> None:
    ballot.votes[row, label] += 1
    ballot.n_votes[row] += 1
    scores = _score(ballot.votes[row], ballot.n_votes[row], ballot.cutoff, ballot.scores)
    ballot.labels[row], ballot.wasted[row], ballot.is_tied[row] = find_leader(scores)


@kernel(_nrt=False)
def relabel(state: State, ballot: Ballot) -> None:
    """Hold every row's contest again. Only tied rows can change."""
    wasted = 0
    for row in range(ballot.labels.size):
        if ballot.is_tied[row]:
            scores = _score(ballot.votes[row], ballot.n_votes[row], ballot.cutoff, ballot.scores)
            ballot.labels[row], wasted = choose_class(state, scores, wasted, False), 0
        else:
            wasted += ballot.wasted[row]
    skip(state, wasted)


@kernel(_nrt=False)
def choose_classes(state: State, scores: Floats, labels: Ints) -> None:
    """Label each row of `scores`, as R's ``predict`` does."""
    for row in range(labels.size):
        labels[row] = choose_class(state, scores[row], 0, False)
