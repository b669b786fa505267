"""What the modules in `families/` are written in."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch

DTYPE = object()
"""Stands for the dtype under test."""

DEVICE = object()
"""Stands for the device under test."""


class T:
    """A tensor argument. Its dtype and layout are those under test, unless given here.

    `values` is "any", "nonzero", "positive", "special" (NaN, infinities, zeros, subnormals and
    extremes), or a list of numbers to repeat. For well-conditioned matrices it is "regular", which
    need pivoting, or "definite", which are symmetric and positive definite too.
    """

    def __init__(self, *shape, dtype=None, layout=None, values="any"):
        self.shape = shape
        self.dtype = dtype
        self.layout = layout
        self.values = values if isinstance(values, str) else tuple(values)

    def __repr__(self):
        values = self.values if isinstance(self.values, str) else f"[{self.values[0]}, ...]"
        extras = [self.dtype, self.layout, values if values != "any" else None]
        return f"T({', '.join(map(str, [*self.shape, *filter(None, extras)]))})"


class Call:
    """The arguments of one call, without `out`. PyTorch decides whether it is a valid one."""

    def __init__(self, *args, **kwargs):
        self.args = args
        self.kwargs = kwargs

    def __repr__(self):
        names = {id(DTYPE): "DTYPE", id(DEVICE): "DEVICE"}
        parts = [("", value) for value in self.args]
        parts += [(f"{key}=", value) for key, value in self.kwargs.items()]
        return f"({', '.join(key + names.get(id(value), repr(value)) for key, value in parts)})"


@dataclass(frozen=True)
class Op:
    samples: list[Call]

    large: list[Call] = field(default_factory=list)
    """Calls with enough work for several threads."""

    rounds: bool = False
    """Whether floating results may differ from PyTorch's by rounding."""

    normwise: bool = False
    """Whether each element's rounding is relative to the largest, as in a transform."""

    invariants: Callable[..., list[torch.Tensor]] | None = None
    """For results that are unique only up to signs: what they determine, which is compared."""

    pointwise: bool = False
    """Whether each result depends on one element of each input alone."""

    uninitialised: bool = False
    """Whether the values of the result mean nothing."""

    random: bool = False
    """Whether the values are drawn. They must then agree between forms, layouts and threads."""

    reads_values: bool = False
    """Whether the shape of the result, or a refusal, depends on the values of a tensor."""


ALL_DTYPES = (
    torch.float32,
    torch.float64,
    torch.float16,
    torch.bfloat16,
    torch.int64,
    torch.int32,
    torch.int16,
    torch.int8,
    torch.uint8,
    torch.bool,
)

COMPLEX_DTYPES = (torch.complex64, torch.complex128)

POINTWISE_SHAPES = [(), (1,), (67,), (5, 19), (2, 3, 4, 5), (3, 1, 2), (0,), (2, 0, 3)]
"""No, few and many dimensions; vectors with a tail; no elements."""

LARGE = (301, 523)

EXACT = (1.5, -2, 0.25, 3, -0.5, 1, 0, 2, -1.25, 0.75, -3)
OTHER_EXACT = (1, -0.5, 2, 0.25, -1, 0, 1.5, -2, 3, 0.5, -0.75, 1, 2)
"""Values whose sums and sums of products are the same in any order."""


def mask(*shape):
    return T(*shape, dtype=torch.bool)


def pairs(*shape, dtype=torch.complex64, **kwargs):
    """A tensor that is complex whatever the dtype under test."""
    return T(*shape, dtype=dtype, **kwargs)


def positions(*shape, values, dtype=torch.int64):
    return T(*shape, dtype=dtype, values=values)


def unary(*extra, values="any", rounds=True, edges="special"):
    """A pointwise operator of one tensor. `values` keeps it in its domain, and `edges` does not."""
    samples = [Call(T(*shape, values=values)) for shape in [(), (67,), (2, 3, 4, 5), (2, 0, 3)]]
    large = [Call(T(*LARGE, values=values))]
    return Op([*samples, Call(T(67, values=edges)), *extra], large, rounds, pointwise=True)


def binary(*extra, other="any", numbers=(3, 0.5), rounds=False):
    """A pointwise operator of two tensors, or of a tensor and one of the numbers."""
    shapes = [((), ()), ((2, 3, 4, 5), (2, 3, 4, 5)), ((4, 19), (4, 1)), ((1,), (67,))]
    shapes += [((2, 0), (0,)), ((2, 3), (4,))]
    samples = [
        *(Call(T(*left), T(*right, values=other)) for left, right in shapes),
        *(Call(T(19), T(19, dtype=d, values=other)) for d in (torch.float64, torch.int32)),
        *(Call(T(3, 7), number) for number in numbers),
    ]
    large = [Call(T(*LARGE), T(LARGE[1], values=other))]
    return Op([*samples, *extra], large, rounds, pointwise=True)


SPECIAL_PAIRS = Call(T(16, 1, values="special"), T(16, values="special"))
"""Broadcasting pairs every special value with every other."""
