import math

import torch

from ..samples import (
    ALL_DTYPES,
    LARGE,
    POINTWISE_SHAPES,
    SPECIAL_PAIRS,
    Call,
    Op,
    T,
    binary,
    mask,
    unary,
)

BROADCASTS = [((4, 19), (19,)), ((4, 19), (4, 1)), ((4, 1), (1, 19)), ((), (19,)), ((19,), ())]


def pairs(other="any", **kwargs):
    def call(left, right, **options):
        return Call(T(*left), T(*right, values=other, **options), **kwargs)

    return [
        *(call(shape, shape) for shape in POINTWISE_SHAPES),
        *(call(left, right) for left, right in BROADCASTS),
        call((5, 19), (5, 19), layout="contiguous"),
        call((2, 3), (4,)),
        *(call((19,), (19,), dtype=dtype) for dtype in ALL_DTYPES),
        *(call((3,), (), dtype=dtype) for dtype in (torch.float64, torch.int64)),
        *(Call(T(3, 7), number, **kwargs) for number in (3, -2, 0.3, True)),
        Call(T(), 2.5, **kwargs),
    ]


def large(other="any", **kwargs):
    return [
        Call(T(*LARGE), T(*LARGE, values=other, layout="contiguous"), **kwargs),
        Call(T(*LARGE), T(LARGE[1], values=other), **kwargs),
    ]


SCALED = [
    *(Call(T(67), T(67), alpha=alpha) for alpha in (2, -3, 0.5, True)),
    Call(T(67), 4, alpha=2),
]
MODES = [None, "trunc", "floor"]

SPECIAL_DIVIDENDS = Call(T(16, 1, values=[0, -0.0, 1, -2.5, 7, 100]), T(16, values=[1, -2, 3, 100]))
# Which of two zeros is the larger depends on PyTorch's vector width.
NAN_PAIRS = Call(T(16, 1, values="special"), T(16, dtype=torch.float32, values=[math.nan, 1, -2]))
MULTIPLES = T(67, dtype=torch.int32, values=[12, -18, 0, 7, 1024, -1, 360])
FRACTIONS = [0, 0.25, 0.5, 0.75, 1, 2]


def ternary(*extra, second="any", third="any", rounds=True):
    shapes = [((), (), ()), ((67,),) * 3, ((2, 3, 4, 5), (4, 1), (5,)), ((0, 2), (2,), ())]
    shapes += [((3,), (3,), (4,))]
    samples = [Call(T(*a), T(*b, values=second), T(*c, values=third)) for a, b, c in shapes]
    large = [Call(T(*LARGE), T(*LARGE, values=second), T(LARGE[1], values=third))]
    return Op([*samples, *extra], large, rounds, pointwise=True)


