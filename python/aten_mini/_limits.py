"""The ranges of the dtypes."""

from __future__ import annotations

from . import _C


class _Limits:
    def __init__(self, dtype: _C.dtype) -> None:
        self.bits = 8 * dtype.itemsize
        self.dtype = str(dtype).rpartition(".")[2]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Limits) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v}' for k, v in vars(self).items())})"


class finfo(_Limits):
    """The range and the precision of a floating dtype."""

    def __init__(self, type: _C.dtype | type[float] = _C.float32) -> None:
        dtype = _C.float64 if type is float else type
        dtype = dtype.to_real() if isinstance(dtype, _C.dtype) else dtype
        if not isinstance(dtype, _C.dtype) or not dtype.is_floating_point:
            raise TypeError(f"finfo: type must be a floating dtype, got {dtype}; see also iinfo")
        super().__init__(dtype)
        fraction_bits, exponent_bits = dtype._precision - 1, self.bits - dtype._precision
        bias = (1 << (exponent_bits - 1)) - 1
        self.eps = 2.0**-fraction_bits
        self.max = (2 - self.eps) * 2.0**bias
        self.min = -self.max
        self.tiny = self.smallest_normal = 2.0 ** (1 - bias)
        self.resolution = 10.0 ** (1 - len(str(1 << fraction_bits)))  # the digits that survive


class iinfo(_Limits):
    """The range of an integer dtype."""

    def __init__(self, type: _C.dtype | type[int]) -> None:
        dtype = _C.int64 if type is int else type
        if not isinstance(dtype, _C.dtype) or "int" not in str(dtype):
            raise TypeError(f"iinfo: type must be an integer dtype, got {dtype}; see also finfo")
        super().__init__(dtype)
        self.min = -(1 << (self.bits - 1)) if dtype.is_signed else 0
        self.max = self.min + (1 << self.bits) - 1
