"""From the operators that are asked for to all operators and source files that they need."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..emit import family_sources, loops, native_headers
from ..model import CopyOfResults, Forward, Function, HandWritten, InplaceView, Library, identifier
from .cpp_index import Definition, Index, is_header
from .request import read_request
from .static_runtime import COMPANIONS, StaticRuntime

# A file directly in one of these is compiled only if something needs it.
_OPTIONAL_FOLDERS = ("aten_mini/ops", "aten_mini/cpu", "aten_mini/cpu/loops")


class Needs:
    def __init__(self, library: Library, root: Path) -> None:
        """`root` is the folder that holds aten_mini/."""
        self._library = library
        files = [p for p in root.glob("aten_mini/**/*") if p.suffix in (".h", ".cpp", ".cu")]
        texts = {p.relative_to(root).as_posix(): p.read_text(encoding="utf-8") for p in files}
        if not any(backend.loops_suffix == ".cu" for backend in library.backends):
            texts = {file: text for file, text in texts.items() if not file.endswith(".cu")}
        self._texts = texts | native_headers.emit(library)
        self.index = Index(self._texts)
        self._runtime = StaticRuntime(self.index)

        self._calls: dict[str, set[str]] = {}
        self._units: dict[str, list[Function]] = {}
        self._unit_named: dict[str, str] = {}
        for function in library.functions:
            schema = function.schema
            self._units.setdefault(schema.base_name, []).append(function)
            for name in (f"{schema.name}_out", f"{schema.name}_outf", identifier(schema)):
                self._unit_named.setdefault(name, schema.base_name)
            self._unit_named[schema.name] = schema.base_name

    def read(self, items: Iterable[str], folder: Path) -> set[str]:
        """The operators for a value of the option, which may name whatever a .pt2 file may."""
        ours = [f.schema.full_name for f in self._library.functions]
        meanings = {name: {name.partition(".")[0]} for name in ours}
        for synonym, target in self._runtime.synonyms.items():
            for name in ours:
                if name.partition(".")[0] in (target, f"{target}_"):
                    meanings.setdefault(synonym + name.removeprefix(target), set()).add(target)
        for target, called in self._runtime.lowerings.items():
            meanings.setdefault(target, set()).update(called)
        asked = read_request(items, folder, meanings)
        return {
            n for key, names in meanings.items() if key.partition(".")[0] in asked for n in names
        }

    def select(self, names: Iterable[str]) -> Library:
        """The library that leaves out all that neither `names` nor its fixed parts need."""
        fixed = self.index.reach(self._fixed_parts(self.index))
        kept = self.closure({*names, *self._runtime.always, *self._called_by(fixed)})
        return replace(self._library, left_out=frozenset(self._units.keys() - kept))

    def closure(self, names: Iterable[str]) -> set[str]:
        """The names, as units, and all that they call."""
        kept: set[str] = set()
        pending = list(names)
        while pending:
            unit = self._unit_named.get(pending.pop())
            if unit is not None and unit not in kept:
                kept.add(unit)
                if unit not in self._calls:
                    self._calls[unit] = {n for f in self._units[unit] for n in self._callees(f)}
                pending += [*self._calls[unit], *COMPANIONS.get(unit, ())]
        return kept

    def unused_sources(self, selected: Library) -> list[str]:
        """The hand-written files that `selected` links without."""
        index = self.index_with_sources(selected)
        used = {d.file for d in index.reach(self._fixed_parts(index), whole_files=True)}
        return sorted(file for file in self._texts if is_optional(file) and file not in used)

    def index_with_sources(self, selected: Library) -> Index:
        return Index(self._texts | family_sources.emit(selected) | loops.emit(selected))

    def _callees(self, function: Function) -> Iterator[str]:
        match function.body:
            case Forward(target=schema) | CopyOfResults(source=schema) | InplaceView(view=schema):
                yield schema.name
            case HandWritten(functions=functions):
                header = native_headers.family_header(self._library, function.family)
                roots = [d for name in functions.values() for d in self.index.resolve(header, name)]
                yield from self._called_by(self.index.reach(roots))

    def _called_by(self, definitions: Iterable[Definition]) -> set[str]:
        # What a header calls, such as `a + b`, is for the user to select.
        return {name for d in definitions if not is_header(d.file) for name in d.calls()}

    def _fixed_parts(self, index: Index) -> Iterator[Definition]:
        """The files that every build has, and whatever a header exports."""
        for file, definitions in index.definitions.items():
            if is_header(file):
                for definition in (d for d in definitions if "AT_API" in d.tokens):
                    yield from index.resolve(file, definition.name)
            elif not is_optional(file):
                yield from definitions


def is_optional(file: str) -> bool:
    return not is_header(file) and file.rpartition("/")[0] in _OPTIONAL_FOLDERS
