"""Puts together the values that the extension module read from a checkpoint."""

from __future__ import annotations

import os
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Mapping
from pickle import UnpicklingError
from typing import TYPE_CHECKING, Any, NoReturn

from .. import _C, cuda
from .._functions import empty_strided

if TYPE_CHECKING:
    from . import File, Placement

MAX_DEPTH = 100
_MAX_KEY_ITEMS = 1000
_MAX_COPIED_ITEMS = 1 << 29


def _refuse(name: str) -> NoReturn:
    raise UnpicklingError(
        f"the file holds a value of {name!r}, which is neither a tensor nor plain data, and is not "
        "read. Save it again without that; of a module, save its state_dict()"
    )


def _checked_keys(keys: Iterable[Any]) -> list[Any]:
    """Tuples that share their items could take any time to hash."""
    listed = list(keys)
    for key in listed:
        parts = [key]
        for part in parts:
            parts += part if isinstance(part, tuple | frozenset) else ()
            if len(parts) > _MAX_KEY_ITEMS:
                raise ValueError(f"a key has more than {_MAX_KEY_ITEMS} items")
    return listed


def _pairs(items: Iterable[Any] = ()) -> list[tuple[Any, Any]]:
    pairs = [(key, value) for key, value in (items.items() if isinstance(items, dict) else items)]
    _checked_keys(key for key, _ in pairs)
    return pairs


def _latin1(text: str = "", encoding: str = "latin1") -> bytes:
    if encoding not in ("latin1", "latin-1") or not isinstance(text, str):
        raise ValueError("bytes are spelt in an unknown way")
    return text.encode("latin1")


def _meta_tensor(dtype: _C.dtype, sizes: Any, strides: Any, requires_grad: bool) -> _C.Tensor:
    return empty_strided(sizes, strides, dtype=dtype, device="meta")


# What takes the place of each thing that a pickle may ask to have called.
_MAKERS: dict[str, Callable[..., Any]] = {
    "collections.OrderedDict": lambda items=(): OrderedDict(_pairs(items)),
    "collections.Counter": lambda counts=(): Counter(dict(_pairs(counts))),
    "builtins.set": lambda items=(): set(_checked_keys(items)),
    "builtins.frozenset": lambda items=(): frozenset(_checked_keys(items)),
    "builtins.complex": complex,
    "builtins.bytes": _latin1,
    "builtins.bytearray": lambda data=b"": bytearray(memoryview(data)),
    "_codecs.encode": _latin1,
    "torch.Size": _C.Size,
    "torch.device": _C.device,
    "torch._utils._rebuild_meta_tensor_no_storage": _meta_tensor,
    "torch._utils._rebuild_parameter": lambda data, *_: data,
}


def _place(memory: _C.Tensor, location: str, placement: Placement) -> _C.Tensor:
    if callable(placement):
        placed = placement(memory, location)
        return _place(memory, location, None) if placed is None else placed
    if isinstance(placement, Mapping):
        placement = placement.get(location)
    if placement is None and location != "cpu":
        if not (location.startswith("cuda") and cuda.is_available()):
            raise RuntimeError(
                f"load: a tensor was saved from {location!r}, which is not here. "
                'Pass map_location="cpu"'
            )
        placement = location
    return memory if placement is None else memory.to(placement)


