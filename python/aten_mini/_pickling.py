"""Tensors in `pickle` and `copy`.

A pickle holds the elements alone, in the order of their memory, and never the rest of a storage.
"""

from __future__ import annotations

from . import _C
from ._functions import empty_strided

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from typing import Any

_VERSION = 1
_FIRST_PROTOCOL_WITH_BUFFERS = 5


def _elements(dense: _C.Tensor) -> _C.Tensor:
    return dense.as_strided((dense.numel(),), (1,))


def __reduce_ex__(self: _C.Tensor, protocol: int) -> tuple[Any, ...]:
    order = sorted(range(self.ndim), key=self.stride, reverse=True)
    dense = self if self.permute(order).is_contiguous() else self.clone()
    data: Any = None
    if not self.is_meta:
        export = _C._BytesExport(_elements(dense).cpu())
        if protocol >= _FIRST_PROTOCOL_WITH_BUFFERS:
            from pickle import PickleBuffer

            data = PickleBuffer(export)
        else:
            data = bytes(export)
    return rebuild, (_VERSION, self.dtype, tuple(self.shape), dense.stride(), self.device, data)


def rebuild(version: int, *fields: Any) -> _C.Tensor:
    """Pickles refer to this function by its name, which must therefore stay."""
    if version != _VERSION:
        raise ValueError(f"a pickled Tensor must have version {_VERSION}, got {version}")
    dtype, shape, strides, device, data = fields
    if not isinstance(dtype, _C.dtype):
        raise TypeError(f"a pickled Tensor needs a dtype, got {type(dtype).__name__}")
    if data is None:
        if _C.device(device).type != "meta":
            raise ValueError(f"a pickled Tensor on {device} needs data, got None")
        return empty_strided(shape, strides, dtype=dtype, device=device)
    view = memoryview(data)
    expected = _C.Size(shape).numel() * dtype.itemsize
    if view.nbytes != expected:
        raise ValueError(f"a pickled Tensor needs {expected} bytes, got {view.nbytes}")
    if expected == 0:
        return empty_strided(shape, strides, dtype=dtype, device=device)
    raw = _C._from_bytes(view.cast("B"))
    # Bytes from within the pickle move to a storage of our own, which can grow.
    is_in_band = type(data) in (bytes, bytearray)
    copies = is_in_band or view.readonly or raw.data_ptr() % dtype.itemsize != 0
    return raw.to(device, copy=copies).view(dtype).as_strided(shape, strides)


def __copy__(self: _C.Tensor) -> _C.Tensor:
    return self.detach()


def __deepcopy__(self: _C.Tensor, memo: dict[int, Any]) -> _C.Tensor:
    return self.clone()
