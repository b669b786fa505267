"""NumPy's .npy and .npz files. The package does not depend on NumPy, and never unpickles."""

from __future__ import annotations

import ast
import math
import sys
from collections.abc import Mapping
from pathlib import Path

from .. import _C
from .._functions import empty

_MAGIC = b"\x93NUMPY"
_LONGEST_HEADER = 10_000
_NATIVE_ORDER = "<" if sys.byteorder == "little" else ">"
_DTYPES = {
    "b1": _C.bool,
    "u1": _C.uint8,
    "i1": _C.int8,
    "i2": _C.int16,
    "i4": _C.int32,
    "i8": _C.int64,
    "f2": _C.float16,
    "f4": _C.float32,
    "f8": _C.float64,
}


def _parse_header(data: bytes) -> tuple[object, bool, tuple[int, ...], int]:
    """The dtype's description, whether the order is Fortran's, the shape, and the header's end."""
    start = 10 if data[6:7] == b"\x01" else 12
    end = start + int.from_bytes(data[8:start], "little")
    try:
        header = ast.literal_eval(data[start : min(end, _LONGEST_HEADER)].decode())
        shape = tuple(header["shape"])
        if all(type(size) is int and 0 <= size < 2**63 for size in shape):
            return header["descr"], bool(header["fortran_order"]), shape, end
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError, MemoryError):
        pass
    raise ValueError("its header is damaged. Write it again with numpy.save")


def _decode(data: bytes) -> _C.Tensor:
    if not data.startswith(_MAGIC):
        raise ValueError("expected a .npy or .npz file. Write one with numpy.save or numpy.savez")
    description, is_fortran, shape, start = _parse_header(data)
    if not isinstance(description, str) or description[1:] not in _DTYPES:
        raise ValueError(
            f"expected bool, uint8, signed integers or floats, got the dtype {description!r}. "
            "Convert the array with astype before saving it"
        )
    dtype = _DTYPES[description[1:]]
    size = math.prod(shape) * dtype.itemsize
    if len(data) - start < size:
        raise ValueError(f"it is truncated: shape {list(shape)} needs {size} bytes of data")
    if size == 0:
        return empty(shape, dtype=dtype)
    raw = _C._from_bytes(memoryview(data)[start : start + size])
    if description[0] in "<>" and description[0] != _NATIVE_ORDER:
        raw = raw.view(-1, dtype.itemsize).flip(1).view(-1)
    elements = raw.ne(0) if dtype is _C.bool else raw.clone().view(dtype)
    if is_fortran:
        return elements.view(shape[::-1]).permute(tuple(reversed(range(len(shape)))))
    return elements.view(shape)


def _unpack(data: bytes) -> dict[str, _C.Tensor]:
    import io
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            return {name.removesuffix(".npy"): _decode(archive.read(name)) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError("the archive is truncated or damaged. Copy or write it again") from error


def read(path: str) -> _C.Tensor | dict[str, _C.Tensor]:
    """The array of a .npy file, or the named ones of a .npz file."""
    data = Path(path).read_bytes()
    try:
        return _unpack(data) if data.startswith(b"PK") else _decode(data)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _encode(tensor: _C.Tensor) -> bytes:
    if tensor.dtype is _C.bfloat16:  # which NumPy lacks
        tensor = tensor.float()
    code = next(code for code, dtype in _DTYPES.items() if dtype is tensor.dtype)
    fields = {"descr": _NATIVE_ORDER + code, "fortran_order": False, "shape": tuple(tensor.shape)}
    header = repr(fields).encode()
    header += b" " * (-(len(header) + 11) % 64) + b"\n"
    elements = bytes(_C._BytesExport(tensor.contiguous().view(-1)))
    return _MAGIC + b"\x01\x00" + len(header).to_bytes(2, "little") + header + elements


def write(path: Path, tensors: Mapping[str, _C.Tensor]) -> None:
    """By the path's suffix, as a .npz file, or as a .npy file of the one tensor."""
    if path.suffix.lower() == ".npy":
        (tensor,) = tensors.values()
        path.write_bytes(_encode(tensor))
        return
    import zipfile

    with zipfile.ZipFile(path, "w") as archive:
        for name, tensor in tensors.items():
            archive.writestr(f"{name}.npy", _encode(tensor))
