"""Rendering and writing, for every report."""

import json
import math
import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape


def render(template: str, **context: Any) -> str:
    """Fill a template of ``report/templates``. In HTML every value is escaped."""
    return _templates().get_template(template).render(**context)


def to_json(value: Any) -> str:
    """Strict JSON: NaN and infinity, which other readers refuse, become null."""
    return json.dumps(_plain(value), indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    """Write all the files aside, then move them into place, so a failure leaves the old ones."""
    folder.mkdir(parents=True, exist_ok=True)
    drafts = {name: folder / f".{name}.{secrets.token_hex(4)}" for name in texts}
    try:
        for name, draft in drafts.items():
            draft.write_text(texts[name], encoding="utf-8", newline="")
        for name, draft in drafts.items():
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("parity.report"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"number": _number, "count": "{:,}".format, "milliseconds": _milliseconds}
    return templates


def _number(value: float | None, spec: str = ".3f") -> str:
    return "–" if value is None or math.isnan(value) else format(value, spec) if value else "0"


def _milliseconds(seconds: float) -> str:
    return f"{float(f'{seconds * 1e3:.3g}'):,g}"


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
