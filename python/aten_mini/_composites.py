"""Functions of the package that are no operator, or whose arguments no schema can spell."""

from __future__ import annotations

from . import _C, ops
from ._functions import where

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import EllipsisType
    from typing import Any, Literal, TypeGuard, overload

    from ._C import Tensor

_SUBSCRIPTS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def is_tensor(obj: object, /) -> TypeGuard[Tensor]:
    """Whether `obj` is a Tensor."""
    return isinstance(obj, _C.Tensor)


def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is a float."""
    return input.is_floating_point()


def is_complex(input: Tensor) -> bool:
    """Whether the dtype is complex."""
    return input.is_complex()


def numel(input: Tensor) -> int:
    """The number of elements."""
    return input.numel()


if TYPE_CHECKING:

    @overload
    def nonzero(
        input: Tensor, *, out: Tensor | None = None, as_tuple: Literal[False] = False
    ) -> Tensor: ...
    @overload
    def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...


def nonzero(input: Tensor, *, out: Tensor | None = None, as_tuple: bool = False) -> Any:
    """The positions that hold no zero: a row for each, or a tensor for each dimension."""
    if out is None:
        return where(input) if as_tuple else ops.aten.nonzero(input)
    if as_tuple:
        raise RuntimeError("nonzero: out cannot be given together with as_tuple=True")
    return ops.aten.nonzero(input, out=out)


def _term(subscripts: Sequence[int | EllipsisType]) -> str:
    for subscript in subscripts:
        if subscript is not ... and not 0 <= subscript < len(_SUBSCRIPTS):
            raise ValueError(f"einsum: a subscript must be from 0 to 51, got {subscript}")
    return "".join("..." if s is ... else _SUBSCRIPTS[s] for s in subscripts)


def einsum(*args: Any) -> Tensor:
    """einsum(equation: str, *operands: Tensor) -> Tensor
    einsum(equation: str, operands: Sequence[Tensor]) -> Tensor
    einsum(operand, subscripts, operand, subscripts, ..., [subscripts of the result]) -> Tensor

    Sums products of elements, as the equation says in Einstein's notation.
    """
    if len(args) < 2:
        raise ValueError("einsum: expected an equation and at least one operand")
    equation, operands = args[0], args[1:]
    if is_tensor(equation):
        operands = args[:-1:2]
        equation = ",".join(map(_term, args[1::2]))
        equation += f"->{_term(args[-1])}" if len(args) % 2 else ""
    elif len(operands) == 1 and isinstance(operands[0], list | tuple):
        operands = tuple(operands[0])
    result: Tensor = ops.aten.einsum(equation, operands)
    return result
