"""Expands a line `{synonym: clip, of: clamp}` to the overloads that it stands for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from . import cpp_types, derive
from .errors import located, require, unknown
from .model import PREFIXED_MODULES, Function, Synonym
from .schema import Form
from .yaml_source import Node


def read_synonyms(nodes: Sequence[Node], functions: Sequence[Function]) -> Iterator[Synonym]:
    overloads: dict[str, list[Function]] = {}
    for function in functions:
        overloads.setdefault(function.schema.base_name, []).append(function)
    taken = set(overloads)
    for node in nodes:
        with located(replace(node.location, operator=node.peek("synonym"))):
            fields = node.mapping(("synonym", "of"))
            require("of" in fields, "a synonym needs the key 'of'")
            name, target = fields["synonym"].identifier(), fields["of"].identifier()
            require(not cpp_types.is_keyword(name), "its name is a keyword of C++")
            require(name not in taken, f"{name} is already declared")
            require(target in overloads, unknown("operator", target, overloads))
            taken.add(name)
            renamed = [(_renamed(function, name), function) for function in overloads[target]]
        yield from (Synonym(ours, theirs) for ours, theirs in renamed if ours)


def _renamed(target: Function, name: str) -> Function | None:
    """PyTorch offers `__xor__` only as a method, and a name with a prefix only as a function."""
    is_inplace = target.schema.form is Form.INPLACE
    schema = replace(target.schema, name=derive.inplace_name(name) if is_inplace else name)
    prefix = name.partition("_")[0]
    if name.startswith("__"):
        return replace(target, schema=schema, is_function=False) if target.is_method else None
    if prefix and prefix not in PREFIXED_MODULES:
        return replace(target, schema=schema)
    if is_inplace:
        return None
    return replace(target, schema=schema, is_method=False, python_module=prefix or None)
