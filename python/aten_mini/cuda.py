"""CUDA devices, streams and memory. A `device` of None is the current one.

Without CUDA, `is_available` is False, `device_count` is 0, `empty_cache` does nothing, and the rest
raises with the reason.
"""

from __future__ import annotations

from . import _C


def _index(device: _C.device | str | int | None) -> int:
    place = _C.device("cuda" if device is None else device)
    if place.type != "cuda":
        raise ValueError(f"expected a CUDA device, got {place}")
    return current_device() if place.index is None else place.index


def is_built() -> bool:
    """Whether this build has the CUDA backend."""
    return _C._cuda_is_built()


def is_available() -> bool:
    """Whether tensors can be made on a CUDA device."""
    return device_count() > 0


def device_count() -> int:
    """The number of CUDA devices that can be used."""
    return _C._cuda_device_count()


def current_device() -> int:
    """The index of the device that "cuda" means in this thread."""
    return _C._cuda_current_device()


def set_device(device: _C.device | str | int) -> None:
    """Makes a device this thread's current one."""
    _C._cuda_set_device(_index(device))


def synchronize(device: _C.device | str | int | None = None) -> None:
    """Waits for all work on a device, and raises the errors that its kernels found."""
    _C._cuda_synchronize(_index(device))
    _C._cuda_release_finished()


def empty_cache() -> None:
    """Gives the cached memory of all devices back to the driver."""
    _C._cuda_empty_cache()
    _C._cuda_release_finished()


def allows_tf32() -> bool:
    """Whether products of float32 may round their factors to TF32. At first they may not."""
    return _C._cuda_allows_tf32()


def set_allow_tf32(is_allowed: bool) -> None:
    """Lets products and convolutions of float32 round their factors to 10 bits after the point."""
    _C._cuda_set_allow_tf32(is_allowed)


def set_caching(is_on: bool) -> None:
    """Without caching, each tensor has a block of its exact size, as a sanitizer needs."""
    _C._cuda_set_caching(is_on)


def memory_allocated(device: _C.device | str | int | None = None) -> int:
    """The bytes that tensors hold on a device."""
    return _C._cuda_memory_allocated(_index(device))


def memory_reserved(device: _C.device | str | int | None = None) -> int:
    """The bytes that tensors and the cache hold on a device."""
    return _C._cuda_memory_reserved(_index(device))


class Stream:
    """A queue of work. A new one is the next of its device's 32 streams."""

    def __init__(self, device: _C.device | str | int | None = None) -> None:
        self._index = _index(device)
        self._handle = _C._cuda_pool_stream(self._index)

    @property
    def device(self) -> _C.device:
        return _C.device("cuda", self._index)

    @property
    def cuda_stream(self) -> int:
        """The cudaStream_t."""
        return self._handle

    def synchronize(self) -> None:
        """Waits for the work queued so far."""
        _C._cuda_synchronize_stream(self._index, self._handle)
        _C._cuda_release_finished()

    def wait_stream(self, stream: Stream) -> None:
        """Makes later work on this stream wait for what `stream` holds now."""
        _C._cuda_wait_stream(self._index, self._handle, stream._index, stream._handle)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Stream):
            return NotImplemented
        return (self._index, self._handle) == (other._index, other._handle)

    def __hash__(self) -> int:
        return hash((self._index, self._handle))

    def __repr__(self) -> str:
        return f"<aten_mini.cuda.Stream device={self.device} cuda_stream={self._handle:#x}>"


class ExternalStream(Stream):
    """Another library's cudaStream_t, which must outlive the tensors made on it."""

    def __init__(self, stream_ptr: int, device: _C.device | str | int | None = None) -> None:
        self._index = _index(device)
        self._handle = stream_ptr


def default_stream(device: _C.device | str | int | None = None) -> Stream:
    """The stream that is current at first: CUDA's legacy default stream."""
    return ExternalStream(0, device)


def current_stream(device: _C.device | str | int | None = None) -> Stream:
    """The stream that takes this thread's operators on a device."""
    return ExternalStream(_C._cuda_current_stream(_index(device)), device)


def set_stream(stream: Stream) -> None:
    """Makes a stream the current one of its device."""
    _C._cuda_set_stream(stream._index, stream._handle)


def record_stream(tensor: _C.Tensor, stream: Stream) -> None:
    """Keeps the memory of a tensor made on another stream from reuse until `stream` is done."""
    _C._cuda_record_stream(tensor, stream._index, stream._handle)


class device:
    """Makes a device the current one inside a `with` block."""

    def __init__(self, device: _C.device | str | int | None) -> None:
        self._index = _index(device)
        self._previous: list[int] = []

    def __enter__(self) -> None:
        self._previous.append(_C._cuda_enter_device(self._index))

    def __exit__(self, *exception: object) -> None:
        _C._cuda_restore_device(self._previous.pop())


class stream:
    """Makes a stream and its device the current ones inside a `with` block."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._device = device(stream.device)
        self._previous: list[Stream] = []

    def __enter__(self) -> None:
        self._device.__enter__()
        self._previous.append(current_stream())
        set_stream(self._stream)

    def __exit__(self, *exception: object) -> None:
        set_stream(self._previous.pop())
        self._device.__exit__()
