"""Operator schemas. They check themselves when built, and print back as they were parsed."""

import enum
from dataclasses import dataclass

from .errors import require

# The limits of aten_mini/dispatch/schema.h.
MAX_ARGUMENTS = 20
MAX_RESULTS = 5

BASE_TYPES = (
    "Tensor",
    "Scalar",
    "int",
    "SymInt",
    "float",
    "bool",
    "str",
    "ScalarType",
    "Layout",
    "Device",
    "MemoryFormat",
    "Generator",
)

# The names that a default may have, by type, and the C++ enumerator of each.
ENUM_DEFAULTS = {
    "MemoryFormat": {"contiguous_format": "Contiguous", "preserve_format": "Preserve"},
    "ScalarType": {"long": "Long", "float": "Float"},
    "Layout": {"strided": "Strided"},
}

# A factory takes these keyword-only arguments in a row. C++ packs them into a TensorOptions.
TENSOR_OPTIONS = (
    ("dtype", "ScalarType?"),
    ("layout", "Layout?"),
    ("device", "Device?"),
    ("pin_memory", "bool?"),
)


@dataclass(frozen=True)
class Alias:
    """The annotation in `Tensor(a)`, `Tensor(a!)` or `Tensor(a -> *)`."""

    name: str
    is_write: bool = False
    escapes: bool = False

    def __str__(self) -> str:
        return f"({self.name}{'!' * self.is_write}{' -> *' * self.escapes})"


@dataclass(frozen=True)
class Type:
    base: str
    alias: Alias | None = None
    is_list: bool = False
    list_size: int | None = None
    has_optional_elements: bool = False
    is_optional: bool = False

    def __post_init__(self) -> None:
        require(self.is_tensor or not self.alias, f"only a Tensor takes an alias, not {self.base}")
        require(not (self.is_written and self.is_optional), "a written Tensor cannot be optional")
        if self.is_list:
            require(
                self.base in ("Tensor", "int", "SymInt", "float"),
                f"a list holds Tensor, int, SymInt or float, not {self.base}",
            )
            require(self.is_tensor or not self.has_optional_elements, f"{self} is not supported")
            require(not (self.is_tensor and self.is_optional), f"{self} is not supported")
        if self.list_size is not None:
            require(self.is_integer, f"only a list of integers has a fixed size, not {self}")
            require(1 <= self.list_size <= 64, f"the size in {self} must be from 1 to 64")

    @property
    def is_tensor(self) -> bool:
        """Whether the base is Tensor; the type may be optional or a list."""
        return self.base == "Tensor"

    @property
    def is_integer(self) -> bool:
        return self.base in ("int", "SymInt")

    @property
    def is_written(self) -> bool:
        return self.alias is not None and self.alias.is_write

    def __str__(self) -> str:
        text = f"{self.base}{self.alias or ''}"
        if self.is_list:
            text += f"{'?' * self.has_optional_elements}[{self.list_size or ''}]"
        return text + "?" * self.is_optional


@dataclass(frozen=True)
class Name:
    """An identifier among values: an enumerator or, in `bind`, an argument."""

    text: str


Value = None | bool | int | float | str | Name | tuple["Value", ...]


@dataclass(frozen=True)
class Literal:
    """A value and its spelling."""

    value: Value
    text: str

    def suits(self, type_: Type) -> bool:
        value = self.value
        if value is None:
            return type_.is_optional
        if isinstance(value, tuple):
            kinds = (int,) if type_.is_integer else (int, float)
            return type_.is_list and not type_.is_tensor and all(type(v) in kinds for v in value)
        if isinstance(value, Name):
            return value.text in ENUM_DEFAULTS.get(type_.base, {})
        if type_.is_list:
            return type_.list_size is not None and type(value) is int
        accepted: dict[str, tuple[type, ...]] = {
            "Scalar": (bool, int, float),
            "int": (int,),
            "SymInt": (int,),
            "float": (int, float),
            "bool": (bool,),
            "str": (str,),
        }
        return type(value) in accepted.get(type_.base, ())


@dataclass(frozen=True)
class Argument:
    name: str
    type: Type
    default: Literal | None = None
    is_keyword_only: bool = False

    def __post_init__(self) -> None:
        if self.default is not None:
            require(
                self.default.suits(self.type),
                f"the default {self.default.text} of '{self.name}' is no {self.type}",
            )

    @property
    def is_out(self) -> bool:
        return self.is_keyword_only and self.type.is_written

    def __str__(self) -> str:
        return f"{self.type} {self.name}" + (f"={self.default.text}" if self.default else "")


@dataclass(frozen=True)
class Result:
    type: Type
    name: str = ""

    def __str__(self) -> str:
        return f"{self.type} {self.name}".rstrip()


class Form(enum.Enum):
    FUNCTIONAL = "functional"
    INPLACE = "in-place"
    OUT = "out="


