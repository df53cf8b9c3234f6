"""When rounding noise decides earth's model: a criterion for each cause, and what must still hold.

The criteria use plain least squares on the terms of each side, and none of earth's own code but
for the order of its queue. ``test_earth_ill_posed.py`` shows each cause.
"""

import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd

from parity import model_matrix
from parity.checks.mars import compare, earth_fit
from parity.models.earth.forward import ParentQueue
from parity.reference.bridge import RError, reference
from parity.reference.grading import FAILING, grade
from parity.reference.tolerances import (
    EARTH_HUGE_TERMS,
    EARTH_PERFECT_FIT,
    EARTH_SEPARATED,
    EARTH_TIED_CLASSES,
    EARTH_TIED_PARENTS,
    EARTH_TIED_TERMS,
)

HUGE, TIE, EXACT_FIT, CERTAIN = 1e10, 1e-10, 1e-20, 1e-6
FORWARD = ("terms", "dirs", "cuts", "termcond")
REFIT = ("glm_coefficients", "fitted_probabilities", "log_odds", "labels")


def compare_or_explain(against_r, dataset, **inputs):
    """Assert that a fit is R's, or that it is ill-posed; return the cause in that case."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ours, theirs = earth_fit(**inputs), reference("earth", "earth_fit")(**inputs)
        except (ValueError, RError):
            ours = theirs = None
        explanation = ours and _explain(inputs, ours, theirs)
    if not explanation:
        compare(against_r, dataset, may_refuse=ours is None, **inputs)
        return None
    cause, python, r = explanation
    against_r.compare("fit", python=python, r=r, method="earth", dataset=dataset, tolerance=cause)
    return cause


class Model:
    """One side's forward terms, evaluated on the training rows."""

    def __init__(self, result, x, y):
        columns = model_matrix(x).to_numpy()
        self.dirs, self.cuts = (
            np.reshape(result[name], (-1, columns.shape[1])) for name in ("dirs", "cuts")
        )
        codes, cuts, columns = self.dirs[None], self.cuts[None], columns[:, None]
        hinges = np.maximum(codes * (columns - cuts), 0)
        self.basis = np.select([codes == 0, codes == 2], [1.0, columns], hinges).prod(axis=2)
        is_factor = isinstance(y.dtype, pd.CategoricalDtype)
        self.y = pd.get_dummies(y).to_numpy(float) if is_factor else y.to_numpy()[:, None]

    def first(self, count):
        return {"dirs": self.dirs[:count], "cuts": self.cuts[:count]}

    def shared_with(self, other):
        """How many leading terms are the same."""
        count = min(len(self.dirs), len(other.dirs))
        same = (self.dirs[:count] == other.dirs[:count]) & (self.cuts[:count] == other.cuts[:count])
        return int(np.append(same.all(axis=1), False).argmin())

    def unexplained(self, terms):
        """1 - R² of some terms."""
        q = np.linalg.qr(self.basis[:, terms])[0]
        centred = self.y - self.y.mean(axis=0)
        return np.square(centred - q @ (q.T @ centred)).sum() / np.square(centred).sum()


def _explain(inputs, ours, theirs):
    """The cause of a difference and the two sides of the weaker comparison, or None."""
    failed = {g.quantity.split(".")[0] for g in grade("", ours, theirs) if g.grade in FAILING}
    if not failed:
        return None
    mine, rs = (Model(result, inputs["x"], inputs["y"]) for result in (ours, theirs))
    if failed & set(FORWARD):
        return _explain_forward(inputs, mine, rs)
    if failed <= set(REFIT):
        return _explain_refit(ours, theirs)
    return _explain_pruning(ours, theirs, mine)


def _explain_forward(inputs, mine, rs):
    shared = mine.shared_with(rs)
    sides = [model.first(shared) for model in (mine, rs)]
    # A step adds one term or two, so the differing step ends one or two terms on.
    after = [
        [m.unexplained(slice(end)) for end in (shared + 1, shared + 2) if end <= len(m.dirs)]
        for m in (mine, rs)
    ]
    for ours in after[0]:
        for theirs in after[1]:
            if abs(ours - theirs) < TIE:
                return (
                    EARTH_TIED_TERMS,
                    sides[0] | {"rsq": 1 - ours},
                    sides[1] | {"rsq": 1 - theirs},
                )
    if max(np.linalg.norm(m.basis[:, : shared + 2], axis=0).max() for m in (mine, rs)) > HUGE:
        return EARTH_HUGE_TERMS, *sides
    if _with_tied_parents_reversed(inputs).shared_with(rs) > shared:
        return EARTH_TIED_PARENTS, *sides
    return None


def _with_tied_parents_reversed(inputs):
    record = ParentQueue.record

    def favour_later_slots(queue, slot, score, step):
        record(queue, slot, score, step)
        queue.scores[slot] *= 1 + 1e-14 * slot

    with patch.object(ParentQueue, "record", favour_later_slots):
        return Model(earth_fit(**inputs), inputs["x"], inputs["y"])


def _explain_pruning(ours, theirs, model):
    def sides(*names):
        return [{name: result[name] for name in (*FORWARD, *names)} for result in (ours, theirs)]

    if model.unexplained(np.atleast_1d(ours["selected"]) - 1) < EXACT_FIT:
        return EARTH_PERFECT_FIT, *sides("fitted")
    tables = [np.atleast_2d(result["prune_terms"]).astype(int) for result in (ours, theirs)]
    differing = np.flatnonzero((tables[0] != tables[1]).any(axis=1))
    if len(differing) == 0:
        return None
    # Elimination works down from the full model, so the largest differing subset is the first.
    last = differing[-1]
    left = [model.unexplained(table[last, : last + 1] - 1) for table in tables]
    if abs(left[0] - left[1]) >= TIE:
        return None
    python, r = (side | {"rsq": 1 - share} for side, share in zip(sides(), left, strict=True))
    return EARTH_TIED_TERMS, python, r


def _explain_refit(ours, theirs):
    python, r = ({k: v for k, v in side.items() if k not in REFIT} for side in (ours, theirs))
    for side, result in ((python, ours), (r, theirs)):
        side["fitted_probabilities"] = np.clip(result["fitted_probabilities"], CERTAIN, 1 - CERTAIN)
    fitted = np.asarray(theirs["fitted_probabilities"])
    if np.minimum(fitted, 1 - fitted).min() < CERTAIN:
        return EARTH_SEPARATED, python, r
    odds = np.reshape(theirs["log_odds"], (len(ours["labels"]), -1))
    ranked = np.sort(odds if odds.shape[1] > 1 else np.hstack([odds, 0 * odds]))
    clear = ranked[:, -1] - ranked[:, -2] > TIE
    if clear.all():
        return None
    for side, result in ((python, ours), (r, theirs)):
        side["labels"] = np.asarray(result["labels"])[clear]
        side["odds"] = np.exp(result["log_odds"])
    return EARTH_TIED_CLASSES, python, r
