"""The operators as Python offers them: which names, where, and with which signatures.

This describes what python/bindings/signature.cpp accepts, for docstrings and stubs.
"""

import enum
import keyword
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..model import Forward, Function, Library
from ..schema import Argument, Form, Name, Schema, Type

_TYPES = {
    "Tensor": "Tensor",
    "Scalar": "Number",
    "int": "int",
    "SymInt": "int",
    "float": "float",
    "bool": "bool",
    "str": "str",
    "ScalarType": "dtype",
    "Layout": "layout",
    "Device": "device",
    "MemoryFormat": "memory_format",
    "Generator": "Generator",
}


class Place(enum.Enum):
    """The values are the enumerators of python/bindings/binding_table.h."""

    FUNCTION = "Function"
    METHOD = "Method"
    NN = "NN"
    LINALG = "Linalg"
    SPECIAL = "Special"
    FFT = "FFT"


_MODULES = {
    None: Place.FUNCTION,
    "nn": Place.NN,
    "linalg": Place.LINALG,
    "special": Place.SPECIAL,
    "fft": Place.FFT,
}


@dataclass(frozen=True)
class Parameter:
    name: str
    """With a leading `*` for sizes that are passed one by one."""

    types: tuple[str, ...]
    default: str | None = None
    is_keyword_only: bool = False


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...]
    returns: str


@dataclass(frozen=True)
class Binding:
    """One function or method."""

    place: Place
    name: str
    overloads: tuple[Schema, ...]
    inplace_overloads: tuple[Schema, ...]
    """What `inplace=True` calls."""

    def signatures(self) -> list[Signature]:
        """An out= overload is folded into the functional one that has the same inputs."""
        outs = {_inputs(s): s for s in self.overloads if s.form is Form.OUT}
        plain = [s for s in self.overloads if s.form is not Form.OUT]
        variants = (v for s in plain for v in self._variants(s, outs.get(_inputs(s))))
        return list(dict.fromkeys(variants))

    def _variants(self, schema: Schema, out: Schema | None) -> Iterator[Signature]:
        is_method = self.place is Place.METHOD
        arguments = [a for a in schema.inputs if not (is_method and a.name == "self")]
        front = [self._parameter(a) for a in arguments if not a.is_keyword_only]
        back = [self._parameter(a) for a in arguments if a.is_keyword_only]
        if self.inplace_overloads:
            front.append(Parameter("inplace", ("bool",), "False"))
        if out is not None:
            back.append(_out_parameter(out))
        if schema.options:
            back.append(Parameter("requires_grad", ("bool",), "False", is_keyword_only=True))
        yield Signature((*front, *back), _returns(schema))
        if len(front) == 1 and arguments[0].type.is_list and arguments[0].type.is_integer:
            yield Signature((Parameter(f"*{front[0].name}", ("int",)), *back), _returns(schema))

    def _parameter(self, argument: Argument) -> Parameter:
        types = _types(argument.type)
        if types == ("Tensor",) and self._takes_number(argument):
            types += ("Number",)
        if _default(argument) == "()" and not argument.type.is_optional:
            types += ("None",)
        name_of_self = "x" if self.overloads[0].name.startswith("linalg_") else "input"
        name = name_of_self if argument.name == "self" else argument.name
        name += "_" * keyword.iskeyword(name)
        return Parameter(name, types, _default(argument), argument.is_keyword_only)

    def _takes_number(self, argument: Argument) -> bool:
        is_arithmetic = any(
            a.name == "other" and a.type.base == "Scalar"
            for schema in self.overloads
            for a in schema.arguments
        )
        names = ("src",) * self.name.startswith("copy") + ("self", "other") * is_arithmetic
        return argument.name in names and not argument.type.is_written


