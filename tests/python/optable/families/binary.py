import torch

from ..samples import ALL_DTYPES, LARGE, POINTWISE_SHAPES, Call, Op, T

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


# Broadcasting pairs every special value with every other.
SPECIAL = Call(T(16, 1, values="special"), T(16, values="special"))
SCALED = [
    *(Call(T(67), T(67), alpha=alpha) for alpha in (2, -3, 0.5, True)),
    Call(T(67), 4, alpha=2),
]
MODES = [None, "trunc", "floor"]

OPERATORS = {
    "add": Op([*pairs(), *SCALED, SPECIAL], large(), rounds=True, pointwise=True),
    "sub": Op([*pairs(), *SCALED, SPECIAL], large(), rounds=True, pointwise=True),
    "mul": Op([*pairs(), SPECIAL], large(), rounds=True, pointwise=True),
    "div": Op(
        [
            *pairs("nonzero"),
            SPECIAL,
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
}
