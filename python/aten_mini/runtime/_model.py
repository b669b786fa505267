"""A loaded model. Its call is in the extension module."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .. import _C
from .._exchange import from_dlpack
from .._functions import empty
from . import _profiling, _received
from ._options import Options, pack_options
from ._records import OperatorTime, Port, Report, read_port, read_report
from ._source import File, Loadable, Path, Reference, Source, file_of, locate, source_of
from ._structure import Parameters, read_structure, unflatten

_PICKLE_VERSION = 2
PACKAGE_PICKLE_VERSION = 1


class Origin(NamedTuple):
    """What was loaded, and how."""

    sources: tuple[Source | None, ...]
    """None for a file that is held in memory."""

    names: tuple[bytes, ...]
    """Of the files in their folder; empty unless a folder was loaded."""

    options: Options


class Model(_C._Model):
    """What `load` returns. Call it as you would call the exported module, from any thread.

    An input is a tensor, a NumPy array, or anything with DLPack. The results are new tensors.
    """

    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    _origin: Origin
    _name: str | None
    """In its package."""

    def _set_up(self, origin: Origin, name: str | None) -> Model:
        inputs, outputs, examples, names, arguments, result = _C._model_signature(self)
        self.inputs = tuple(read_port(*port) for port in inputs)
        self.outputs = tuple(read_port(*port) for port in outputs)
        self._examples: tuple[tuple[int, ...], ...] = examples
        self._parameters = Parameters(names, read_structure(*arguments))
        self._result = read_structure(*result)
        self._origin = origin
        self._name = name
        return self

    def __repr__(self) -> str:
        return f"<aten_mini.runtime.Model({self._parameters})>"

    @property
    def operators(self) -> tuple[str, ...]:
        """The operators that the graph calls, sorted, such as "aten::add.Tensor"."""
        return _C._model_operators(self)

    @property
    def device(self) -> _C.device:
        """Where it runs, and where its results are."""
        return _C.device(_C._model_device(self))

    @property
    def extra_files(self) -> dict[str, bytes]:
        """Those that `torch.export.save` was given, by name."""
        return dict(_C._model_extra_files(self))

    def describe(self, /, *args: Any, **kwargs: Any) -> Report:
        """The plan for a call with these arguments, which may be Meta tensors; without any, for
        the exported example. No weight of floats is read.
        """
        if args or kwargs:
            inputs = self._flatten(args, kwargs)
        else:
            inputs = tuple(map(stand_in, self.inputs, self._examples))
        return read_report(*_C._describe_model(self, inputs))

    def profile(self, /, *args: Any, **kwargs: Any) -> tuple[OperatorTime, ...]:
        """The time that each operator takes in a warm call with these arguments, the largest first.
        The call is made several times, and changes neither the state nor the arguments.
        """
        return _profiling.profile(self, self._flatten(args, kwargs))

    def state(self) -> dict[str, _C.Tensor]:
        """Copies of the buffers that the model writes to, by name."""
        return dict(zip(_C._model_state_names(self), _C._get_model_state(self)[0], strict=True))

    def load_state(self, state: Mapping[str, _C.Tensor]) -> None:
        """Gives those buffers the values of a dict like the one that `state` returns."""
        names = _C._model_state_names(self)
        if set(state) != set(names):
            raise ValueError(f"the state must have the keys {list(names)}, got {list(state)}")
        _C._set_model_state(self, tuple(state[name] for name in names))

    def reset(self) -> None:
        """Gives those buffers the values that they have in the file."""
        _C._reset_model(self)

    def __copy__(self) -> Model:
        """A model with a state of its own, which shares the weights and plans."""
        return self._with_state_of_self(twins_of([self])[0])

    def __deepcopy__(self, memo: dict[int, Any]) -> Model:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._name is not None:
            from ._package import member_of

            return member_of, (self._name, *self._package_fields())
        [reference], checksum = self._references()
        options = tuple(self._origin.options)
        return rebuild, (_PICKLE_VERSION, reference, options, self._whole_state(), checksum)

    def _references(self) -> tuple[list[Reference], int]:
        """What `locate` takes for each file, and their checksum."""
        files, checksum = _C._model_files(self)
        pairs = enumerate(zip(files, self._origin.sources, strict=True))
        return [
            source.reference(descriptor) if source else _C._model_file_bytes(self, index)
            for index, ((_, descriptor), source) in pairs
        ], checksum

    def _package_fields(self) -> tuple[Any, ...]:
        references, checksum = self._references()
        _, names, options = self._origin
        files = list(zip(names or [b"<pickle>"], references, strict=True))
        state = self._whole_state()
        return PACKAGE_PICKLE_VERSION, files, bool(names), tuple(options), state, checksum

    def _whole_state(self) -> tuple[_C.Tensor, ...]:
        state, is_whole = _C._get_model_state(self)
        _check_whole(is_whole)
        return state

    def _with_state_of_self(self, twin: Model) -> Model:
        _check_whole(_C._copy_model_state(self, twin))
        return twin

    def _resume(self, state: tuple[_C.Tensor, ...], checksum: int | None) -> None:
        """With what a pickle has."""
        if checksum not in (None, _C._model_files(self)[1]):
            raise RuntimeError(
                "the model's file has changed since the model was loaded, so its pickle cannot be "
                "opened. Load the model from its file in this process"
            )
        _C._set_model_state(self, state)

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


def _check_whole(is_whole: bool) -> None:
    if not is_whole:
        raise RuntimeError(
            "the model cannot be copied, as its last run was interrupted with its buffers half "
            "written; reset the state or load one"
        )


def twins_of(models: list[Model]) -> list[Model]:
    """With the same weights and plans. They share new buffers, which are as in the file."""
    twins = _C._twin_models(models)
    for twin, model in zip(twins, models, strict=True):
        vars(twin).update(vars(model))
    return twins


def stand_in(port: Port, sizes: tuple[int, ...]) -> Any:
    """An input without data. The one size of an integer is its value."""
    if port.is_number:
        return sizes[0] if sizes else 1
    return empty(sizes, dtype=port.dtype, device="meta")


def load(
    source: Loadable | None = None,
    *,
    precision: str | None = None,
    device: _C.device | str | int | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    mmap: bool = False,
    max_plans: int = 16,
    disabled_passes: Iterable[str] = (),
    path: Path | None = None,
) -> Model:
    """Reads what `torch.export.save` wrote, and checks it against its checksums.

    `source` is a path, which `path` takes too, a binary file object or the file's bytes.
    `precision` holds the weights of layers and embeddings in "bfloat16", "int8" or "int4".
    `device` is where it runs, by default the CPU.
    `threads` takes the place of `get_num_threads()` for this model. In `cache_dir` the packed
    weights are kept, for all processes to share. With `mmap`, the weights are mapped and not
    checked, and the file must not be written to while the model lives. `max_plans` plans are kept,
    each for a class of input shapes. `disabled_passes` takes names from `pass_names()`, or "all".
    """
    options = pack_options(max_plans, disabled_passes, mmap, threads, precision, cache_dir, device)
    if source is not None and path is None:
        return open_model(file_of(source), options)
    if source is None and path is not None:
        return open_model(File(os.fsencode(path)), options)
    raise TypeError("load takes one source: a path, a binary file object or the file's bytes")


def open_model(file: File, options: Options) -> Model:
    origin = Origin((source_of(file),), (), options)
    return _C._load_model(Model, file, options)._set_up(origin, None)


def pass_names() -> tuple[str, ...]:
    """The optimisations, in the order in which they run."""
    return _C._pass_names()


def rebuild(version: int, *fields: Any) -> Model:
    """Pickles refer to this function by its name, which must therefore stay."""
    reference: Reference
    if version == 1:
        (reference, options, state), checksum = fields, None
    elif version == _PICKLE_VERSION:
        reference, options, state, checksum = fields
    else:
        raise ValueError(f"a pickled Model must have version 1 or {_PICKLE_VERSION}, got {version}")
    file, setting = locate(reference, b"<pickle>"), Options(*options)
    original = _received.load_once(
        [reference],
        (setting, checksum),
        lambda: open_model(file, setting),
    )
    [model] = twins_of([original])
    model._resume(state, checksum)
    return model
