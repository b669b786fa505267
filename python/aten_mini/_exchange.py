"""Sharing memory with other libraries: NumPy's protocol and DLPack's."""

from __future__ import annotations

from . import _C

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from typing import Any

_DLPACK_VERSION = (1, 0)
_DLPACK_CPU = 1
_DLPACK_CUDA = 2
_NO_HANDSHAKE = -1
_LEGACY_STREAM = 1
"""DLPack's name for stream 0. Like its 2 for the per-thread stream, it is also CUDA's."""


def numpy(self: _C.Tensor, *, force: bool = False) -> Any:
    """A NumPy array over the tensor's memory. With `force`, another device's is copied."""
    import numpy

    return numpy.asarray(_C._ArrayExport(self.cpu() if force else self))


def __array__(self: _C.Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    array = numpy(self)
    converts = dtype is not None and array.dtype != dtype
    if converts and copy is False:
        raise ValueError(f"a {self.dtype} tensor cannot become a {dtype} array without a copy")
    return array.astype(dtype if converts else array.dtype, copy=bool(copy))


def __dlpack_device__(self: _C.Tensor) -> tuple[int, int]:
    """DLPack's number for the type of the tensor's device, and the device's index."""
    if not (self.is_cpu or self.is_cuda):
        raise BufferError(f"__dlpack_device__: DLPack has no {self.device.type.title()} device")
    return (_DLPACK_CUDA if self.is_cuda else _DLPACK_CPU, self.device.index or 0)


def __dlpack__(
    self: _C.Tensor,
    *,
    stream: Any = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A DLPack capsule over the tensor's memory, versioned if `max_version` allows it.

    For a CUDA tensor, the consumer's `stream` is made to wait for the current one.
    """
    device = __dlpack_device__(self)
    if dl_device is not None and tuple(dl_device) != device:
        raise BufferError(f"__dlpack__: the tensor is on device {device}, not on {dl_device}")
    if stream not in (None, _NO_HANDSHAKE):
        if not self.is_cuda:
            raise BufferError(f"__dlpack__: stream must be None or -1, got {stream!r}")
        if not isinstance(stream, int) or stream < _LEGACY_STREAM:
            raise BufferError(f"__dlpack__: stream must be None, -1 or above 0, got {stream!r}")
    versioned = max_version is not None and max_version[0] >= _DLPACK_VERSION[0]
    capsule = _C._to_capsule(self.clone() if copy else self, versioned, bool(copy))
    if self.is_cuda and stream != _NO_HANDSHAKE:
        index = device[1]
        consumer = 0 if stream in (None, _LEGACY_STREAM) else stream
        _C._cuda_wait_stream(index, consumer, index, _C._cuda_current_stream(index))
    return capsule


def _handshake(producer: Any) -> dict[str, int]:
    """The arguments that make our current stream wait for a producer's work."""
    if hasattr(producer, "__dlpack_device__"):
        kind, index = producer.__dlpack_device__()
        if kind == _DLPACK_CUDA:
            return {"stream": _C._cuda_current_stream(index) or _LEGACY_STREAM}
    return {}


def from_dlpack(
    ext_tensor: Any, *, device: _C.device | str | int | None = None, copy: bool | None = None
) -> _C.Tensor:
    """A tensor that shares the memory of an object with `__dlpack__`, or of a DLPack capsule.

    With `copy=True` the tensor has its own memory, and a source on the CPU may have any strides.
    """
    capsule = ext_tensor
    if hasattr(ext_tensor, "__dlpack__"):
        handshake = _handshake(ext_tensor)
        try:
            capsule = ext_tensor.__dlpack__(max_version=_DLPACK_VERSION, **handshake)
        except TypeError:  # a producer from before version 1
            capsule = ext_tensor.__dlpack__(**handshake)
    shared = _C._from_capsule(capsule, bool(copy))
    result = shared.to(device=device)
    if copy is False and result is not shared:
        raise ValueError(f"from_dlpack: the array cannot move to {device} without a copy")
    return result
