"""The stubs of the operators that a selective build leaves out. See Note [Selective builds]."""

from collections.abc import Iterator
from dataclasses import replace

from .. import cpp_signatures, cpp_text
from ..cpp_signatures import Signature
from ..model import Function, Library
from . import functions, kernels


def emit(library: Library) -> dict[str, str]:
    if not library.is_builtin:
        return {}
    absent = [f for f in library.functions if not library.builds(f)]
    words = [f.schema.name * (not library.builds(f)) for f in library.functions]
    words += sorted(library.synonym_names.keys() - library.built.synonym_names.keys())
    names = "".join(f'\n    "{word} "' for word in words)
    table = f'constinit const char* const kLeftOut = " "{names};'
    blocks = [
        cpp_text.namespace("detail", [table]),
        cpp_text.namespace("kernels", (_stub(f, cpp_signatures.kernel(f.schema)) for f in absent)),
        *(stub for function in absent for stub in _public_stubs(function)),
    ]
    includes = ["aten_mini/dispatch/selection.h"]
    if absent:
        includes += [functions.header(library), kernels.header(library)]
    body = cpp_text.namespace(library.cpp_namespace, blocks)
    return {"sources/left_out.cpp": cpp_text.source(includes, body)}


def _public_stubs(function: Function) -> Iterator[str]:
    if function.manual_cpp_binding:
        return
    for signature in cpp_signatures.functions(function) if function.is_function else ():
        yield _stub(function, signature)
    for signature in cpp_signatures.methods(function) if function.is_method else ():
        yield _stub(function, replace(signature, name=f"Tensor::{signature.name}"), " const")


def _stub(function: Function, signature: Signature, suffix: str = "") -> str:
    types = [parameter.type for parameter in signature.parameters]
    head = cpp_text.wrap(f"{signature.returns} {signature.name}(", types, f"){suffix} {{")
    return f'{head}\n  detail::fail_left_out("aten::{function.schema.name}");\n}}'
