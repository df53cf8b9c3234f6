"""A publication's printed results, read from ``fixtures/claims/<name>*.toml``."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

from parity.rcore.options import require_choice

VERDICTS = ("reproduced", "explained", "within_seed_noise", "not_reproduced", "unverifiable")


@dataclass(frozen=True)
class Claim:
    """One printed result. Computed values are addressed as ``"<recipe>/<quantity>"``.

    Attributes
    ----------
    row, column : str
        The cell of a table. In running text, `row` says what is claimed and `column` is empty.
    value : str
        What the publication says this is. Without a quantity, it cannot be computed.
    recorded : str
        The verdict that the suite expects. It takes no part in computing the verdict.
    instead : str
        Another computation, which explains the printed value if it gives it.
    exposed_by : tuple of str
        Other claims that fix this value. If they hold, a mismatch here is a slip.
    tolerance : float
        An absolute allowance beyond the printed precision.
    """

    id: str
    place: str
    row: str
    printed: str
    value: str
    recorded: str
    column: str = ""
    instead: str = ""
    exposed_by: tuple[str, ...] = ()
    tolerance: float = 0.0
    note: str = ""

    @property
    def recipe(self) -> str:
        return self.value.partition("/")[0]


@dataclass(frozen=True)
class Place:
    """A table or a passage. `part` groups places, for instance by data set."""

    name: str
    title: str
    part: str
    claims: tuple[Claim, ...]

    @property
    def is_table(self) -> bool:
        return any(claim.column for claim in self.claims)


@dataclass(frozen=True)
class Recipe:
    """Which settings the publication states, which were recovered, and on what evidence."""

    title: str
    stated: str
    recovered: str
    strength: str
    evidence: str


@dataclass(frozen=True)
class Publication:
    name: str
    citation: str
    places: tuple[Place, ...]
    recipes: dict[str, Recipe]

    @cached_property
    def claims(self) -> dict[str, Claim]:
        return {claim.id: claim for place in self.places for claim in place.claims}

    @cached_property
    def computed_recipes(self) -> list[str]:
        """The recipes that some claim takes a value from, in order of first use."""
        addresses = (a for claim in self.claims.values() for a in (claim.value, claim.instead))
        return list(dict.fromkeys(a.partition("/")[0] for a in addresses if "/" in a))

    def source_of(self, claim: Claim) -> str:
        return f"{self.name}, {claim.place}"


def read_publication(name: str) -> Publication:
    """The shipped claims of "thesis" or "slides"."""
    folder = files("parity.fixtures") / "claims"
    found = sorted(file.name for file in folder.iterdir() if file.name.startswith(name))
    return parse_publication(name, ((folder / file).read_text("utf-8") for file in found))


def parse_publication(name: str, texts: Iterable[str]) -> Publication:
    """Merge TOML documents with `citation`, `recipes`, `notes` and `places`."""
    documents = [tomllib.loads(text) for text in texts]
    if not documents:
        raise ValueError(f"there are no claims for {name!r}")
    notes, recipes = (
        {key: item for document in documents for key, item in document.get(table, {}).items()}
        for table in ("notes", "recipes")
    )
    places = tuple(
        _read_place(place, document.get("part", ""), notes)
        for document in documents
        for place in document.get("places", ())
    )
    ids = Counter(claim.id for place in places for claim in place.claims)
    if repeated := [id for id, count in ids.items() if count > 1]:
        raise ValueError(f"claims share an id: {', '.join(repeated)}")
    citation = " ".join(document["citation"] for document in documents if "citation" in document)
    return Publication(name, citation, places, {k: Recipe(**v) for k, v in recipes.items()})


def _read_place(place: dict[str, Any], part: str, notes: dict[str, str]) -> Place:
    claims = []
    for entry in place["claims"]:
        fields = dict(entry)
        id = "/".join(filter(None, (place["name"], entry["row"], entry.get("column"))))
        fields["recorded"] = require_choice(f"the verdict of {id}", fields.pop("verdict"), VERDICTS)
        fields["exposed_by"] = tuple(entry.get("exposed_by", ()))
        if "note" in entry:
            fields["note"] = notes[require_choice(f"the note of {id}", entry["note"], notes)]
        claims.append(Claim(id=id, place=place["name"], **fields))
    return Place(place["name"], place["title"], part, tuple(claims))
