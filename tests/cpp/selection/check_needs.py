"""Holds `needs` and `always_needed` in the YAML against the objects of a full build.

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
from codegen.model import HandWritten, identifier  # noqa: E402
from codegen.selection import select  # noqa: E402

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
        # The registry's tables list only what is kept.
        del self.strong["_ZN2at4mini6detail7libraryE"]
        del self.strong["_ZN2at4mini6detail14kOperatorsByIdE"]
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


def mistakes(objects, library):
    unit_of = {identifier(f.schema): f.schema.base_name for f in library.functions}
    kernels = {}
    for name, node in objects.strong.items():
        if match := KERNEL.match(name):
            kernels[node] = unit_of[match[2][: int(match[1])]]
    units = set(kernels.values())
    assert units == set(unit_of.values()), "not every kernel was found"

    def called_from(roots):
        return {kernels[node] for node in objects.reach(roots) if node in kernels}

    calls = {unit: called_from([n for n in kernels if kernels[n] == unit]) for unit in units}
    assert "addmm" in calls["linear"]
    for unit in sorted(units):
        for lost in sorted(calls[unit] & select(library, [unit]).left_out):
            yield f"{unit} calls {lost}: add that to its 'needs'"
    for function in (f for f in library.functions if isinstance(f.body, HandWritten)):
        for unused in sorted(function.needs - calls[function.schema.base_name]):
            yield f"{function.schema.full_name} never calls {unused}: take that from its 'needs'"

    # What is in native:: is reached only through a kernel.
    entry_points = defaultdict(list)
    for name, node in objects.strong.items():
        if "4mini6native" not in name and "/generated/" not in node[0].rpartition(".dir")[2]:
            entry_points[node[0]].append(node)
    optional = select(library, []).left_out
    for path, roots in sorted(entry_points.items()):
        for lost in sorted(called_from(roots) & optional):
            yield f"{Path(path).stem} calls {lost}: add that to 'always_needed'"


def main(objdump, *paths):
    library = load_library(ROOT / "aten_mini/operators")
    objects = {path for path in paths if path.endswith(".o")}  # and not a precompiled header
    return "\n".join(mistakes(Objects(objdump, objects), library)) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
