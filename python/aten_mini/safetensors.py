"""Reads and writes .safetensors files, with the `safetensors` package and without PyTorch."""

from __future__ import annotations

from . import _C
from ._construction import frombuffer
from ._functions import empty

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Mapping
    from os import PathLike
    from typing import Any

__all__ = ["load_file", "save_file"]

_DTYPES = {
    "BOOL": _C.bool,
    "U8": _C.uint8,
    "I8": _C.int8,
    "I16": _C.int16,
    "I32": _C.int32,
    "I64": _C.int64,
    "F16": _C.float16,
    "BF16": _C.bfloat16,
    "F32": _C.float32,
    "F64": _C.float64,
    "C64": _C.complex64,
}


def _package() -> Any:
    try:
        import safetensors
    except ImportError as error:
        raise ImportError("this needs a package: pip install 'safetensors>=0.8'") from error
    return safetensors


def load_file(
    filename: str | PathLike[str], device: str | _C.device = "cpu"
) -> dict[str, _C.Tensor]:
    """The file's tensors, sorted by name. Each has memory of its own."""
    package = _package()
    with open(filename, "rb") as file:
        try:
            records = dict(package.deserialize(file.read()))
        except package.SafetensorError as error:
            raise ValueError(f"{filename} is no whole .safetensors file: {error}") from None
    tensors = {}
    for name in sorted(records):
        record = records.pop(name)
        dtype, data = _DTYPES.get(record["dtype"]), record["data"]
        if dtype is None:
            raise TypeError(f"{name!r} has the dtype {record['dtype']}, which aten_mini lacks")
        tensors[name] = empty(record["shape"], dtype=dtype, device=device)
        if data:
            # Converting makes each boolean 0 or 1, whatever its byte is.
            elements = frombuffer(data, dtype=_C.uint8 if dtype is _C.bool else dtype)
            tensors[name].view(-1).copy_(elements)
    return tensors


def save_file(
    tensors: Mapping[str, _C.Tensor],
    filename: str | PathLike[str],
    metadata: dict[str, str] | None = None,
) -> None:
    """Writes tensors of any strides. The path keeps its old contents unless all was written."""
    import os
    from pathlib import Path

    from ._destinations import replacing

    package = _package()
    dense, specs = {}, {}
    for name, tensor in tensors.items():
        if not isinstance(tensor, _C.Tensor):
            raise TypeError(f"{name!r} must be an aten_mini.Tensor, got {type(tensor).__name__}")
        if name == "__metadata__":
            raise ValueError("no tensor can be named '__metadata__', which the format reserves")
        if tensor.dtype not in _DTYPES.values():
            raise TypeError(f"{name!r} has the dtype {tensor.dtype}, which the format lacks")
        dense[name] = tensor.cpu().contiguous()
        specs[name] = package.TensorSpec(
            dtype=str(tensor.dtype).rpartition(".")[2],
            shape=tuple(tensor.shape),
            data_ptr=dense[name].data_ptr(),
            data_len=tensor.numel() * tensor.element_size(),
        )
    with replacing(Path(filename)) as file:
        if not os.path.isfile(file.name):
            file.write(package.serialize(specs, metadata))
            return
        # This needs no second copy in memory, but puts a private file in the draft's place.
        mode = os.stat(file.name).st_mode
        try:
            package.serialize_file(specs, file.name, metadata)
        except package.SafetensorError as error:
            raise OSError(str(error)) from None
        os.chmod(file.name, mode)
