"""The file behind a model, and how it travels in a pickle.

A large file travels as its path, so that worker processes map the same pages. A small one travels
as its bytes, and so reaches other machines too; so does one that its path no longer leads to.
"""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager

LARGEST_EMBEDDED = 16 << 20

Reference = bytes | tuple[bytes, int, int]
"""A file's bytes; or its path, size and time of modification."""


def _fingerprint(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class Source:
    """Holds a file open, so that it can be read even after it is deleted or replaced."""

    def __init__(self, path: str | bytes | os.PathLike[str] | os.PathLike[bytes]) -> None:
        # Without O_NONBLOCK, opening a named pipe would wait for a writer.
        self._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        weakref.finalize(self, os.close, self._descriptor)
        self.path = os.path.realpath(os.fsencode(path))
        self._status = os.fstat(self._descriptor)

    def _is_at_path(self) -> bool:
        try:
            return os.path.samestat(os.stat(self.path), self._status)
        except OSError:
            return False

    def reference(self) -> Reference:
        """What `locate` takes."""
        if _fingerprint(os.fstat(self._descriptor)) != _fingerprint(self._status):
            raise RuntimeError(f"{os.fsdecode(self.path)!r} was written to after it was loaded")
        if self._status.st_size > LARGEST_EMBEDDED and self._is_at_path():
            return (self.path, *_fingerprint(self._status))
        import mmap

        with mmap.mmap(self._descriptor, 0, access=mmap.ACCESS_READ) as mapping:
            return mapping[:]


@contextmanager
def locate(reference: Reference) -> Iterator[bytes]:
    """A path to the file, for the length of the `with` block."""
    if isinstance(reference, bytes):
        from tempfile import NamedTemporaryFile

        with NamedTemporaryFile(suffix=".pt2") as file:
            file.write(reference)
            file.flush()
            yield os.fsencode(file.name)
        return
    path = reference[0]
    if not os.path.exists(path) or _fingerprint(os.stat(path)) != reference[1:]:
        raise RuntimeError(
            f"a large model is pickled as its path, and {os.fsdecode(path)!r} is missing or has "
            "changed since. Load the model from its file in this process"
        )
    yield path
