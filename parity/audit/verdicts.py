"""Giving each claim its verdict, from computed values alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from parity.audit.claims import Claim, Publication
from parity.audit.printed import (
    Value,
    central_range,
    is_numeric,
    is_typical,
    matches,
    outcomes,
)

Quantities: TypeAlias = Mapping[str, Value]
#: For each quantity, its value under each seed.
Spread: TypeAlias = Mapping[str, Sequence[Value]]

FEWEST_SEEDS = 100


@dataclass(frozen=True)
class Computed:
    """A quantity, and its values over seeds where the publication's seed is unknown."""

    address: str
    value: Value
    over_seeds: Sequence[Value] = ()

    def always_gives(self, claim: Claim) -> bool:
        values = [self.value, *self.over_seeds]
        return all(matches(claim.printed, value, claim.tolerance) for value in values)

    def often_gives(self, claim: Claim) -> bool:
        return len(self.over_seeds) >= FEWEST_SEEDS and is_typical(claim.printed, self.over_seeds)

    def explains(self, claim: Claim) -> bool:
        """A range that merely covers the printed value identifies nothing: a seed must give it."""
        return self.always_gives(claim) or (self.often_gives(claim) and self.hits(claim) > 0)

    def hits(self, claim: Claim) -> int:
        return sum(matches(claim.printed, value) for value in self.over_seeds)

    def describe(self, claim: Claim) -> str:
        if not self.over_seeds:
            return show(self.value)
        hits = self.hits(claim)
        if is_numeric(self.over_seeds):
            typical = "central 95% from {:.4g} to {:.4g}".format(*central_range(self.over_seeds))
        else:
            typical = "most often {} ({} times)".format(*outcomes(self.over_seeds).most_common()[0])
        return f"{typical}; {hits} of {len(self.over_seeds)} seeds give the printed value"


@dataclass(frozen=True)
class Judgement:
    """`computed` is None for an unverifiable claim; `instead` is the explaining computation."""

    claim: Claim
    source: str
    verdict: str
    computed: Computed | None = None
    instead: Computed | None = None

    @property
    def note(self) -> str:
        """The claim's note, and the figures behind the verdict."""
        sentences = [self.claim.note]
        if self.instead:
            sentences.append(f"{self.instead.address}: {self.instead.describe(self.claim)}.")
        elif self.verdict == "explained":
            sentences.append(f"Exposed by {' and '.join(self.claim.exposed_by)}.")
        elif self.computed and self.computed.over_seeds:
            sentences.append(f"Over seeds: {self.computed.describe(self.claim)}.")
        return " ".join(filter(None, sentences))

    def as_record(self, r: Value | None = None) -> dict[str, Any]:
        """The claim as the JSON reports hold it."""
        return {
            "id": self.claim.id,
            "source": self.source,
            "printed": self.claim.printed,
            "python": self.computed.value if self.computed else None,
            "r": r,
            "verdict": self.verdict,
            "note": self.note,
        }


class Auditor:
    """Judges claims, running each recipe once and only when a claim needs it.

    Parameters
    ----------
    compute : callable
        From a recipe's name to its quantities.
    spread : callable, optional
        From a recipe's name to its quantities over seeds; empty where the seed is known.
    """

    def __init__(
        self,
        publication: Publication,
        compute: Callable[[str], Quantities],
        spread: Callable[[str], Spread] = lambda recipe: {},
    ) -> None:
        self.publication = publication
        self.compute, self.spread = cache(compute), cache(spread)

    def judge(self, claim: Claim) -> Judgement:
        source = self.publication.source_of(claim)
        if claim.value == claim.recipe:
            return Judgement(claim, source, "unverifiable")
        computed = self.look_up(claim.value)
        if computed.always_gives(claim):
            return Judgement(claim, source, "reproduced", computed)
        # An identified computation says more than a range that happens to cover the value.
        if claim.instead and (instead := self.look_up(claim.instead)).explains(claim):
            return Judgement(claim, source, "explained", computed, instead)
        if claim.exposed_by and all(map(self._holds, claim.exposed_by)):
            return Judgement(claim, source, "explained", computed)
        verdict = "within_seed_noise" if computed.often_gives(claim) else "not_reproduced"
        return Judgement(claim, source, verdict, computed)

    def look_up(self, address: str) -> Computed:
        recipe, _, quantity = address.partition("/")
        value = np.asarray(self.compute(recipe)[quantity]).tolist()
        return Computed(address, value, self.spread(recipe).get(quantity, ()))

    def _holds(self, id: str) -> bool:
        verdict = self.judge(self.publication.claims[id]).verdict
        return verdict not in ("not_reproduced", "unverifiable")


def show(value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return value if isinstance(value, str) else f"{value:.9g}"
