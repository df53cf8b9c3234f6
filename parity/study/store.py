"""Finished fits on disk, so that an interrupted study resumes."""

import hashlib
import json
import secrets
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pandas as pd

from parity.study.results import Fit, Split


class Store:
    """One file per fit, named after all that it depends on: data, rows, seed, model and code.

    With no folder, it keeps nothing.
    """

    def __init__(self, folder: Path | None, x: pd.DataFrame, y: pd.Series) -> None:
        self._folder = folder
        self._digest = hashlib.sha256(repr((x.columns.tolist(), str(y.dtype))).encode())
        if folder:
            self._digest.update(x.to_numpy().tobytes() + _source_digest())
            self._digest.update(pd.util.hash_array(y.to_numpy()).tobytes())

    def load(self, model: str, index: int, split: Split) -> Fit | None:
        path = self._path(model, split)
        if path is None or not path.exists():
            return None
        try:
            return Fit(**json.loads(path.read_bytes()) | {"split": index})
        except ValueError:  # Cut short by a power failure: fit again.
            return None

    def save(self, fit: Fit, split: Split) -> None:
        path = self._path(fit.model, split)
        if path is not None and not fit.error:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{secrets.token_hex(4)}")
            draft.write_text(json.dumps(asdict(fit)), encoding="utf-8")
            draft.replace(path)

    def _path(self, model: str, split: Split) -> Path | None:
        digest = self._digest.copy()
        digest.update(split.train.tobytes())
        return (
            self._folder and self._folder / f"{model}-{split.seed}-{digest.hexdigest()[:20]}.json"
        )


@cache
def _source_digest() -> bytes:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()
