"""The constant-initialised Operator of each overload: its schema as data, and its table."""

from collections.abc import Iterator

from .. import cpp_signatures, cpp_text, cpp_types
from ..model import Family, Function, Library, identifier
from ..schema import Argument, Result, Schema, Type
from ..structured import Structured
from . import structured_kernels

IDENTIFIERS_HEADER = "aten_mini/OperatorIds.h"

_TYPE_NAMES = {"int": "Int", "SymInt": "Int", "float": "Float", "bool": "Bool", "str": "String"}
_UNAVAILABLE = '\n    __attribute__((unavailable("the option ATEN_MINI_OPERATORS leaves it out")))'


def emit(library: Library) -> dict[str, str]:
    declarations = "\n".join(
        f"extern AT_API {_variable(f.schema)}{'' if library.builds(f) else _UNAVAILABLE};"
        for f in library.functions
    )
    return {
        header(library): cpp_text.header(
            ["aten_mini/dispatch/operator.h"],
            cpp_text.namespace(f"{library.cpp_namespace}::ops", [declarations]),
        ),
        "sources/library.cpp": _library_source(library),
    }


def header(library: Library) -> str:
    return f"{library.include_folder}/Operators.h"


def definitions(library: Library, family: Family) -> str:
    constants = _Constants()
    operators = [_operator(library, f, constants) for f in library.families[family]]
    aliases = "using Argument = at::SchemaArgument;\nusing Type = at::SchemaType;"
    private = cpp_text.namespace("", [aliases, "\n".join(constants.definitions)])
    return cpp_text.namespace("ops", [private, *operators])


