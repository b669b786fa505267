"""What is left of autograd: switching it off is harmless, and asking for it is an error."""

from __future__ import annotations

from . import _C

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn, TypeVar, overload

    _Function = TypeVar("_Function", bound=Callable[..., Any])


def _refuse(request: str) -> NoReturn:
    raise NotImplementedError(f"{request}: aten_mini has no autograd")


class _NoGradients:
    """A context manager and a decorator, with nothing to do as either."""

    def __enter__(self) -> None:
        return None

    def __exit__(self, *exception: object) -> None:
        return None

    def __call__(self, function: _Function) -> _Function:
        return function


if TYPE_CHECKING:

    @overload
    def no_grad() -> _NoGradients: ...
    @overload
    def no_grad(orig_func: _Function) -> _Function: ...


def no_grad(orig_func: Any = None) -> Any:
    """A context manager or decorator that changes nothing, since no gradient is ever recorded."""
    return orig_func if callable(orig_func) else _NoGradients()


if TYPE_CHECKING:

    @overload
    def inference_mode(mode: bool = True) -> _NoGradients: ...
    @overload
    def inference_mode(mode: _Function) -> _Function: ...


def inference_mode(mode: Any = True) -> Any:
    """The same as `no_grad`."""
    return no_grad(mode)


def set_grad_enabled(mode: bool) -> _NoGradients:
    """Takes only False."""
    return _refuse("set_grad_enabled(True)") if mode else _NoGradients()


def enable_grad() -> NoReturn:
    """Raises NotImplementedError."""
    _refuse("enable_grad")


def is_grad_enabled() -> bool:
    """Always False."""
    return False


def requires_grad_(self: _C.Tensor, requires_grad: bool = True) -> _C.Tensor:
    """Takes only False, and returns the tensor."""
    _set_requires_grad(self, requires_grad)
    return self


def backward(self: _C.Tensor, *args: Any, **kwargs: Any) -> NoReturn:
    """Raises NotImplementedError."""
    _refuse("backward")


def _set_requires_grad(self: _C.Tensor, requires_grad: bool) -> None:
    if requires_grad:
        _refuse("requires_grad must be False")


PROPERTIES = {
    "requires_grad": property(lambda self: False, _set_requires_grad, doc="Always False."),
    "grad": property(lambda self: None, doc="Always None."),
    "grad_fn": property(lambda self: None, doc="Always None."),
    "data": property(_C.Tensor.detach, doc="The same as detach()."),
}
