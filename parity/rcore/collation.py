"""The order in which R sorts text, and so the levels of a factor.

As in R it depends on the locale: by code point in the C locale, otherwise by Unicode's default
collation, which puts "a" before "B" and "é" before "f".
"""

import os
import unicodedata
from collections.abc import Iterable

_PUNCTUATION = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
# Letters that Unicode does not decompose, but sorts as if it did.
_EXPANSIONS = str.maketrans(
    {"ø": "o\u0338", "Ø": "O\u0338", "ł": "l\u0335", "Ł": "L\u0335", "đ": "d\u0335", "Đ": "D\u0335"}
    | {"æ": "a\u036fe", "Æ": "A\u036fE", "œ": "o\u036fe", "Œ": "O\u036fE", "ß": "s\u036fs"}
)


def sort_text(labels: Iterable[str]) -> list[str]:
    """R's ``sort`` of a character vector, under this process's locale variables."""
    return sorted(labels) if sorts_by_code_point() else sorted(labels, key=unicode_key)


def sorts_by_code_point() -> bool:
    """Whether R, started with this process's environment, would collate as the C locale does."""
    unset = "C" if os.name == "posix" else "system"
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_COLLATE", "LANG"))
    return next(filter(None, names), unset) in ("C", "POSIX")


def unicode_key(label: str) -> tuple[list[tuple[int, int]], list[list[int]], list[bool]]:
    """Compare by letters, then by accents, then by case with lower case first."""
    letters: list[tuple[int, int]] = []
    accents: list[list[int]] = []
    capitals: list[bool] = []
    for character in unicodedata.normalize("NFKD", label.translate(_EXPANSIONS)):
        if unicodedata.combining(character) and accents:
            accents[-1].append(
                _ACCENTS.index(character) if character in _ACCENTS else ord(character)
            )
            continue
        if character in _PUNCTUATION:
            letters.append((0, _PUNCTUATION.index(character)))
        else:
            letters.append((2 if character.isalnum() else 1, ord(character.lower()[0])))
        accents.append([])
        capitals.append(character.isupper())
    return letters, accents, capitals
