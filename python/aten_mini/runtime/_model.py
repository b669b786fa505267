"""A loaded model. Its call is in the extension module."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from .. import _C
from .._exchange import from_dlpack
from .._functions import empty
from ._records import Port, Report, read_port, read_report
from ._source import Reference, Source, locate
from ._structure import Parameters, read_structure, unflatten

_PICKLE_VERSION = 1

_Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Model(_C._Model):
    """What `load` returns. Call it as you would call the exported module, from any thread.

    An input is a tensor, a NumPy array, or anything with DLPack. The results are new tensors.
    """

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    _source: Source

    def __new__(cls, path: _Path, max_plans: int, disabled_passes: tuple[str, ...]) -> Model:
        source = Source(path)
        model = super().__new__(cls, os.fsencode(path), max_plans, disabled_passes)
        model._source = source
        return model

    def __init__(self, path: _Path, max_plans: int, disabled_passes: tuple[str, ...]) -> None:
        inputs, outputs, examples, names, arguments, result = _C._model_signature(self)
        self.inputs = tuple(read_port(*port) for port in inputs)
        self.outputs = tuple(read_port(*port) for port in outputs)
        self._examples: tuple[tuple[int, ...], ...] = examples
        self._parameters = Parameters(names, read_structure(*arguments))
        self._result = read_structure(*result)
        self._options = (max_plans, disabled_passes)

    def __repr__(self) -> str:
        return f"<aten_mini.runtime.Model({self._parameters})>"

    @property
    def operators(self) -> tuple[str, ...]:
        """The operators that the graph calls, sorted, such as "aten::add.Tensor"."""
        return _C._model_operators(self)

    def describe(self, /, *args: Any, **kwargs: Any) -> Report:
        """The plan for a call with these arguments, which may be Meta tensors; without any, for
        the exported example. No weight is read.
        """
        if args or kwargs:
            inputs = self._flatten(args, kwargs)
        else:
            inputs = tuple(map(stand_in, self.inputs, self._examples))
        return read_report(*_C._describe_model(self, inputs))

    def state(self) -> dict[str, _C.Tensor]:
        """Copies of the buffers that the model writes to, by name."""
        return _C._get_model_state(self)

    def reset(self) -> None:
        """Gives those buffers the values that they have in the file."""
        _C._reset_model(self)

    def __reduce__(self) -> tuple[Any, ...]:
        state = tuple(self.state().values())
        return rebuild, (_PICKLE_VERSION, self._source.reference(), self._options, state)

    def _flatten(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Any, ...]:
        return self._parameters.flatten(args, kwargs)

    def _unflatten(self, outputs: tuple[Any, ...]) -> Any:
        return unflatten(self._result, outputs)

    def _convert(self, index: int, value: Any) -> _C.Tensor:
        if not hasattr(value, "__dlpack__"):
            raise TypeError(
                f"input {self.inputs[index].name} must be a tensor or an array, got "
                f"{type(value).__name__}. aten_mini.tensor(data) makes one"
            )
        # PyTorch does not share a tensor that tracks gradients.
        return from_dlpack(value.detach() if getattr(value, "requires_grad", False) else value)


def stand_in(port: Port, sizes: tuple[int, ...]) -> Any:
    """An input without data. The one size of an integer is its value."""
    if port.is_number:
        return sizes[0] if sizes else 1
    return empty(sizes, dtype=port.dtype, device="meta")


def load(path: _Path, *, max_plans: int = 16, disabled_passes: Iterable[str] = ()) -> Model:
    """Maps a file from `torch.export.save`, which must not be written to while the model lives.

    A plan is kept for each of the last `max_plans` sets of input shapes. `disabled_passes` takes
    names from `pass_names()`, or "all".
    """
    names = (disabled_passes,) if isinstance(disabled_passes, str) else tuple(disabled_passes)
    return Model(path, max_plans, names)


def pass_names() -> tuple[str, ...]:
    """The optimisations, in the order in which they run."""
    return _C._pass_names()


def rebuild(version: int, *fields: Any) -> Model:
    """Pickles refer to this function by its name, which must therefore stay."""
    if version != _PICKLE_VERSION:
        raise ValueError(f"a pickled Model must have version {_PICKLE_VERSION}, got {version}")
    reference: Reference
    reference, options, state = fields
    with locate(reference) as path:
        model = Model(path, *options)
    if state:
        _C._set_model_state(model, state)
    return model
