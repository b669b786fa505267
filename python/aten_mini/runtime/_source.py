"""The file behind a model, and how it travels in a pickle.

A large file travels as its path, which keeps the pickle small. A small one travels
as its bytes, and so reaches other machines too; so does one that its path no longer leads to.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

LARGEST_EMBEDDED = 16 << 20
_PIECE = 1 << 26  # one read returns at most 2 GiB

Reference = bytes | tuple[bytes, int, int]
"""A file's bytes; or its path, size and time of modification."""


def _fingerprint(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class Source:
    """A file as it was when a model was loaded from it."""

    def __init__(self, path: str | bytes | os.PathLike[str] | os.PathLike[bytes]) -> None:
        # Opening raises the OSError that fits. Without O_NONBLOCK, a named pipe would wait.
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        self.path = os.path.realpath(os.fsencode(path))
        self._status = os.stat(path)

    def _is_at_path(self) -> bool:
        try:
            return os.path.samestat(os.stat(self.path), self._status)
        except OSError:
            return False

    def reference(self, descriptor: int) -> Reference:
        """What `locate` takes. The model's `descriptor` serves even if the file was deleted."""
        size = self._status.st_size
        if _fingerprint(os.fstat(descriptor)) != _fingerprint(self._status):
            raise RuntimeError(f"{os.fsdecode(self.path)!r} has changed since it was loaded")
        if size > LARGEST_EMBEDDED and self._is_at_path():
            return (self.path, *_fingerprint(self._status))
        return b"".join(os.pread(descriptor, _PIECE, start) for start in range(0, size, _PIECE))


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
