"""Between the flat inputs and outputs of a graph and the containers that its module used."""

from __future__ import annotations

from collections import OrderedDict, deque, namedtuple
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple


class Fields(dict[Any, Any]):
    """Stands for an output of a class that only its own library knows, such as a dataclass or a
    `ModelOutput` of transformers. An item is reached by name, as an attribute, or by position.
    """

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"the output has no field {name!r}; it has {list(self)}")

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) or (isinstance(key, int) and key not in self):
            return tuple(self.values())[key]
        return super().__getitem__(key)


class Structure(NamedTuple):
    """A container or, without a type, a leaf: the input or output `port`, or else `constant`."""

    type: str
    keys: tuple[Any, ...] | None
    children: tuple[Structure, ...]
    port: int | None
    constant: Any

    @property
    def has_ports(self) -> bool:
        return self.port is not None or any(child.has_ports for child in self.children)


def read_structure(type: str, keys: Any, children: Any, port: Any, constant: Any) -> Structure:
    """From the tuple that the extension module gives."""
    return Structure(type, keys, tuple(read_structure(*c) for c in children), port, constant)


def _items_of(structure: Structure, value: Any, path: str) -> Sequence[Any]:
    keys, count = structure.keys, len(structure.children)
    got = type(value).__name__
    if keys is None or isinstance(value, tuple | list):
        if not isinstance(value, tuple | list | deque) or structure.type.lower().endswith("dict"):
            wanted = f"a tuple or list of {count} items" if keys is None else "a dict"
            raise TypeError(f"{path} must be {wanted}, got {got}")
        if len(value) != count:
            raise TypeError(f"{path} must have {count} items, got {len(value)}")
        return value
    if isinstance(value, Mapping):
        if len(value) != count or any(key not in value for key in keys):
            raise TypeError(f"{path} must have the keys {list(keys)}, got {list(value)}")
        return [value[key] for key in keys]
    if not all(isinstance(key, str) and hasattr(value, key) for key in keys):
        raise TypeError(f"{path} must be a dict with the keys {list(keys)}, got {got}")
    return [getattr(value, key) for key in keys]


def _is_constant(value: Any, constant: Any) -> bool:
    if hasattr(value, "dtype") and getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, int | float | str | None):
        return value is constant
    return bool(value == constant or (value != value and constant != constant))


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


_SEQUENCES = {"builtins.list": list, "collections.deque": deque}
_MAPPINGS = {
    "builtins.dict": dict,
    "collections.defaultdict": dict,
    "collections.OrderedDict": OrderedDict,
}


def unflatten(structure: Structure, outputs: tuple[Any, ...]) -> Any:
    """`outputs` in their containers."""
    if not structure.type:
        return structure.constant if structure.port is None else outputs[structure.port]
    items = [unflatten(child, outputs) for child in structure.children]
    if structure.keys is None:
        return _SEQUENCES.get(structure.type, tuple)(items)
    if structure.type == "collections.namedtuple":
        return _named_tuple(structure.keys, items)
    return _MAPPINGS.get(structure.type, Fields)(zip(structure.keys, items, strict=True))
