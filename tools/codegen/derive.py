"""The schemas that `autogen` derives from an entry's. `overload` is None for the usual one."""

from dataclasses import replace

from .errors import require
from .schema import TENSOR_OPTIONS, Alias, Argument, Form, Literal, Name, Result, Schema, Type

_OPTIONS = tuple(
    Argument(name, Type(type_.rstrip("?"), is_optional=True), Literal(None, "None"), True)
    for name, type_ in TENSOR_OPTIONS
)


def functional(out: Schema, overload: str | None) -> Schema:
    require(out.form is Form.OUT, "a functional form is derived from an out= entry")
    require(out.results, "a functional form cannot be derived from a list output")
    results = tuple(Result(Type("Tensor"), r.name) for r in out.results)
    return Schema(
        out.name, _without_out(out) if overload is None else overload, out.inputs, results
    )


def factory(out: Schema, overload: str | None) -> Schema:
    """The functional form with a dtype and a device in the place of the output."""
    plain = functional(out, overload)
    front = tuple(a for a in plain.arguments if not a.is_keyword_only or a.type.base == "Generator")
    back = tuple(a for a in plain.arguments if a not in front)
    return replace(plain, arguments=(*front, *_OPTIONS, *back))


def with_default_dtype(schema: Schema, dtype: str) -> Schema:
    changed = replace(_OPTIONS[0], default=Literal(Name(dtype), dtype))
    arguments = tuple(changed if a == _OPTIONS[0] else a for a in schema.arguments)
    return replace(schema, arguments=arguments)


def inplace(source: Schema, overload: str | None) -> Schema:
    require(
        source.form is Form.OUT or source.is_view,
        "an in-place form is derived from an out= entry or a view",
    )
    require(
        source.inputs
        and replace(source.inputs[0].type, alias=None) == Type("Tensor")
        and len(source.results) == 1
        and not source.results[0].type.is_list,
        "an in-place form needs a Tensor as its first argument, and one result",
    )
    written = Type("Tensor", Alias("a", is_write=True))
    arguments = (replace(source.inputs[0], type=written), *source.inputs[1:])
    overload = _without_out(source) if overload is None else overload
    return Schema(inplace_name(source.name), overload, arguments, (Result(written),))


def inplace_name(name: str) -> str:
    return f"__i{name[2:]}" if name.startswith("__") else f"{name}_"


def out(source: Schema, overload: str | None) -> Schema:
    require(
        source.form is Form.FUNCTIONAL
        and not source.is_view
        and source.results
        and all(r.type.is_tensor for r in source.results),
        "an out= form is derived from a functional entry that returns new Tensors",
    )
    several = len(source.results) > 1
    outs = tuple(
        Argument(
            (result.name or f"out{i}") if several else "out",
            replace(result.type, alias=Alias(chr(ord("a") + i), is_write=True)),
            is_keyword_only=True,
        )
        for i, result in enumerate(source.results)
    )
    inputs = tuple(a for a in source.arguments if a not in source.options)
    results = (
        ()
        if outs[0].type.is_list
        else tuple(Result(a.type, r.name) for a, r in zip(outs, source.results, strict=True))
    )
    if overload is None:
        overload = f"{source.overload}_out" if source.overload else "out"
    return Schema(source.name, overload, (*inputs, *outs), results)


def view_copy(view: Schema, overload: str | None) -> Schema:
    require(view.is_view, "a copy is derived from a view")
    return Schema(
        f"{view.name}_copy",
        view.overload if overload is None else overload,
        tuple(replace(a, type=replace(a.type, alias=None)) for a in view.arguments),
        tuple(replace(r, type=replace(r.type, alias=None)) for r in view.results),
    )


def _without_out(schema: Schema) -> str:
    if schema.overload in (a.name for a in schema.outs):
        return ""
    return "_".join(word for word in schema.overload.split("_") if word != "out")
