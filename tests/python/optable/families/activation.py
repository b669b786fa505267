import math

import torch

from ..samples import LARGE, POINTWISE_SHAPES, Call, Op, T, unary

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
    **{name: unary() for name in ("silu", "sigmoid")},
    **{name: unary(rounds=False) for name in ("relu", "relu6")},
    "hardtanh": unary(Call(T(67), 2, 5), rounds=False),
    "leaky_relu": unary(Call(T(67), 0.2)),
    "elu": unary(Call(T(67), 0.5, 2, 1.5)),
    # Far below zero, and on infinities, PyTorch's vector and scalar loops disagree.
    "gelu": unary(
        *(Call(T(67), approximate=name) for name in ("tanh", "cubic")), values=SMOOTH, edges=KINKS
    ),
    "mish": unary(Call(T(67, values=[-100, -20, -1.2, 9, 19.5, 20, 21, 45, 100]))),
    "softplus": unary(Call(T(67), 2, 5)),
    "prelu": Op(
        [
            *(Call(T(2, 3, 4, 5), T(*shape)) for shape in [(3,), (1,), (), (4,), (3, 1)]),
            *(Call(T(*shape), T(1)) for shape in [(), (67,), (0, 3)]),
        ],
        [Call(T(*LARGE), T(LARGE[1]))],
        rounds=True,
    ),
    "glu": Op(
        [*(Call(T(4, 3, 38), dim) for dim in (0, 1, -1, 3)), Call(T(0, 2)), Call(T())],
        [Call(T(LARGE[0], 524))],
        rounds=True,
    ),
    "native_dropout": Op(
        [Call(T(3, 7), 0.5, False), Call(T(0), 0.5, False)], [Call(T(*LARGE), 0.5, False)]
    ),
    "dropout": Op([Call(T(3, 7), *rest) for rest in [(0.5, False), (0.0, True), (1.5, False)]]),
    "selu": unary(),
    "celu": unary(*(Call(T(67), alpha) for alpha in (0.5, 3, 0))),
    "log_sigmoid": unary(Call(T(67, values=[-200, -20, 20, 50]))),
    "hardshrink": unary(Call(T(67), 2), Call(T(67, values=[-0.5, 0.5, 1])), Call(T(67), -1.0)),
    # PyTorch's vector and scalar loops disagree on the sign of what a small negative number gives.
    "softshrink": unary(
        *(Call(T(67, values=KINKS), limit) for limit in (2, -1.0)),
        Call(T(67, dtype=torch.float32, values=[math.nan, math.inf, -math.inf, 0.5])),
        values=SMOOTH,
        edges=KINKS,
    ),
    "threshold": Op(
        [
            *(Call(T(*shape), 2, 7) for shape in POINTWISE_SHAPES),
            Call(T(67, values="special"), 1, 3),
            Call(T(67), 0.5, 1.5),
        ],
        [Call(T(*LARGE), 2, 7)],
        pointwise=True,
    ),
    "rrelu": unary(Call(T(67), 0.1, 0.5), Call(T(3), 0.5, 0.1)),
    "rrelu_with_noise_functional": Op(
        [Call(T(3, 7), T(3, 7))], [Call(T(*LARGE), T(*LARGE))], rounds=True
    ),
}
