"""NumPy's numeric dtypes, and conversions that change no value."""

from __future__ import annotations

import os
import re
import sys
from typing import NamedTuple

from .. import _C

NATIVE_ORDER = "<" if sys.byteorder == "little" else ">"
DTYPES = {
    "b1": _C.bool,
    "u1": _C.uint8,
    "i1": _C.int8,
    "i2": _C.int16,
    "i4": _C.int32,
    "i8": _C.int64,
    "f2": _C.float16,
    "f4": _C.float32,
    "f8": _C.float64,
    "c8": _C.complex64,
    "c16": _C.complex128,
}
_CODES = (*DTYPES, "u2", "u4", "u8", "f16", "c32")
_KINDS = {"b": "bool", "u": "uint", "i": "int", "f": "float", "c": "complex"}
# NumPy writes a code, but reads its other spellings too.
_SPELLINGS = {
    "b1": "? bool bool_",
    "u1": "B ubyte",
    "u2": "H ushort",
    "u4": "I uintc",
    "u8": "L Q P N uint ulong ulonglong uintp",
    "i1": "b byte",
    "i2": "h short",
    "i4": "i intc",
    "i8": "l q p n int int_ long longlong intp",
    "f2": "e half",
    "f4": "f single",
    "f8": "d double float",
    "f16": "g longdouble",
    "c8": "F csingle",
    "c16": "D cdouble complex",
    "c32": "G clongdouble",
}


class ElementType(NamedTuple):
    kind: str
    size: int
    is_swapped: bool

    @property
    def name(self) -> str:
        return "bool" if self.kind == "b" else f"{_KINDS[self.kind]}{8 * self.size}"


def parse(description: object) -> ElementType:
    """From the `descr` of a .npy header, such as "<f4"."""
    if isinstance(description, str):
        spelling = re.sub("^[<>=|]", "", description)
        is_swapped = description.startswith(("<", ">")) and description[0] != NATIVE_ORDER
        for code in _CODES:
            element = ElementType(code[0], int(code[1:]), is_swapped)
            if spelling in (code, element.name, *_SPELLINGS[code].split()):
                return element
    raise ValueError(
        f"expected bool, uint8, float32 or another dtype of numbers, got {description!r}. "
        "Convert the array with astype before saving it"
    )


def _from_long_doubles(raw: _C.Tensor) -> _C.Tensor | None:
    import ctypes

    array = ctypes.c_longdouble * (len(raw) // 16)
    numbers = list(array.from_buffer_copy(_C._BytesExport(raw)))
    again = _C._from_bytes(bytes(array(*numbers)))
    significant = 10 if os.uname().machine == "x86_64" else 16
    values = _C.tensor(numbers, dtype=_C.float64)
    is_same = raw.eq(again).view(-1, 16)[:, :significant].all(1)
    return values if (is_same | values.isnan()).all() else None


def _from_unsigned(signed: _C.Tensor) -> _C.Tensor | None:
    if signed.dtype is not _C.int64:
        return signed.long() & ((1 << 8 * signed.itemsize) - 1)
    if signed.ge(0).all():
        return signed
    numbers = [number % 2**64 for number in signed.tolist()]
    is_exact = all(float(number) == number for number in numbers)
    return _C.tensor(numbers, dtype=_C.float64) if is_exact else None


def decode(data: bytes, element: ElementType) -> _C.Tensor | None:
    """The values in a dtype that holds them exactly, or None if there is no such dtype."""
    kind, size, is_swapped = element
    if kind == "c":
        parts = decode(data, ElementType("f", size // 2, is_swapped))
        return None if parts is None else parts.clone().view(parts.dtype.to_complex())
    raw = _C._from_bytes(data)
    if is_swapped:
        raw = raw.view(-1, size).flip(1).view(-1)
    if kind == "b":
        return raw.ne(0)
    if size == 16:
        return _from_long_doubles(raw)
    if kind == "u" and size > 1:
        return _from_unsigned(raw.view(DTYPES[f"i{size}"]))
    return raw.view(DTYPES[f"{kind}{size}"])


def convert(values: _C.Tensor, dtype: _C.dtype) -> _C.Tensor | None:
    """None if a value would change."""
    if values.dtype is dtype:
        return values
    if values.is_complex() and not dtype.is_complex:
        return None if values.imag.any() else convert(values.real, dtype)
    if dtype.is_complex:
        parts = (values.real, values.imag) if values.is_complex() else (values,)
        is_exact = all(convert(part, dtype.to_real()) is not None for part in parts)
        return values.to(dtype) if is_exact else None
    converted = values.to(dtype)
    # The first comparison sees what wraps around, and the second what float64 would round.
    is_same = (converted.double() == values.double()) & (converted.to(values.dtype) == values)
    if values.is_floating_point() != converted.is_floating_point():
        # Some CPUs turn 2^63 into the largest int64, which turns back into 2^63.
        is_same &= values.double() < 2.0**63
    return converted if (is_same | (values.isnan() & converted.isnan())).all() else None
