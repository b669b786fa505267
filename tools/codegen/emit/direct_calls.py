"""The entry points that skip the table: `cpu::`, `meta::`, `cpu::reuse::`, and `via::`."""

from collections.abc import Iterator, Sequence

from .. import cpp_signatures, cpp_text
from ..backends import BACKENDS, Backend
from ..model import Function, Library, identifier
from ..schema import Form
from . import kernels


def emit(library: Library) -> dict[str, str]:
    folder = library.include_folder
    outs = [f for f in library.functions if f.schema.form is Form.OUT]
    others = [f for f in library.functions if f.schema.form is not Form.OUT]
    # The calls are written once, and each namespace includes them after its own `direct_backend`.
    files = {
        f"{folder}/DirectCalls.inc": cpp_text.source([], *_direct(others)),
        f"{folder}/DirectOutCalls.inc": cpp_text.source([], *_direct(outs)),
    }
    include_others, include_outs = (f"#include <{path}>" for path in files)

    def header(namespace: str, blocks: Sequence[str]) -> str:
        body = cpp_text.namespace(f"{library.cpp_namespace}::{namespace}", blocks)
        return cpp_text.header([kernels.header(library)], body)

    # Even a backend that this build lacks has its header, so that a user's code always compiles.
    for backend in BACKENDS.values():
        blocks = [_backend(backend, ""), f"{include_others}\n{include_outs}"]
        if backend.has_impls:
            reusing = [_backend(backend, ".reusing_outputs()"), include_outs]
            blocks.append(cpp_text.namespace("reuse", reusing))
        files[f"{folder}/{backend.key}Functions.h"] = header(backend.namespace, blocks)
    files[f"{folder}/ViaFunctions.h"] = header("via", list(_via(library.functions)))
    return files


def _backend(backend: Backend, modifier: str) -> str:
    checked = f"at::detail::direct_backend(name, at::DispatchKey::{backend.key}, keys)"
    return "\n".join(
        [
            "AT_INLINE at::Backend direct_backend(const char* name, at::DispatchKeySet keys) {",
            f"  return {checked}{modifier};",
            "}",
        ]
    )


def _direct(functions: Sequence[Function]) -> Iterator[str]:
    for function in functions:
        schema = function.schema
        for signature in cpp_signatures.functions(function):
            keys = cpp_signatures.dispatch_keys(schema, signature.arguments)
            body = [
                cpp_text.call("const auto backend = direct_backend", [f'"{schema.name}"', keys]),
                _call_kernel(function, "backend", signature.arguments),
            ]
            yield cpp_text.definition(signature, body, "inline ")


def _via(functions: Sequence[Function]) -> Iterator[str]:
    """How a composite calls an operator on the backend that it was given."""
    for function in functions:
        signature = next(cpp_signatures.functions(function))
        body = [_call_kernel(function, "backend", signature.arguments)]
        yield cpp_text.definition(signature.with_backend(), body, "inline ")


def _call_kernel(function: Function, backend: str, arguments: Sequence[str]) -> str:
    return cpp_text.call(f"return kernels::{identifier(function.schema)}", [backend, *arguments])
