"""The public entry points that dispatch: free functions and the methods of Tensor."""

from collections.abc import Iterator
from dataclasses import replace

from .. import cpp_signatures, cpp_text, cpp_types
from ..cpp_signatures import Signature
from ..model import Family, Function, Library, Synonym, identifier


def emit(library: Library) -> dict[str, str]:
    free = (
        _declarations(f, list(cpp_signatures.functions(f)), "AT_API ", "", 0)
        for f in library.functions
        if f.is_function
    )
    inline = (_synonym(s, is_method=False) for s in library.synonyms if s.function.is_function)
    files = {
        header(library): cpp_text.header(
            ["aten_mini/Tensor.h"], cpp_text.namespace(library.cpp_namespace, [*free, *inline])
        )
    }
    if library.is_builtin:
        methods = (
            _declarations(f, list(cpp_signatures.methods(f)), "", " const", 2)
            for f in library.functions
            if f.is_method
        )
        inline = (_synonym(s, is_method=True) for s in library.synonyms if s.function.is_method)
        files["aten_mini/TensorMethods.inc"] = cpp_text.source([], *methods, *inline)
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


def _synonym(synonym: Synonym, is_method: bool) -> str:
    """Inline calls of the target, which leave no code in the library."""
    signatures = cpp_signatures.methods if is_method else cpp_signatures.functions
    lines = [cpp_types.comment(str(synonym.function.schema))]
    for ours, theirs in zip(signatures(synonym.function), signatures(synonym.target), strict=True):
        call = cpp_text.call(f"return {theirs.name}", [p.name for p in ours.parameters])
        lines.append(cpp_text.definition(ours, [call], "inline ", " const" * is_method))
    return "\n".join(lines)


def _dispatch(function: Function, signature: Signature) -> str:
    return cpp_text.call(f"return ops::{identifier(function.schema)}.call", signature.arguments)
