"""The values of a formula's variables: columns, arithmetic, and a fixed list of R's functions."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from parity.models.linear.syntax import Call, Constant, Name, Node, deparse, walk
from parity.rcore.arrays import Array, Floats, Ints
from parity.rcore.factors import as_label
from parity.rcore.options import require_integer
from parity.rcore.sums import r_mean, r_sd


@dataclass(frozen=True)
class Variable:
    """Numbers, logicals, a factor's codes, or a matrix; NaN is missing.

    Attributes
    ----------
    levels : tuple of str, optional
        A factor's labels. Text is a factor too.
    suffixes : tuple of str
        The column names of a matrix.
    learned : dict, optional
        The arguments with which ``poly`` or ``scale`` treats new data as it treated these.
    """

    values: Floats
    levels: tuple[str, ...] | None = None
    ordered: bool = False
    logical: bool = False
    suffixes: tuple[str, ...] = ()
    learned: Mapping[str, Any] | None = None

    @property
    def numbers(self) -> Floats:
        if self.levels is not None:
            raise ValueError("a factor or text is given where numbers are needed")
        return self.values

    @property
    def scalar(self) -> float:
        if self.values.ndim:
            raise ValueError("a column is given where a single number is needed")
        return float(self.numbers)

    @property
    def codes(self) -> Ints:
        """A factor's codes as integers; -1, which indexes a table's last entry, if missing."""
        return np.fmax(self.values, -1).astype(np.intp)

    @property
    def labels(self) -> Array:
        """Each value as R prints it; None if missing."""
        factor = as_factor_variable(self)
        return np.asarray(np.array([*(factor.levels or ()), None], object)[factor.codes], object)

    def recoded(self, levels: tuple[str, ...]) -> "Variable":
        """This factor with other levels; a value that is not among them becomes missing."""
        code = {label: k for k, label in enumerate(levels)}
        table = [*(code.get(label, np.nan) for label in self.levels or ()), np.nan]
        return replace(self, values=np.array(table)[self.codes], levels=levels)

    def without_unused_levels(self) -> "Variable":
        if self.levels is None:
            return self
        counts = np.bincount(self.codes.ravel() + 1)
        used = tuple(self.levels[k] for k in np.flatnonzero(counts[1:]))
        return self if used == self.levels else self.recoded(used)


def evaluate(
    node: Node, columns: Mapping[str, Variable], learned: Mapping[str, Any] | None = None
) -> Variable:
    """The value of one of a formula's variables. `learned` comes from its value at fit time."""
    if isinstance(node, Name) and node.name in columns:
        return columns[node.name]
    try:
        with np.errstate(all="ignore"):
            return _evaluate(node, columns, learned or {})
    except ValueError as error:
        raise ValueError(f"cannot compute {deparse(node)}: {error}") from None


def depends_on_other_rows(node: Node) -> bool:
    """Whether a row's value changes with its company. R only spares an outer poly or scale this."""
    calls = [part for part in walk(node) if isinstance(part, Call)]
    return any(
        call.function in _SUMMARIES or (call is not node and call.function in ("poly", "scale"))
        for call in calls
    )


#: Names that R knows when the data have no such column.
BUILT_IN_NAMES = {"pi": Constant(np.pi), "T": Constant(True), "F": Constant(False)}


def _evaluate(node: Node, columns: Mapping[str, Variable], learned: Mapping[str, Any]) -> Variable:
    if isinstance(node, Name):
        return columns.get(node.name) or _evaluate(BUILT_IN_NAMES[node.name], columns, {})
    if isinstance(node, Constant):
        if isinstance(node.value, str):
            return Variable(np.array(0.0), (node.value,))
        return Variable(np.array(float(node.value)), logical=isinstance(node.value, bool))
    if node.function not in _FUNCTIONS:
        supported = ", ".join(sorted(name for name in _FUNCTIONS if name[0].isalpha()))
        raise ValueError(f"{node.function} is not supported; the functions are {supported}")
    values = [_evaluate(argument, columns, {}) for argument in node.arguments]
    pairs = list(zip(node.keywords or [""] * len(values), values, strict=True))
    function = _FUNCTIONS[node.function]
    positional = [value for keyword, value in pairs if not keyword]
    named = {keyword.replace(".", "_"): value for keyword, value in pairs if keyword}
    try:
        if node.keywords:
            inspect.signature(function).bind(*positional, **named)
    except TypeError as error:
        raise ValueError(f"{node.function}() does not support these arguments ({error})") from None
    result = function(*positional, **{**named, **learned})
    if node.function == "cbind":
        names = (a.name if isinstance(a, Name) else "" for a in node.arguments)
        return replace(result, suffixes=tuple(names))
    return result


