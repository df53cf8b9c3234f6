"""The syntax of R's formulas: text to a tree, and back to the labels that R prints.

No text is ever handed to Python's ``eval``: a name is only ever looked up as a column.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from parity.rcore.factors import as_label


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | str | bool


@dataclass(frozen=True)
class Call:
    """A function, an operator or a pair of brackets. `keywords` names the arguments, or is ""."""

    function: str
    arguments: tuple["Node", ...]
    keywords: tuple[str, ...] = ()


Node: TypeAlias = Name | Constant | Call

_BINARY = {
    "~": 1,
    "|": 2,
    "&": 3,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], 5),
    **dict.fromkeys(["+", "-"], 6),
    **dict.fromkeys(["*", "/"], 7),
    **dict.fromkeys(["%in%", "%%", "%/%"], 8),
    ":": 9,
    "^": 11,
}
_UNARY = {"~": 1, "!": 4, "+": 10, "-": 10}
_PRINTED_WITHOUT_SPACES = {"/", "^", ":", "%%", "%/%"}
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|next|break|in|TRUE|FALSE|NULL|Inf|NaN|NA"
)
_PLAIN_NAME = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)L?
      | (?P<name>{_PLAIN_NAME.pattern})
      | (?P<quoted>`(?:[^`\\]|\\.)+`)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<symbol>%in%|%/?%|\*\*|[=!<>]=|\S)
    )""",
    re.VERBOSE,
)


def parse(text: str) -> Node:
    """Read one R expression, with R's operator precedence."""
    if not isinstance(text, str):
        raise ValueError(f"a formula must be text such as 'y ~ x', not {type(text).__name__}")
    parser = _Parser(text)
    node = parser.expression()
    parser.expect("")
    return node


def deparse(node: Node) -> str:
    """The expression as R prints it, which is how R names a variable."""
    match node:
        case Name(name):
            plain = _PLAIN_NAME.fullmatch(name) and not _RESERVED.fullmatch(name)
            return name if plain else _quote(name, "`")
        case Constant(value):
            return _quote(value, '"') if isinstance(value, str) else as_label(value)
        case Call("(", (inner,)):
            return f"({deparse(inner)})"
        case Call(operator, (operand,)) if operator in _UNARY:
            return operator + deparse(operand)
        case Call(operator, (left, right)) if operator in _BINARY:
            gap = "" if operator in _PRINTED_WITHOUT_SPACES else " "
            return gap.join([deparse(left), operator, deparse(right)])
    prefixes = [f"{keyword} = " if keyword else "" for keyword in node.keywords]
    listed = (prefix + deparse(a) for prefix, a in zip(prefixes, node.arguments, strict=True))
    return f"{node.function}({', '.join(listed)})"


def walk(node: Node) -> Iterator[Node]:
    """The node and everything below it."""
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from walk(argument)


def names_in(node: Node) -> list[str]:
    """R's ``all.vars``."""
    return [part.name for part in walk(node) if isinstance(part, Name)]


def _quote(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def _unquote(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1])


class _Parser:
    """Precedence climbing over (kind, token) pairs, which are held last first."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = [(str(m.lastgroup), m[str(m.lastgroup)]) for m in _TOKEN.finditer(text)]
        spelled = [(kind, "^" if token == "**" else token) for kind, token in found]
        self.pending = [("end", ""), *reversed(spelled)]

    @property
    def upcoming(self) -> str:
        return self.pending[-1][1]

    def expression(self, binding: int = 0) -> Node:
        left = self.operand()
        while _BINARY.get(operator := self.upcoming, 0) > binding:
            self.pending.pop()
            # A power groups from the right.
            right = self.expression(_BINARY[operator] - (operator == "^"))
            left = Call(operator, (left, right))
        return left

    def operand(self) -> Node:
        kind, token = self.pending.pop()
        if kind == "number":
            return Constant(float(token))
        if kind == "text":
            return Constant(_unquote(token))
        if kind == "quoted":
            return Name(_unquote(token))
        if token in ("TRUE", "FALSE"):
            return Constant(token == "TRUE")
        if kind == "name":
            return self.call(token) if self.upcoming == "(" else Name(token)
        if token in _UNARY:
            return Call(token, (self.expression(_UNARY[token]),))
        if token != "(":
            raise self.unexpected(token)
        inner = self.expression()
        self.expect(")")
        return Call("(", (inner,))

    def call(self, function: str) -> Call:
        arguments: list[Node] = []
        keywords = []
        self.expect("(")
        while self.upcoming != ")":
            if arguments:
                self.expect(",")
            named = self.pending[-1][0] == "name" and self.pending[-2][1] == "="
            keywords.append(self.pending.pop()[1] if named else "")
            if named:
                self.expect("=")
            arguments.append(self.expression())
        self.expect(")")
        return Call(function, tuple(arguments), tuple(keywords))

    def expect(self, token: str) -> None:
        if self.upcoming != token:
            raise self.unexpected(self.upcoming)
        self.pending.pop()

    def unexpected(self, token: str) -> ValueError:
        return ValueError(
            f"unexpected {repr(token) if token else 'end'} in the formula {self.text!r}; "
            "a column name with spaces or symbols goes in `backticks`"
        )
