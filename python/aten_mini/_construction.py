"""The ways to make a tensor from data, beside `tensor` and `from_numpy`."""

from __future__ import annotations

import sys

from . import _C
from ._functions import empty

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from typing import Any

    from ._C import Tensor, _Device


def as_tensor(data: Any, dtype: _C.dtype | None = None, device: _Device | None = None) -> Tensor:
    """`data` as a tensor. A tensor or a NumPy array is shared if it can be, and else copied."""
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(data, numpy.ndarray):
        try:
            data = _C.from_numpy(data)
        except ValueError:  # its layout has no tensor
            return _C.tensor(data, dtype=dtype, device=device)
    if not isinstance(data, _C.Tensor):
        return _C.tensor(data, dtype=dtype, device=device)
    if device is None and (default := _C.get_default_device()).type != "cpu":
        device = default
    return data.to(device=device, dtype=dtype)


def frombuffer(
    buffer: Any, *, dtype: _C.dtype, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """A vector over `count` elements of a buffer, from byte `offset` on; by default, all the rest.

    It shares the buffer's memory, and is read-only if that is.
    """
    if not isinstance(dtype, _C.dtype):
        raise TypeError(f"frombuffer: dtype must be an aten_mini.dtype, got {type(dtype).__name__}")
    whole = _C._from_bytes(memoryview(buffer).cast("B"))
    if not 0 <= offset < len(whole):
        raise ValueError(f"frombuffer: offset {offset} is outside the buffer's {len(whole)} bytes")
    rest = len(whole) - offset
    size = rest if count < 0 else count * dtype.itemsize
    if not 0 < size <= rest or size % dtype.itemsize != 0:
        wanted = "a whole number of" if count < 0 else count
        raise ValueError(f"frombuffer: {rest} bytes do not give {wanted} elements of {dtype}")
    part = _C._from_bytes(memoryview(buffer).cast("B")[offset : offset + size])
    if part.data_ptr() % dtype.itemsize != 0:
        raise ValueError(
            f"frombuffer: the bytes are not aligned for {dtype}; pass a bytearray of them alone"
        )
    return part.view(dtype).requires_grad_(requires_grad)


class _TensorType(type):
    """The class of `FloatTensor` and its kin, each of which stands for CPU tensors of one dtype."""

    dtype: _C.dtype

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _C.Tensor) and instance.is_cpu and instance.dtype is cls.dtype

    def __call__(cls, *args: Any, device: _Device | None = None) -> Tensor:
        """Integers are the sizes of an uninitialised tensor. Anything else is data."""
        if device is not None and _C.device(device).type != "cpu":
            raise RuntimeError(f"{cls.__name__}: device must be the CPU, got {device}")
        if len(args) == 1 and isinstance(args[0], _C.Size):
            return empty(args[0], dtype=cls.dtype, device="cpu")
        if len(args) != 1 or isinstance(args[0], int):
            return empty(args or (0,), dtype=cls.dtype, device="cpu")
        if not hasattr(args[0], "__len__"):
            raise TypeError(f"{cls.__name__}: expected sizes or a sequence, got {args[0]!r}")
        return as_tensor(args[0], cls.dtype, "cpu")


TENSOR_TYPES: dict[str, _TensorType] = {}


def _tensor_type(name: str, dtype: _C.dtype) -> _TensorType:
    members = {"dtype": dtype, "__module__": "aten_mini", "__doc__": f"CPU tensors of {dtype}."}
    return TENSOR_TYPES.setdefault(name, _TensorType(name, (), members))


BoolTensor = _tensor_type("BoolTensor", _C.bool)
ByteTensor = _tensor_type("ByteTensor", _C.uint8)
CharTensor = _tensor_type("CharTensor", _C.int8)
ShortTensor = _tensor_type("ShortTensor", _C.int16)
IntTensor = _tensor_type("IntTensor", _C.int32)
LongTensor = _tensor_type("LongTensor", _C.int64)
HalfTensor = _tensor_type("HalfTensor", _C.float16)
BFloat16Tensor = _tensor_type("BFloat16Tensor", _C.bfloat16)
FloatTensor = _tensor_type("FloatTensor", _C.float32)
DoubleTensor = _tensor_type("DoubleTensor", _C.float64)
