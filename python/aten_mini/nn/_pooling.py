"""Pooling, whose arguments choose among several operators."""

from __future__ import annotations

from .._C import Size
from .._functions import rand
from ..ops import aten
from ._resampling import _as_list

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Literal, Protocol, TypeAlias, TypeVar, overload

    from .._C import Tensor

    _Sizes: TypeAlias = int | Sequence[int]
    _Grid: TypeAlias = int | Sequence[int | None]
    _Function = TypeVar("_Function", bound=Callable[..., Any])
    _Pool: TypeAlias = Callable[..., Tensor]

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


def _named(function: _Function, name: str) -> _Function:
    function.__name__ = function.__qualname__ = name
    return function


def _max_pool(count: int) -> _MaxPool:
    def pool(
        input: Tensor,
        kernel_size: _Sizes,
        stride: _Sizes | None = None,
        padding: _Sizes = 0,
        dilation: _Sizes = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        """The largest element of each window, and on request its position in the channel."""
        operator = getattr(aten, f"max_pool{count}d" + "_with_indices" * bool(return_indices))
        stride = () if stride is None else stride
        return operator(input, kernel_size, stride, padding, dilation, ceil_mode)

    return _named(pool, f"max_pool{count}d")


def _grid(input: Tensor, output_size: _Grid, count: int) -> list[int]:
    """None keeps the size of a dimension."""
    sizes = _as_list(output_size, count)
    return [input.size(i - len(sizes)) if n is None else n for i, n in enumerate(sizes)]


def adaptive_avg_pool2d(input: Tensor, output_size: _Grid) -> Tensor:
    """The means over a grid of that size. None keeps the size of a dimension."""
    result: Tensor = aten.adaptive_avg_pool2d(input, _grid(input, output_size, 2))
    return result


def adaptive_avg_pool3d(input: Tensor, output_size: _Grid) -> Tensor:
    """The means over a grid of that size. None keeps the size of a dimension."""
    result: Tensor = aten.adaptive_avg_pool3d(input, _grid(input, output_size, 3))
    return result


def _adaptive_max_pool(count: int) -> Callable[..., Any]:
    name = f"adaptive_max_pool{count}d"

    def pool(input: Tensor, output_size: _Grid, return_indices: bool = False) -> Any:
        """The maxima over a grid of that size, and on request their positions in the channel."""
        results = getattr(aten, name)(input, _grid(input, output_size, count))
        return results if return_indices else results[0]

    return _named(pool, name)


def _fractional_max_pool(count: int) -> Callable[..., Any]:
    name = f"fractional_max_pool{count}d"

    def pool(
        input: Tensor,
        kernel_size: _Sizes,
        output_size: _Sizes | None = None,
        output_ratio: float | Sequence[float] | None = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> Any:
        """The maxima of windows that are spread at random, to an output of a size or a ratio."""
        if output_size is None:
            ratios = _as_list(output_ratio, count)
            if output_ratio is None or len(ratios) != count:
                raise ValueError(f"{name}: output_size, or {count} of output_ratio, must be given")
            output_size = [int(input.size(i - count) * ratio) for i, ratio in enumerate(ratios)]
        if _random_samples is None:
            shape = (input.size(0) if input.ndim > count + 1 else 1, input.size(-count - 1), count)
            _random_samples = rand(shape, dtype=input.dtype, device=input.device)
        results = getattr(aten, name)(input, kernel_size, output_size, _random_samples)
        return results if return_indices else results[0]

    return _named(pool, name)


def _lp_pool(count: int) -> _Pool:
    def pool(
        input: Tensor,
        norm_type: float,
        kernel_size: _Sizes,
        stride: _Sizes | None = None,
        ceil_mode: bool = False,
    ) -> Tensor:
        """The root of the sum of each window's powers."""
        if norm_type == 0:
            raise ValueError(f"lp_pool{count}d: norm_type cannot be 0")
        kernel, stride = _as_list(kernel_size, count), () if stride is None else stride
        if abs(norm_type) == float("inf"):
            sign = 1 if norm_type > 0 else -1
            return sign * _max_pool(count)(sign * input.abs(), kernel, stride, ceil_mode=ceil_mode)
        average = getattr(aten, f"avg_pool{count}d")
        means: Tensor = average(input.pow(norm_type), kernel, stride, 0, ceil_mode)
        return (means * Size(kernel).numel()).pow(1 / norm_type)

    return _named(pool, f"lp_pool{count}d")


def _max_unpool(count: int) -> _Pool:
    name = f"max_unpool{count}d"

    def unpool(
        input: Tensor,
        indices: Tensor,
        kernel_size: _Sizes,
        stride: _Sizes | None = None,
        padding: _Sizes = 0,
        output_size: Sequence[int] | None = None,
    ) -> Tensor:
        """Zeros, with each element back at the position where max pooling found it."""
        kernel, margins = _as_list(kernel_size, count), _as_list(padding, count)
        steps = kernel if stride is None else _as_list(stride, count)
        least = [
            (input.size(d - count) - 1) * steps[d] + kernel[d] - 2 * margins[d]
            for d in range(count)
        ]
        sizes = least if output_size is None else list(output_size)
        sizes = sizes[2:] if len(sizes) == count + 2 else sizes
        if len(sizes) != count or any(
            abs(size - usual) >= step for size, usual, step in zip(sizes, least, steps, strict=True)
        ):
            message = f"{name}: output_size must be within a stride of {least}, got {output_size}"
            raise ValueError(message)
        if count == 1:
            rows: Tensor = aten.max_unpool2d(input[..., None], indices[..., None], [*sizes, 1])
            return rows.squeeze(-1)
        extra = [steps, margins] if count == 3 else []
        result: Tensor = getattr(aten, name)(input, indices, sizes, *extra)
        return result

    return _named(unpool, name)


max_pool1d, max_pool2d, max_pool3d = map(_max_pool, (1, 2, 3))
max_unpool1d, max_unpool2d, max_unpool3d = map(_max_unpool, (1, 2, 3))
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = map(_adaptive_max_pool, (1, 2, 3))
fractional_max_pool2d, fractional_max_pool3d = map(_fractional_max_pool, (2, 3))
lp_pool1d, lp_pool2d, lp_pool3d = map(_lp_pool, (1, 2, 3))
