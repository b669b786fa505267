"""Several models that share their weights and buffers."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from typing import Any

from .. import _C
from ._model import PACKAGE_PICKLE_VERSION, Model, Options, Origin, Path, pack_options, twins_of
from ._source import Source, locate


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
    path: Path,
    *,
    precision: str | None = None,
    max_plans: int = 16,
    disabled_passes: Iterable[str] = (),
    mmap: bool = False,
    threads: int | None = None,
) -> Package:
    """Reads an archive of several programs, or a folder of .pt2 files, which are then named
    without their suffix. Equal weights are held once, and buffers of one name are shared. The
    options are those of `load`.
    """
    return _open(path, pack_options(max_plans, disabled_passes, mmap, threads, precision))


def _open(path: Path, options: Options) -> Package:
    os.stat(path)  # which raises the OSError that fits
    models = _C._load_package(Model, os.fsencode(path), options)
    files, _ = _C._model_files(next(iter(models.values())))
    origin = Origin(tuple(Source(file) for file, _ in files), os.path.isdir(path), options)
    return Package({name: model._set_up(origin, name) for name, model in models.items()})


def rebuild(version: int, *fields: Any) -> Package:
    """Pickles refer to this function by its name, which must therefore stay."""
    from tempfile import TemporaryDirectory

    if version != PACKAGE_PICKLE_VERSION:
        raise ValueError(
            f"a pickled Package must have version {PACKAGE_PICKLE_VERSION}, got {version}"
        )
    files, is_folder, options, state, checksum = fields
    with ExitStack() as stack:
        folder = os.fsencode(stack.enter_context(TemporaryDirectory()))
        for name, reference in files:
            link = os.path.join(folder, os.path.basename(name))
            os.symlink(stack.enter_context(locate(reference)), link)
        package = _open(folder if is_folder else link, options)
    package._first._resume(state, checksum)
    return package


def member_of(name: str, *fields: Any) -> Model:
    """Pickles refer to this function by its name, which must therefore stay."""
    return rebuild(*fields)[name]
