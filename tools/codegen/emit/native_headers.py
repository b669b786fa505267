"""Declares what a kernel's author defines: meta and impl classes, and hand-written kernels."""

from collections.abc import Iterator

from .. import cpp_signatures, cpp_text, cpp_types
from ..cpp_signatures import Parameter, Signature
from ..model import COMPOSITE, Family, Function, HandWritten, Library, structured_in
from ..schema import Argument
from ..structured import BASE_CLASSES, Structured


def emit(library: Library) -> dict[str, str]:
    # A header for each name, so that a changed schema rebuilds only that operator's kernels.
    by_header: dict[str, list[Structured]] = {}
    for structured in structured_in(library.functions):
        by_header.setdefault(structured_header(library, structured), []).append(structured)
    files = {path: _structured_header(library, group) for path, group in by_header.items()}
    for family, functions in library.families.items():
        files[family_header(library, family)] = cpp_text.header(
            ["aten_mini/Tensor.h", "aten_mini/dispatch/backend.h"],
            cpp_text.namespace(f"{library.cpp_namespace}::native", _declarations(functions)),
        )
    return files


def structured_header(library: Library, structured: Structured) -> str:
    return f"{library.include_folder}/native/{structured.out.name}.h"


def family_header(library: Library, family: Family) -> str:
    return f"{library.include_folder}/native/{family.name}_functions.h"


def meta_signature(structured: Structured) -> Signature:
    returns = "Precomputed" if structured.precomputed else "void"
    return Signature(returns, "meta", parameters(structured.out.inputs))


def impl_signature(structured: Structured) -> Signature:
    return Signature("void", "impl", parameters((*structured.impl_inputs, *structured.out.outs)))


def parameters(arguments: tuple[Argument, ...]) -> tuple[Parameter, ...]:
    return tuple(Parameter(cpp_types.structured_type(a.type), cpp_types.name(a)) for a in arguments)


def _declarations(functions: list[Function]) -> Iterator[str]:
    for function in functions:
        if isinstance(function.body, HandWritten):
            lines = {cpp_types.comment(str(function.schema)): None}
            for key, name in function.body.functions.items():
                signature = cpp_signatures.native(function.schema, name)
                if key == COMPOSITE:
                    signature = signature.with_backend()
                lines[cpp_text.declaration(signature)] = None
            yield "\n".join(lines)


def _structured_header(library: Library, group: list[Structured]) -> str:
    includes = [BASE_CLASSES[s.base_class] for s in group]
    types = [a.type for s in group for a in s.out.inputs]
    if any(t.base == "Generator" for t in types):
        includes.append("aten_mini/core/generator.h")
    if any(t.has_optional_elements for t in types):
        includes.append("aten_mini/Tensor.h")
    classes = [text for s in group for text in (_meta_class(s), *_impl_classes(s))]
    return cpp_text.header(
        includes, cpp_text.namespace(f"{library.cpp_namespace}::native", classes)
    )


def _meta_class(structured: Structured) -> str:
    lines = [
        cpp_types.comment(str(structured.out)),
        f"struct {structured.name}_meta : at::{structured.base_class} {{",
    ]
    loops = structured.loops
    if loops and len(loops.formulas) > 1:
        names = [formula.name for formula in loops.formulas]
        lines += [cpp_text.wrap("enum Formula : uint8_t { ", names, " };", 2), ""]
    if structured.formulas:
        sets = dict.fromkeys(f"at::Dtypes::{formula.dtypes}" for formula in structured.formulas)
        if structured.complex_support:
            sets["at::Dtypes::Complex"] = None
        lines.append(f"  static constexpr at::Dtypes kDtypes = {' | '.join(sets)};")
    if loops and loops.kind == "pointwise":
        rules = [
            ".dtypes = kDtypes",
            f".promotion = at::Promotion::{loops.promotion}",
            f".is_predicate = {str(loops.is_predicate).lower()}",
            f".output_cast = at::OutputCast::{'SameKind' if loops.casts_output else 'None'}",
        ]
        if structured.complex_support and structured.complex_support.is_result_real:
            rules.append(".is_result_real = true")
        lines += [
            cpp_text.wrap("static constexpr at::PointwiseRules kRules = {", rules, "};", 2),
            "",
        ]
    if structured.precomputed:
        fields = [
            f"    {cpp_types.value_type(a.type)} {cpp_types.name(a)};"
            for a in structured.precomputed_values
        ]
        lines += ["  struct Precomputed {", *fields, "  };", ""]
    return "\n".join([*lines, cpp_text.declaration(meta_signature(structured), indent=2), "};"])


def _impl_classes(structured: Structured) -> Iterator[str]:
    for name in dict.fromkeys(structured.impls.values()):
        yield "\n".join(
            [
                f"struct {name} {{",
                cpp_text.declaration(impl_signature(structured), suffix=" const", indent=2),
                "",
                f"  const {structured.name}_meta& op;",
                "};",
            ]
        )
