"""The public entry points that dispatch: free functions and the methods of Tensor."""

from collections.abc import Iterator
from dataclasses import replace

from .. import cpp_signatures, cpp_text, cpp_types
from ..cpp_signatures import Signature
from ..model import Family, Function, Library, identifier


def emit(library: Library) -> dict[str, str]:
    free = (
        _declarations(f, list(cpp_signatures.functions(f)), "AT_API ", "", 0)
        for f in library.functions
        if f.is_function
    )
    files = {
        header(library): cpp_text.header(
            ["aten_mini/Tensor.h"], cpp_text.namespace(library.cpp_namespace, free)
        )
    }
    if library.is_builtin:
        methods = (
            _declarations(f, list(cpp_signatures.methods(f)), "", " const", 2)
            for f in library.functions
            if f.is_method
        )
        files["aten_mini/TensorMethods.inc"] = cpp_text.source([], *methods)
    return files


def header(library: Library) -> str:
    return f"{library.include_folder}/Functions.h"


def definitions(library: Library, family: Family) -> Iterator[str]:
    for function in library.families[family]:
        if function.manual_cpp_binding:
            continue
        for signature in cpp_signatures.functions(function) if function.is_function else ():
            yield cpp_text.definition(signature, [_dispatch(function, signature)])
        for signature in cpp_signatures.methods(function) if function.is_method else ():
            method = replace(signature, name=f"Tensor::{signature.name}")
            yield cpp_text.definition(method, [_dispatch(function, signature)], suffix=" const")


def _declarations(
    function: Function, signatures: list[Signature], prefix: str, suffix: str, indent: int
) -> str:
    lines = [cpp_text.declaration(s, prefix, suffix, indent) for s in signatures]
    return "\n".join([" " * indent + cpp_types.comment(str(function.schema)), *lines])


def _dispatch(function: Function, signature: Signature) -> str:
    keys = cpp_signatures.dispatch_keys(function.schema, signature.arguments)
    head = f"return ops::{identifier(function.schema)}.call"
    return cpp_text.call(head, [keys, *signature.arguments])
