"""Run both sides on the same inputs and keep the record: the `against_r` fixture."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np

from parity.reference import bridge
from parity.reference.bridge import RError, RFunction, RWarning
from parity.reference.grading import FAILING, Graded, grade
from parity.reference.tolerances import CLOSE, EXACT, Tolerance

_MOST_POINTS, _MOST_LINES = 150, 12


class Referee:
    """Compares Python's results with R's. A difference raises `AssertionError`.

    Attributes
    ----------
    checks, claims : list of dict
        What was compared so far, as plain data for the report.
    """

    def __init__(self, method: str = "", dataset: str = "", python_code: str = "") -> None:
        self.checks: list[dict[str, Any]] = []
        self.claims: list[dict[str, Any]] = []
        self._method, self._dataset, self._python_code = method, dataset, python_code
        self._r_code = ""

    def run(self, code: str, /, **variables: Any) -> Any:
        """Evaluate R code with `variables` defined, and return its last value."""
        if not self._r_code:
            bridge.reset_generator()
        self._r_code = textwrap.dedent(code).strip()
        return bridge.run(code, **variables)

    def compare(
        self,
        quantity: str,
        *,
        python: Any,
        r: Any,
        method: str | None = None,
        dataset: str | None = None,
        tolerance: Tolerance = CLOSE,
        keys: Sequence[str] = (),
        reference: str = "R",
        code: tuple[str, str] | None = None,
    ) -> None:
        """Assert that two values agree.

        `reference` names the other side where it is not R. The report shows `code`, R's and
        Python's: by default the last that was `run`, and the test itself.
        """
        __tracebackhide__ = True
        r_code, python_code = code or (self._r_code if reference == "R" else "", self._python_code)
        self._record(
            grade(quantity, python, r, tolerance=tolerance, keys=keys),
            method=method or self._method,
            dataset=dataset or self._dataset,
            reference=reference,
            r_code=r_code,
            python_code=python_code,
        )

    def side_by_side(
        self,
        method: str,
        dataset: str,
        *,
        r: RFunction | str,
        python: Callable[..., Mapping[str, Any]],
        inputs: Mapping[str, Any],
        exact: Iterable[str] = (),
        tolerances: Mapping[str, Tolerance] | None = None,
        keys: Sequence[str] = (),
        plots: Mapping[str, str | None] | None = None,
        may_refuse: bool = False,
    ) -> tuple[Any, Any]:
        """Give both sides `inputs` and nothing else, and compare every element of R's list.

        Parameters
        ----------
        r : RFunction or str
            A function that takes the inputs as arguments, or code that has them as variables.
        exact, tolerances
            Floats that must be identical, and floats with a bound other than the usual one.
        keys
            Columns by which to name a differing row of a table.
        plots
            Quantities for the report to draw, each with the quantity for its x axis, or None.
        may_refuse
            Pass if R stops and Python raises `ValueError`.

        Returns
        -------
        python, r
            The two results; None and None if both sides refused.
        """
        __tracebackhide__ = True
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            bridge.reset_generator()
            call_r = r if isinstance(r, RFunction) else lambda **values: bridge.run(r, **values)
            theirs = _attempt(call_r, inputs, (RError,) if may_refuse else ())
            ours = _attempt(python, inputs, (ValueError,) if may_refuse else ())
        context = {
            "method": method,
            "dataset": dataset,
            "case": _describe(inputs),
            "r_code": _definition(r) if isinstance(r, RFunction) else textwrap.dedent(r).strip(),
            "python_code": source_of(python),
            "r_warnings": sorted({str(w.message) for w in caught if w.category is RWarning}),
        }
        if isinstance(theirs, RError) or isinstance(ours, ValueError):
            self._record([_grade_refusal(ours, theirs)], **context)
            return None, None
        if not isinstance(theirs, dict) or not theirs:
            raise TypeError("the R side must return a list whose elements have distinct names")
        bounds = dict.fromkeys(exact, EXACT) | dict(tolerances or {})
        graded = grade("", ours, theirs, tolerances=bounds, keys=keys)
        self._record(graded, plots=_overlays(ours, theirs, plots), **context)
        return ours, theirs

    def claim(
        self,
        *,
        id: str,
        source: str,
        printed: str,
        python: Any,
        r: Any,
        verdict: str,
        recorded: str,
        note: str = "",
    ) -> None:
        """Report a published number, and assert that its verdict is still the recorded one."""
        __tracebackhide__ = True
        python, r = (v.tolist() if hasattr(v, "tolist") else v for v in (python, r))
        claim = {"id": id, "source": source, "printed": printed, "python": python, "r": r}
        self.claims.append(claim | {"verdict": verdict, "recorded": recorded, "note": note})
        if verdict != recorded:
            raise AssertionError(
                f"claim {id} ({source}) is recorded as {recorded} but is now {verdict}: "
                f"printed {printed}, Python {python}, R {r}"
            )

    def _record(self, graded: Iterable[Graded], **context: Any) -> None:
        __tracebackhide__ = True
        comparisons = list(graded)
        self.checks.append(check_record(comparisons, **context))
        failures = [f"  {c.quantity}: {c.note}" for c in comparisons if c.grade in FAILING]
        if failures:
            check = self.checks[-1]
            heading = f"{check['method']} differs from {check['reference']}"
            where = ", ".join(filter(None, (check["dataset"], check["case"])))
            raise AssertionError("\n".join([heading + (f" ({where})" if where else ""), *failures]))


def check_record(comparisons: Iterable[Graded], **context: Any) -> dict[str, Any]:
    """One run of both sides, in the form that the report reads."""
    blank = dict.fromkeys(("method", "dataset", "case", "r_code", "python_code"), "")
    defaults = blank | {"reference": "R", "r_warnings": [], "plots": []}
    return defaults | context | {"comparisons": [asdict(graded) for graded in comparisons]}


def source_of(function: Callable[..., Any]) -> str:
    """A function's text for the report, if it has one."""
    try:
        return textwrap.dedent(inspect.getsource(getattr(function, "func", function))).strip()
    except (OSError, TypeError):
        return ""


