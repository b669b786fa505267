"""The functions of `nn.functional` whose signatures differ from their operators'."""

from __future__ import annotations

from .. import _functions, linalg
from ..ops import aten

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._C import Tensor, dtype


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """max(input, 0) for each element."""
    return input.relu_() if inplace else input.relu()


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Each positive element as it is, and alpha * (exp(x) - 1) for the others."""
    result: Tensor = (aten.elu_ if inplace else aten.elu)(input, alpha)
    return result


def _softmax_dim(input: Tensor, dim: int | None) -> int:
    if dim is not None:
        return dim
    import warnings

    implied = 0 if input.ndim in (0, 1, 3) else 1
    warnings.warn(f"softmax: dim is not given, and is taken to be {implied}", stacklevel=3)
    return implied


def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: dtype | None = None
) -> Tensor:
    """exp(input), scaled to sum to 1 along `dim`."""
    return input.softmax(_softmax_dim(input, dim), dtype)


def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: dtype | None = None
) -> Tensor:
    """The logarithm of `softmax`, without its underflow."""
    return input.log_softmax(_softmax_dim(input, dim), dtype)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """The input itself, with `training=False`."""
    if not 0 <= p <= 1:
        raise ValueError(f"dropout: p must be from 0 to 1, got {p}")
    result: Tensor = (aten.dropout_ if inplace else aten.dropout)(input, p, training)
    return result


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The rows of `weight` that `input` names. `max_norm` first shrinks those rows in place."""
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        message = f"embedding: padding_idx {padding_idx} is out of range for {len(weight)} rows"
        raise AssertionError(message)  # PyTorch's class
    rows = _functions.embedding(weight, input)
    if max_norm is not None:
        norms = linalg.vector_norm(rows, norm_type, -1, keepdim=True)
        rows *= _functions.where(norms > max_norm, max_norm / (norms + 1e-7), 1)
        weight.index_put_((input,), rows)
    return rows


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """The sum, mean or maximum of the rows of `weight` in each bag.

    A bag is a row of `input`, or the part of it from one of `offsets` to the next.
    """
    modes = ("sum", "mean", "max")
    if mode not in modes:
        raise ValueError(f"embedding_bag: mode must be one of {modes}, got {mode!r}")
    if input.ndim != (2 if offsets is None else 1):
        raise ValueError(
            "embedding_bag: input must be a matrix, or a vector that comes with offsets"
        )
    if per_sample_weights is not None:
        if per_sample_weights.shape != input.shape:
            raise ValueError("embedding_bag: per_sample_weights must have the shape of input")
        per_sample_weights = per_sample_weights.flatten()
    if offsets is None:
        offsets = _functions.arange(len(input), dtype=input.dtype, device=input.device)
        offsets *= input.size(1)
        include_last_offset = False
    if max_norm is not None:
        embedding(input, weight, max_norm=max_norm, norm_type=norm_type)
    rest = sparse, per_sample_weights, include_last_offset, padding_idx
    return _functions.embedding_bag(
        weight, input.flatten(), offsets, scale_grad_by_freq, modes.index(mode), *rest
    )[0]


def normalize(
    input: Tensor,
    p: float = 2.0,
    dim: int | Sequence[int] = 1,
    eps: float = 1e-12,
    out: Tensor | None = None,
) -> Tensor:
    """The input over its p-norm along `dim`, or over `eps` where that is larger."""
    norms = linalg.vector_norm(input, p, dim, keepdim=True)
    return _functions.div(input, norms.clamp_min_(eps), out=out)


def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each channel."""
    return _functions.batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps, False
    )


def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each channel of each sample."""
    return _functions.instance_norm(
        input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, False
    )
