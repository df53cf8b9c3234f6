"""Live R in this process, through rpy2. Nothing starts until R is first asked for."""

import os
import sys
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

REMEDY = (
    "Run `make parity`, which builds R into .conda/, or install R and then "
    '`pip install -e ".[r]"`. `parity doctor` shows what is missing.'
)

_EVALUATE = """
function(code, variables) {
  warnings <- character()
  outcome <- tryCatch(
    withCallingHandlers(
      list(value = eval(parse(text = code, encoding = "UTF-8"),
                        list2env(variables, parent = globalenv()))),
      warning = function(w) {
        warnings <<- union(warnings, conditionMessage(w))
        tryInvokeRestart("muffleWarning")
      },
      packageStartupMessage = function(m) tryInvokeRestart("muffleMessage")
    ),
    error = function(e) {
      list(error = conditionMessage(e), no_package = inherits(e, "packageNotFoundError"))
    }
  )
  list(outcome$value, warnings, outcome$error, isTRUE(outcome$no_package))
}
"""


class RUnavailableError(RuntimeError):
    """R, rpy2 or an R package is missing, or R cannot be used from here."""


class RError(RuntimeError):
    """R stopped; the message is R's own."""


class RWarning(UserWarning):
    """R warned; the message is R's own."""


@dataclass(frozen=True)
class RFunction:
    """A function defined by a file of R code. Call it with keyword arguments."""

    source: str
    name: str

    def __call__(self, **arguments: Any) -> Any:
        reset_generator()
        return run(f"{self.source}\ndo.call({self.name}, .arguments)", **{".arguments": arguments})

    @property
    def definition(self) -> str:
        """The function as written, with its comments."""
        return run(
            "defined <- new.env(); eval(parse(text = code, keep.source = TRUE), defined)\n"
            'lines <- deparse(defined[[name]], control = "useSource")\n'
            'paste(name, "<-", paste(lines, collapse = "\\n"))',
            code=self.source,
            name=self.name,
        )


def reference_source(file: str) -> str:
    """The text of ``reference_r/<file>.R``."""
    return (files("parity.reference_r") / f"{file}.R").read_text(encoding="utf-8")


def reference(file: str, name: str) -> RFunction:
    """The function `name` of ``reference_r/<file>.R``."""
    return RFunction(reference_source(file), name)


def run(code: str, /, **variables: Any) -> Any:
    """Evaluate R code with `variables` defined, and return its last value.

    Values travel as data, never as code; `parity.reference.to_r` and `from_r` list the types.
    R's warnings arrive as `RWarning`, and its errors as `RError`.
    """
    evaluate = start()
    # These import rpy2, which must follow `start`.
    from parity.reference.from_r import from_r
    from parity.reference.to_r import to_r

    value, warned, error, no_package = evaluate(to_r(code), to_r(variables))
    for message in warned:
        warnings.warn(message, RWarning, stacklevel=2)
    if no_package[0]:
        raise RUnavailableError(f"R: {error[0]}. {REMEDY}")
    if error:
        raise RError(error[0])
    return from_r(value)


def reset_generator() -> None:
    """Return to R's default generator: an earlier test's sample kind would outlive set.seed."""
    run('RNGkind("default", "default", "default")')


def start() -> Any:
    """Start R if need be, and return its evaluator."""
    # R has no lock and checks its stack against one thread's; xdist workers use the main one too.
    if threading.current_thread() is not threading.main_thread():
        raise RUnavailableError("R can be called from the main thread only; use processes instead")
    return _start_once()


@cache
def _start_once() -> Any:
    beside_python = Path(sys.prefix) / "bin"
    if (beside_python / "R").exists():
        # A conda environment that was not activated: its R, Rscript and java come first.
        os.environ["PATH"] = f"{beside_python}{os.pathsep}{os.environ.get('PATH', '')}"
    try:
        from rpy2 import rinterface

        rinterface.initr()
    except Exception as error:  # rpy2 raises many kinds, depending on what is missing.
        raise RUnavailableError(f"R is not available ({error}). {REMEDY}") from None
    return rinterface.evalr(_EVALUATE)
