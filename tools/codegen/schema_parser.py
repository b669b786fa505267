"""A recursive-descent parser for schemas and their parts."""

import math
import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from .errors import InputError, require, unknown
from .schema import BASE_TYPES, Alias, Argument, Literal, Name, Result, Schema, Type, Value

T = TypeVar("T")

_TOKEN = re.compile(
    r"""(?P<name>[A-Za-z_][A-Za-z0-9_]*)
      | (?P<number>-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?)
      | (?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
      | (?P<symbol>->|\S)""",
    re.VERBOSE,
)
_CONSTANTS = {"None": None, "True": True, "False": False}
_ESCAPES = {"n": "\n", "t": "\t"}


def parse_schema(text: str) -> Schema:
    return _parse(text, _Parser.schema)


def parse_literal(text: str) -> Literal:
    return _parse(text, _Parser.literal)


def parse_precomputed(text: str) -> tuple[str | None, tuple[Argument, ...]]:
    """Parses `size -> int height, int width`, or `int count`, which replaces no argument."""
    return _parse(text, _Parser.precomputed)


def _parse(text: str, rule: Callable[["_Parser"], T]) -> T:
    parser = _Parser(text)
    parsed = rule(parser)
    parser.take("end", "nothing more")
    return parsed


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens = [(m.lastgroup, m.group(), m.start()) for m in _TOKEN.finditer(text)]
        self._tokens.append(("end", "", len(text)))
        self._position = 0

    def schema(self) -> Schema:
        name = self.take("name", "an operator's name")
        overload = self.take("name", "an overload's name") if self._accept(".") else ""
        require(overload != "default", "'default' stands for the unnamed overload; leave it out")
        self._expect("(")
        arguments = self._arguments()
        self._expect("->")
        results = self._until(")", self._result) if self._accept("(") else (self._result(),)
        return Schema(name, overload, arguments, results)

    def precomputed(self) -> tuple[str | None, tuple[Argument, ...]]:
        replaced = None
        if self._peek(1) == "->":
            replaced = self.take("name", "an argument's name")
            self._expect("->")
        values = [self._argument(is_keyword_only=False)]
        while self._accept(","):
            values.append(self._argument(is_keyword_only=False))
        return replaced, tuple(values)

    def literal(self) -> Literal:
        if not self._accept("["):
            return self._atom()
        items = self._until("]", self._atom)
        return Literal(tuple(i.value for i in items), f"[{', '.join(i.text for i in items)}]")

    def take(self, kind: str, description: str) -> str:
        if self._kind() != kind:
            self._fail(description)
        self._position += 1
        return self._tokens[self._position - 1][1]

    def _arguments(self) -> tuple[Argument, ...]:
        is_keyword_only = False

        def argument() -> Argument:
            nonlocal is_keyword_only
            if not is_keyword_only and self._accept("*"):
                is_keyword_only = True
                self._expect(",")
            return self._argument(is_keyword_only)

        return self._until(")", argument)

    def _argument(self, is_keyword_only: bool) -> Argument:
        type_ = self._type()
        name = self.take("name", "an argument's name")
        return Argument(name, type_, self.literal() if self._accept("=") else None, is_keyword_only)

    def _result(self) -> Result:
        type_ = self._type()
        return Result(type_, self.take("name", "a name") if self._kind() == "name" else "")

    def _type(self) -> Type:
        base = self.take("name", "a type")
        require(base in BASE_TYPES, unknown("type", base, BASE_TYPES))
        alias = self._alias() if self._accept("(") else None
        is_optional = self._accept("?")
        if not self._accept("["):
            return Type(base, alias, is_optional=is_optional)
        size = None
        if self._kind() == "number" and self._peek().isdigit() and len(self._peek()) < 10:
            size = int(self.take("number", "a size"))
        self._expect("]")
        return Type(base, alias, True, size, is_optional, is_optional=self._accept("?"))

    def _alias(self) -> Alias:
        name = self.take("name", "an alias name")
        is_write = self._accept("!")
        escapes = self._accept("->")
        if escapes:
            self._expect("*")
        self._expect(")")
        return Alias(name, is_write, escapes)

    def _atom(self) -> Literal:
        kind = self._kind()
        text = self.take(kind if kind in ("number", "string") else "name", "a value")
        value: Value
        if kind == "string":
            value = re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), text[1:-1])
        elif kind == "name":
            value = _CONSTANTS.get(text, Name(text))
        elif text.lstrip("-").isdigit():
            require(len(text) < 21 and abs(int(text)) < 2**63, f"{text} does not fit 64 bits")
            value = int(text)
        else:
            value = float(text)
            require(math.isfinite(value), f"{text} does not fit a float")
        return Literal(value, text)

    def _until(self, closer: str, item: Callable[[], T]) -> tuple[T, ...]:
        """Items with commas between them, and then `closer`."""
        items: list[T] = []
        while not self._accept(closer):
            if items and not self._accept(","):
                self._fail(f"',' or '{closer}'")
            items.append(item())
        return tuple(items)

    def _kind(self) -> str | None:
        return self._tokens[self._position][0]

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)][1]

    def _accept(self, symbol: str) -> bool:
        found = self._peek() == symbol
        self._position += found
        return found

    def _expect(self, symbol: str) -> None:
        if not self._accept(symbol):
            self._fail(f"'{symbol}'")

    def _fail(self, expected: str) -> NoReturn:
        kind, text, offset = self._tokens[self._position]
        found = "the end" if kind == "end" else f"'{text}'"
        raise InputError(f"expected {expected} at column {offset + 1}, found {found}")
