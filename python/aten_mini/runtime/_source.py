"""The file behind a model, and how it travels in a pickle.

A large file travels as its path, which keeps the pickle small. A small one travels as its bytes,
and so reaches other machines too; so does one that no path leads to.
"""

from __future__ import annotations

import os
from typing import IO, NamedTuple

LARGEST_EMBEDDED = 16 << 20
_PIECE = 1 << 26  # one read returns at most 2 GiB

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Loadable = Path | bytearray | memoryview | IO[bytes]

Reference = bytes | tuple[bytes, int, int]
"""A file's bytes; or its path, size and time of modification."""


class File(NamedTuple):
    """What the extension module loads."""

    path: bytes
    data: bytes | None = None
    """With these, the path only names them."""


def file_of(source: Loadable) -> File:
    if isinstance(source, str | os.PathLike):
        return File(os.fsencode(source))
    if isinstance(source, bytes) and source and b"\0" not in source and b"\n" not in source:
        return File(source)  # every zip archive has a zero among its first bytes
    if isinstance(source, bytes | bytearray | memoryview):
        return File(b"<bytes>", bytes(source))
    if not hasattr(source, "read"):
        kind = type(source).__name__
        raise TypeError(f"source must be a path, bytes or a binary file object, got {kind}")
    if hasattr(source, "encoding"):
        raise TypeError('the file is open for text; open it with "rb"')
    data = source.read()
    if not data:
        raise ValueError(
            "the file object is at its end. If you have just written it, seek(0) first"
        )
    return File(b"<file object>", bytes(data))


def _fingerprint(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class Source:
    """A file on disk, as it was when a model was loaded from it."""

    def __init__(self, path: bytes) -> None:
        # Opening raises the OSError that fits. Without O_NONBLOCK, a named pipe would wait.
        os.close(os.open(os.fsdecode(path), os.O_RDONLY | os.O_NONBLOCK))
        self.path = os.path.realpath(path)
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


def source_of(file: File) -> Source | None:
    return Source(file.path) if file.data is None else None


def locate(reference: Reference, name: bytes) -> File:
    if isinstance(reference, bytes):
        return File(name, reference)
    path = reference[0]
    if not os.path.exists(path) or _fingerprint(os.stat(path)) != reference[1:]:
        raise RuntimeError(
            f"a large model is pickled as its path, and {os.fsdecode(path)!r} is missing or has "
            "changed since. Load the model from its file in this process"
        )
    return File(path)
