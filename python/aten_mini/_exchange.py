"""Sharing memory with other libraries: NumPy's protocol and DLPack's."""

from __future__ import annotations

from . import _C

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from typing import Any

_DLPACK_VERSION = (1, 0)
_DLPACK_CPU = 1
_DLPACK_CUDA = 2
_HOST = (_DLPACK_CPU, 0)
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
    versioned = max_version is not None and max_version[0] >= _DLPACK_VERSION[0]
    if self.is_cuda and copy is not False and tuple(dl_device or ()) == _HOST:
        return _C._to_capsule(self.cpu(), versioned, True)
    if dl_device is not None and tuple(dl_device) != device:
        raise BufferError(f"__dlpack__: the tensor is on device {device}, not on {dl_device}")
    if stream not in (None, _NO_HANDSHAKE):
        if not self.is_cuda:
            raise BufferError(f"__dlpack__: stream must be None or -1, got {stream!r}")
        if not isinstance(stream, int) or stream < _LEGACY_STREAM:
            raise BufferError(f"__dlpack__: stream must be None, -1 or above 0, got {stream!r}")
    shared = self.clone() if copy else self
    capsule = _C._to_capsule(shared, versioned, bool(copy))
    if self.is_cuda:
        index = device[1]
        consumer = 0 if stream in (None, _LEGACY_STREAM) else stream
        if consumer != _NO_HANDSHAKE:
            _C._cuda_wait_stream(index, consumer, index, _C._cuda_current_stream(index))
        # Another library's stream may be gone when the memory is freed.
        if consumer == 0:
            _C._cuda_record_stream(shared, index, consumer)
        else:
            _C._cuda_note_foreign_use(shared)
    return capsule


def _handshake(producer: Any) -> dict[str, int]:
    """The arguments that make our current stream wait for a producer's work."""
    if hasattr(producer, "__dlpack_device__"):
        kind, index = producer.__dlpack_device__()
        if kind == _DLPACK_CUDA:
            return {"stream": _C._cuda_current_stream(index) or _LEGACY_STREAM}
    return {}


def _capsule_of(producer: Any, to_host: bool, copy: bool | None) -> Any:
    _C._check_unmasked(producer)
    if hasattr(producer, "is_neg") and producer.is_neg():
        # PyTorch notes the sign of such a view beside its memory, and DLPack drops it.
        if not copy:
            raise BufferError("from_dlpack: the tensor is a negated view; copy=True makes a copy")
        producer = producer.resolve_neg()
    if copy and hasattr(producer, "resolve_conj"):  # without which PyTorch refuses such a view
        producer = producer.resolve_conj()
    keywords: dict[str, Any] = {"dl_device": _HOST} if to_host else _handshake(producer)
    if copy is not None:
        keywords["copy"] = copy
    try:
        return producer.__dlpack__(max_version=_DLPACK_VERSION, **keywords)
    except TypeError:  # a producer from before version 1
        return producer.__dlpack__(**_handshake(producer))


def from_dlpack(
    ext_tensor: Any, *, device: _C.device | str | int | None = None, copy: bool | None = None
) -> _C.Tensor:
    """A tensor that shares the memory of an object with `__dlpack__`, or of a DLPack capsule.

    With `copy=True` the tensor has its own memory, and a source on the CPU may have any strides.
    The producer is told of `copy`, and of a `device` that is the CPU, where it alone may know the
    way.
    """
    capsule = ext_tensor
    if hasattr(ext_tensor, "__dlpack__"):
        to_host = device is not None and _C.device(device).type == "cpu"
        capsule = _capsule_of(ext_tensor, to_host, copy)
    shared = _C._from_capsule(capsule, bool(copy))
    result = shared.to(device=device)
    if copy is False and result is not shared:
        raise ValueError(f"from_dlpack: the array cannot move to {device} without a copy")
    return result


def readable(array: Any) -> Any:
    """For `tensor`: another library's array without a buffer, as a tensor or a NumPy array."""
    try:
        if hasattr(array, "resolve_neg"):  # PyTorch's, which it shares only without gradients
            array = array.detach().resolve_neg().resolve_conj()
        if hasattr(array, "__dlpack__"):
            return from_dlpack(array, device="cpu")
        import numpy

        return numpy.asanyarray(array)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        name = f"{type(array).__module__}.{type(array).__name__}"
        raise TypeError(f"tensor: cannot read this {name}: {error}") from error
