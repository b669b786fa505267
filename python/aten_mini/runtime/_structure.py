"""Between the flat inputs and outputs of a graph and the containers that its module used."""

from __future__ import annotations

import builtins
import math
import sys
from collections import OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple


class Fields(dict[Any, Any]):
    """Stands for an output of a class that only its own library knows, such as a dataclass or a
    `ModelOutput` of transformers. An item is reached by name, as an attribute, or by position.
    """

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        # A field may be called `values` or `keys`, and then hides the dict's method.
        if name in self and not name.startswith("__"):
            return self[name]
        return super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the output has no field {name!r}; it has {list(self)}")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) or (isinstance(key, int) and key not in self):
            return tuple(dict.values(self))[key]
        return dict.__getitem__(self, key)

    def __reduce__(self) -> tuple[Any, ...]:
        return Fields, (list(dict.items(self)),)


class Items(tuple[Any, ...]):
    """Stands for an output of such a class that has no names for its items. `context` is what else
    the class gave to be saved with them.
    """

    context: Any


class EnumMember:
    """Stands for a member of an enum. A file does not get to import the module that it names, so
    this is equal to the member of that name in any enum of that name.
    """

    def __init__(self, path: str, name: str) -> None:
        self._module, _, self._class_path = path.partition(":")
        self.name = name

    def __str__(self) -> str:
        return f"{self._class_path.rpartition('.')[2]}.{self.name}"

    __repr__ = __str__

    def __hash__(self) -> int:
        return hash(self.name)  # as that of a member

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Enum):
            return str(self) == f"{type(other).__name__}.{other.name}"
        return isinstance(other, EnumMember) and str(self) == str(other)

    def find(self) -> EnumMember | Enum:
        """The member itself, if its module has been imported."""
        owner: Any = sys.modules.get(self._module)
        for name in self._class_path.split("."):
            owner = getattr(owner, "__dict__", {}).get(name)
        is_enum = isinstance(owner, type) and issubclass(owner, Enum)
        return owner.__members__.get(self.name, self) if is_enum else self


class Structure(NamedTuple):
    """A container or, without a type, a leaf: the input or output `port`, or else `constant`."""

    type: str
    keys: tuple[Any, ...] | None
    children: tuple[Structure, ...]
    port: int | None
    constant: Any
    none_fields: tuple[str, ...]
    """The fields of a dataclass that were None. They have no children."""

    context: Any
    """What else the container's class says of it."""

    @property
    def has_ports(self) -> bool:
        return self.port is not None or any(child.has_ports for child in self.children)


def _read_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_read_key, key))
    if not isinstance(key, dict):
        return key
    if not (isinstance(key.get("fqn"), str) and isinstance(key.get("name"), str)):
        raise ValueError(f"the file is damaged: {key!r} is no key. Copy or export it again")
    return EnumMember(key["fqn"], key["name"])


def _find_members(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_find_members, key))
    return key.find() if isinstance(key, EnumMember) else key


def read_structure(type: str, keys: Any, children: Any, *rest: Any) -> Structure:
    """From the tuple that the extension module gives."""
    keys = _read_key(keys)
    if keys and len(set(keys)) < len(keys):
        raise ValueError(f"the file is damaged: of the keys {list(keys)}, two are equal")
    return Structure(type, keys, tuple(read_structure(*child) for child in children), *rest)


def _items_by_position(structure: Structure, value: Any, path: str) -> Sequence[Any]:
    keys, count = structure.keys, len(structure.children)
    if not isinstance(value, tuple | list | deque) or structure.type.lower().endswith("dict"):
        wanted = f"a tuple or list of {count} items" if keys is None else "a dict"
        raise TypeError(f"{path} must be {wanted}, got {type(value).__name__}")
    if len(value) != count:
        raise TypeError(f"{path} must have {count} items, got {len(value)}")
    if isinstance(value, Items) and value.context != structure.context:
        raise ValueError(
            f"{path} must have the context {structure.context!r}, got {value.context!r}"
        )
    return value


def _items_of(structure: Structure, value: Any, path: str) -> Sequence[Any]:
    keys, none_fields = structure.keys, structure.none_fields
    if isinstance(value, tuple) and hasattr(value, "_fields") and keys is not None:
        # `namedtuple` renames the fields of an output that start with an underscore.
        is_renamed = any(name.startswith("_") for name in value._fields)
        if not is_renamed and not structure.type.lower().endswith("dict"):
            value = dict(zip(value._fields, value, strict=True))
    if keys is None or isinstance(value, tuple | list):
        return _items_by_position(structure, value, path)
    if isinstance(value, Mapping):
        given = [key for key in value if key not in none_fields]
        if len(given) != len(keys) or any(key not in value for key in keys):
            raise TypeError(f"{path} must have the keys {list(keys)}, got {list(value)}")
        if structure.type == "collections.OrderedDict" and tuple(given) != keys:
            raise TypeError(f"{path} must have its keys in the order {list(keys)}, got {given}")
        items = [value[key] for key in keys]
        nones = [value[name] if name in value else None for name in none_fields]  # noqa: SIM401
    elif all(isinstance(key, str) and hasattr(value, key) for key in keys) and (
        keys or none_fields or not structure.type.lower().endswith("dict")
    ):
        items = [getattr(value, key) for key in keys]
        nones = [getattr(value, name, None) for name in none_fields]
    else:
        got = type(value).__name__
        raise TypeError(f"{path} must be a dict with the keys {list(keys)}, got {got}")
    for name, item in zip(none_fields, nones, strict=True):
        if item is not None:
            raise ValueError(
                f"{path}.{name} must be None, as it was at export, got {type(item).__name__}"
            )
    return items


