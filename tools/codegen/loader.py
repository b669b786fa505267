"""Reads the YAML into a Library: resolves what entries say of one another, and expands them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from . import derive
from .backends import BACKENDS
from .entry import Entry, read_entry, read_family
from .errors import InputError, located, require, unknown
from .model import (
    PREFIXED_MODULES,
    Body,
    CopyOfResults,
    Family,
    Forward,
    Function,
    InplaceView,
    Library,
    Traits,
)
from .schema import Argument, Form, Literal, Name, Schema, Type
from .schema_parser import parse_literal
from .structured import Structured
from .synonyms import read_synonyms
from .yaml_source import Node, read_entries


def load_library(path: Path, namespace: str = "aten", keys: Sequence[str] = ("CPU",)) -> Library:
    """`path` is a file or a folder of them. `keys` names the backends that this build has."""
    files = sorted(path.glob("*.yaml")) if path.is_dir() else [path]
    nodes = [node for file in files for node in read_entries(file)]
    synonyms = [node for node in nodes if node.has("synonym")]
    always = [node for node in nodes if node.has("always_needed")]
    entries = _read([node for node in nodes if node not in (*synonyms, *always)])
    require(entries, f"{path} declares no operator")
    resolver = _Resolver(entries)
    names = {s.base_name for entry in entries for s in (entry.schema, *entry.derived.values())}
    functions: list[Function] = []
    for entry in entries:
        with located(entry.location):
            needs = entry.fields["needs"].words(names) if "needs" in entry.fields else ()
            for schema, body, family in resolver.expand(entry):
                traits = resolver.origin(entry).traits
                function = _function(entry, schema, body, family, traits)
                functions.append(replace(function, needs=frozenset(needs)))
            require(
                namespace == "aten" or not any(f.is_method for f in functions),
                "only a built-in operator can be a method of Tensor",
            )
    backends = tuple(b for b in BACKENDS.values() if b.key in keys or not b.has_impls)
    lists = [node.mapping(["always_needed"])["always_needed"].words(names) for node in always]
    return Library(
        namespace,
        path.name,
        tuple(functions),
        backends,
        tuple(read_synonyms(synonyms, functions)),
        frozenset().union(*lists),
    )


def _read(nodes: list[Node]) -> list[Entry]:
    family = Family("operators")
    seen: set[str] = set()
    entries = []
    for node in nodes:
        if node.has("family"):
            family = read_family(node)
            if family.name in seen:
                raise node.error(f"the family '{family.name}' is declared twice")
        else:
            entries.append(read_entry(node, family))
        seen.add(family.name)
    return entries


def _function(entry: Entry, schema: Schema, body: Body, family: Family, traits: Traits) -> Function:
    fields = entry.fields
    variants = fields["variants"].words(("function", "method")) if "variants" in fields else None
    # Tensor has no methods for out= forms, nor for the copies of views.
    is_free = schema.form is Form.OUT or schema.base_name != entry.schema.base_name
    module = fields.get("python_module")
    # It is about the entry's own name, and not that of an in-place form or a view's copy.
    hidden = fields.get("python_hides") if schema.name == entry.schema.name else None
    no_defaults = fields.get("cpp_no_default_args")
    names = [a.name for a in entry.schema.arguments]
    aliased = fields.get("may_alias") if schema is entry.schema else None
    training = fields.get("training_if")
    tensors = [a.name for a in schema.arguments if a.type.is_tensor and not a.type.is_written]
    return Function(
        schema,
        body,
        family,
        entry.location,
        traits,
        is_function=is_free or variants is None or "function" in variants,
        is_method=not is_free and variants is not None and "method" in variants,
        python_module=module.choice(("nn", *PREFIXED_MODULES)) if module else None,
        python_hides=frozenset(hidden.words(("function", "method")) if hidden else ()),
        manual_cpp_binding=schema is entry.schema and entry.flag("manual_cpp_binding"),
        cpp_no_default_args=frozenset(no_defaults.words(names) if no_defaults else ()),
        may_alias=aliased.choice(tensors) if aliased else None,
        training_if=frozenset(training.words(names) if training else ()),
    )


class _Resolver:
    def __init__(self, entries: list[Entry]) -> None:
        self._entries: dict[str, Entry] = {}
        self._schemas: dict[str, Schema] = {}
        for entry in entries:
            for schema in (entry.schema, *entry.derived.values()):
                if schema.full_name in self._schemas:
                    first = self._entries[schema.full_name].location
                    cause = f"{schema.full_name} is already declared on line {first.line}"
                    if first.file != entry.location.file:
                        cause += f" of {first.file}"
                    raise InputError(cause, entry.location)
                self._entries[schema.full_name] = entry
                self._schemas[schema.full_name] = schema

    def expand(self, entry: Entry) -> Iterator[tuple[Schema, Body, Family]]:
        """The entry's own function, and those that it generates."""
        body = self._body(entry)
        yield entry.schema, body, entry.family
        for word, schema in entry.derived.items():
            if word == "copy":
                source = entry.fields.get("copy_of")
                copied = CopyOfResults(self._schema(source) if source else entry.schema)
                family = Family(f"{entry.family.name}_copy")
                yield schema, copied, family
                yield derive.out(schema, None), copied, family
            elif word == "out":
                yield schema, CopyOfResults(entry.schema, entry.flag("casts_output")), entry.family
            elif entry.schema.is_view:
                yield schema, InplaceView(entry.schema), entry.family
            elif isinstance(body, Forward):
                yield schema, self._forward(entry, schema), entry.family
            else:
                require(
                    isinstance(body, Structured),
                    f"the {word} form can be generated only for a structured operator or an alias",
                )
                yield schema, body, entry.family

    def _body(self, entry: Entry) -> Body:
        if entry.body is not None:
            return entry.body
        if "alias_of" in entry.fields:
            return self._forward(entry, entry.schema)
        node = entry.fields["structured_delegate"]
        target = self._entries[self._schema(node).full_name]
        if not isinstance(target.body, Structured) or target.schema.full_name != node.text():
            raise node.error(f"{node.text()} is not marked 'structured: True'")
        if target.family != entry.family:
            raise node.error(f"{node.text()} is in another family, '{target.family.name}'")
        target.body.check_form(entry.schema)
        return target.body

    def _schema(self, node: Node) -> Schema:
        if node.text() not in self._schemas:
            raise node.error(unknown("operator", node.text(), self._schemas))
        return self._schemas[node.text()]

    def _forward(self, entry: Entry, schema: Schema) -> Forward:
        """Each form of an alias calls the same form of its target."""
        node = entry.fields["alias_of"]
        target = self._same_form(self._schema(node), schema, node)
        if [_plain(r.type) for r in target.results] != [_plain(r.type) for r in schema.results]:
            raise node.error(f"{target.full_name} returns something else")
        bound = {}
        if "bind" in entry.fields:
            bound = entry.fields["bind"].mapping([a.name for a in self._schema(node).inputs])
        sources = (*(_source(a, schema, bound.get(a.name)) for a in target.inputs), *schema.outs)
        for argument in schema.inputs:
            if argument not in sources and argument.type.is_tensor:
                raise node.error(f"{target.full_name} is not given the argument '{argument.name}'")
        return Forward(target, sources, entry.flag("casts_output", default=True))

    def _same_form(self, named: Schema, schema: Schema, node: Node) -> Schema:
        owner = self._entries[named.full_name]
        delegates = [
            e.schema
            for e in self._entries.values()
            if "structured_delegate" in e.fields
            and e.fields["structured_delegate"].text() == owner.schema.full_name
        ]
        for candidate in (named, owner.schema, *owner.derived.values(), *delegates):
            if candidate.form is schema.form:
                return candidate
        raise node.error(f"{named.full_name} has no {schema.form.value} form")

    def origin(self, entry: Entry) -> Entry:
        """The entry with a body that this one leads to, through aliases and delegates."""
        current = entry
        for _ in self._entries:
            if current.body is not None:
                return current
            node = current.fields.get("alias_of") or current.fields["structured_delegate"]
            current = self._entries[self._schema(node).full_name]
        raise InputError("the aliases form a cycle")


def _plain(type_: Type) -> Type:
    return replace(type_, alias=None)


def _source(wanted: Argument, schema: Schema, bound: Node | None) -> Argument | Literal:
    """What an alias passes for `wanted`: what `bind` says, its namesake, or else its default."""
    ours = {a.name: a for a in schema.inputs}
    if bound is None:
        source = ours.get(wanted.name, wanted.default)
        if source is None:
            raise InputError(f"nothing gives the target its argument '{wanted.name}'; use 'bind'")
        return source
    with located(bound.location):
        literal = parse_literal(bound.text())
        if isinstance(literal.value, Name) and literal.value.text in ours:
            return ours[literal.value.text]
        require(
            literal.suits(wanted.type),
            f"'{literal.text}' is neither an argument nor a value of type {wanted.type}",
        )
        return literal