class _Constants:
    """The constants that a file's schemas point to, each defined once."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._names: dict[tuple[str, str], str] = {}

    def value(self, hint: str, type_: str, initialiser: str) -> str:
        return self._define(hint, f"constexpr {type_} {{}}", f" = {initialiser};")

    def array(self, hint: str, type_: str, items: list[str]) -> str:
        if not items:
            return "{}"
        text = f" = {{{items[0]}}};"
        if len(items) > 1:
            text = " = {\n" + "".join(f"    {item},\n" for item in items) + "};"
        return self._define(hint, f"constexpr {type_} {{}}[]", text)

    def _define(self, hint: str, pattern: str, rest: str) -> str:
        if (pattern, rest) not in self._names:
            name = self._names[pattern, rest] = f"k{hint}{len(self._names)}"
            self.definitions.append(pattern.format(name) + rest)
        return self._names[pattern, rest]


def _variable(schema: Schema) -> str:
    return f"at::TypedOperator<{cpp_signatures.function_type(schema)}> {identifier(schema)}"


def _operator(library: Library, function: Function, constants: _Constants) -> str:
    schema, body = function.schema, function.body
    arguments = [_argument(function, a, constants) for a in schema.arguments]
    results = [_result(function, r) for r in schema.results]
    namespace, registered = library.registered(function)
    fields = [
        f'"{namespace}", "{registered.name}", "{schema.overload}"',
        cpp_types.string(f"{namespace}::{registered}"),
        constants.array("Arguments", "Argument", arguments),
        constants.array("Results", "at::SchemaResult", results),
    ]
    kind, out_form = "Composite" if function.is_composite else "Primitive", "nullptr"
    preparer = ""
    if isinstance(body, Structured):
        kind = "Structured"
        if body.out == schema:
            preparer = f", &{structured_kernels.preparer_name(body)}"
        else:
            out_form = f"&{identifier(body.out)}"
    keys = ", ".join(f"at::DispatchKey::{key}" for key in _keys(library, function))
    return "\n".join(
        [
            f"constinit {_variable(schema)}(",
            cpp_text.wrap("{", fields, "},", 4),
            cpp_text.wrap("{", list(_traits(library, function)), "},", 4),
            f"    at::Operator::Kind::{kind}, {out_form}, &kernels::{identifier(schema)},",
            f"    {{{keys}}}{preparer});",
        ]
    )


def _traits(library: Library, function: Function) -> Iterator[str]:
    traits = function.traits
    yield f"at::OpId::{identifier(function.schema) if library.is_builtin else 'Other'}"
    formula = "Other" if traits.formulas else "None"
    if library.is_builtin and len(traits.formulas) == 1:
        formula = traits.formulas[0]
    yield f"at::FormulaId::{formula}"
    yield f"at::CanFail::{traits.can_fail if library.is_builtin else 'OnValues'}"
    yield from (str(flag).lower() for flag in (traits.is_random, traits.shape_depends_on_values))


def _result(function: Function, result: Result) -> str:
    schema = function.schema
    returned = schema.returned_argument(result)
    index = schema.arguments.index(returned) if returned else -1
    fields = [f'"{result.name}"', _type(result.type), str(index)]
    if aliased := function.aliased_argument(result):
        fields += [str(schema.arguments.index(aliased)), "false" if function.may_alias else "true"]
    return f"{{{', '.join(fields)}}}"


def _keys(library: Library, function: Function) -> Iterator[str]:
    yield from (b.key for b in library.backends if function.has_kernel(b))
    if function.serves_any_device:
        yield "Composite"


def _type(type_: Type) -> str:
    name = _TYPE_NAMES.get(type_.base, type_.base)
    return f"Type::{'Optional' * type_.has_optional_elements}{name}{'List' * type_.is_list}"


def _argument(function: Function, argument: Argument, constants: _Constants) -> str:
    type_ = argument.type
    marks = {
        "kOptional": type_.is_optional,
        "kKeywordOnly": argument.is_keyword_only,
        "kWritten": type_.is_written,
        "kMarksTraining": argument.name in function.training_if,
    }
    flags = " | ".join(f"Argument::{flag}" for flag, is_set in marks.items() if is_set)
    fields = [f'"{argument.name}"', _type(type_), flags or "0", str(type_.list_size or 0)]
    if argument.default:
        fields.append(f"&{_default(argument, constants)}")
    while fields[-1] == "0":
        fields.pop()
    return f"{{{', '.join(fields)}}}"


def _default(argument: Argument, constants: _Constants) -> str:
    assert argument.default is not None
    type_, value = argument.type, argument.default.value
    if type_.base in ("Tensor", "Generator"):
        return f"at::detail::kNo{type_.base}.value"
    initialiser = cpp_types.literal(value, type_)
    if type_.is_list and value is not None and value != ():
        element = Type(type_.base)
        items = [cpp_types.literal(item, element) for item in cpp_types.list_items(value, type_)]
        array = constants.array("Items", cpp_types.value_type(element), items)
        initialiser = f"{cpp_types.value_type(Type(type_.base, is_list=True))}({array})"
    return constants.value("Default", cpp_types.value_type(type_), initialiser)


def _library_source(library: Library) -> str:
    def place(function: Function) -> tuple[str, str]:
        namespace, schema = library.registered(function)
        return namespace, schema.name

    by_name = sorted(library.built.functions, key=place)
    entries = "".join(f"    &ops::{identifier(f.schema)},\n" for f in by_name)
    table = f"constexpr const at::Operator* kOperators[] = {{\n{entries}}};"
    origin = cpp_types.string(library.origin)
    constants = _Constants()
    pairs = library.built.synonym_names.items()
    rows = [f'{{"{library.namespace}", "{name}", "{target}"}}' for name, target in pairs]
    synonyms = constants.array("Synonyms", "at::Synonym", rows)
    fields = f"{origin}, kOperators, {synonyms}"
    variable = f"constinit const at::OperatorLibrary library = {{{fields}}};"
    blocks = [cpp_text.namespace("", [table, *constants.definitions]), f"extern {variable}"]
    if not library.is_builtin:
        blocks.append(
            cpp_text.namespace("", ["const at::detail::LibraryRegistration registration(library);"])
        )
    return cpp_text.source(
        [header(library), "aten_mini/dispatch/registry.h"],
        cpp_text.namespace(f"{library.cpp_namespace}::detail", blocks),
    )