OPERATORS = {
    "add": Op([*pairs(), *SCALED, SPECIAL_PAIRS], large(), rounds=True, pointwise=True),
    "sub": Op([*pairs(), *SCALED, SPECIAL_PAIRS], large(), rounds=True, pointwise=True),
    "mul": Op([*pairs(), SPECIAL_PAIRS], large(), rounds=True, pointwise=True),
    "div": Op(
        [
            *pairs("nonzero"),
            SPECIAL_PAIRS,
            *(call for mode in MODES for call in pairs("nonzero", rounding_mode=mode)),
            *(
                Call(T(16, 1, values="special"), T(4, values=[1, 2, 3, 100]), rounding_mode=mode)
                for mode in MODES
            ),
            Call(T(3), T(3), rounding_mode="up"),
        ],
        [*large("nonzero"), *large("nonzero", rounding_mode="floor")],
        rounds=True,
        pointwise=True,
    ),
    "rsub": binary(Call(T(67), T(67), alpha=2), Call(T(67), 4, 2), rounds=True),
    "floor_divide": binary(SPECIAL_DIVIDENDS, other="nonzero", rounds=True),
    "fmod": binary(SPECIAL_DIVIDENDS, other="nonzero", rounds=True),
    "remainder": binary(
        SPECIAL_DIVIDENDS, Call(7, T(3, 7, values="nonzero")), other="nonzero", rounds=True
    ),
    "pow": binary(
        Call(T(67, values="positive"), T(67, values=[0.3, -1.5, 2.25, 1])),
        Call(T(16, 1, values="special"), T(16, values="special", dtype=torch.float32)),
        *(Call(base, T(3, 7, values=[0, 1, 2, 3.5])) for base in (2, 0.5)),
        other=[0, 1, 2, 3],
        numbers=(0, 1, 2, 3, -1, 0.5, -0.5, 1.7),
        rounds=True,
    ),
    "atan2": binary(SPECIAL_PAIRS, numbers=(), rounds=True),
    **{name: binary(NAN_PAIRS, numbers=()) for name in ("maximum", "minimum")},
    **{name: binary(NAN_PAIRS) for name in ("clamp_min", "clamp_max")},
    "clamp": ternary(
        *(Call(T(3, 23), *bounds) for bounds in [(1, 5), (None, 2.5), (2,), (5, 1), ()]),
        Call(T(67, values="special"), 1, 2),
        Call(T(19), None, T(19, dtype=torch.float64)),
        rounds=False,
    ),
    "lerp": ternary(*(Call(T(3, 23), T(23), weight) for weight in (0.25, 1)), third=FRACTIONS),
    "addcmul": ternary(Call(T(19), T(19), T(19, values=FRACTIONS), value=2), third=FRACTIONS),
    "addcdiv": ternary(Call(T(19), T(19), T(19, values="nonzero"), value=2), third="nonzero"),
    "where": Op(
        [
            *(Call(mask(*shape), T(*shape), T(*shape)) for shape in [(), (2, 3, 4, 5), (0,)]),
            Call(mask(4, 1), T(19), T(4, 19, dtype=torch.float64)),
            *(Call(mask(67), *pair) for pair in [(T(67), 2.5), (3, T(67)), (1, 0.5), (1, 0)]),
            Call(T(3, dtype=torch.int64), T(3), T(3)),
            Call(mask(3), T(3), T(4)),
            Call(mask(3, 4)),
        ],
        [Call(mask(*LARGE), T(*LARGE), T(LARGE[1]))],
        reads_values=True,
    ),
    "masked_fill": Op(
        [
            *(Call(T(*shape), mask(*shape), 2) for shape in [(), (2, 3, 4, 5), (0,)]),
            *(Call(T(4, 19), mask(19), value) for value in (-math.inf, T(), T(2))),
            Call(T(4, 19), mask(19), T(dtype=torch.float64, values=[3])),
            Call(T(3), T(3, dtype=torch.int64), 1),
        ],
        [Call(T(*LARGE), mask(LARGE[1]), 2)],
    ),
    "hypot": binary(SPECIAL_PAIRS, numbers=(), rounds=True),
    "copysign": binary(Call(T(16, 1, values="special"), T(4, values=[0, -0.0, 1, -2]))),
    **{name: binary(NAN_PAIRS, numbers=()) for name in ("fmax", "fmin")},
    "float_power": binary(
        Call(*[T(19, dtype=torch.float64, values="positive")] * 2),
        Call(T(19, dtype=torch.float64), 3),
        Call(2, T(3, 7)),
        other=[0, 1, 2, 3],
        numbers=(2, -1),
        rounds=True,
    ),
    "heaviside": binary(SPECIAL_PAIRS, numbers=()),
    "ldexp": binary(
        Call(
            T(19, dtype=torch.float32, values=[1e-30, 0, 3]),
            T(19, dtype=torch.int64, values=[200, -3, 1000, -1000]),
        ),
        other=[0, 1, 5, 2],
        numbers=(),
        rounds=True,
    ),
    "nextafter": binary(SPECIAL_PAIRS, numbers=()),
    **{
        name: binary(Call(MULTIPLES, T(67, dtype=torch.int32)), numbers=())
        for name in ("gcd", "lcm")
    },
    **{name: unary() for name in ("deg2rad", "rad2deg")},
}
