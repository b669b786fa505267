"""The part of a structured operator that its forms share: run meta, bind outputs, run an impl."""

from collections.abc import Iterator
from dataclasses import replace

from .. import cpp_text, cpp_types
from ..backends import Backend
from ..cpp_signatures import Parameter, Signature
from ..model import Library
from ..schema import Argument, Form, Schema
from ..structured import NO_IMPL, Formula, Loops, Structured
from . import native_headers


def includes(library: Library, structured: Structured) -> Iterator[str]:
    yield "aten_mini/structured/prepared_call.h"
    yield native_headers.structured_header(library, structured)
    for backend in filter(structured.has_impl, library.backends):
        if backend.guard_header:
            yield backend.guard_header
        if structured.loops:
            yield backend.driver_header(structured.loops.kind)
        if _complex_formulas(structured, backend):
            yield backend.driver_header("complex")
        if structured.shared_impl:
            yield f"aten_mini/{backend.namespace}/shared_impls.h"
    for backend in _shortcut_backends(library, structured):
        yield backend.driver_header("pointwise", "_shortcut")


def generated_meta(structured: Structured) -> str:
    """The formula takes the tensors and then the numbers, each in the order of the schema."""
    inputs = structured.out.inputs
    tensors = ", ".join(f"&{cpp_types.name(a)}" for a in inputs if a.type.is_tensor)
    body = [f"  build_pointwise({{{tensors}}}, kRules);"]
    body += [
        f'  add_constant({cpp_types.name(a)}, "{a.name}");' for a in inputs if not a.type.is_tensor
    ]
    signature = native_headers.meta_signature(structured)
    return cpp_text.definition(replace(signature, name=f"{structured.name}_meta::meta"), body)


def runner(library: Library, structured: Structured) -> str:
    body = [
        f"  native::{structured.name}_meta op;",
        "  outputs.attach(op);",
        _run_meta(structured),
        cpp_text.call("outputs.bind", _bind_arguments(library, structured)),
    ]
    outputs = [f"outputs[{i}]" for i in range(len(structured.out.outs))]
    for backend in _backends_with_impl(library, structured):
        body += [f"  if (outputs.key() == at::DispatchKey::{backend.key}) {{"]
        if backend.guard:
            body += [f"    const {backend.guard} guard(outputs.device());"]
        body += [cpp_text.call("op.bind_outputs", outputs, 4)]
        body += [*_run_impl(structured, backend, outputs), "  }"]
    parameters = (
        Parameter("at::detail::OutputPolicy&", "outputs"),
        *native_headers.parameters(structured.out.inputs),
    )
    signature = Signature("void", f"run_{structured.name}", parameters)
    return cpp_text.definition(signature, [*body, "  outputs.finish();"])


def preparer_name(structured: Structured) -> str:
    return f"prepare_{structured.name}"


def preparer(library: Library, structured: Structured) -> str:
    """The same steps for a PreparedCall, which keeps the impl for later."""
    body = []
    for index, argument in enumerate(structured.out.arguments):
        value = f"prepared.argument<{cpp_types.value_type(argument.type)}>({index})"
        unused = "[[maybe_unused]] " * (argument in structured.out.outs)
        body += [f"  {unused}const auto& {cpp_types.name(argument)} = {_present(argument, value)};"]
    impl = f"at::detail::PreparedCall::Impl::{(structured.shared_impl or 'own').capitalize()}"
    body += [cpp_text.call(f"auto& op = prepared.make<native::{structured.name}_meta>", [impl])]
    body += [_run_meta(structured)]
    bind = _bind_arguments(library, structured)
    body += [cpp_text.call("[[maybe_unused]] const auto prepared_key = prepared.bind", bind)]
    for backend in _backends_with_impl(library, structured):
        outputs = cpp_types.names(structured.out.outs)
        copied = ", precomputed" * bool(structured.precomputed and backend.key in structured.impls)
        guard = backend.context_guard
        context = "const at::detail::CallContext&" + " prepared_context" * bool(guard)
        body += [
            f"  if (prepared_key == at::DispatchKey::{backend.key}) {{",
            cpp_text.call("op.bind_outputs", outputs, 4),
            f"    prepared.defer([&{copied}]({context}) {{",
            *[f"    const {guard} guard(prepared_context);"] * bool(guard),
            *_run_impl(structured, backend, outputs),
            "    });",
            "  }",
        ]
    parameters = (Parameter("at::detail::PreparedCall&", "prepared"),)
    signature = Signature("void", preparer_name(structured), parameters)
    return cpp_text.definition(signature, body, prefix="AT_COLD ")


def form_body(library: Library, schema: Schema, structured: Structured) -> list[str]:
    """One form: it chooses the output policy, and that is all."""
    count = len(structured.out.outs)
    arguments = [f'"{schema.name}"', "backend"]
    prologue = []
    if schema.form is Form.FUNCTIONAL:
        policy = f"FunctionalOutputs<{count}>"
        results = [f"at::Tensor(outputs.take({i}))" for i in range(count)]
        if schema.options:
            parts = cpp_types.names(schema.options)
            prologue.append(cpp_text.call("const at::TensorOptions options", parts))
            arguments.append("&options")
    elif schema.form is Form.INPLACE:
        policy = "InplaceOutput"
        results = [cpp_types.name(schema.arguments[0])]
        arguments += results
    else:
        policy = f"GivenOutputs<{count}>"
        results = cpp_types.names(schema.outs)
        named = (f'{{"{a.name}", {cpp_types.name(a)}}}' for a in schema.outs)
        arguments.append(f"{{{', '.join(named)}}}")
    inputs = [_present(a, cpp_types.name(a)) for a in structured.out.inputs]
    for backend in _shortcut_backends(library, structured):
        prologue += _try_shortcut(schema, structured, backend, results[0])
    return [
        *prologue,
        cpp_text.call(f"at::detail::{policy} outputs", arguments),
        cpp_text.call(f"run_{structured.name}", ["outputs", *inputs]),
        f"  return {results[0]};" if count == 1 else cpp_text.wrap("return {", results, "};", 2),
    ]