def _unary(function: Callable[..., Any], x: Variable) -> Variable:
    return Variable(np.asarray(function(x.numbers)), suffixes=x.suffixes)


def _binary(function: Callable[..., Any], x: Variable, y: Variable) -> Variable:
    # Transposed, so that a column meets each column of a matrix.
    return Variable(
        np.asarray(function(x.numbers.T, y.numbers.T)).T, suffixes=x.suffixes or y.suffixes
    )


def _signed(function: Callable[..., Any], x: Variable, y: Variable | None = None) -> Variable:
    return _binary(function, Variable(np.array(0.0)), x) if y is None else _binary(function, x, y)


def _logical(truth: Any, missing: Any) -> Variable:
    return Variable(np.where(missing, np.nan, truth), logical=True)


def _compare(function: np.ufunc, x: Variable, y: Variable) -> Variable:
    missing = np.isnan(x.values + y.values)
    if x.levels is None and y.levels is None:
        return _logical(function(x.values, y.values), missing)
    if function in (np.equal, np.not_equal):
        return _logical(function(x.labels, y.labels), missing)
    if not (x.ordered and x.levels):
        raise ValueError("only == and != apply to text and to unordered factors")
    return _compare(
        function, Variable(x.values), Variable(as_factor_variable(y).recoded(x.levels).values)
    )


def _not(x: Variable) -> Variable:
    return _logical(x.numbers == 0, np.isnan(x.values))


def _and(x: Variable, y: Variable) -> Variable:
    false = (x.numbers == 0) | (y.numbers == 0)
    return _logical(~false, ~false & np.isnan(x.values + y.values))


def _ifelse(test: Variable, yes: Variable, no: Variable) -> Variable:
    chosen = np.where(test.numbers != 0, yes.numbers, no.numbers)
    return Variable(
        np.where(np.isnan(test.values), np.nan, chosen), logical=yes.logical and no.logical
    )


def _log(x: Variable, base: Variable | None = None) -> Variable:
    return (
        _unary(np.log, x) if base is None else _unary(lambda v: np.log(v) / np.log(base.scalar), x)
    )


def _round(x: Variable, digits: Variable | None = None) -> Variable:
    return _unary(partial(np.round, decimals=0 if digits is None else int(digits.scalar)), x)


def _summarise(
    function: Callable[..., Any], x: Variable, na_rm: Variable | None = None
) -> Variable:
    values = x.numbers.ravel()
    return Variable(
        np.array(function(values[~np.isnan(values)] if na_rm and na_rm.scalar else values))
    )


def as_factor_variable(x: Variable) -> Variable:
    """R's ``factor(x)``."""
    if x.levels is not None:
        return x.without_unused_levels()
    distinct, codes = np.unique(x.values, return_inverse=True)
    present = distinct[~np.isnan(distinct)].tolist()
    levels = tuple(as_label(bool(value) if x.logical else value) for value in present)
    # Numbers that print alike are one level.
    spelled = Variable(np.where(np.isnan(x.values), np.nan, codes), levels)
    return spelled.recoded(tuple(dict.fromkeys(levels)))


def _relevel(x: Variable, ref: Variable | str) -> Variable:
    if x.levels is None or x.ordered:
        raise ValueError("relevel needs an unordered factor")
    if isinstance(ref, str):
        return x
    if ref.levels is None:
        first = x.levels[require_integer("ref", ref.scalar, low=1, high=len(x.levels)) - 1]
    elif (first := ref.levels[0]) not in x.levels:
        raise ValueError(f"{first!r} must be an existing level")
    # New data are matched to the fitted levels by label, and need not hold the reference.
    moved = x.recoded((first, *(level for level in x.levels if level != first)))
    return replace(moved, learned={"ref": first})


def _cbind(*columns: Variable) -> Variable:
    return Variable(np.column_stack(np.broadcast_arrays(*(column.numbers for column in columns))))


