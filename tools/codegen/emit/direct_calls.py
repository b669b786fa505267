"""The entry points that skip the table: `cpu::`, `meta::`, `cpu::reuse::`, and `via::`."""

from collections.abc import Iterator, Sequence

from .. import cpp_signatures, cpp_text
from ..backends import BACKENDS, Backend
from ..model import Function, Library, identifier
from ..schema import Form
from . import kernels


def emit(library: Library) -> dict[str, str]:
    def header(namespace: str, blocks: Sequence[str]) -> str:
        body = cpp_text.namespace(f"{library.cpp_namespace}::{namespace}", blocks)
        return cpp_text.header([kernels.header(library)], body)

    # Even a backend that this build lacks has its header, so that a user's code always compiles.
    files = {}
    for backend in BACKENDS.values():
        blocks = list(_direct(library.functions, backend, ""))
        if backend.has_impls:
            outs = [f for f in library.functions if f.schema.form is Form.OUT]
            blocks.append(cpp_text.namespace("reuse", _direct(outs, backend, ".reusing_outputs()")))
        files[f"{library.include_folder}/{backend.key}Functions.h"] = header(
            backend.namespace, blocks
        )
    files[f"{library.include_folder}/ViaFunctions.h"] = header("via", list(_via(library.functions)))
    return files


def _direct(functions: Sequence[Function], backend: Backend, modifier: str) -> Iterator[str]:
    for function in functions:
        schema = function.schema
        for signature in cpp_signatures.functions(function):
            keys = cpp_signatures.dispatch_keys(schema, signature.arguments)
            checked = [f'"{schema.name}"', f"at::DispatchKey::{backend.key}", keys]
            body = [
                cpp_text.call("const at::Backend backend = at::detail::direct_backend", checked),
                _call_kernel(function, f"backend{modifier}", signature.arguments),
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
