"""Works out what a build with ATEN_MINI_OPERATORS holds.

Note [Selective builds]
The unit is an operator's name, with all its overloads and its in-place form, so that Python never
resolves a call among a part of them. What is left out loses its generated kernels, tables and
loops, and gets a stub that raises; every header but Operators.h and BuiltOperators.h is as in a
full build. All hand-written code is compiled, and the linker drops what no kernel reaches. What
that code calls is declared in the YAML, and tests/cpp/selection/check_needs.py holds it against the
object files.
"""

import difflib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from .errors import InputError, Location, require, unknown
from .model import CopyOfResults, Forward, InplaceView, Library

OPTION = "ATEN_MINI_OPERATORS"

# With brackets and quotes as gaps, a JSON list reads as well.
_WORD = re.compile(r"""[^\s,;"'\[\]]+""")
_SPELLING = re.compile(r"(?:torch\.ops\.(?=\w+\.))?(?:(\w+)::|(aten)\.)?(\w+)(?:\.(\w+))?")


def select(library: Library, names: Iterable[str]) -> Library:
    """The library that leaves out whatever neither these base names nor its fixed parts need."""
    needs: dict[str, set[str]] = {}
    for function in library.functions:
        needed = needs.setdefault(function.schema.base_name, set())
        needed |= function.needs
        match function.body:
            case Forward(target=schema) | CopyOfResults(source=schema) | InplaceView(view=schema):
                needed.add(schema.base_name)
    pending = [*names, *library.always_needed]
    while pending:
        pending += needs.pop(pending.pop(), ())
    return replace(library, left_out=frozenset(needs))


def read_request(library: Library, items: Iterable[str], folder: Path) -> set[str]:
    """The base names for a value of the option: names, and files of them from `folder` on."""
    known = {f.schema.full_name: f.schema.base_name for f in library.functions}
    known |= {s.function.schema.full_name: s.target.schema.base_name for s in library.synonyms}
    plain = {name.partition(".")[0]: base_name for name, base_name in known.items()}
    names = set()
    for word, location in _words(items, folder):
        match = _SPELLING.fullmatch(word)
        if match is None:
            raise InputError(f"{OPTION}: {word!r} is not the name of an operator", location)
        namespace, _, name, overload = match.groups()
        if f"{namespace}_{name}" in plain:  # one of ours in another namespace
            namespace, name = None, f"{namespace}_{name}"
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
            names.add(plain[name])
            continue
        raise InputError(f"{OPTION}: {cause}", location)
    return names


def _words(items: Iterable[str], folder: Path) -> Iterator[tuple[str, Location | None]]:
    for item in items:
        path = folder / item
        if "/" in item or item.endswith((".txt", ".json")) or (len(item) < 256 and path.is_file()):
            try:
                data = path.read_bytes()
            except OSError as error:
                raise InputError(f"{OPTION}: cannot read {path}: {error.strerror}") from None
            lines = data.decode(json.detect_encoding(data), errors="replace").splitlines()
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
