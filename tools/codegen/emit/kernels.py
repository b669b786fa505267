"""Each overload's one kernel, which serves every built-in backend, by table or directly."""

from collections.abc import Iterator

from .. import cpp_signatures, cpp_text, cpp_types
from ..model import (
    ANY_DEVICE,
    COMPOSITE,
    CopyOfResults,
    Family,
    Forward,
    Function,
    HandWritten,
    InplaceView,
    Library,
    identifier,
    structured_in,
)
from ..schema import Argument, Form, Literal, Schema
from ..structured import Structured
from . import native_headers, structured_kernels


def emit(library: Library) -> dict[str, str]:
    declarations = "\n".join(
        cpp_text.declaration(cpp_signatures.kernel(f.schema), "AT_API ") for f in library.functions
    )
    text = cpp_text.header(
        ["aten_mini/Tensor.h", "aten_mini/dispatch/backend.h"],
        cpp_text.namespace(f"{library.cpp_namespace}::kernels", [declarations]),
    )
    return {header(library): text}


def header(library: Library) -> str:
    return f"{library.include_folder}/Kernels.h"


def includes(library: Library, family: Family) -> Iterator[str]:
    yield header(library)
    yield native_headers.family_header(library, family)
    yield "aten_mini/ops/derived_forms.h"
    for structured in structured_in(library.families[family]):
        yield from structured_kernels.includes(library, structured)


def definitions(library: Library, family: Family) -> Iterator[str]:
    functions = library.families[family]
    structured = structured_in(functions)
    formulas = {f"struct {f.name};": None for s in structured if s.loops for f in s.loops.formulas}
    yield cpp_text.namespace("formula", ["\n".join(formulas)])
    yield cpp_text.namespace(
        "native",
        (
            structured_kernels.generated_meta(s)
            for s in structured
            if s.loops and s.loops.has_generated_meta
        ),
    )
    steps = (structured_kernels.runner, structured_kernels.preparer)
    yield cpp_text.namespace("", (step(library, s) for s in structured for step in steps))
    yield cpp_text.namespace("kernels", (_kernel(library, f) for f in functions))


def _kernel(library: Library, function: Function) -> str:
    schema = function.schema
    signature = cpp_signatures.kernel(schema)
    body = list(_body(library, function))
    if not function.is_composite:
        body[:0] = [
            "  if (backend.dispatches()) {",
            cpp_text.call(f"return ops::{signature.name}.call_slowly", signature.arguments, 4),
            "  }",
        ]
    handler = f' catch (...) {{\n  at::detail::rethrow_from("{schema.name}");\n}}'
    return cpp_text.definition(signature, body, suffix=" try") + handler


def _body(library: Library, function: Function) -> Iterator[str]:
    schema, body = function.schema, function.body
    match body:
        case Structured():
            yield from structured_kernels.form_body(library, schema, body)
        case HandWritten():
            yield from _call_hand_written(library, schema, body)
        case Forward():
            backend = "backend" if body.casts_output else "backend.without_output_cast()"
            ignored = (a for a in schema.inputs if a not in body.sources)
            yield from (f"  static_cast<void>({cpp_types.name(a)});" for a in ignored)
            passed = map(_forwarded, body.sources, body.target.arguments)
            yield cpp_text.call(f"return {identifier(body.target)}", [backend, *passed])
        case InplaceView():
            view = _call(body.view, cpp_types.names(schema.arguments))
            this = cpp_types.name(schema.arguments[0])
            yield cpp_text.call("return at::detail::become", [this, view])
        case CopyOfResults():
            yield from _copy_results(schema, body)


def _call(schema: Schema, arguments: list[str]) -> str:
    return f"{identifier(schema)}({', '.join(['backend', *arguments])})"


def _call_hand_written(library: Library, schema: Schema, body: HandWritten) -> Iterator[str]:
    arguments = list(cpp_signatures.native(schema, "").arguments)
    if schema.options and COMPOSITE not in body.functions:
        # Such a kernel is not given the backend, which knows where a factory's result belongs.
        position = schema.arguments.index(schema.options[0])
        arguments[position] += ".or_else(backend.default_device())"
    if COMPOSITE in body.functions:
        yield cpp_text.call(f"return native::{body.functions[COMPOSITE]}", ["backend", *arguments])
    elif ANY_DEVICE in body.functions:
        yield cpp_text.call(f"return native::{body.functions[ANY_DEVICE]}", arguments)
    else:
        keys = cpp_signatures.dispatch_keys(schema, cpp_types.names(schema.arguments))
        yield f"  const at::DispatchKey device_key = backend.key_for({keys});"
        for backend in library.backends:
            if backend.key in body.functions:
                yield f"  if (device_key == at::DispatchKey::{backend.key}) {{"
                yield cpp_text.call(f"return native::{body.functions[backend.key]}", arguments, 4)
                yield "  }"
        yield "  at::detail::fail_no_kernel(device_key);"


def _forwarded(source: Argument | Literal, wanted: Argument) -> str:
    if isinstance(source, Literal):
        return cpp_types.literal(source.value, wanted.type)
    if wanted.type.is_tensor and not source.type.is_tensor:
        return f"at::Tensor(at::wrapped_number({cpp_types.name(source)}))"
    return cpp_types.name(source)


def _copy_results(schema: Schema, body: CopyOfResults) -> Iterator[str]:
    source = body.source
    arguments = cpp_types.names(schema.inputs)
    if source.options:
        out = cpp_types.name(schema.outs[0])
        start = source.arguments.index(source.options[0])
        arguments[start:start] = [f"{out}.dtype()", "at::kStrided", f"{out}.device()", "false"]
    results = _call(source, arguments)
    if schema.form is not Form.OUT:
        yield cpp_text.call("return at::detail::copy_of", ["backend", results])
        return
    outs = cpp_types.names(schema.outs)
    cast = ["at::OutputCast::SameKind"] * body.casts_output
    target = outs[0] if len(outs) == 1 else f"std::tie({', '.join(outs)})"
    yield cpp_text.call(
        "return at::detail::copy_into", [f'"{schema.name}"', "backend", results, target, *cast]
    )
