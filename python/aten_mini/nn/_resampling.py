"""Interpolation, sampling and patches."""

from __future__ import annotations

from ..ops import aten

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, TypeAlias

    from .._C import Tensor

    _Sizes: TypeAlias = int | Sequence[int]

# For each mode, its operator for each number of spatial dimensions.
_INTERPOLATIONS = {
    "nearest": {n: f"upsample_nearest{n}d" for n in (1, 2, 3)},
    "nearest-exact": {n: f"_upsample_nearest_exact{n}d" for n in (1, 2, 3)},
    "linear": {1: "upsample_linear1d"},
    "bilinear": {2: "upsample_bilinear2d"},
    "trilinear": {3: "upsample_trilinear3d"},
    "bicubic": {2: "upsample_bicubic2d"},
    "area": {n: f"adaptive_avg_pool{n}d" for n in (1, 2, 3)},
}
# In the order of the operator's numbers.
_SAMPLING_MODES = ("bilinear", "nearest", "bicubic")
_PADDING_MODES = ("zeros", "border", "reflection")


def _as_list(value: Any, count: int) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value] * count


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
    """Resizes the one to three dimensions after batch and channel, to a size or by a factor.

    `mode` is "nearest", "nearest-exact", "linear", "bilinear", "trilinear", "bicubic" or "area".
    """
    count = input.ndim - 2
    has_corners = mode not in ("nearest", "nearest-exact", "area")
    if align_corners is not None and not has_corners:
        raise ValueError(f"interpolate: align_corners must be None in the mode {mode!r}")
    if (size is None) == (scale_factor is None):
        raise ValueError("interpolate: exactly one of size and scale_factor must be given")
    if size is not None and recompute_scale_factor:
        raise ValueError("interpolate: recompute_scale_factor needs scale_factor, not size")
    sizes = _per_dimension("size", size, count)
    scales = _per_dimension("scale_factor", scale_factor, count)
    if antialias and (mode not in ("bilinear", "bicubic") or count != 2):
        raise ValueError("interpolate: antialias needs images, and the mode bilinear or bicubic")
    if count not in _INTERPOLATIONS.get(mode, ()):
        known = "; ".join(f"{m} takes {[n + 2 for n in c]}" for m, c in _INTERPOLATIONS.items())
        message = f"interpolate: got the mode {mode!r} and {input.ndim} dimensions, but {known}"
        raise NotImplementedError(message)

    if scales is not None and (recompute_scale_factor or mode == "area"):
        sizes = [int(n * scale) for n, scale in zip(input.shape[2:], scales, strict=True)]
        scales = None
    corners = [bool(align_corners)] if has_corners else []
    rest = [] if mode == "area" else [*corners, scales]
    name = _INTERPOLATIONS[mode][count]
    operator = getattr(aten, f"_{name}_aa" if antialias else name)
    result: Tensor = (operator if mode == "area" else operator.vec)(input, sizes, *rest)
    return result


def upsample(
    input: Tensor,
    size: _Sizes | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """An older name of `interpolate`."""
    return interpolate(input, size, scale_factor, mode, align_corners)


def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Samples images or volumes at the points of `grid`, where -1 and 1 are the edges."""
    numbers = []
    for given, known in ((mode, _SAMPLING_MODES), (padding_mode, _PADDING_MODES)):
        if given not in known:
            raise ValueError(f"grid_sample: expected one of the modes {known}, got {given!r}")
        numbers.append(known.index(given))
    result: Tensor = aten.grid_sampler(input, grid, *numbers, bool(align_corners))
    return result


def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    """The grid with which `grid_sample` applies a batch of affine maps, for a result of `size`."""
    if len(size) not in (4, 5):
        raise NotImplementedError(f"affine_grid: size must have 4 or 5 entries, got {size}")
    matrix = (len(size) - 2, len(size) - 1)
    if not theta.is_floating_point() or theta.shape[1:] != matrix or min(size) <= 0:
        raise ValueError(
            f"affine_grid: expected a batch of floating {matrix} matrices and a positive size, "
            f"got {theta.dtype} of shape {list(theta.shape)} and {list(size)}"
        )
    result: Tensor = aten.affine_grid_generator(theta, size, bool(align_corners))
    return result


def unfold(
    input: Tensor,
    kernel_size: _Sizes,
    dilation: _Sizes = 1,
    padding: _Sizes = 0,
    stride: _Sizes = 1,
) -> Tensor:
    """A column for each patch of the images."""
    result: Tensor = aten.im2col(input, kernel_size, dilation, padding, stride)
    return result


def fold(
    input: Tensor,
    output_size: _Sizes,
    kernel_size: _Sizes,
    dilation: _Sizes = 1,
    padding: _Sizes = 0,
    stride: _Sizes = 1,
) -> Tensor:
    """Images from a column for each patch. Where patches overlap, they add up."""
    result: Tensor = aten.col2im(input, output_size, kernel_size, dilation, padding, stride)
    return result
