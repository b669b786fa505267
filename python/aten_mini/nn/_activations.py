"""The activations and dropouts of `nn.functional` whose signatures differ from their operators'."""

from __future__ import annotations

from ..ops import aten
from ._layers import dropout, softmax

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from .._C import Tensor, dtype


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """`elu` with the constants that keep a mean of 0 and a variance of 1."""
    result: Tensor = (aten.selu_ if inplace else aten.selu)(input)
    return result


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Each positive element as it is, and alpha * (exp(x / alpha) - 1) for the others."""
    result: Tensor = (aten.celu_ if inplace else aten.celu)(input, alpha)
    return result


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    """Each element above `threshold` as it is, and `value` for the others."""
    result: Tensor = (aten.threshold_ if inplace else aten.threshold)(input, threshold, value)
    return result


def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    """`leaky_relu` with the slope midway between the two, with `training=False`."""
    result: Tensor = (aten.rrelu_ if inplace else aten.rrelu)(input, lower, upper, training)
    return result


def logsigmoid(input: Tensor) -> Tensor:
    """The logarithm of `sigmoid`, without its underflow."""
    result: Tensor = aten.log_sigmoid(input)
    return result


def softsign(input: Tensor) -> Tensor:
    """x / (1 + |x|) for each element."""
    return input / (1 + abs(input))


def tanhshrink(input: Tensor) -> Tensor:
    """x - tanh(x) for each element."""
    return input - input.tanh()


def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: dtype | None = None
) -> Tensor:
    """The `softmax` of the negated input."""
    return softmax(-input, dim, dtype=dtype)


def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The input itself, with `training=False`."""
    return dropout(input, p, training, inplace)


# These differ from the others only in training mode.
feature_alpha_dropout = alpha_dropout
dropout1d = dropout2d = dropout3d = dropout
