"""The files in which each backend makes impls of a family's element formulas."""

from dataclasses import replace

from .. import cpp_text, cpp_types
from ..backends import Backend
from ..model import Library, structured_in
from ..structured import Structured
from . import native_headers
from .structured_kernels import loop_arguments


def emit(library: Library) -> dict[str, str]:
    files = {}
    for family, functions in library.built.families.items():
        operators = [s for s in structured_in(functions) if s.element]
        for backend in (b for b in library.backends if b.has_impls and operators):
            includes = [family.formulas_header or "", backend.driver_header("element")]
            includes += [native_headers.structured_header(library, s) for s in operators]
            blocks = [_meta(s) for s in operators if backend.key == "CPU"]
            blocks += [_impl(s, backend) for s in operators]
            if not (body := cpp_text.namespace(f"{library.cpp_namespace}::native", blocks)):
                continue
            path = f"{backend.namespace}/{family.name}_elements{backend.loops_suffix}"
            files[path] = cpp_text.source(includes, body)
    return files


def _meta(structured: Structured) -> str:
    element = structured.element
    if not element or not element.has_generated_meta:
        return ""
    declare = f"at::formula::declare_element<formula::{element.formula.name}>"
    body = [
        cpp_text.call(declare, ["*this", *cpp_types.names(structured.out.inputs)]),
        "  at::check_dtype(declared_dtype(0), kDtypes);",
    ]
    signature = native_headers.meta_signature(structured)
    return cpp_text.definition(replace(signature, name=f"{structured.name}_meta::meta"), body)


def _impl(structured: Structured, backend: Backend) -> str:
    element = structured.element
    if not element or backend.key not in element.keys:
        return ""
    run = f"at::{backend.namespace}::run_element<{loop_arguments(element.formula)}>"
    arguments = cpp_types.names((*structured.out.outs, *structured.impl_inputs))
    signature = native_headers.impl_signature(structured)
    return cpp_text.definition(
        replace(signature, name=f"{structured.impls[backend.key]}::impl"),
        [cpp_text.call(run, arguments)],
        suffix=" const",
    )
