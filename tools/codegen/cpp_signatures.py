"""The C++ calling conventions of an operator.

A *kernel* takes a Backend and then the schema's arguments, one for one. The *public* functions
follow ATen: `_out` takes outputs first and `_outf` last, a factory takes a TensorOptions or its
four parts, and a method leaves out `self`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from . import cpp_types
from .model import Function, identifier
from .schema import Argument, Form, Name, Schema

_OPTION_GETTERS = ("dtype_opt", "layout_opt", "device_opt", "pinned_memory_opt")


@dataclass(frozen=True)
class Parameter:
    type: str
    name: str
    default: str | None = None


BACKEND = Parameter("at::Backend", "backend")


@dataclass(frozen=True)
class Signature:
    returns: str
    name: str
    parameters: tuple[Parameter, ...]
    arguments: tuple[str, ...] = ()
    """An expression in the parameters for each argument of the schema."""

    def parameter_list(self, defaults: bool) -> list[str]:
        return [
            f"{p.type} {p.name}" + (f" = {p.default}" if defaults and p.default else "")
            for p in self.parameters
        ]

    def with_backend(self) -> "Signature":
        return replace(self, parameters=(BACKEND, *self.parameters))


def kernel(schema: Schema) -> Signature:
    parameters = tuple(_parameter(a) for a in schema.arguments)
    names = tuple(p.name for p in parameters)
    return Signature(
        cpp_types.return_type(schema), identifier(schema), (BACKEND, *parameters), names
    )


def function_type(schema: Schema) -> str:
    """The argument of the operator's TypedOperator."""
    types = ", ".join(cpp_types.parameter_type(a.type) for a in schema.arguments)
    return f"{cpp_types.return_type(schema)}({types})"


def native(schema: Schema, name: str) -> Signature:
    """A hand-written kernel: the schema's order, with packed options."""
    packed = _public(schema, name, schema.arguments, packs=True, without_defaults=None)
    options = f"at::TensorOptions({', '.join(cpp_types.names(schema.options))})"
    arguments = tuple(options if p.name == "options" else p.name for p in packed.parameters)
    return replace(packed, arguments=arguments)


def functions(function: Function) -> Iterator[Signature]:
    schema, hidden = function.schema, function.cpp_no_default_args
    if schema.form is Form.OUT:
        yield _public(schema, f"{schema.name}_out", (*schema.outs, *schema.inputs), True, hidden)
        yield _public(schema, f"{schema.name}_outf", schema.arguments, False, None)
        return
    yield _public(schema, schema.name, schema.arguments, True, hidden)
    if schema.options:
        yield _public(schema, schema.name, schema.arguments, False, None)


def methods(function: Function) -> Iterator[Signature]:
    """Const methods, as in ATen: a const handle does not make the elements const."""
    is_written = any(a.name == "self" and a.type.is_written for a in function.schema.arguments)
    this = "const_cast<at::Tensor&>(*this)" if is_written else "*this"
    for signature in functions(function):
        yield replace(
            signature,
            parameters=tuple(p for p in signature.parameters if p.name != "self"),
            arguments=tuple(this if a == "self" else a for a in signature.arguments),
        )


def dispatch_keys(schema: Schema, arguments: Sequence[str]) -> str:
    """The key set of a call with these expressions."""
    keyed = [
        expression
        for argument, expression in zip(schema.arguments, arguments, strict=True)
        if argument.type.base in ("Tensor", "Generator", "Device")
    ]
    return f"at::DispatchKeySet({', '.join(keyed)})"


def _parameter(argument: Argument) -> Parameter:
    return Parameter(cpp_types.parameter_type(argument.type), cpp_types.name(argument))


def _public(
    schema: Schema,
    name: str,
    order: Sequence[Argument],
    packs: bool,
    without_defaults: frozenset[str] | None,
) -> Signature:
    """`without_defaults` names arguments that lose their defaults; None stands for all."""
    options = schema.options if packs else ()
    parameters: list[Parameter] = []
    # C++ has defaults only for a run of parameters at the end.
    has_default = True
    for argument in reversed([a for a in order if a not in options[1:]]):
        default = argument.default
        has_default &= without_defaults is not None and argument.name not in without_defaults
        if argument in options:
            parameter = Parameter("at::TensorOptions", "options", "{}")
            if default and isinstance(default.value, Name):
                parameter = replace(
                    parameter, default=cpp_types.literal(default.value, argument.type)
                )
        else:
            text = cpp_types.literal(default.value, argument.type) if default else None
            parameter = replace(_parameter(argument), default=text)
        has_default &= parameter.default is not None
        parameters.insert(0, parameter if has_default else replace(parameter, default=None))
    getters = dict(zip(options, _OPTION_GETTERS, strict=False))
    arguments = tuple(
        f"options.{getters[a]}()" if a in getters else cpp_types.name(a) for a in schema.arguments
    )
    return Signature(cpp_types.return_type(schema), name, tuple(parameters), arguments)
