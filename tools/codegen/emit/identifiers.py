"""The enumerators of OpId and FormulaId, and the table from an OpId to its operator."""

from .. import cpp_text
from ..model import Library, identifier
from . import tables


def emit(library: Library) -> dict[str, str]:
    if not library.is_builtin:
        return {}
    operators = [identifier(f.schema) for f in library.functions]
    formulas = sorted(
        {f.traits.formulas[0] for f in library.functions if len(f.traits.formulas) == 1}
    )
    enums = [_enum("OpId", ["Other", *operators]), _enum("FormulaId", ["None", "Other", *formulas])]
    rows = "".join(
        f"    &ops::{name},\n" if library.builds(function) else "    nullptr,\n"
        for name, function in zip(operators, library.functions, strict=True)
    )
    table = f"constinit const at::Operator* const kOperatorsById[] = {{\n    nullptr,\n{rows}}};"
    return {
        tables.IDENTIFIERS_HEADER: cpp_text.header(
            ["aten_mini/dispatch/traits.h"], cpp_text.namespace(library.cpp_namespace, enums)
        ),
        "sources/operators_by_id.cpp": cpp_text.source(
            [tables.header(library), "aten_mini/dispatch/registry.h"],
            cpp_text.namespace(f"{library.cpp_namespace}::detail", [table]),
        ),
    }


def _enum(name: str, enumerators: list[str]) -> str:
    lines = "".join(f"  {enumerator},\n" for enumerator in enumerators)
    return f"enum class {name} : uint16_t {{\n{lines}}};"