@cache
def _definition(function: RFunction) -> str:
    return function.definition


def _attempt(
    side: Callable[..., Any], inputs: Mapping[str, Any], refusals: tuple[type[Exception], ...]
) -> Any:
    try:
        return side(**inputs)
    except refusals as refusal:
        return refusal


def _grade_refusal(ours: Any, theirs: Any) -> Graded:
    note = "; ".join(
        f"{side} refused: {result}" if isinstance(result, Exception) else f"{side} gave a result"
        for side, result in (("Python", ours), ("R", theirs))
    )
    if isinstance(ours, Exception) and isinstance(theirs, Exception):
        return Graded("refusal", "identical", 0.0, note=note)
    return Graded("refusal", "failed", note=note)


def _describe(inputs: Mapping[str, Any]) -> str:
    """The seed and the options among the inputs."""
    shown = []
    for name, value in inputs.items():
        if isinstance(value, Mapping):
            shown.append(_describe(value))
        elif np.isscalar(value) or (isinstance(value, list | tuple) and len(repr(value)) < 60):
            shown.append(f"{name}={value!s}")
    return ", ".join(filter(None, shown))


def _overlays(
    ours: Mapping[str, Any], theirs: Mapping[str, Any], plots: Mapping[str, str | None] | None
) -> list[dict[str, Any]]:
    """Both sides' values, thinned, of the quantities asked for or else the first float array."""
    if plots is None:
        floats = (n for n, v in theirs.items() if getattr(v, "dtype", None) == np.float64)
        plots = dict.fromkeys([name for name in floats if theirs[name].size > 4][:1])
    overlays = []
    for name, axis in plots.items():
        if name not in ours or not np.shape(ours[name]) == np.shape(theirs.get(name, 0)) != ():
            continue  # The grade reports that.
        sides = np.array([ours[name], theirs[name]], dtype=float)
        x = np.ravel(theirs[axis]) if axis else np.arange(sides.shape[1])
        if sides.shape[1] != len(x):
            sides = np.moveaxis(sides, -1, 1)
        if sides.size and sides.shape[1] == len(x):
            step = -(-len(x) // _MOST_POINTS)
            python, r = sides.reshape(2, len(x), -1)[:, ::step, :_MOST_LINES].tolist()
            overlay = {"quantity": name, "axis": axis, "x": x[::step].tolist()}
            overlays.append(overlay | {"python": python, "r": r})
    return overlays
