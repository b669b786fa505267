"""How a schema's types, names and values are spelled in C++."""

from .schema import ENUM_DEFAULTS, Argument, Name, Schema, Type, Value

_VALUE_TYPES = {
    "Tensor": "at::Tensor",
    "Scalar": "at::Scalar",
    "int": "int64_t",
    "SymInt": "int64_t",
    "float": "double",
    "bool": "bool",
    "str": "std::string_view",
}

# Those that could pass for a name.
_KEYWORDS = frozenset(
    """alignas alignof and asm auto bitand bitor bool break case catch char class compl concept
    const continue default delete do double else enum explicit export extern false float for friend
    goto if inline int long mutable namespace new noexcept not nullptr operator or private protected
    public register requires return short signed sizeof static struct switch template this throw
    true try typedef typeid typename union unsigned using virtual void volatile while xor""".split()  # noqa: SIM905
)
_GENERATED_LOCALS = (
    "backend",
    "device_key",
    "guard",
    "op",
    "options",
    "outputs",
    "precomputed",
    "prepared",
)


def is_keyword(word: str) -> bool:
    return word in _KEYWORDS


def name(argument: Argument) -> str:
    is_taken = is_keyword(argument.name) or argument.name in _GENERATED_LOCALS
    return argument.name + "_" * is_taken


def names(arguments: tuple[Argument, ...]) -> list[str]:
    return [name(a) for a in arguments]


def value_type(type_: Type) -> str:
    """The type of a value, as aten_mini/dispatch/schema.h lists it."""
    element = _VALUE_TYPES.get(type_.base, f"at::{type_.base}")
    if not type_.is_list:
        return f"std::optional<{element}>" if type_.is_optional else element
    if type_.has_optional_elements:
        return f"at::ArrayRef<std::optional<{element}>>"
    if type_.is_tensor:
        return "at::TensorList"
    prefix = "at::Optional" if type_.is_optional else "at::"
    return f"{prefix}IntArrayRef" if type_.is_integer else f"{prefix}ArrayRef<{element}>"


def parameter_type(type_: Type) -> str:
    if type_.is_list or type_.base not in ("Tensor", "Scalar", "Generator"):
        return value_type(type_)
    return f"{value_type(type_)}&" if type_.is_written else f"const {value_type(type_)}&"


def structured_type(type_: Type) -> str:
    """The type of a parameter of meta and impl, where an absent tensor is an undefined one."""
    if not type_.is_tensor or type_.has_optional_elements:
        return parameter_type(type_)
    return "at::TensorBaseList" if type_.is_list else "const at::TensorBase&"


def return_type(schema: Schema) -> str:
    types = [
        "std::vector<at::Tensor>"
        if r.type.is_list
        else value_type(r.type) + "&" * r.type.is_written
        for r in schema.results
    ]
    if len(types) > 1:
        return f"std::tuple<{', '.join(types)}>"
    return types[0] if types else "void"


def literal(value: Value, type_: Type) -> str:
    """An expression that initialises a parameter of type `type_`."""
    if value is None:
        return "std::nullopt"
    if type_.is_list:
        items = list_items(value, type_)
        element = Type(type_.base)
        if not items:
            return value_type(Type(type_.base, is_list=True)) + "()"
        return "{" + ", ".join(literal(item, element) for item in items) + "}"
    if isinstance(value, Name):
        return f"at::{type_.base}::{ENUM_DEFAULTS[type_.base][value.text]}"
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value}.0" if type_.base == "float" and isinstance(value, int) else repr(value)


def list_items(value: Value, type_: Type) -> tuple[Value, ...]:
    """A list's items, where one integer may stand for all of a list of fixed size."""
    return value if isinstance(value, tuple) else (value,) * (type_.list_size or 1)


def string(text: str) -> str:
    """A string literal for any text."""

    def escape(byte: int) -> str:
        if chr(byte) in '"\\':
            return "\\" + chr(byte)
        return chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}"

    # Two question marks could start a trigraph.
    return '"' + "".join(map(escape, text.encode())).replace("??", "?\\?") + '"'


def comment(text: str) -> str:
    """A documentation comment that no text can end or continue."""
    line = "".join(c if " " <= c <= "~" else "?" for c in text)
    return "/// " + line.rstrip("\\ ")
