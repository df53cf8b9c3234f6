"""The whole audit of the thesis, as results for `parity.report` to render."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from tqdm import tqdm

from parity.audit.claims import VERDICTS, Publication, read_publication
from parity.audit.thesis.findings import Leak, disease_recalls, measure_leak, repeated_breast_ids
from parity.audit.thesis.recipes import needs_sweep, outcome_of
from parity.audit.thesis.repeats import CONCLUSIONS, Ranking, repeat_study
from parity.audit.thesis.split import Outcome
from parity.audit.thesis.sweeps import stored_repeats, stored_sweep, sweep
from parity.audit.verdicts import Auditor, Judgement, Spread
from parity.datasets import LOADERS
from parity.rcore.options import require_integer


@dataclass(frozen=True)
class Audit:
    """`judgements` go by claim id, `outcomes` by recipe, and `recalls` by data set."""

    publication: Publication
    judgements: dict[str, Judgement]
    outcomes: dict[str, Outcome]
    leak: Leak
    recalls: dict[str, pd.DataFrame]
    repeated_ids: int
    rankings: dict[str, Ranking]
    sweeps_were_stored: bool
    repeats_were_stored: bool

    @property
    def standings(self) -> Counter[str]:
        """What became of the models named as best, on the data sets as the thesis used them."""
        return Counter(s for data in LOADERS for s in self.rankings[data].standings.values())

    def counts(self, part: str | None = None) -> dict[str, int]:
        """How many claims have each verdict, in all or for one data set."""
        places = (place for place in self.publication.places if part in (None, place.part))
        found = Counter(self.judgements[c.id].verdict for place in places for c in place.claims)
        return {verdict: found[verdict] for verdict in VERDICTS}


def thesis_auditor(spread: Callable[[str], Spread] = stored_sweep) -> Auditor:
    return Auditor(
        read_publication("thesis"),
        lambda recipe: outcome_of(recipe).quantities,
        lambda recipe: spread(recipe) if needs_sweep(recipe) else {},
    )


def audit_thesis(
    *,
    repeats: int | None = None,
    fresh_sweeps: bool = False,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Audit:
    """Rerun the thesis and judge every claim.

    Parameters
    ----------
    repeats : int, optional
        Rank the models on this many splits, rather than on the stored ones.
    fresh_sweeps : bool
        Run the sweeps over seeds, rather than read the stored ones.
    """
    if repeats is not None:
        require_integer("repeats", repeats, low=2)

    def spread(recipe: str) -> Spread:
        return (
            sweep(recipe, n_jobs=n_jobs, verbose=verbose) if fresh_sweeps else stored_sweep(recipe)
        )

    def rank(name: str) -> Ranking:
        if repeats is None:
            return Ranking(CONCLUSIONS[name], stored_repeats(name))
        runs = repeat_study(name, repeats, n_jobs=n_jobs, verbose=verbose)
        return Ranking(CONCLUSIONS[name], runs)

    auditor = thesis_auditor(spread)
    publication = auditor.publication
    recipes = tqdm(publication.computed_recipes, "recipes", disable=not verbose)
    return Audit(
        publication=publication,
        outcomes={recipe: outcome_of(recipe) for recipe in recipes},
        judgements={id: auditor.judge(claim) for id, claim in publication.claims.items()},
        leak=measure_leak(),
        recalls={data: disease_recalls(data) for data in LOADERS},
        repeated_ids=repeated_breast_ids(),
        rankings={name: rank(name) for name in CONCLUSIONS},
        sweeps_were_stored=not fresh_sweeps,
        repeats_were_stored=repeats is None,
    )
