"""One operator entry of the YAML, read and checked on its own."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from . import cpp_types, derive
from .backends import BACKENDS
from .errors import Location, located, require
from .model import ANY_DEVICE, COMPOSITE, Family, HandWritten, Traits
from .schema import ENUM_DEFAULTS, Schema
from .schema_parser import parse_precomputed, parse_schema
from .structured import (
    BASE_CLASSES,
    ELEMENT_BASE,
    ITERATOR,
    ComplexSupport,
    Element,
    Formula,
    Loops,
    Precomputed,
    Structured,
    class_prefix,
)
from .yaml_source import Node

_GENERIC_IMPLS = ("pointwise", "reduction", "element", "shared_impl")
# The keys that say what kind of entry it is, each with the keys that only that kind may have.
_KINDS = {
    "structured": ("structured_inherits", "precomputed", "complex", *_GENERIC_IMPLS),
    "structured_delegate": (),
    "alias_of": ("bind",),
}
_KEYS = (
    "func",
    *_KINDS,
    *(key for keys in _KINDS.values() for key in keys),
    "dispatch",
    "autogen",
    "casts_output",
    "copy_of",
    "may_alias",
    "can_fail",
    "shape_depends_on_values",
    "training_if",
    "needs",
    "default_dtype",
    "variants",
    "python_module",
    "python_hides",
    "manual_cpp_binding",
    "cpp_no_default_args",
)
_DERIVATIONS = {
    "functional": derive.functional,
    "factory": derive.factory,
    "inplace": derive.inplace,
    "out": derive.out,
    "copy": derive.view_copy,
}
_DTYPE_SETS = ("all", "numeric", "floating", "integral", "integer", "bool")
_FORMULA_KEYS = ("formula", "dtypes", "formulas")
_POINTWISE_KEYS = (*_FORMULA_KEYS, "promotion", "predicate", "casts_output", "shortcut", "meta")


@dataclass(frozen=True)
class Entry:
    schema: Schema
    family: Family
    location: Location
    fields: Mapping[str, Node]
    body: Structured | HandWritten | None
    """None if the entry refers to another, by `structured_delegate` or `alias_of`."""

    derived: Mapping[str, Schema]
    """What `autogen` asks for, by its word."""

    def flag(self, key: str, default: bool = False) -> bool:
        return _flag(self.fields, key, default)

    @property
    def traits(self) -> Traits:
        """Those of an entry that has a body."""
        loops = self.body.loops if isinstance(self.body, Structured) else None
        can_fail = self.fields.get("can_fail")
        return Traits(
            tuple(f.name for f in loops.formulas) if loops and loops.kind == "pointwise" else (),
            f"On{can_fail.choice(('values', 'integers')).capitalize()}" if can_fail else "Never",
            any(a.type.base == "Generator" for a in self.schema.arguments),
            self.flag("shape_depends_on_values"),
        )


def read_entry(node: Node, family: Family) -> Entry:
    name = re.sub(r"\s", "", node.peek("func").partition("(")[0])
    location = Location(node.location.file, node.location.line, name)
    with located(location):
        fields = node.mapping(_KEYS)
        require("func" in fields, "an entry needs the key 'func', 'synonym' or 'family'")
        with located(fields["func"].location):
            schema = parse_schema(fields["func"].text())
        require(not cpp_types.is_keyword(schema.name), "its name is a keyword of C++")
        require(
            not family.namespace or schema.name.startswith(f"{family.namespace}_"),
            f"its name must start with '{family.namespace}_', the namespace of its family",
        )
        if "structured" in fields and not fields["structured"].flag():
            del fields["structured"]
        body = _read_body(schema, fields)
        require(
            not (isinstance(body, Structured) and body.formulas) or family.formulas_header,
            "its formula needs a header: put '- family: NAME' with 'formulas: HEADER' above it",
        )
        return Entry(schema, family, location, fields, body, _read_autogen(schema, fields))


def read_family(node: Node) -> Family:
    fields = node.mapping(("family", "formulas", "namespace"))
    header = fields["formulas"].text() if "formulas" in fields else None
    if header and not re.fullmatch(r"[A-Za-z0-9_./+-]+", header):
        raise fields["formulas"].error(f"'formulas' must be an include path, got '{header}'")
    namespace = fields["namespace"].identifier() if "namespace" in fields else None
    return Family(fields["family"].identifier(), header, namespace)


def _flag(fields: Mapping[str, Node], key: str, default: bool = False) -> bool:
    return fields[key].flag() if key in fields else default


def _at_most_one(fields: Mapping[str, Node], *keys: str) -> str | None:
    given = [key for key in keys if key in fields]
    if len(given) > 1:
        raise fields[given[1]].error(f"'{given[1]}' cannot stand beside '{given[0]}'")
    return given[0] if given else None


def _read_body(schema: Schema, fields: Mapping[str, Node]) -> Structured | HandWritten | None:
    kind = _at_most_one(fields, *_KINDS)
    for owner, keys in _KINDS.items():
        for key in keys:
            if key in fields and kind != owner:
                raise fields[key].error(f"'{key}' needs '{owner}'")
    if kind == "structured":
        return _read_structured(schema, fields)
    if kind is not None:
        for key in ("dispatch", "can_fail", "shape_depends_on_values"):
            _at_most_one(fields, kind, key)
        return None
    if "dispatch" not in fields:
        return HandWritten({COMPOSITE: schema.name + "_out" * bool(schema.outs)})
    functions = fields["dispatch"].mapping((*BACKENDS, COMPOSITE, ANY_DEVICE))
    require(functions, "'dispatch' names no kernel")
    return HandWritten({key: node.identifier() for key, node in functions.items()})


def _read_structured(schema: Schema, fields: Mapping[str, Node]) -> Structured:
    impls = fields["dispatch"].mapping(BACKENDS) if "dispatch" in fields else {}
    for key, node in impls.items():
        if not BACKENDS[key].has_impls:
            raise node.error(f"a structured operator's {key} kernel is its meta function")
    classes = {key: node.identifier() for key, node in impls.items()}
    generic = _at_most_one(fields, *_GENERIC_IMPLS)
    _at_most_one(fields, "element", "structured_inherits")
    loops = _read_loops(generic, fields[generic]) if generic in ("pointwise", "reduction") else None
    element = None
    base_class = ITERATOR if loops else "MetaBase"
    if generic == "element":
        rest = [b for key, b in BACKENDS.items() if b.has_impls and key not in classes]
        classes |= {b.key: f"{class_prefix(schema)}_{b.namespace}" for b in rest}
        element = _read_element(fields[generic], frozenset(b.key for b in rest))
        base_class = ELEMENT_BASE
    if "structured_inherits" in fields:
        base_class = fields["structured_inherits"].choice(
            [b for b in BASE_CLASSES if b != ELEMENT_BASE and ("Iterator" in b or not loops)]
        )
    precomputed = []
    for item in fields["precomputed"].items() if "precomputed" in fields else ():
        with located(item.location):
            precomputed.append(Precomputed(*parse_precomputed(item.text())))
    return Structured(
        schema,
        base_class,
        tuple(precomputed),
        classes,
        loops,
        element,
        fields["shared_impl"].identifier() if generic == "shared_impl" else None,
        _read_complex(fields["complex"], loops) if "complex" in fields else None,
    )


def _read_complex(node: Node, loops: Loops | None) -> ComplexSupport:
    names = tuple(formula.name for formula in loops.formulas) if loops else ()
    if len(names) > 1:
        return ComplexSupport(tuple(node.words(names)))
    valid = ("True", "real_result") if loops and loops.kind == "pointwise" else ("True",)
    return ComplexSupport(names, node.choice(valid) == "real_result")


def _read_element(node: Node, keys: frozenset[str]) -> Element:
    fields = node.mapping(("formula", "dtypes", "meta"))
    if "formula" not in fields or "dtypes" not in fields:
        raise node.error("'element' needs 'formula' and 'dtypes'")
    dtypes = fields["dtypes"].choice(_DTYPE_SETS).capitalize()
    is_manual = "meta" in fields and fields["meta"].choice(("generated", "manual")) == "manual"
    return Element(Formula(fields["formula"].identifier(), dtypes), not is_manual, keys)


def _read_loops(kind: str, node: Node) -> Loops:
    fields = node.mapping(_POINTWISE_KEYS if kind == "pointwise" else _FORMULA_KEYS)
    _at_most_one(fields, "formulas", "formula")
    _at_most_one(fields, "formulas", "dtypes")
    _at_most_one(fields, "formulas", "shortcut")
    if "formulas" in fields:
        sets = fields["formulas"].mapping()
    elif "formula" in fields and "dtypes" in fields:
        sets = {fields["formula"].identifier(): fields["dtypes"]}
    else:
        sets = {}
    if not sets:
        raise node.error(f"'{kind}' needs 'formula' and 'dtypes', or 'formulas'")

    def choice(key: str, *valid: str) -> str:
        return fields[key].choice(valid) if key in fields else valid[0]

    is_manual = choice("meta", "generated", "manual") == "manual" or "formulas" in fields
    has_generated_meta = kind == "pointwise" and not is_manual
    return Loops(
        kind,
        tuple(Formula(name, n.choice(_DTYPE_SETS).capitalize()) for name, n in sets.items()),
        has_generated_meta=has_generated_meta,
        has_shortcut=_flag(fields, "shortcut", default=has_generated_meta),
        promotion=choice("promotion", "common", "float", "none").capitalize(),
        is_predicate=_flag(fields, "predicate"),
        casts_output=_flag(fields, "casts_output", default=True),
    )


def _read_autogen(schema: Schema, fields: Mapping[str, Node]) -> dict[str, Schema]:
    """A list of words, or a mapping from each to the overload's name, where `default` is none."""
    node = fields.get("autogen")
    overloads: dict[str, str | None] = {}
    if node and node.is_mapping:
        for word, value in node.mapping(_DERIVATIONS).items():
            overloads[word] = "" if value.text() == "default" else value.identifier()
    elif node:
        overloads = dict.fromkeys(node.words(_DERIVATIONS))
    if "casts_output" in fields and "alias_of" not in fields and "out" not in overloads:
        raise fields["casts_output"].error("'casts_output' needs 'alias_of', or 'out' in 'autogen'")
    for key, word in (("copy_of", "copy"), ("default_dtype", "factory")):
        if key in fields and word not in overloads:
            raise fields[key].error(f"'{key}' needs '{word}' in 'autogen'")
    with located((node or fields["func"]).location):
        derived = {word: _DERIVATIONS[word](schema, name) for word, name in overloads.items()}
    if "default_dtype" in fields:
        dtype = fields["default_dtype"].choice(ENUM_DEFAULTS["ScalarType"])
        derived["factory"] = derive.with_default_dtype(derived["factory"], dtype)
    return derived
