"""The top-level definitions in the library's headers, going by their text alone."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

_INCLUDE = re.compile(r"^#include <(aten_mini/.+)>", re.MULTILINE)
_TOKEN = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | ^[ ]*\#(?:\\\n|[^\n])* | \[\[[^\]\n]*\]\]
        | ( "(?:\\.|[^"\\])*" | \d[\w.']* | '(?:\\.|[^'\\])*' | \w+ | :: | -> | == | \S )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STARTS_DEFINITION = re.compile(r"(?!catch$)[\w}\[]|$")
_TAKES_PARENTHESES = frozenset({"__attribute__", "decltype", "requires"})
_NAMESPACES = frozenset({"at", "cpu", "cuda", "detail", "formula", "gpu", "native", "runtime"})


@dataclass(frozen=True, eq=False)
class Definition:
    """A function, class, variable or alias, or its declaration. A member counts as its class."""

    file: str
    scope: tuple[str, ...]
    """Its namespaces inside `at::mini`. An unnamed one is empty."""

    name: str
    tokens: tuple[str, ...]


class Index:
    def __init__(self, texts: Mapping[str, str]) -> None:
        """`texts` has each file under the path by which it would be included."""
        self._includes = {file: _INCLUDE.findall(text) for file, text in texts.items()}
        self.definitions = {file: list(_split(file, text)) for file, text in texts.items()}

    def seen_from(self, file: str) -> set[str]:
        """The file, and all that it includes by any way."""
        seen, pending = {file}, [file]
        while pending:
            new = set(self._includes.get(pending.pop(), ())) - seen
            seen |= new
            pending += new
        return seen


def _split(file: str, text: str) -> Iterator[Definition]:
    namespaces: list[list[str]] = []
    tokens: list[str] = []
    depth = 0
    stream = [token for token in _TOKEN.findall(text) if token]
    for token, following in zip(stream, [*stream[1:], ""], strict=False):
        if token == "{" and tokens[:1] == ["namespace"]:
            namespaces.append(tokens[1:] or [""])
            tokens = []
        elif token == "}" and depth == 0:
            del namespaces[-1:]
        else:
            tokens.append(token)
            depth += (token in ("{", "(")) - (token in ("}", ")"))
            ends_body = token == "}" and _STARTS_DEFINITION.match(following)
            if depth == 0 and (token == ";" or ends_body):
                *qualifiers, name = qualified_name(tokens)
                words = [word for namespace in namespaces for word in namespace] + qualifiers
                scope = tuple(word for word in words if word not in ("at", "inline", "mini", "::"))
                if tokens != ["struct", name, ";"]:
                    yield Definition(file, scope, name, tuple(tokens))
                tokens = []


def qualified_name(tokens: list[str]) -> list[str]:
    """The words of the name that these tokens declare or define."""
    head: list[str] = []
    angles = parentheses = 0
    for token in tokens:
        if parentheses or (token == "(" and head and head[-1] in _TAKES_PARENTHESES):
            parentheses += (token == "(") - (token == ")")
        elif token == "operator":
            head.append(token)
            break
        elif angles or token == "<":
            angles += (token == "<") - (token == ">")
        elif token in ("(", "{", "=", ";", ":"):
            break
        elif token != "final":
            head.append(token)
    while head[-1:] == ["]"] and "[" in head:
        del head[len(head) - 1 - head[::-1].index("[") :]
    if "~" in head:
        head.remove("~")
    while len(head) > 2 and head[-2] == "::" and head[-3] not in _NAMESPACES:
        del head[-2:]
    start = len(head) - 1
    while start > 1 and head[start - 1] == "::":
        start -= 2
    return head[start:] or [""]
