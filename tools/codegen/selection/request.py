"""Reads the value of ATEN_MINI_OPERATORS: names, and files of names."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ..errors import InputError, Location, require, unknown
from ..yaml_source import read_text

OPTION = "ATEN_MINI_OPERATORS"

# With brackets and quotes as gaps, a JSON list reads as well.
_WORD = re.compile(r"""[^\s,;"'\[\]]+""")
_SPELLING = re.compile(r"(?:torch\.ops\.(?=\w+\.))?(?:(\w+)::|(aten)\.)?(\w+)(?:\.(\w+))?")


def read_request(items: Iterable[str], folder: Path, known: Collection[str]) -> set[str]:
    """The names, without overloads. `known` has full names, and paths start at `folder`."""
    plain = {name.partition(".")[0] for name in known}
    names = set()
    for word, location in _words(items, folder):
        match = _SPELLING.fullmatch(word)
        if match is None:
            raise InputError(f"{OPTION}: {word!r} is not the name of an operator", location)
        namespace, _, name, overload = match.groups()
        if namespace and namespace != "aten":
            if not difflib.get_close_matches(namespace.lower(), ["aten"], cutoff=0.75):
                continue  # a model's own operator, which comes from its own library
            cause = unknown("namespace", namespace, ["aten"])
        elif name not in plain:
            cause = unknown("operator", name, sorted(plain))
        elif overload not in (None, "default") and f"{name}.{overload}" not in known:
            siblings = [other for other in known if other.partition(".")[0] == name]
            cause = unknown("overload", f"{name}.{overload}", sorted(siblings))
        else:
            names.add(name)
            continue
        raise InputError(f"{OPTION}: {cause}", location)
    return names


def _words(items: Iterable[str], folder: Path) -> Iterator[tuple[str, Location | None]]:
    for item in items:
        path = folder / item
        if "/" in item or item.endswith((".txt", ".json")) or (len(item) < 256 and path.is_file()):
            try:
                lines = read_text(path).splitlines()
            except InputError as error:
                raise InputError(f"{OPTION}: {error.cause}", error.location) from None
            words = [
                (word, Location(str(path), number))
                for number, line in enumerate(lines, 1)
                for word in _WORD.findall(line.partition("#")[0])
            ]
            require(
                words, f"{OPTION}: {path} names no operator; did the command that wrote it fail?"
            )
            yield from words
        else:
            yield from ((word, None) for word in _WORD.findall(item))
