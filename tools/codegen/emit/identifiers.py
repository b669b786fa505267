"""The enumerators of OpId and FormulaId, and the tables from an OpId to its operator and loops."""

from .. import cpp_text
from ..model import Library, identifier, structured_in
from . import tables
from .structured_kernels import loop_arguments

_LOOP_HEADERS = ["aten_mini/cpu/pointwise/loops_by_id.h", "aten_mini/cpu/pointwise/pointwise.h"]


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
    has_cuda = any(backend.key == "CUDA" for backend in library.backends)
    on_device = {"aten_mini/cuda/formulas_by_id.h": _formulas_by_id(library)} if has_cuda else {}
    return on_device | {
        tables.IDENTIFIERS_HEADER: cpp_text.header(
            ["aten_mini/dispatch/traits.h"], cpp_text.namespace(library.cpp_namespace, enums)
        ),
        "sources/operators_by_id.cpp": cpp_text.source(
            [tables.header(library), "aten_mini/dispatch/registry.h"],
            cpp_text.namespace(f"{library.cpp_namespace}::detail", [table]),
        ),
        "aten_mini/BuiltOperators.h": _built_operators(library),
        "sources/loops_by_id.cpp": _loops_by_id(library),
    }


def _built_operators(library: Library) -> str:
    cases = [
        f"    case OpId::{identifier(f.schema)}:"
        for f in library.functions
        if not library.builds(f)
    ]
    lines = [
        "/// For code that the linker should drop with an operator.",
        "constexpr bool is_built(OpId id) {",
        "  switch (id) {",
        *cases,
        "    case OpId::Other: return false;",
        "    default: return true;",
        "  }",
        "}",
    ]
    body = cpp_text.namespace(f"{library.cpp_namespace}::detail", ["\n".join(lines)])
    return cpp_text.header([tables.IDENTIFIERS_HEADER], body)


def _loops_by_id(library: Library) -> str:
    names: set[str] = set()
    cases = []
    for functions in library.built.families.values():
        for structured in structured_in(functions):
            if not structured.loops or structured.loops.kind != "pointwise":
                continue
            names.update(formula.name for formula in structured.loops.formulas)
            case = f"    case static_cast<int64_t>(OpId::{identifier(structured.out)}):"
            cases += [case]
            for index, formula in enumerate(structured.loops.formulas):
                loops = f"pointwise_loops<{loop_arguments(formula)}>()"
                cases += [f"      if (index == {index}) return {loops};"]
            cases += ["      break;"]
    function = [
        "const PointwiseLoops* const* find_pointwise_loops(",
        "    int64_t id, [[maybe_unused]] int64_t index) {",
        "  switch (id) {",
        *cases,
        "    default: break;",
        "  }",
        "  return nullptr;",
        "}",
    ]
    namespace = library.cpp_namespace
    formulas = "\n".join(f"struct {name};" for name in sorted(names))
    return cpp_text.source(
        [tables.IDENTIFIERS_HEADER, *_LOOP_HEADERS],
        cpp_text.namespace(f"{namespace}::formula", [formulas])
        + "\n\n"
        + cpp_text.namespace(f"{namespace}::detail", ["\n".join(function)]),
    )


def _enum(name: str, enumerators: list[str]) -> str:
    lines = "".join(f"  {enumerator},\n" for enumerator in enumerators)
    return f"enum class {name} : uint16_t {{\n{lines}}};"


def _formulas_by_id(library: Library) -> str:
    """A kernel cannot call through a table, so it switches over the formulas by their numbers."""
    includes, numbers, cases = [tables.IDENTIFIERS_HEADER], dict[str, int](), []
    for family, functions in library.built.families.items():
        for structured in structured_in(functions):
            if not structured.loops or structured.loops.kind != "pointwise":
                continue
            includes.append(family.formulas_header or "")
            matches = f"id == static_cast<int64_t>(OpId::{identifier(structured.out)})"
            for index, formula in enumerate(structured.loops.formulas):
                number = numbers.setdefault(loop_arguments(formula), len(numbers))
                cases.append(f"  if ({matches} && index == {index}) return {number};")
    lines = [
        "inline int formula_number([[maybe_unused]] int64_t id, [[maybe_unused]] int64_t index) {",
        *cases,
        "  return -1;",
        "}",
        "",
        "template <class Visitor>",
        "AT_HOST_DEVICE void visit_formula(int number, [[maybe_unused]] const Visitor& visitor) {",
        "  switch (number) {",
        *(f"    case {n}: return visitor.template visit<{name}>();" for name, n in numbers.items()),
        "    default: return;",
        "  }",
        "}",
    ]
    namespace = f"{library.cpp_namespace}::detail::gpu"
    return cpp_text.header(includes, cpp_text.namespace(namespace, ["\n".join(lines)]))
