"""Several models that share their weights and buffers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .. import _C
from . import _received
from ._model import PACKAGE_PICKLE_VERSION, Model, Origin, twins_of
from ._options import Options, pack_options
from ._source import File, Loadable, Path, Source, file_of, locate, source_of


class Package(Mapping[str, Model]):
    """What `load_package` returns: models by name. They have one state, so `state`, `load_state`
    and `reset` do the same here as on any of them.
    """

    def __init__(self, models: dict[str, Model]) -> None:
        self._models = models
        self._first = next(iter(models.values()))

    def __getitem__(self, name: str) -> Model:
        if name not in self._models:
            raise KeyError(f"the package has no program {name!r}; it has {', '.join(self)}")
        return self._models[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._models)

    def __len__(self) -> int:
        return len(self._models)

    def __repr__(self) -> str:
        return f"<aten_mini.runtime.Package({', '.join(self)})>"

    @property
    def extra_files(self) -> dict[str, bytes]:
        """Those of all its files, by name."""
        return self._first.extra_files

    def state(self) -> dict[str, _C.Tensor]:
        """Copies of the buffers that the models write to, by name."""
        return self._first.state()

    def load_state(self, state: Mapping[str, _C.Tensor]) -> None:
        """Gives those buffers the values of a dict like the one that `state` returns."""
        self._first.load_state(state)

    def reset(self) -> None:
        """Gives those buffers the values that they have in the files."""
        self._first.reset()

    def __copy__(self) -> Package:
        """A package with a state of its own, which shares the weights and plans."""
        twin = self._twin()
        self._first._with_state_of_self(twin._first)
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Package:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, self._first._package_fields()

    def _twin(self) -> Package:
        """Like a copy that is reset."""
        return Package(dict(zip(self, twins_of([*self.values()]), strict=True)))


def load_package(
    source: Loadable,
    *,
    precision: str | None = None,
    device: _C.device | str | int | None = None,
    threads: int | None = None,
    cache_dir: Path | None = None,
    mmap: bool = False,
    max_plans: int = 16,
    disabled_passes: Iterable[str] = (),
) -> Package:
    """Reads an archive of several programs, or a folder of .pt2 files, which are then named
    without their suffix. Equal weights are held once, and buffers of one name are shared. The
    source and the options are those of `load`.
    """
    options = pack_options(max_plans, disabled_passes, mmap, threads, precision, cache_dir, device)
    file = file_of(source)
    if file.data is not None:
        return _open_files([file], (), options)
    os.stat(os.fsdecode(file.path))  # which raises the OSError that fits
    models = _C._load_package(Model, file.path, (), (), options)
    files, _ = _C._model_files(next(iter(models.values())))
    sources = tuple(Source(path) for path, _ in files)
    names = tuple(os.path.basename(path) for path, _ in files if os.path.isdir(file.path))
    return _gather(models, Origin(sources, names, options))


def _open_files(files: list[File], names: tuple[bytes, ...], options: Options) -> Package:
    origin = Origin(tuple(map(source_of, files)), names, options)
    return _gather(_C._load_package(Model, files[0].path, tuple(files), names, options), origin)


def _gather(models: dict[str, Model], origin: Origin) -> Package:
    return Package({name: model._set_up(origin, name) for name, model in models.items()})


def rebuild(version: int, *fields: Any) -> Package:
    """Pickles refer to this function by its name, which must therefore stay."""
    if version != PACKAGE_PICKLE_VERSION:
        raise ValueError(
            f"a pickled Package must have version {PACKAGE_PICKLE_VERSION}, got {version}"
        )
    files, is_folder, options, state, checksum = fields
    names, references = zip(*files, strict=True)
    located = [locate(reference, name) for name, reference in files]
    setting = (names if is_folder else (), Options(*options))
    package = _received.load_once(
        references, (setting, checksum), lambda: _open_files(located, *setting)
    )._twin()
    package._first._resume(state, checksum)
    return package


def member_of(name: str, *fields: Any) -> Model:
    """Pickles refer to this function by its name, which must therefore stay."""
    return rebuild(*fields)[name]
