"""Compares tensors, and makes random ones."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .. import _C, _functions
from .._C import Tensor
from .._construction import as_tensor
from .._limits import finfo, iinfo

_TOLERANCES = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
    "complex64": (1.3e-6, 1e-5),
    "complex128": (1e-7, 1e-7),
}
"""PyTorch's rtol and atol. The other dtypes must be equal."""


def _default_tolerance(*tensors: Tensor) -> tuple[float, float]:
    names = [str(tensor.dtype).removeprefix("aten_mini.") for tensor in tensors]
    rtols, atols = zip(*(_TOLERANCES.get(name, (0.0, 0.0)) for name in names), strict=True)
    return max(rtols), max(atols)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | complex)


def _is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


@dataclass(frozen=True)
class _Comparison:
    allow_subclasses: bool
    tolerance: tuple[float, float] | None
    equal_nan: bool
    attributes: list[str]
    """Those that must be equal, beside the shape."""

    def fault(self, actual: Any, expected: Any, path: str = "") -> str | None:
        """How the two differ first, if they do."""
        keys: Any
        if isinstance(actual, Mapping) and isinstance(expected, Mapping):
            if actual.keys() != expected.keys():
                return f"the keys differ{path}: {list(actual)} and {list(expected)}"
            keys = actual.keys()
        elif _is_sequence(actual) and _is_sequence(expected):
            if len(actual) != len(expected):
                return f"the lengths differ{path}: {len(actual)} and {len(expected)}"
            keys = range(len(actual))
        elif actual is None or expected is None:
            return None if actual is expected else f"only one is None{path}"
        else:
            return self._tensor_fault(*self._as_tensors(actual, expected, path), path)
        faults = (self.fault(actual[k], expected[k], f"{path or ' at '}[{k!r}]") for k in keys)
        return next(filter(None, faults), None)

    def _as_tensors(self, actual: Any, expected: Any, path: str) -> tuple[Tensor, Tensor]:
        first, second = type(actual), type(expected)
        if _is_number(actual) and _is_number(expected):
            is_related = isinstance(actual, bool) == isinstance(expected, bool)
        else:
            is_related = issubclass(first, second) or issubclass(second, first)
            is_related &= hasattr(actual, "shape") and (self.allow_subclasses or first is second)
        if not is_related:
            raise TypeError(
                f"assert_close: cannot compare a {first.__name__} with a {second.__name__}{path}"
            )

        def convert(value: Any) -> Tensor:
            if isinstance(value, Tensor):
                return value
            return as_tensor(value, _C.float64 if isinstance(value, float) else None, "cpu")

        return convert(actual), convert(expected)

    def _tensor_fault(self, actual: Tensor, expected: Tensor, path: str) -> str | None:
        for name in ["shape", *self.attributes]:
            ours, theirs = (getattr(tensor, name) for tensor in (actual, expected))
            if name == "stride":
                ours, theirs = ours(), theirs()
            if ours != theirs:
                return f"the {name}s differ{path}: {ours} and {theirs}"
        if actual.is_meta or expected.is_meta:
            return None
        rtol, atol = self.tolerance or _default_tolerance(actual, expected)
        dtype = _C.promote_types(actual.dtype, expected.dtype)
        actual, expected = actual.to("cpu", dtype), expected.to("cpu", dtype)
        is_wrong = ~actual.isclose(expected, rtol, atol, self.equal_nan)
        if not is_wrong.any():
            return None
        wide = _C.promote_types(dtype, _C.float64)
        distances = (actual.to(wide) - expected.to(wide)).abs().masked_fill(~is_wrong, -1)
        worst = distances.nan_to_num(math.inf) == distances.nan_to_num(math.inf).max()
        index = tuple(worst.nonzero()[0].tolist())
        return (
            f"{is_wrong.sum().item()} of {actual.numel()} elements differ{path}, with rtol={rtol} "
            f"and atol={atol}. The furthest, at {index}, is {actual[index].item()} where "
            f"{expected[index].item()} was expected"
        )


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Raises AssertionError unless |actual - expected| <= atol + rtol |expected| everywhere.

    Both may be tensors, arrays, numbers, or sequences and mappings of those. The tolerances are by
    default those of the dtype.
    """
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close: give both rtol and atol, or neither")
    tolerance = None if rtol is None or atol is None else (rtol, atol)
    checks = {
        "device": check_device,
        "dtype": check_dtype,
        "layout": check_layout,
        "stride": check_stride,
    }
    attributes = [name for name, is_checked in checks.items() if is_checked]
    fault = _Comparison(allow_subclasses, tolerance, equal_nan, attributes).fault(actual, expected)
    if fault is not None:
        message = f"assert_close: {fault}"
        raise AssertionError(message if msg is None else msg(message) if callable(msg) else msg)


def _draw(result: Tensor, low: float | None, high: float | None) -> Tensor:
    """Bounds beyond the dtype are taken as its own."""
    dtype = result.dtype
    if dtype is _C.bool:
        least, most = 0.0, 2.0
    else:
        limits = finfo(dtype) if dtype.is_floating_point else iinfo(dtype)
        least, most = limits.min, limits.max
    low = -9 if low is None else low
    high = (9 if dtype.is_floating_point else 10) if high is None else high
    if not low < high:
        raise ValueError(f"make_tensor: low must be below high, got {low} and {high}")
    if high < least or low > most:
        raise ValueError(f"make_tensor: {dtype} has no value from {low} up to {high}")
    low, high = max(low, least), min(high, most)
    if not dtype.is_floating_point:
        return result.random_(math.ceil(low), math.ceil(high))
    if high - low <= most:
        return result.uniform_(low, high)
    return result.uniform_(low / 2, high / 2).mul_(2)


def make_tensor(
    *shape: int | Sequence[int],
    dtype: _C.dtype,
    device: _C.device | str,
    low: float | None = None,
    high: float | None = None,
    requires_grad: bool = False,
    noncontiguous: bool = False,
    exclude_zero: bool = False,
    memory_format: _C.memory_format | None = None,
) -> Tensor:
    """A tensor of uniform draws from `low` up to `high`; by default from -9 to 9, as far as the
    dtype goes."""
    if noncontiguous and memory_format is not None:
        raise ValueError("make_tensor: noncontiguous and memory_format exclude each other")
    sizes: Any = shape[0] if len(shape) == 1 and isinstance(shape[0], Sequence) else shape
    if noncontiguous and math.prod(sizes) > 1:
        result = _functions.empty([*sizes[:-1], 2 * sizes[-1]], dtype=dtype, device=device)[
            ..., 1::2
        ]
    else:
        result = _functions.empty(sizes, dtype=dtype, device=device, memory_format=memory_format)
    _draw(result, low, high)
    if exclude_zero:
        result.masked_fill_(result == 0, finfo(dtype).tiny if dtype.is_floating_point else 1)
    return result.requires_grad_(requires_grad)
