"""Holds what the generator reads from the sources' text against the objects of a full build.

Usage: check_needs.py OBJDUMP OBJECT...   See Note [Selective builds].
"""

import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tools"))

from codegen.loader import load_library  # noqa: E402
from codegen.model import identifier  # noqa: E402
from codegen.selection.needs import Needs, is_optional  # noqa: E402

SYMBOL = re.compile(r"[0-9a-f]+ (.{7}) (\S+)\t[0-9a-f]+ +(?:\.hidden )?(\S+)")
RELOCATION = re.compile(r"[0-9a-f]+ R_\w+ +([^+\-\s]+)")
KERNEL = re.compile(r"_ZN2at4mini7kernels(\d+)(.*)")


class Objects:
    """A graph whose nodes are (object file, section). Each function has a section of its own."""

    def __init__(self, objdump, paths):
        self.strong, own, wanted = {}, {}, defaultdict(set)
        for path in paths:
            section = None
            for line in subprocess.check_output([objdump, "-tr", path], text=True).splitlines():
                if line.startswith("RELOCATION RECORDS FOR"):
                    section = line[line.index("[") + 1 : line.rindex("]")]
                elif section and (match := RELOCATION.match(line)):
                    wanted[path, section].add(match[1])
                elif (match := SYMBOL.match(line)) and match[2] != "*UND*":
                    own[path, match[3]] = (path, match[2])
                    if match[1][0] == "g":
                        self.strong[match[3]] = (path, match[2])
        self.strong.pop("_ZN2at4mini6detail7libraryE")  # the registry, which lists what is kept
        self.edges = {
            node: {own.get((node[0], name)) or self.strong.get(name) for name in names} - {None}
            for node, names in wanted.items()
        }

    def reach(self, roots):
        reached, pending = set(roots), list(roots)
        while pending:
            new = self.edges.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached


def source_of(path):
    """As the generator names it."""
    tail = path.rpartition(".dir/")[2].removeprefix("./").removesuffix(".o")
    return tail.partition("generated/")[2] or f"aten_mini/{tail}"


def missing_operators(objects, library, needs):
    unit_of = {identifier(f.schema): f.schema.base_name for f in library.functions}
    kernels = {}
    for name, node in objects.strong.items():
        if match := KERNEL.match(name):
            kernels[node] = unit_of[match[2][: int(match[1])]]
    units = set(kernels.values())
    assert units == set(unit_of.values()), "not every kernel was found"

    def called_from(roots):
        return {kernels[node] for node in objects.reach(roots) if node in kernels}

    assert "addmm" in called_from([n for n in kernels if kernels[n] == "linear"])
    always = units - needs.select([]).left_out
    for unit in sorted(units):
        called = called_from([node for node in kernels if kernels[node] == unit])
        for lost in sorted(called - always - needs.closure([unit])):
            yield f"{unit} calls {lost}, which would be left out: call it as via::{lost}"

    entry_points = defaultdict(list)
    for name, node in objects.strong.items():
        if "4mini6native" not in name:  # what is in native:: is reached only through a kernel
            entry_points[source_of(node[0])].append(node)
    for source, roots in sorted(entry_points.items()):
        if source.startswith("aten_mini/"):
            for lost in sorted(called_from(roots) - always):
                yield f"{source} calls {lost}, which would be left out: call it as at::{lost}"


def missing_sources(objects, library, needs):
    index = needs.index_with_sources(library)
    linked = defaultdict(set)
    for (path, _), targets in objects.edges.items():
        linked[source_of(path)] |= {source_of(target[0]) for target in targets}
    assert "aten_mini/cpu/gemm.cpp" in linked["aten_mini/cpu/matmul.cpp"]
    never_built = set(needs.unused_sources(needs.select([])))
    for source, others in sorted(linked.items()):
        # A file that the index lacks is one of the runtime's groups, which every build has.
        known = {d.file for d in index.reach(index.definitions.get(source, ()), whole_files=True)}
        for lost in sorted(set(filter(is_optional, others)) & never_built - known):
            yield f"{source} links to {lost}, which would not be compiled"


def main(objdump, *paths):
    library = load_library(ROOT / "aten_mini/native_functions.yaml")
    objects = {path for path in paths if path.endswith(".o")}  # and not a precompiled header
    arguments = Objects(objdump, objects), library, Needs(library, ROOT)
    return "\n".join([*missing_operators(*arguments), *missing_sources(*arguments)]) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