@dataclass(frozen=True)
class Schema:
    name: str
    overload: str
    arguments: tuple[Argument, ...]
    results: tuple[Result, ...]

    def __post_init__(self) -> None:
        self._check_arguments()
        self._check_results()

    @property
    def full_name(self) -> str:
        """Such as `add.out`, or `add` for the unnamed overload."""
        return f"{self.name}.{self.overload}" if self.overload else self.name

    @property
    def base_name(self) -> str:
        """The name without the mark of an in-place form: `add` for `add_`."""
        if self.form is not Form.INPLACE:
            return self.name
        return "__" + self.name[3:] if self.name.startswith("__") else self.name[:-1]

    @property
    def form(self) -> Form:
        if self.outs:
            return Form.OUT
        if self.name.startswith("__") and self.name.endswith("__"):
            writes_self = self.arguments and self.arguments[0].type.is_written
            return Form.INPLACE if writes_self else Form.FUNCTIONAL
        return Form.INPLACE if self.name.endswith("_") else Form.FUNCTIONAL

    @property
    def outs(self) -> tuple[Argument, ...]:
        return tuple(a for a in self.arguments if a.is_out)

    @property
    def inputs(self) -> tuple[Argument, ...]:
        """All arguments but those of `out=`."""
        return tuple(a for a in self.arguments if not a.is_out)

    @property
    def options(self) -> tuple[Argument, ...]:
        """The four arguments of a factory, or none."""
        for start in range(len(self.arguments)):
            run = self.arguments[start : start + len(TENSOR_OPTIONS)]
            if tuple((a.name, str(a.type)) for a in run if a.is_keyword_only) == TENSOR_OPTIONS:
                return run
        return ()

    @property
    def is_view(self) -> bool:
        """Whether a result may share memory with an argument that is not written."""
        return any(r.type.alias and not r.type.is_written for r in self.results)

    def returned_argument(self, result: Result) -> Argument | None:
        """The written argument that `result` hands back, if it does."""
        if not result.type.is_written:
            return None
        return next((a for a in self.arguments if a.type == result.type), None)

    def __str__(self) -> str:
        parts = [str(a) for a in self.arguments if not a.is_keyword_only]
        if len(parts) < len(self.arguments):
            parts += ["*", *(str(a) for a in self.arguments if a.is_keyword_only)]
        results = ", ".join(map(str, self.results))
        if len(self.results) != 1:
            results = f"({results})"
        return f"{self.full_name}({', '.join(parts)}) -> {results}"

    def _check_arguments(self) -> None:
        require(len(self.arguments) <= MAX_ARGUMENTS, f"more than {MAX_ARGUMENTS} arguments")
        names = [a.name for a in self.arguments]
        for name in names:
            require(names.count(name) == 1, f"two arguments are named '{name}'")
        written = [a.type.alias for a in self.arguments if a.type.is_written]
        require(len(set(written)) == len(written), "two written arguments share an alias name")
        for before, after in zip(self.arguments, self.arguments[1:], strict=False):
            require(
                after.is_keyword_only or after.default or not before.default,
                f"'{after.name}' needs a default, as it follows an argument that has one",
            )
            require(after.is_out or not before.is_out, f"the output '{before.name}' must be last")
        if self.form is Form.INPLACE:
            require(
                self.arguments and self.arguments[0].type.is_written,
                "the first argument of an in-place operator must be written, as in Tensor(a!) self",
            )

    def _check_results(self) -> None:
        require(len(self.results) <= MAX_RESULTS, f"more than {MAX_RESULTS} results")
        aliases = {a.type.alias.name for a in self.arguments if a.type.alias}
        for result in self.results:
            type_ = result.type
            plain = not (type_.is_optional or type_.has_optional_elements)
            if len(self.results) > 1:
                require(plain and type_.is_tensor and not type_.is_list, "a tuple holds Tensors")
            is_number = type_.base in ("Scalar", "int", "SymInt", "float", "bool")
            require(
                plain and (type_.is_tensor or (is_number and not type_.is_list)),
                f"{type_} cannot be a result",
            )
            require(
                not type_.alias or type_.alias.name in aliases,
                f"the result {type_} aliases no argument",
            )
        if any(a.type.is_list for a in self.outs):
            require(not self.results, "an operator with a list output must return ()")
            return
        returned = self.outs or (self.arguments[:1] if self.form is Form.INPLACE else ())
        if returned:
            wanted = ", ".join(str(a.type) for a in returned)
            require(
                [r.type for r in self.results] == [a.type for a in returned],
                f"an {self.form.value} operator must return what it writes: {wanted}",
            )
        else:
            require(
                not any(r.type.is_written for r in self.results),
                "only an in-place or out= operator returns a written Tensor",
            )