def loop_arguments(formula: Formula) -> str:
    return f"formula::{formula.name}, at::Dtypes::{formula.dtypes}"


def _shortcut_backends(library: Library, structured: Structured) -> list[Backend]:
    loops = structured.loops
    if not loops or not loops.has_shortcut or loops.is_predicate:
        return []
    if any(str(a.type) not in ("Tensor", "Scalar") for a in structured.out.inputs):
        return []
    # A hand-written impl may do something other than run the formula.
    runs_formula = [b for b in library.backends if b.key not in structured.impls]
    return [b for b in runs_formula if b.has_shortcut and structured.has_impl(b)]


def _try_shortcut(
    schema: Schema, structured: Structured, backend: Backend, output: str
) -> list[str]:
    assert structured.loops
    inputs = structured.out.inputs
    tensors = ", ".join(f"&{cpp_types.name(a)}" for a in inputs if a.type.is_tensor)
    numbers = ", ".join(f"&{cpp_types.name(a)}" for a in inputs if not a.type.is_tensor)
    function = f"at::{backend.namespace}::try_pointwise"
    formula = loop_arguments(structured.loops.formulas[0])
    name, operands = f'"{schema.name}"', [f"{{{tensors}}}", f"{{{numbers}}}"]
    if schema.form is Form.FUNCTIONAL:
        return [
            cpp_text.call(f"at::TensorBase result = {function}<{formula}>", [name, *operands]),
            "  if (result.defined()) return at::Tensor(std::move(result));",
        ]
    return [
        cpp_text.call(f"const bool done = {function}_into<{formula}>", [name, output, *operands]),
        f"  if (done) return {output};",
    ]


def _present(argument: Argument, value: str) -> str:
    """Meta functions and impls get an undefined tensor for an absent one."""
    is_optional_tensor = argument.type.is_tensor and argument.type.is_optional
    return f"at::detail::or_undefined({value})" if is_optional_tensor else value


def _backends_with_impl(library: Library, structured: Structured) -> list[Backend]:
    return [b for b in library.backends if structured.runs_on(b) and structured.has_impl(b)]


def _run_meta(structured: Structured) -> str:
    result = "[[maybe_unused]] const auto precomputed = " * bool(structured.precomputed)
    inputs = structured.out.inputs
    lines = ["  op.declare(at::MetaBase::kTakesComplex);"]
    if not structured.complex_support:
        numbers = [a for a in inputs if a.type.base == "Scalar"]
        lines = [f'  at::detail::check_real({cpp_types.name(a)}, "{a.name}");' for a in numbers]
    return "\n".join([*lines, cpp_text.call(f"{result}op.meta", cpp_types.names(inputs))])


def _complex_formulas(structured: Structured, backend: Backend) -> tuple[str, ...]:
    support = structured.complex_support
    return support.formulas if support and backend.takes_complex else ()


def _bind_arguments(library: Library, structured: Structured) -> list[str]:
    inputs = structured.out.inputs
    named = [f'{{"{a.name}", {cpp_types.name(a)}}}' for a in inputs if a.type.is_tensor]
    backends = filter(structured.runs_on, library.backends)
    served = ["Composite"] if structured.shared_impl == NO_IMPL else [b.key for b in backends]
    keys = ", ".join(f"at::DispatchKey::{key}" for key in served)
    return [f"{{{', '.join(named)}}}", f"at::DispatchKeySet({keys})"]


def _run_impl(structured: Structured, backend: Backend, outputs: list[str]) -> Iterator[str]:
    if backend.key in structured.impls:
        inputs = [
            "precomputed." * any(a is v for v in structured.precomputed_values) + cpp_types.name(a)
            for a in structured.impl_inputs
        ]
        head = f"native::{structured.impls[backend.key]}{{op}}.impl"
        yield cpp_text.call(head, [*inputs, *outputs], 4)
    elif structured.loops:
        yield from _run_loops(structured, structured.loops, backend)
    else:
        yield f"    at::{backend.namespace}::{structured.shared_impl}(op);"


def _run_loops(structured: Structured, loops: Loops, backend: Backend) -> Iterator[str]:
    def run(formula: Formula) -> str:
        call = f"{loops.kind}<{loop_arguments(formula)}>(op)"
        real = f"at::{backend.namespace}::run_{call};"
        if formula.name not in _complex_formulas(structured, backend):
            return real
        return f"op.is_complex() ? at::{backend.namespace}::run_complex_{call} : {real}"

    if len(loops.formulas) == 1:
        yield f"    {run(loops.formulas[0])}"
        return
    meta = f"native::{structured.name}_meta"
    yield f"    switch (static_cast<{meta}::Formula>(op.formula())) {{"
    for formula in loops.formulas:
        yield f"      case {meta}::{formula.name}:"
        yield f"        {run(formula)}"
        yield "        break;"
    yield "    }"
