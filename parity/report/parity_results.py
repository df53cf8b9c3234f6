"""A run's comparisons and claims, tallied for the report."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from parity.reference.grading import FAILING, GRADES

Record: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Tally:
    """A set of comparisons, summed up."""

    comparisons: list[Record]

    @cached_property
    def counts(self) -> dict[str, int]:
        found = Counter(comparison["grade"] for comparison in self.comparisons)
        return {grade: found[grade] for grade in GRADES}

    @property
    def total(self) -> int:
        return len(self.comparisons)

    @property
    def agreeing(self) -> int:
        return self.counts["identical"] + self.counts["close"]

    @property
    def failures(self) -> list[Record]:
        return [c for c in self.comparisons if c["grade"] in FAILING]

    @property
    def worst(self) -> Record:
        """The comparison with the worst grade and, among those, the largest error."""
        return max(self.comparisons, key=lambda c: (GRADES.index(c["grade"]), c["error"] or 0))

    @property
    def r_warnings(self) -> list[str]:
        return sorted({text for c in self.comparisons for text in c["r_warnings"]})

    def by(self, *fields: str) -> "dict[Any, Tally]":
        groups = grouped(
            self.comparisons, lambda c: tuple(c[f] for f in fields) if fields[1:] else c[fields[0]]
        )
        return {key: Tally(members) for key, members in groups.items()}

    def where(self, **wanted: Any) -> "Tally":
        return Tally([c for c in self.comparisons if wanted.items() <= c.items()])


@dataclass(frozen=True)
class ParityResults:
    """`checks` and `claims` are a `Referee`'s; `problems` are failures outside any comparison."""

    checks: list[Record]
    claims: list[Record] = field(default_factory=list)
    environment: Record = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    partial: bool = False

    @cached_property
    def tally(self) -> Tally:
        """Every comparison, each with the context of its check."""
        return Tally([check | one for check in self.checks for one in check["comparisons"]])

    @property
    def drifted_claims(self) -> list[Record]:
        return [claim for claim in self.claims if claim["verdict"] != claim["recorded"]]

    @property
    def verdict_counts(self) -> dict[str, int]:
        return dict(Counter(claim["verdict"] for claim in self.claims).most_common())

    @property
    def passed(self) -> bool:
        wrong = self.tally.failures or self.drifted_claims or self.problems
        return bool(self.checks or self.claims) and not wrong

    @property
    def finding(self) -> str:
        counts = self.tally.counts.items()
        listed = ", ".join(f"{n:,} {grade.replace('_', ' ')}" for grade, n in counts if n)
        sentences = ["Python agrees with R." if self.passed else "This run failed."]
        sentences.append(
            f"{self.tally.total:,} comparisons: {listed}." if listed else "Nothing was compared."
        )
        if self.claims:
            kept = len(self.claims) - len(self.drifted_claims)
            sentences.append(
                f"{kept:,} of {len(self.claims):,} printed numbers keep their verdict."
            )
        return " ".join(sentences)


def grouped(records: Iterable[Record], key: Callable[[Record], Any]) -> dict[Any, list[Record]]:
    """Records by `key`, in order of first appearance."""
    groups: dict[Any, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups
