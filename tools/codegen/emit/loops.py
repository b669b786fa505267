"""The files in which each backend compiles its loops over a family's formulas."""

from .. import cpp_text
from ..model import Library, structured_in
from .structured_kernels import loop_arguments


def emit(library: Library) -> dict[str, str]:
    files = {}
    for backend in (b for b in library.backends if b.has_impls):
        scope = f"at::{backend.namespace}"
        compiled: set[str] = set()
        for family, functions in library.built.families.items():
            includes, lines = [family.formulas_header or ""], []
            for loops in filter(None, (s.loops for s in structured_in(functions))):
                includes.append(backend.driver_header(loops.kind, "_loops"))
                for formula in loops.formulas:
                    arguments = (
                        f"{library.cpp_qualifier}::{loop_arguments(formula)}, {scope}::kTarget"
                    )
                    line = f"template struct {scope}::{loops.kind.capitalize()}Kernel<{arguments}>;"
                    if line not in compiled:
                        compiled.add(line)
                        lines.append(line)
            if lines:
                path = f"{backend.namespace}/{family.name}_loops{backend.loops_suffix}"
                files[path] = cpp_text.source(includes, "\n".join(lines))
    return files
