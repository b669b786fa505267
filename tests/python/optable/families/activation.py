import torch

from ..samples import LARGE, POINTWISE_SHAPES, Call, Op, T

KINKS = [-3.5, -3, -2.75, 0, 2.75, 3, 3.5]

FORWARD = Op(
    [
        *(Call(T(*shape)) for shape in POINTWISE_SHAPES),
        Call(T(67, values="special")),
        Call(T(67, values=KINKS)),
    ],
    large=[Call(T(*LARGE))],
    rounds=True,
    pointwise=True,
)

# PyTorch's vector and scalar loops disagree at the kinks and on NaN, so test_numbers.py has those.
SMOOTH = [-4, -2.875, -1.3, 0, 0.7, 2.875, 5]

BACKWARD = Op(
    [
        *(Call(T(*shape), T(*shape, values=SMOOTH)) for shape in POINTWISE_SHAPES),
        Call(T(4, 19), T(19, values=SMOOTH)),
        Call(T(19), T(19, dtype=torch.float64, values=SMOOTH)),
        Call(T(2, 3), T(4)),
    ],
    large=[Call(T(*LARGE), T(*LARGE, values=SMOOTH))],
    rounds=True,
    pointwise=True,
)

OPERATORS = {
    "hardswish": FORWARD,
    "hardsigmoid": FORWARD,
    "hardswish_backward": BACKWARD,
    "hardsigmoid_backward": BACKWARD,
}
