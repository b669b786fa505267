"""The files that the command and `save` write. One is either whole or as it was before."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def _is_stream(path: Path) -> bool:
    """A device or a pipe, which a rename would replace."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _reported_as(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".aten-mini-{os.urandom(6).hex()}")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def check(paths: Iterable[Path], sources: Iterable[str | Path]) -> None:
    """Raises unless each path can be written, and is neither a source nor another of them."""
    existing = [source for source in sources if os.path.exists(source)]
    targets = set()
    for path in paths:
        with _reported_as(path):
            if path.is_dir():
                raise OSError(os.strerror(errno.EISDIR))
            if path.exists() and not os.access(path, os.W_OK):
                raise OSError(os.strerror(errno.EACCES))
            if _is_stream(path):
                continue
            if path.exists() and any(map(path.samefile, existing)):
                raise OSError("the command reads that file. Choose another name")
            target = Path(os.path.realpath(path))
            if target in targets:
                raise OSError("it is named for two outputs")
            targets.add(target)
            with _draft_beside(target) as draft:
                draft.touch(exist_ok=False)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path`, or of what that links to, once it is complete."""
    with _reported_as(path):
        if _is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        with _draft_beside(target) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                yield file
            draft.replace(target)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
