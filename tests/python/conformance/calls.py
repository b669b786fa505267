"""Records the overloads that PyTorch dispatches, and makes the same call in either library."""

import contextlib
from dataclasses import dataclass
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

import aten_mini

_CONSTANTS = (torch.dtype, torch.memory_format, torch.layout)


def our_overload(overload):
    name, _, suffix = overload.__name__.partition(".")
    return getattr(getattr(aten_mini.ops.aten, name, None), suffix, None)


def leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def _mapped(function, value):
    if isinstance(value, list | tuple):
        return [_mapped(function, item) for item in value]
    return function(value)


def _our_constant(value):
    return getattr(aten_mini, str(value).removeprefix("torch."), None)


def _is_representable(value):
    """Some dtypes, sparse layouts and other devices are outside the operator set."""
    if isinstance(value, torch.Tensor):
        return all(map(_is_representable, (value.dtype, value.layout, value.device)))
    if isinstance(value, _CONSTANTS):
        return _our_constant(value) is not None
    return not isinstance(value, torch.device) or value.type == "cpu"


@dataclass(frozen=True)
class Saved:
    """A tensor argument as it was before the call. Arguments that alias share `storage`."""

    storage: torch.Tensor
    geometry: tuple

    def __repr__(self):
        shape, strides, _ = self.geometry
        is_plain = self.storage.as_strided(*self.geometry).is_contiguous()
        dtype = str(self.storage.dtype).removeprefix("torch.")
        return f"{dtype}{list(shape)}" + ("" if is_plain else f"/{list(strides)}")


@dataclass
class Outcome:
    results: list[Any]
    """What the call returned, and then the arguments that it may write to."""

    error: Exception | None = None


class Call:
    def __init__(self, overload, arguments):
        self.overload = overload
        self.name = overload.__name__
        storages = {}

        def save(value):
            if not isinstance(value, torch.Tensor):
                return value
            key = (value.untyped_storage()._cdata, value.dtype)
            if key not in storages:
                storages[key] = value.new_empty(0).set_(value.untyped_storage()).clone()
            return Saved(storages[key], (value.shape, value.stride(), value.storage_offset()))

        self.arguments = {name: _mapped(save, value) for name, value in arguments.items()}

    def __repr__(self):
        return f"({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"

    @property
    def dtypes(self):
        values = leaves([*self.arguments.values()])
        named = {value for value in values if isinstance(value, torch.dtype)}
        return named | {value.storage.dtype for value in values if isinstance(value, Saved)}

    def _run(self, function, copy_storage, convert):
        copies = {}

        def restore(value):
            if not isinstance(value, Saved):
                return convert(value)
            if id(value.storage) not in copies:
                copies[id(value.storage)] = copy_storage(value.storage)
            return copies[id(value.storage)].as_strided(*value.geometry)

        written = [a.name for a in self.overload._schema.arguments if a.is_write]
        try:
            arguments = {name: _mapped(restore, value) for name, value in self.arguments.items()}
            copies.clear()  # an output that shares its storage cannot be resized
            return Outcome(leaves([function(**arguments), [arguments.get(n) for n in written]]))
        except (RuntimeError, IndexError, ValueError, TypeError) as error:
            return Outcome([], error.with_traceback(None))

    def on_pytorch(self, widen=False):
        """With `widen`, floating and complex tensors and dtypes get 64-bit parts first."""

        def copy(storage):
            return storage.to(convert(storage.dtype), copy=True)

        def convert(value):
            if widen and isinstance(value, torch.dtype):
                is_inexact = value.is_floating_point or value.is_complex
                return torch.promote_types(value, torch.float64) if is_inexact else value
            return value

        return self._run(self.overload, copy, convert)

    def on(self, device, fill=None):
        """On one of our devices. A `fill` replaces every element of every tensor."""

        def copy(storage):
            result = aten_mini.from_dlpack(storage).to(device, copy=True)
            return result if fill is None else result.fill_(fill)

        def convert(value):
            if isinstance(value, torch.device):
                return device
            if isinstance(value, torch.Generator):
                return aten_mini.Generator()
            return _our_constant(value) if isinstance(value, _CONSTANTS) else value

        return self._run(our_overload(self.overload), copy, convert)


class _Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, overload, types, args=(), kwargs=None):
        names = [argument.name for argument in overload._schema.arguments]
        arguments = dict(zip(names, args, strict=False)) | (kwargs or {})
        values = leaves([*arguments.values()])
        if our_overload(overload) is not None and all(map(_is_representable, values)):
            self.calls.append(Call(overload, arguments))
        return overload(*args, **(kwargs or {}))


def record(function):
    """The calls of `function` that we can replay. Under inference_mode, composites stay whole."""
    # A refusal by an overload comes again in the replay.
    with torch.inference_mode(), _Recorder() as recorder, contextlib.suppress(Exception):
        function()
    return recorder.calls
