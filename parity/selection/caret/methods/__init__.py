"""The methods that `Train` knows by name: each module here defines one as `METHOD`."""

import re
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from parity.rcore.options import require_choice
from parity.selection.caret.method import Method


def find_method(method: str | Method) -> Method:
    """A user's own method, or the one that caret calls by this name. Only that one is imported."""
    if isinstance(method, Method):
        return method
    module = _modules()[require_choice("method (unless a Method instance)", method, _modules())]
    return import_module(f"{__name__}.{module}").METHOD


@cache
def _modules() -> dict[str, str]:
    """Module names by caret's names: svm_radial is "svmRadial"."""
    names = (module.name for module in iter_modules(__path__))
    return {re.sub("_(.)", lambda match: match[1].upper(), name): name for name in names}
