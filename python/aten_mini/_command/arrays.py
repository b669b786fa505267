"""NumPy's .npy and .npz files. The package does not depend on NumPy, and never unpickles.

Elements pass in blocks, so that an array is in memory once, as a tensor.
"""

from __future__ import annotations

import ast
import io
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from .. import _C, _destinations
from .._functions import empty
from . import elements

_MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 10_000  # as in NumPy
_BLOCK_ELEMENTS = 1 << 17


def _blocks(tensor: _C.Tensor) -> Iterator[_C.Tensor]:
    """Small views that cover the tensor in row-major order."""
    if tensor.numel() > _BLOCK_ELEMENTS:
        rows = _BLOCK_ELEMENTS // tensor[0].numel()
        for first in range(0, len(tensor), max(rows, 1)):
            yield from _blocks(tensor[first : first + rows] if rows else tensor[first])
    elif tensor.numel() > 0:
        yield tensor


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, RuntimeError) as error:
        raise ValueError(f"{name}: {error}") from error
    except MemoryError:
        raise
    except Exception as error:  # zipfile and each of its decompressors have classes of their own
        message = "the archive is truncated or damaged. Copy or write it again"
        raise ValueError(f"{name}: {message}") from error


def _read_header(file: IO[bytes]) -> tuple[object, bool, tuple[int, ...], int]:
    """The dtype's description, whether the order is Fortran's, the shape, and the header's end."""
    if file.read(len(_MAGIC)) != _MAGIC:
        raise ValueError("expected a .npy or .npz file. Write one with numpy.save or numpy.savez")
    version = file.read(2)
    width = 2 if version == b"\x01\x00" else 4
    length = int.from_bytes(file.read(width), "little")
    if version in (b"\x01\x00", b"\x02\x00", b"\x03\x00") and length <= _LONGEST_HEADER:
        # Python 2 wrote sizes as in (3L, 4L).
        text = re.sub(r"(?<=\d)L\b", "", file.read(length).decode("latin-1"))
        try:
            header = ast.literal_eval(text)
            shape, is_fortran = tuple(header["shape"]), header["fortran_order"]
            if type(is_fortran) is bool and all(type(n) is int and 0 <= n < 2**63 for n in shape):
                return header["descr"], is_fortran, shape, len(_MAGIC) + 2 + width + length
        except (SyntaxError, ValueError, TypeError, KeyError, RecursionError, MemoryError):
            pass
    raise ValueError("its header is damaged. Write it again with numpy.save")


class Array:
    """An array of which only the header has been read. `size` is the file's, if that is known."""

    def __init__(self, name: str, file: IO[bytes], size: float) -> None:
        self._name, self._file = name, file
        description, self._is_fortran, self._shape, start = _read_header(file)
        self.element = elements.parse(description)
        if size - start < self._nbytes():
            raise self._truncated()

    def _nbytes(self) -> int:
        return math.prod(self._shape) * self.element.size

    def _truncated(self) -> ValueError:
        needs = f"shape {list(self._shape)} needs {self._nbytes()} bytes of data"
        return ValueError(f"it is truncated: {needs}")

    def read(self, dtype: _C.dtype) -> _C.Tensor | None:
        """A contiguous tensor, or None if a value would change in `dtype`."""
        with _reading(self._name):
            tensor = empty(self._shape, dtype=dtype)
            for block in _blocks(tensor.T if self._is_fortran else tensor):
                nbytes = block.numel() * self.element.size
                data = self._file.read(nbytes)
                if len(data) < nbytes:
                    raise self._truncated()
                values = elements.decode(data, self.element)
                if values is None or (values := elements.convert(values, dtype)) is None:
                    return None
                block.copy_(values.reshape(block.shape))
        return tensor


Archive = dict[str, Callable[[], Array]]
"""A member is not touched until its function is called."""


def _open_archive(path: str, file: IO[bytes], stack: ExitStack) -> Archive:
    import zipfile

    archive = stack.enter_context(zipfile.ZipFile(file))

    def open_member(member: zipfile.ZipInfo) -> Array:
        name = f"{path}: {member.filename!r}"
        with _reading(name):
            return Array(name, stack.enter_context(archive.open(member)), member.file_size)

    return {m.filename.removesuffix(".npy"): partial(open_member, m) for m in archive.infolist()}


def open_file(path: str, stack: ExitStack) -> Array | Archive:
    """A .npy or .npz file, which stays open as long as `stack` does."""
    file = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    with _reading(path):
        if file.peek(2).startswith(b"PK"):
            return _open_archive(path, file if file.seekable() else io.BytesIO(file.read()), stack)
        return Array(path, file, os.path.getsize(path) if os.path.isfile(path) else math.inf)


def _write_array(file: IO[bytes], tensor: _C.Tensor) -> None:
    dtype = _C.float32 if tensor.dtype is _C.bfloat16 else tensor.dtype  # NumPy has no bfloat16
    code = next(code for code, known in elements.DTYPES.items() if known is dtype)
    description = elements.NATIVE_ORDER + code
    fields = {"descr": description, "fortran_order": False, "shape": tuple(tensor.shape)}
    header = repr(fields).encode()
    header += b" " * (-(len(header) + 11) % 64) + b"\n"
    file.write(_MAGIC + b"\x01\x00" + len(header).to_bytes(2, "little") + header)
    for block in _blocks(tensor):
        file.write(memoryview(_C._BytesExport(block.to(dtype).contiguous())))


def write(path: Path, tensors: Mapping[str, _C.Tensor]) -> None:
    """By the path's suffix, as a .npz file, or as a .npy file of the one tensor."""
    with _destinations.replacing(path) as file:
        if path.suffix.lower() == ".npy":
            _write_array(file, *tensors.values())
            return
        import zipfile

        with zipfile.ZipFile(file, "w") as archive:
            for name, tensor in tensors.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    _write_array(member, tensor)
