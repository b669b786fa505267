"""The methods of Tensor that are other spellings of operators, or too rare to be worth C++."""

from __future__ import annotations

from . import _C, _autograd, _composites, _construction, _exchange, _pickling, _spellings

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CASTS = {
    "bool": _C.bool,
    "byte": _C.uint8,
    "char": _C.int8,
    "short": _C.int16,
    "int": _C.int32,
    "long": _C.int64,
    "half": _C.float16,
    "bfloat16": _C.bfloat16,
    "float": _C.float32,
    "double": _C.float64,
    "cfloat": _C.complex64,
    "cdouble": _C.complex128,
}

_to: Callable[..., _C.Tensor] = _C.Tensor.to


def to(self: _C.Tensor, *args: Any, **kwargs: Any) -> _C.Tensor:
    """to(dtype, non_blocking=False, copy=False, *, memory_format=None) -> Tensor
    to(device=None, dtype=None, non_blocking=False, copy=False, *, memory_format=None) -> Tensor
    to(other: Tensor, non_blocking=False, copy=False, *, memory_format=None) -> Tensor

    The tensor itself if it is already as asked and `copy` is False, else a converted copy.
    """
    names = ("device", "dtype", "non_blocking", "copy")
    if 0 < len(args) <= len(names) and isinstance(args[0], (_C.device, str, int, type(None))):
        return _to(self, **dict(zip(names, args, strict=False)), **kwargs)
    return _to(self, *args, **kwargs)


def cpu(self: _C.Tensor, memory_format: _C.memory_format | None = None) -> _C.Tensor:
    """The tensor itself if it is on the CPU, else a copy there."""
    return _to(self, device="cpu", memory_format=memory_format)


def cuda(
    self: _C.Tensor,
    device: _C.device | str | int | None = None,
    non_blocking: bool = False,
    memory_format: _C.memory_format | None = None,
) -> _C.Tensor:
    """The tensor itself if it is on that CUDA device, else a copy there."""
    target = _C.device("cuda" if device is None else device)
    if target.type != "cuda":
        raise RuntimeError(f"cuda: device must be a CUDA device, got {target}")
    return _to(self, device=target, non_blocking=non_blocking, memory_format=memory_format)


def norm(
    self: _C.Tensor,
    p: float | str | None = "fro",
    dim: Any = None,
    keepdim: bool = False,
    dtype: _C.dtype | None = None,
) -> _C.Tensor:
    """See `aten_mini.norm`."""
    return _spellings.norm(self, p, dim, keepdim, dtype=dtype)


def new_tensor(
    self: _C.Tensor, data: Any, *, dtype: _C.dtype | None = None, device: _C._Device | None = None
) -> _C.Tensor:
    """A copy of `data`, by default with this tensor's dtype and device."""
    return _C.tensor(
        data, dtype=dtype or self.dtype, device=self.device if device is None else device
    )


def _type(self: _C.Tensor, dtype: Any = None, non_blocking: bool = False) -> Any:
    """The name of the tensor's type, or the tensor as a dtype or as a type such as `LongTensor`."""
    types = _construction.TENSOR_TYPES
    if dtype is None:
        place = "" if self.is_cpu else f"{self.device.type}."
        names = [name for name, known in types.items() if known.dtype is self.dtype]
        return f"aten_mini.{place}{names[0] if names else 'Tensor'}"
    if isinstance(dtype, str):
        module, _, name = dtype.rpartition(".")
        if module not in ("aten_mini", "torch") or name not in types:
            raise ValueError(
                f"type: expected a name such as 'aten_mini.FloatTensor', got {dtype!r}"
            )
        dtype = types[name]
    if dtype in types.values():
        return _to(self, device="cpu", dtype=dtype.dtype, non_blocking=non_blocking)
    return _to(self, dtype, non_blocking)


_type.__name__ = "type"


def __reversed__(self: _C.Tensor) -> _C.Tensor:
    return self.flip([0]) if self.ndim > 0 else self


def __repr__(self: _C.Tensor) -> str:
    from ._printing import format_tensor

    return format_tensor(self)


def __format__(self: _C.Tensor, spec: str) -> str:
    if self.ndim == 0 and not self.is_meta:
        return format(self.item(), spec)
    return object.__format__(self, spec)


def __contains__(self: _C.Tensor, element: _C._Operand) -> bool:
    return bool(self.eq(element).any())


def _cast(name: str, dtype: _C.dtype) -> Callable[..., _C.Tensor]:
    def cast(self: _C.Tensor, memory_format: _C.memory_format | None = None) -> _C.Tensor:
        return _to(self, dtype, memory_format=memory_format)

    cast.__name__ = name
    cast.__doc__ = f"The same as to({dtype})."
    return cast


def install() -> None:
    """Adds the methods to the class."""
    methods: list[Callable[..., Any]] = [to, cpu, cuda, __repr__, __format__, __contains__]
    methods += [norm, new_tensor, _type, __reversed__]
    methods += [_autograd.requires_grad_, _autograd.backward]
    methods += [_pickling.__reduce_ex__, _pickling.__copy__, _pickling.__deepcopy__]
    methods += [_exchange.numpy, _exchange.__array__]
    methods += [_exchange.__dlpack__, _exchange.__dlpack_device__]
    methods += [_cast(name, dtype) for name, dtype in _CASTS.items()]
    for method in methods:
        # Where pickle looks for it.
        method.__module__, method.__qualname__ = "aten_mini", f"Tensor.{method.__name__}"
        setattr(_C.Tensor, method.__name__, method)
    for function in (_composites.nonzero, _spellings.unique, _spellings.unique_consecutive):
        setattr(_C.Tensor, function.__name__, function)
    for name, member in _autograd.PROPERTIES.items():
        setattr(_C.Tensor, name, member)
    # Makes NumPy leave `numpy.float32(2) * tensor` to the tensor.
    _C.Tensor.__array_priority__ = 1000
