"""The table from which the Python module makes its functions and methods. It holds no code."""

from collections.abc import Iterable

from .. import cpp_text, cpp_types
from ..model import Library
from ..schema import Schema
from .python_signatures import Binding, bindings, parameter_list


def emit(library: Library) -> dict[str, str]:
    entries = "".join(_entry(library, binding) for binding in bindings(library))
    table = f"constexpr BindingEntry kEntries[] = {{\n{entries}}};"
    blocks = [
        cpp_text.namespace("", [table]),
        "ArrayRef<BindingEntry> binding_table() { return kEntries; }",
    ]
    return {
        "python/binding_table.cpp": cpp_text.source(
            [], '#include "binding_table.h"', cpp_text.namespace("at::inline mini::python", blocks)
        )
    }


def _entry(library: Library, binding: Binding) -> str:
    def names(schemas: Iterable[Schema]) -> str:
        return cpp_types.string(" ".join(f"{library.namespace}::{s.full_name}" for s in schemas))

    lines = [
        cpp_types.string(f"{binding.name}({', '.join(parameter_list(s))}) -> {s.returns}")
        for s in binding.signatures()
    ]
    fields = [
        f'Place::{binding.place.value}, "{binding.name}"',
        names(binding.overloads),
        names(binding.inplace_overloads),
        ' "\\n"\n     '.join(lines),
    ]
    return "    {" + ",\n     ".join(fields) + "},\n"
