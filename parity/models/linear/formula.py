"""R's formula algebra: from ``y ~ (a + b)^2 - 1`` to an ordered list of terms."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from parity.models.linear.syntax import Call, Constant, Name, Node, deparse, names_in, parse

#: The labels of the variables that interact: one for a main effect.
Term: TypeAlias = tuple[str, ...]
_Terms: TypeAlias = list[frozenset[str]]


@dataclass(frozen=True)
class Formula:
    """A formula in R's normal form.

    Attributes
    ----------
    variables : dict
        The expression behind each label on the right, in order of first mention. A variable that
        was removed with ``-`` stays here, because in R its missing values still drop rows.
    terms : tuple of Term
        Main effects first, then pairs, and so on.
    """

    response: Node | None
    variables: Mapping[str, Node]
    terms: tuple[Term, ...]
    intercept: bool = True

    @property
    def labels(self) -> list[str]:
        """R's ``term.labels``."""
        return [":".join(term) for term in self.terms]

    @property
    def offsets(self) -> list[str]:
        return [label for label, node in self.variables.items() if _is_offset(node)]

    def __str__(self) -> str:
        right = " + ".join(self.labels + self.offsets) or "1"
        left = "" if self.response is None else f"{deparse(self.response)} "
        return f"{left}~ {right}{'' if self.intercept else ' - 1'}"

    def position(self, term: Iterable[str]) -> int | None:
        """Where the term stands, in whatever order its variables are given."""
        wanted = set(term)
        return next((k for k, own in enumerate(self.terms) if wanted == set(own)), None)

    def with_terms(self, terms: Iterable[Term], source: "Formula | None" = None) -> "Formula":
        """The formula that ``update`` writes for these terms; new variables come from `source`."""
        known = {**self.variables, **(source.variables if source else {})}
        ordered = _normal_form([frozenset(term) for term in terms], known)
        mentioned = {label: known[label] for label in chain(*ordered, self.offsets)}
        normal = _normal_form([frozenset(term) for term in ordered], mentioned)
        return Formula(self.response, mentioned, normal, self.intercept)

    def read_terms(self, text: str) -> "Formula":
        """Read a formula in which a dot stands for this one's left or right side."""
        left, right = _sides(text)
        response = self.response if left in (None, Name(".")) else left
        return _Expansion(self).formula(response, right)

    def read_update(self, text: str) -> "Formula":
        """`read_terms`, then written out again as ``update`` does, which can reorder a label."""
        written = self.read_terms(text)
        return written.with_terms(written.terms)


def read_formula(text: str, columns: Sequence[str]) -> Formula:
    """Read a model's formula. A dot stands for all `columns` that are not on the left."""
    response, right = _sides(text)
    if response is None:
        raise ValueError(f"the formula {text!r} has no response on the left of ~")
    used = names_in(response)
    others: dict[str, Node] = {deparse(Name(c)): Name(c) for c in columns if c not in used}
    dot = Formula(None, others, tuple((label,) for label in others))
    return _Expansion(dot).formula(response, right)


def _sides(text: str) -> tuple[Node | None, Node]:
    match parse(text):
        case Call("~", (left, right)):
            return left, right
        case Call("~", (right,)):
            return None, right
    raise ValueError(f"{text!r} is not a formula: it needs a ~, as in 'y ~ x'")


def _is_offset(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "offset"


def _normal_form(terms: _Terms, variables: Iterable[str]) -> tuple[Term, ...]:
    rank = {label: k for k, label in enumerate(variables)}
    by_degree = sorted(dict.fromkeys(terms), key=len)
    return tuple(tuple(sorted(term, key=rank.__getitem__)) for term in by_degree)


def _interact(left: _Terms, right: _Terms) -> _Terms:
    return list(dict.fromkeys(one | other for one in left for other in right))


def _joined(terms: _Terms) -> _Terms:
    return [frozenset(chain(*terms))]


class _Expansion:
    """Expands the right of a formula, noting variables and the intercept as it meets them."""

    def __init__(self, dot: Formula) -> None:
        self.dot = dot
        self.variables: dict[str, Node] = {}
        self.intercept = True

    def formula(self, response: Node | None, right: Node) -> Formula:
        terms = self.expand(right)
        label = "" if response is None else deparse(response)
        if frozenset([label]) in terms:
            warnings.warn(
                "the response appeared on the right-hand side and was dropped", stacklevel=4
            )
        offsets = {label for label, node in self.variables.items() if _is_offset(node)}
        terms = [term for term in terms if term != {label} and not term & offsets]
        if label in self.variables:
            self.variables = {label: self.variables[label], **self.variables}
        return Formula(
            response, self.variables, _normal_form(terms, self.variables), self.intercept
        )

    def expand(self, node: Node, adding: bool = True) -> _Terms:
        match node:
            case Name("."):
                self.variables.update(self.dot.variables)
                self.intercept &= self.dot.intercept
                return [frozenset(term) for term in self.dot.terms]
            case Constant(0 | 1 as value):
                self.intercept = bool(value) == adding
                return []
            case Constant():
                raise ValueError(
                    f"{deparse(node)} is not a model term; arithmetic goes inside I(), "
                    "and an unusual column name in `backticks`"
                )
            case Call("(" | "+", (inner,)):
                return self.expand(inner, adding)
            case Call("-", (inner,)):
                self.expand(inner, not adding)
                return []
            case Call("+" | "-", (_, _)):
                return self.expand_sum(node, adding)
            case Call("^", (base, power)):
                return self.expand_power(self.expand(base, adding), power)
            case Call(":" | "*" | "/" | "%in%" as operator, (first, second)):
                left, right = self.expand(first, adding), self.expand(second, adding)
                if operator == "/":
                    return left + _interact(_joined(left), right)
                crossed = _interact(left, _joined(right) if operator == "%in%" else right)
                return list(dict.fromkeys(left + right + crossed)) if operator == "*" else crossed
            case Call("~" | "|" as operator, _):
                raise ValueError(f"{operator} is not supported on the right of a formula")
        label = deparse(node)
        self.variables[label] = node
        return [frozenset([label])]

    def expand_sum(self, node: Node, adding: bool) -> _Terms:
        # A loop, since a sum of a thousand names is too deep for recursion.
        steps = []
        while isinstance(node, Call) and node.function in ("+", "-") and len(node.arguments) == 2:
            steps.append((node.function == "+", node.arguments[1]))
            node = node.arguments[0]
        terms = dict.fromkeys(self.expand(node, adding))
        for plus, operand in reversed(steps):
            for term in self.expand(operand, adding == plus):
                if plus:
                    terms[term] = None
                else:
                    terms.pop(term, None)
        return list(terms)

    @staticmethod
    def expand_power(base: _Terms, power: Node) -> _Terms:
        if not (
            isinstance(power, Constant) and isinstance(power.value, float) and power.value >= 2
        ):
            raise ValueError(
                f"invalid power {deparse(power)} in formula; arithmetic goes inside I()"
            )
        terms = base
        for _ in range(min(int(power.value), len(base) + 1) - 1):
            terms = _interact(base, terms)
        return terms