def _is_constant(value: Any, constant: Any) -> bool:
    """Python's `==` is too kind: a model tells 2 from 2.0, 1 from True, and 0.0 from -0.0."""
    if hasattr(value, "dtype") and getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, type(constant)) or isinstance(value, bool) != isinstance(
        constant, bool
    ):
        return False
    if not isinstance(constant, float):
        return bool(value == constant)
    if math.isnan(constant):
        return math.isnan(value)
    return value == constant and math.copysign(1, value) == math.copysign(1, constant)


def _gather(structure: Structure, value: Any, path: str, inputs: list[Any]) -> None:
    if structure.port is not None:
        inputs.append(value)
    elif structure.type:
        items = _items_of(structure, value, path)
        keys = structure.keys or range(len(items))
        for child, key, item in zip(structure.children, keys, items, strict=True):
            _gather(child, item, f"{path}[{key!r}]", inputs)
    elif not _is_constant(value, structure.constant):
        raise ValueError(
            f"{path} must be {structure.constant!r}, which export made a constant, got {value!r}"
        )


class Parameters:
    """The arguments that a model was exported with."""

    def __init__(self, positional_names: tuple[str, ...], arguments: Structure) -> None:
        positional, keywords = arguments.children
        self._positional = positional_names
        self._keywords: tuple[str, ...] = keywords.keys or ()
        self._names = positional_names + self._keywords
        self._structures = positional.children + keywords.children

    def __str__(self) -> str:
        keywords = (repr(name)[1:-1] for name in self._keywords)
        return ", ".join([*self._positional, *(["*", *keywords] if self._keywords else [])])

    def flatten(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        """The graph's inputs. An argument that holds only constants may be left out."""
        if len(args) > len(self._positional):
            raise TypeError(f"the model takes ({self}), got {len(args)} positional arguments")
        for name in kwargs:
            if name not in self._names[len(args) :]:
                problem = "a second value for" if name in self._names else "the unknown argument"
                raise TypeError(f"the model takes ({self}), got {problem} {name!r}")
        inputs: list[Any] = []
        for i, (name, structure) in enumerate(zip(self._names, self._structures, strict=True)):
            if i < len(args) or name in kwargs:
                _gather(structure, args[i] if i < len(args) else kwargs[name], name, inputs)
            elif structure.has_ports:
                raise TypeError(f"the model takes ({self}), but {name!r} is missing")
        return tuple(inputs)


def _named_tuple(keys: tuple[Any, ...], items: Sequence[Any]) -> Any:
    """Pickles refer to this function by its name, which must therefore stay."""
    return _named_tuple_class(keys)(*items)


@lru_cache
def _named_tuple_class(keys: tuple[Any, ...]) -> Any:
    def reduce(self: tuple[Any, ...]) -> tuple[Any, ...]:
        return _named_tuple, (keys, tuple(self))

    base = namedtuple("base", keys, rename=True)  # type: ignore[misc]
    return type("Output", (base,), {"__slots__": (), "__reduce__": reduce})


def _sequence(structure: Structure, items: list[Any]) -> Any:
    context = structure.context
    if structure.type == "builtins.list":
        return items
    if structure.type == "collections.deque":
        # No length that the file gives may cost an item.
        fits = isinstance(context, int) and len(items) <= context <= sys.maxsize
        return deque(items, context if fits else None)
    if context is None:
        return tuple(items)
    result = Items(items)
    result.context = context
    return result


def _default_factory(context: dict[str, Any]) -> Any:
    """That of a defaultdict, if it is a plain type. A file names no other code to call."""
    name = context.get("default_factory_name")
    is_plain = name in ("bool", "dict", "float", "int", "list", "set", "str", "tuple")
    is_builtin = context.get("default_factory_module") == "builtins"
    return getattr(builtins, str(name)) if is_plain and is_builtin else None


def unflatten(structure: Structure, outputs: tuple[Any, ...]) -> Any:
    """`outputs` in their containers."""
    if not structure.type:
        return structure.constant if structure.port is None else outputs[structure.port]
    items = [unflatten(child, outputs) for child in structure.children]
    if structure.keys is None:
        return _sequence(structure, items)
    if structure.type == "collections.namedtuple":
        return _named_tuple(structure.keys, items)
    pairs = zip(map(_find_members, structure.keys), items, strict=True)
    if structure.type == "builtins.dict":
        return dict(pairs)
    if structure.type == "collections.OrderedDict":
        return OrderedDict(pairs)
    if structure.type == "collections.defaultdict" and isinstance(structure.context, dict):
        return defaultdict(_default_factory(structure.context), pairs)
    fields = Fields(pairs)
    for name in structure.none_fields:
        dict.setdefault(fields, name, None)
    return fields
