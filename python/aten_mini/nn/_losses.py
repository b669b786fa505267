"""The losses of `nn.functional`, whose operators take the reduction as a number."""

from __future__ import annotations

from ..ops import aten

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    from .._C import Tensor

_REDUCTIONS = ("none", "mean", "sum")
_NONE, _MEAN, _SUM = range(3)


def _reduction(name: str, size_average: bool | None = None, reduce: bool | None = None) -> int:
    """The two flags are PyTorch's older way to say it, and win."""
    if size_average is not None or reduce is not None:
        return _NONE if reduce is False else _SUM if size_average is False else _MEAN
    if name not in _REDUCTIONS:
        raise ValueError(f"reduction must be one of {_REDUCTIONS}, got {name!r}")
    return _REDUCTIONS.index(name)


def _weighted(losses: Tensor, weight: Tensor, code: int, count: int | None = None) -> Tensor:
    """A mean divides by `count`, or else by the sum of the weights."""
    if weight.shape != losses.shape:
        raise ValueError(f"weight must have shape {losses.shape}, got {weight.shape}")
    terms = losses * weight
    if code == _MEAN:
        return terms.sum() / (weight.sum() if count is None else count)
    return terms if code == _NONE else terms.sum()


def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squares of the errors."""
    code = _reduction(reduction, size_average, reduce)
    losses: Tensor = aten.mse_loss(input, target, code if weight is None else _NONE)
    return losses if weight is None else _weighted(losses, weight, code)


def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The magnitudes of the errors."""
    code = _reduction(reduction, size_average, reduce)
    losses: Tensor = aten.l1_loss(input, target, code if weight is None else _NONE)
    return losses if weight is None else _weighted(losses, weight, code)


def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """Half the square of each error up to `delta`, and from there on its tangent."""
    code = _reduction(reduction)
    losses: Tensor = aten.huber_loss(input, target, code if weight is None else _NONE, delta)
    return losses if weight is None else _weighted(losses, weight, code, losses.numel())


def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """`huber_loss` over `beta`."""
    code = _reduction(reduction, size_average, reduce)
    result: Tensor = aten.smooth_l1_loss(input, target, code, beta)
    return result


def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The negated log-probability of each class in `target`."""
    code = _reduction(reduction, size_average, reduce)
    result: Tensor = aten.nll_loss_nd(input, target, weight, code, ignore_index)
    return result


def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The cross entropy of logits, for a target of classes or of probabilities."""
    code = _reduction(reduction, size_average, reduce)
    result: Tensor = aten.cross_entropy_loss(
        input, target, weight, code, ignore_index, label_smoothing
    )
    return result


def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The cross entropy of the sigmoid of each logit."""
    if target.shape != input.shape:
        raise ValueError(f"target must have the input's shape, {input.shape}, got {target.shape}")
    code = _reduction(reduction, size_average, reduce)
    result: Tensor = aten.binary_cross_entropy_with_logits(input, target, weight, pos_weight, code)
    return result


def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """The Kullback-Leibler divergence, for log-probabilities. It also reduces by "batchmean"."""
    is_by_batch = reduction == "batchmean"
    code = _reduction("sum" if is_by_batch else reduction, size_average, reduce)
    result: Tensor = aten.kl_div(input, target, code, log_target=log_target)
    return result / len(input) if is_by_batch and input.ndim > 0 else result