def bindings(library: Library) -> list[Binding]:
    """Sorted by name. An out= form is offered only beside its functional one."""
    found: dict[tuple[str, Place], list[Schema]] = {}
    nn_inplace: dict[str, list[Schema]] = {}
    named = [(f, f) for f in library.functions] + [(s.function, s.target) for s in library.synonyms]
    for function, target in sorted(named, key=lambda pair: pair[0].schema.form is Form.OUT):
        schema = target.schema
        if schema.form is Form.INPLACE and function.python_module == "nn":
            nn_inplace.setdefault(function.schema.base_name, []).append(schema)
        if schema.form is Form.OUT and _only_wraps_a_number(target):
            continue
        for place in _places(function):
            key = (function.schema.name.removeprefix(f"{function.python_module}_"), place)
            present = found.get(key, [])
            if schema.form is not Form.OUT or _inputs(schema) in map(_inputs, present):
                found[key] = [*present, schema]
    return [
        Binding(place, name, tuple(schemas), tuple(nn_inplace.get(name, []) * (place is Place.NN)))
        for (name, place), schemas in sorted(found.items(), key=lambda item: item[0][0])
    ]


def _places(function: Function) -> Iterator[Place]:
    """An in-place form is a method only, and a name with a leading underscore is only in `ops`."""
    form = function.schema.form
    if function.schema.name.startswith("_") or function.family.namespace:
        return
    is_function = function.is_function and "function" not in function.python_hides
    if is_function and form is not Form.INPLACE:
        yield _MODULES[function.python_module]
    if function.is_method and "method" not in function.python_hides:
        yield Place.METHOD


def _only_wraps_a_number(function: Function) -> bool:
    """Such an out= form is stricter about its output than the one on tensors, which Python uses."""
    if not isinstance(function.body, Forward):
        return False
    ours = {a.name: a.type.base for a in function.schema.arguments}
    theirs = {a.name: a.type.base for a in function.body.target.arguments}
    return function.body.target.name == function.schema.name and (
        ours.get("other"),
        theirs.get("other"),
    ) == ("Scalar", "Tensor")


def _inputs(schema: Schema) -> tuple[Argument, ...]:
    return tuple(
        replace(a, type=replace(a.type, alias=None), default=None)
        for a in schema.inputs
        if a not in schema.options
    )


def _types(type_: Type) -> tuple[str, ...]:
    element = _TYPES[type_.base]
    types = [element, "str", "int"] if type_.base == "Device" else [element]
    if type_.is_list:
        sequence = f"Sequence[{element}{' | None' * type_.has_optional_elements}]"
        types = [element, sequence] if type_.list_size else [sequence]
    return (*types, "None") if type_.is_optional else tuple(types)


def _default(argument: Argument) -> str | None:
    if argument.default is None:
        return None
    value = argument.default.value
    return value.text if isinstance(value, Name) else repr(value)


def _out_parameter(schema: Schema) -> Parameter:
    types = [_types(a.type)[0] for a in schema.outs]
    type_ = types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"
    return Parameter("out", (type_, "None"), "None", is_keyword_only=True)


def _returns(schema: Schema) -> str:
    if len(schema.results) > 1 and all(r.name for r in schema.results) and schema.name[0] != "_":
        return f"return_types.{schema.name}"
    types = [
        "tuple[Tensor, ...]" if r.type.is_list else _TYPES[r.type.base] for r in schema.results
    ]
    return f"tuple[{', '.join(types)}]" if len(types) > 1 else "".join(types) or "None"


def parameter_list(signature: Signature) -> list[str]:
    """The parameters as Python writes them, with the `*` before the keyword-only ones."""
    parts = []
    has_star = False
    for parameter in signature.parameters:
        if parameter.is_keyword_only and not has_star:
            parts.append("*")
        has_star = has_star or parameter.is_keyword_only or parameter.name.startswith("*")
        default = f" = {parameter.default}" if parameter.default else ""
        parts.append(f"{parameter.name}: {' | '.join(parameter.types)}{default}")
    return parts