def _scale(x: Variable, center: Variable | None = None, scale: Variable | None = None) -> Variable:
    present = x.numbers[~np.isnan(x.values)]
    if x.values.ndim != 1:
        raise ValueError("scale needs a single column")
    if center is None or center.logical:
        center = Variable(np.array(r_mean(present) if center is None or center.scalar else 0.0))
    if scale is None or scale.logical:
        spread = np.linalg.norm(present - center.scalar) / np.sqrt(max(1, len(present) - 1))
        scale = Variable(np.array(spread if scale is None or scale.scalar else 1.0))
    values = (x.values - center.scalar) / scale.scalar
    return Variable(values, learned={"center": center, "scale": scale})


def _poly(
    x: Variable,
    degree: Variable | None = None,
    *,
    raw: Variable | None = None,
    _recurrence: Any = None,
) -> Variable:
    order = 1 if degree is None else require_integer("degree", degree.scalar, low=1)
    values, suffixes = x.numbers, tuple(str(k + 1) for k in range(order))
    if values.ndim != 1:
        raise ValueError("poly needs a single column")
    if raw and raw.scalar:
        return Variable(np.power.outer(values, np.arange(1.0, order + 1)), suffixes=suffixes)
    if _recurrence is None:
        if np.isnan(values).any():
            raise ValueError("missing values are not allowed in poly; drop those rows first")
        if order >= len(np.unique(values)):
            raise ValueError("degree must be less than the number of unique points")
    basis, recurrence = _orthonormal_polynomials(values, order, _recurrence)
    return Variable(basis, suffixes=suffixes, learned={"_recurrence": recurrence})


def _orthonormal_polynomials(x: Floats, degree: int, known: Floats | None) -> tuple[Floats, Floats]:
    """Stieltjes's three-term recurrence, and its (centre, norm) for each degree from 0."""
    recurrence = np.empty((degree + 1, 2)) if known is None else known
    if known is None:
        recurrence[0] = x.mean(), np.sqrt(len(x))
    x = x - recurrence[0, 0]
    basis = np.zeros((len(x), degree + 2), order="F")
    basis[:, 1] = 1 / recurrence[0, 1]
    for k in range(1, degree + 1):
        if known is None:
            recurrence[k, 0] = x @ np.square(basis[:, k])
        following = (x - recurrence[k, 0]) * basis[:, k] - recurrence[k - 1, 1] * basis[:, k - 1]
        if known is None:
            recurrence[k, 1] = np.linalg.norm(following)
        basis[:, k + 1] = following / recurrence[k, 1]
    return basis[:, 2:], recurrence


_ELEMENTWISE = "abs exp expm1 log10 log2 log1p sqrt sin cos tan tanh floor sign"
_ARITHMETIC = {
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
    "pmin": np.minimum,
    "pmax": np.maximum,
}
_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_SUMMARIES: dict[str, Callable[..., Any]] = {
    "mean": r_mean,
    "sd": r_sd,
    "median": np.median,
    "min": np.min,
    "max": np.max,
}
_FUNCTIONS: dict[str, Callable[..., Variable]] = {
    **{name: partial(_unary, getattr(np, name)) for name in _ELEMENTWISE.split()},
    **{name: partial(_binary, function) for name, function in _ARITHMETIC.items()},
    **{name: partial(_compare, function) for name, function in _COMPARISONS.items()},
    **{name: partial(_summarise, function) for name, function in _SUMMARIES.items()},
    **dict.fromkeys(["(", "I"], lambda x: replace(x, learned=None)),
    **dict.fromkeys(["offset", "as.numeric"], partial(_unary, np.asarray)),
    **dict.fromkeys(["factor", "as.factor"], as_factor_variable),
    **dict.fromkeys(
        ["ordered", "as.ordered"], lambda x: replace(as_factor_variable(x), ordered=True)
    ),
    "+": partial(_signed, np.add),
    "-": partial(_signed, np.subtract),
    "!": _not,
    "&": _and,
    "|": lambda x, y: _not(_and(_not(x), _not(y))),
    "cbind": _cbind,
    "ceiling": partial(_unary, np.ceil),
    "ifelse": _ifelse,
    "is.na": lambda x: _logical(np.isnan(x.values), False),
    "log": _log,
    "poly": _poly,
    "relevel": _relevel,
    "round": _round,
    "scale": _scale,
}