class _Assembly:
    def __init__(self, values: list[tuple[str, Any]], storages: list[_C.Tensor]) -> None:
        self._values = values
        self._storages = storages
        self._made: dict[int, Any] = {}
        self._copied = 0

    def make(self, index: int, depth: int = 0) -> Any:
        if index not in self._made:
            if depth > MAX_DEPTH:
                raise ValueError(f"its containers nest more than {MAX_DEPTH} deep")
            self._made[index] = self._make(index, depth + 1)
        return self._made[index]

    def _make(self, index: int, depth: int) -> Any:
        kind, held = self._values[index]
        match kind:
            case "plain":
                return held
            case "int":
                return int.from_bytes(held, "little", signed=True)
            case "str":
                return held.decode(errors="surrogatepass")
            case "bytearray":
                return bytearray(held)
            case "name":
                name = held.decode(errors="replace")
                dtype = vars(_C).get(name.removeprefix("torch."))
                return dtype if isinstance(dtype, _C.dtype) else _refuse(name)
            case "tensor":
                return self._tensor(*held)
            case "call":
                return self._call(index, depth)
            case "dict":
                return self._fill(index, {}, held, depth)
            case "list":
                items: list[Any] = self._made.setdefault(index, [])  # which may hold itself
                items += [self.make(item, depth) for item in held]
                return items
        items = [self.make(item, depth) for item in held]
        return tuple(items) if kind == "tuple" else _MAKERS[f"builtins.{kind}"](items)

    def _fill(self, index: int, mapping: Any, held: tuple[int, ...], depth: int) -> Any:
        self._made[index] = mapping
        items = [self.make(item, depth) for item in held]
        for key, value in zip(_checked_keys(items[::2]), items[1::2], strict=True):
            mapping[key] = value
        return mapping

    def _call(self, index: int, depth: int) -> Any:
        function, arguments, state, *items = self._values[index][1]
        name = self._values[function][1].decode(errors="replace")
        if name == "torch._tensor._rebuild_from_type_v2":
            for subclass in self._values[arguments][1][1:2]:
                self.make(subclass, depth)
        if name not in _MAKERS:
            _refuse(name)
        given = self.make(arguments, depth)
        if any(isinstance(item, _C.Tensor) for item in given) and "parameter" not in name:
            raise ValueError(f"{name} is given a tensor")
        self._copied += sum(
            len(item)
            for item in given
            if hasattr(item, "__len__") and not isinstance(item, _C.Tensor)
        )
        if self._copied > _MAX_COPIED_ITEMS:
            raise ValueError("it makes too many copies of its values")
        made = _MAKERS[name](*given)
        if not isinstance(made, dict):
            return made
        # The state of a state_dict has the versions of its modules.
        attributes = self.make(state, depth) or {}
        if "_metadata" in attributes:
            vars(made)["_metadata"] = attributes["_metadata"]
        return self._fill(index, made, tuple(items), depth)

    def _tensor(
        self,
        storage: int,
        dtype: _C.dtype,
        sizes: tuple[int, ...],
        strides: tuple[int, ...],
        offset: int,
        is_conjugated: bool,
        is_negated: bool,
    ) -> _C.Tensor:
        memory = self._storages[storage]
        whole = memory[: len(memory) - len(memory) % dtype.itemsize].view(dtype)
        if is_conjugated or is_negated:
            self._copied += len(whole)
            if self._copied > _MAX_COPIED_ITEMS + len(whole):
                raise ValueError("it makes too many copies of its values")
            whole = whole.conj() if is_conjugated else whole
            whole = -whole if is_negated else whole
        return whole.as_strided(sizes, strides, offset)


def load(file: File, placement: Placement) -> Any:
    if isinstance(file, str | bytes | os.PathLike):
        with open(file, "rb") as opened:  # which raises the usual errors
            source, is_path = os.fsencode(file), opened.seekable()
            source = source if is_path else opened.read()
        label = f"{os.fsdecode(file)}: "
    else:
        source, is_path, label = file.read(), False, "load: "
        if not isinstance(source, bytes):
            raise TypeError("load: the file must be opened in binary mode")
    try:
        values, storages, root = _C._read_checkpoint(source, is_path)
    except (ValueError, NotImplementedError) as error:
        raise UnpicklingError(f"{label}{error}") from None
    placed = [
        _place(memory, where.decode(errors="replace"), placement) for memory, where in storages
    ]
    try:
        return _Assembly(values, placed).make(root)
    except UnpicklingError as error:
        raise UnpicklingError(f"{label}{error}") from None
    except (ValueError, TypeError, RuntimeError, IndexError, OverflowError) as error:
        raise UnpicklingError(f"{label}the file is damaged: {error}") from None
