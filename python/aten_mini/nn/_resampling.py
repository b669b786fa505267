"""Pooling and interpolation, whose arguments choose among several operators."""

from __future__ import annotations

from ..ops import aten

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Literal, Protocol, TypeAlias, overload

    from .._C import Tensor

    _Sizes: TypeAlias = int | Sequence[int]

# For each mode, its operator for each number of spatial dimensions.
_INTERPOLATIONS = {
    "nearest": {1: "upsample_nearest1d", 2: "upsample_nearest2d"},
    "linear": {1: "upsample_linear1d"},
    "bilinear": {2: "upsample_bilinear2d"},
    "bicubic": {2: "upsample_bicubic2d"},
    "area": {1: "adaptive_avg_pool1d", 2: "adaptive_avg_pool2d"},
}


def _as_list(value: Any, count: int) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] * count


if TYPE_CHECKING:

    class _MaxPool(Protocol):
        @overload
        def __call__(
            self,
            input: Tensor,
            kernel_size: _Sizes,
            stride: _Sizes | None = None,
            padding: _Sizes = 0,
            dilation: _Sizes = 1,
            ceil_mode: bool = False,
            return_indices: Literal[False] = False,
        ) -> Tensor: ...
        @overload
        def __call__(
            self,
            input: Tensor,
            kernel_size: _Sizes,
            stride: _Sizes | None = None,
            padding: _Sizes = 0,
            dilation: _Sizes = 1,
            ceil_mode: bool = False,
            *,
            return_indices: Literal[True],
        ) -> tuple[Tensor, Tensor]: ...


def _typed_as_max_pool(function: Any) -> _MaxPool:
    """Tells a type checker that the result depends on `return_indices`."""
    typed: _MaxPool = function
    return typed


@_typed_as_max_pool
def max_pool1d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest element of each window, and on request its position in the channel."""
    stride = kernel_size if stride in (None, (), []) else stride
    if not return_indices:
        return aten.max_pool1d(input, kernel_size, stride, padding, dilation, ceil_mode)
    one_row = zip((1, 1, 0, 1), (kernel_size, stride, padding, dilation), strict=True)
    window = [[height, *_as_list(width, 1)] for height, width in one_row]
    results = aten.max_pool2d_with_indices(input.unsqueeze(-2), *window, ceil_mode)
    return tuple(result.squeeze(-2) for result in results)


@_typed_as_max_pool
def max_pool2d(
    input: Tensor,
    kernel_size: _Sizes,
    stride: _Sizes | None = None,
    padding: _Sizes = 0,
    dilation: _Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest element of each window, and on request its position in the channel."""
    pool = aten.max_pool2d_with_indices if return_indices else aten.max_pool2d
    return pool(input, kernel_size, () if stride is None else stride, padding, dilation, ceil_mode)


def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """The means over a grid of that size. None keeps the size of a dimension."""
    sizes = _as_list(output_size, 2)
    sizes = [input.size(i - len(sizes)) if n is None else n for i, n in enumerate(sizes)]
    result: Tensor = aten.adaptive_avg_pool2d(input, sizes)
    return result


def _per_dimension(name: str, value: Any, count: int) -> list[Any] | None:
    values = None if value is None else _as_list(value, count)
    if values is not None and len(values) != count:
        message = f"interpolate: {name} must have {count} entries for this input, got {value}"
        raise ValueError(message)
    return values


def interpolate(
    input: Tensor,
    size: _Sizes | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the one or two dimensions after batch and channel, to a size or by a factor.

    `mode` is "nearest", "linear", "bilinear", "bicubic" or "area".
    """
    count = input.ndim - 2
    has_corners = mode not in ("nearest", "area")
    if align_corners is not None and not has_corners:
        raise ValueError(f"interpolate: align_corners must be None in the mode {mode!r}")
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate: exactly one of size and scale_factor must be given")
    if size is not None and recompute_scale_factor:
        raise ValueError("interpolate: recompute_scale_factor needs scale_factor, not size")
    sizes = _per_dimension("size", size, count)
    scales = _per_dimension("scale_factor", scale_factor, count)
    if antialias:
        raise NotImplementedError("interpolate: antialias must be False")
    if count not in _INTERPOLATIONS.get(mode, ()):
        known = "; ".join(f"{m} takes {[n + 2 for n in c]}" for m, c in _INTERPOLATIONS.items())
        message = f"interpolate: got the mode {mode!r} and {input.ndim} dimensions, but {known}"
        raise NotImplementedError(message)

    if scales is not None and (recompute_scale_factor or mode == "area"):
        sizes = [int(n * scale) for n, scale in zip(input.shape[2:], scales, strict=True)]
        scales = None
    corners = [bool(align_corners)] if has_corners else []
    rest = [] if mode == "area" else [*corners, scales]
    operator = getattr(aten, _INTERPOLATIONS[mode][count])
    result: Tensor = (operator if mode == "area" else operator.vec)(input, sizes, *rest)
    return result
