"""The decorator for compiled kernels, with a disk cache that cannot go stale.

numba's cache notices edits to a kernel's own file only, yet compiles its callees into it. So each
module's cache folder is named after its source and the source of all that it imports from here.
"""

import hashlib
import re
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(r"^from parity\.([\w.]+) import", re.MULTILINE)
_CONFIG_LOCK = threading.Lock()


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile on first call, cache on disk, release the GIL, and divide as C does.

    Use as ``@kernel`` or, with options for `numba.njit`, as ``@kernel(inline="always")``.
    """
    if function is None:
        return partial(kernel, **options)
    config: Any = numba.config
    with _CONFIG_LOCK:
        chosen = config.CACHE_DIR
        root = Path(chosen) if chosen else user_cache_path("r-parity")
        suffix = "-boundscheck" if config.BOUNDSCHECK else ""
        # numba reads this setting once, while decorating.
        config.CACHE_DIR = str(root / (source_hash(Path(function.__code__.co_filename)) + suffix))
        try:
            return numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        finally:
            config.CACHE_DIR = chosen


@cache
def source_hash(module: Path) -> str:
    """Hash a module together with every parity module that it imports, directly or not."""
    sources: dict[Path, bytes] = {}
    pending = [module]
    while pending:
        path = pending.pop()
        if path not in sources:
            sources[path] = path.read_bytes()
            for name in _OWN_IMPORT.findall(sources[path].decode()):
                stem = _PACKAGE.joinpath(*name.split("."))
                pending.append(stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py"))
    return hashlib.sha256(b"".join(sources.values())).hexdigest()[:16]
