"""The thesis's tables in their own shape, and the small pieces that fill a cell."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from markupsafe import Markup

from parity.audit.claims import Place
from parity.audit.printed import (
    Value,
    central_range,
    is_numeric,
    matches,
    outcomes,
    read_number,
)
from parity.audit.thesis.audit import Audit
from parity.audit.thesis.repeats import Ranking
from parity.audit.verdicts import Computed, Judgement, show

_BINS, _BAR_WIDTH, _HEIGHT = 22, 4, 18


@dataclass(frozen=True)
class Layout:
    """Judgements by row and column, those `loose` in a text or a footer, and each note's letter."""

    columns: list[str]
    rows: dict[str, dict[str, Judgement]]
    loose: list[Judgement]
    letters: dict[str, str]
    titles: dict[str, str]


def lay_out(audit: Audit, places: Iterable[Place]) -> Layout:
    judgements = [audit.judgements[claim.id] for place in places for claim in place.claims]
    rows: dict[str, dict[str, Judgement]] = {}
    for judgement in judgements:
        if judgement.claim.column:
            rows.setdefault(judgement.claim.row, {})[judgement.claim.column] = judgement
    notes = dict.fromkeys(j.claim.note for j in judgements if j.claim.note)
    return Layout(
        columns=list(dict.fromkeys(column for cells in rows.values() for column in cells)),
        rows=rows,
        loose=[judgement for judgement in judgements if not judgement.claim.column],
        letters=dict(zip(notes, ascii_lowercase, strict=False)),
        titles={place.name: place.title for place in audit.publication.places},
    )


def like_printed(value: Value, printed: str) -> str:
    """`value` in the form of `printed`, with a digit more so that rounding shows."""
    if isinstance(value, str | list):
        return show(value) or "(none)"
    digit = read_number(printed)[1]
    if not digit or (value == round(value) and (digit >= 1 or not value)):
        return f"{value:.4g}"
    decimals = max(0, round(-np.log10(digit))) + 1
    if printed.endswith("%"):
        return f"{value:.{decimals - 2}%}"
    return f"{value:.2e}" if abs(value) < digit / 10 or "E" in printed else f"{value:.{decimals}f}"


def over_seeds(computed: Computed, printed: str) -> str:
    """In a few words, what the seeds give."""
    values = computed.over_seeds
    if is_numeric(values):
        low, high = (f"{end:.4g}" for end in central_range(values))
        return low if low == high else f"{low} to {high}"
    commonest, count = outcomes(values).most_common()[0]
    hits = sum(matches(printed, value) for value in values)
    if matches(printed, commonest.split(", ")):
        return f"as printed in {hits} of {len(values)} seeds"
    return f"as printed in {hits} of {len(values)} seeds; {commonest} in {count}"


def histogram(computed: Computed, printed: str) -> Markup:
    """The values over seeds as a thumbnail, with a line at the printed one."""
    if not is_numeric(computed.over_seeds):
        return Markup()
    values, mark = np.array(computed.over_seeds, float), read_number(printed)[0]
    low, high = min(values.min(), mark), max(values.max(), mark)
    # The printed value's own rounding must not fill the width.
    margin = max(0.005 - (high - low) / 2, 0)
    scale = (_BINS - 1) / (high - low + 2 * margin)
    counts = np.bincount(np.rint((values - low + margin) * scale).astype(int))
    bars = "".join(
        f"M{(k + 0.5) * _BAR_WIDTH:g} {_HEIGHT}v-{max(1, (_HEIGHT - 3) * n / counts.max()):.1f}"
        for k, n in enumerate(counts)
        if n
    )
    return Markup(
        '<svg class="spread" width="{}" height="{}" role="img" aria-label="Spread over seeds">'
        '<path class="bars" d="{}"/><path class="mark" d="M{:.1f} 0v{}"/></svg>'
    ).format(
        _BINS * _BAR_WIDTH,
        _HEIGHT,
        bars,
        ((mark - low + margin) * scale + 0.5) * _BAR_WIDTH,
        _HEIGHT,
    )


def standings_in_words(ranking: Ranking) -> str:
    """What became of the models that the thesis names as best."""
    by_standing: dict[str, list[str]] = {}
    for model, standing in ranking.standings.items():
        by_standing.setdefault(standing, []).append(model)
    return "; ".join(f"{in_words(models)}: {standing}" for standing, models in by_standing.items())


def in_words(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
