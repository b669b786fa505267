"""The functions whose arguments PyTorch's Python spells otherwise than their operators do."""

from __future__ import annotations

from . import _C, linalg
from ._functions import broadcast_to, empty
from .ops import aten

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._C import Tensor

_CDIST_MODES = {
    "use_mm_for_euclid_dist_if_necessary": None,
    "use_mm_for_euclid_dist": 1,
    "donot_use_mm_for_euclid_dist": 2,
}


def _listed(tensors: tuple[Any, ...]) -> Any:
    """Tensors that were given one by one, or as one sequence."""
    return tensors[0] if len(tensors) == 1 and isinstance(tensors[0], list | tuple) else tensors


def _one_or_several(operator: Any, tensors: tuple[Any, ...]) -> Any:
    if len(tensors) == 1 and isinstance(tensors[0], _C.Tensor):
        return operator(tensors[0])
    return tuple(operator(_listed(tensors)))


def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A view of each tensor with at least 1 dimension."""
    return _one_or_several(aten.atleast_1d, tensors)


def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A view of each tensor with at least 2 dimensions."""
    return _one_or_several(aten.atleast_2d, tensors)


def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """A view of each tensor with at least 3 dimensions."""
    return _one_or_several(aten.atleast_3d, tensors)


def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Views of the tensors with the shape to which they all broadcast."""
    return tuple(aten.broadcast_tensors(tensors))


def broadcast_shapes(*shapes: int | Sequence[int]) -> _C.Size:
    """The shape to which tensors of these shapes broadcast."""
    point = empty((), device="meta")
    views = [broadcast_to(point, [s] if isinstance(s, int) else s) for s in shapes]
    return broadcast_tensors(point, *views)[0].shape


def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """For each vector, a view that has its elements along one dimension of a grid."""
    return tuple(aten.meshgrid(_listed(tensors), indexing="ij" if indexing is None else indexing))


def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with these blocks along its diagonal, and zeros elsewhere."""
    result: Tensor = aten.block_diag(tensors)
    return result


def cartesian_prod(*tensors: Tensor) -> Tensor:
    """A row for each way to take one element of each vector."""
    result: Tensor = aten.cartesian_prod(tensors)
    return result


def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The p-norm of the difference between each row of `x1` and each row of `x2`."""
    if compute_mode not in _CDIST_MODES:
        raise ValueError(
            f"cdist: compute_mode must be one of {list(_CDIST_MODES)}, got {compute_mode!r}"
        )
    result: Tensor = aten.cdist(x1, x2, p, _CDIST_MODES[compute_mode])
    return result


def tensordot(
    a: Tensor,
    b: Tensor,
    dims: int | Sequence[Sequence[int]] | Tensor = 2,
    out: Tensor | None = None,
) -> Tensor:
    """Contracts the last `dims` dimensions of `a` with the first of `b`, or two lists of them."""
    given: Any = dims
    if isinstance(given, _C.Tensor):
        given = given.item() if given.numel() == 1 else given.tolist()
    if isinstance(given, int):
        if not 0 <= given <= min(a.ndim, b.ndim):
            raise RuntimeError(
                f"tensordot: dims must be from 0 to {min(a.ndim, b.ndim)}, got {given}"
            )
        given = [list(range(-given, 0)), list(range(given))]
    of_a, of_b = given
    result: Tensor = aten.tensordot(a, b, of_a, of_b, **({} if out is None else {"out": out}))
    return result


def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: _C.dtype | None = None,
) -> Tensor:
    """The p-norm of the elements along `dim`, or with "nuc" the nuclear norm of matrices."""
    dims = [dim] if isinstance(dim, int) else dim
    if not isinstance(p, str) or p == "fro":
        order = 2 if p is None or isinstance(p, str) else p
        return linalg.vector_norm(input, order, dims, keepdim, dtype=dtype, out=out)
    return linalg.norm(input, p, dims, keepdim, dtype=dtype, out=out)


def _asked_for(results: tuple[Tensor, ...], return_inverse: bool, return_counts: bool) -> Any:
    values, inverse, counts = results
    extras = [inverse] * bool(return_inverse) + [counts] * bool(return_counts)
    return (values, *extras) if extras else values


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements, or slices along `dim`, in ascending order.

    On request also where each of the input's is among them, and how often each came.
    """
    flags = sorted, return_inverse, return_counts
    results = aten._unique2(input, *flags) if dim is None else aten.unique_dim(input, dim, *flags)
    return _asked_for(results, return_inverse, return_counts)


def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """Like `unique`, with one result for each run of equal neighbours."""
    results = aten.unique_consecutive(input, return_inverse, return_counts, dim)
    return _asked_for(results, return_inverse, return_counts)
