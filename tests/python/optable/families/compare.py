import math

import torch

from ..samples import LARGE, SPECIAL_PAIRS, Call, Op, T, binary, mask, unary

TIED = Call(T(67, values=[0, 1, 3]), T(67, values=[3, 1]))
# Bitwise operators take no floats, so these are the samples that work in any dtype under test.
INTEGERS = T(5, 19, dtype=torch.int32)
BITWISE = [Call(INTEGERS, INTEGERS), Call(INTEGERS, 6), Call(mask(67), mask(67))]
NEAR = T(5, 19, values=[1, 2, 8, 10]), T(19, values=[1, 3, 9])
CLOSE = [
    *(
        Call(*NEAR, *limits)
        for limits in [(), (0.25, 0.0), (0.0, 1.0), (0.0, 0.0), (0.0, 9.0), (-1.0,)]
    ),
    *(Call(*SPECIAL_PAIRS.args, equal_nan=equal_nan) for equal_nan in (False, True)),
    Call(T(3), T(3, dtype=torch.int16)),
    Call(T(0, 2), T(2)),
    Call(T(3), T(2)),
]

COUNTS = T(5, 19, dtype=torch.int32, values=[0, 1, 7, 8, 31, 32, 63, 64, -1])
SHIFTS = [Call(INTEGERS, COUNTS), Call(INTEGERS, 2), Call(T(67), T(67, values=COUNTS.values))]


OPERATORS = {
    **{name: binary(TIED, SPECIAL_PAIRS) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{name: unary(rounds=False) for name in ("isnan", "isinf", "isfinite", "logical_not")},
    **{f"logical_{name}": binary(SPECIAL_PAIRS, numbers=()) for name in ("and", "or", "xor")},
    **{
        f"bitwise_{name}": binary(*BITWISE, Call(5, INTEGERS), Call(True, T(7)), numbers=(3, True))
        for name in ("and", "or", "xor")
    },
    "bitwise_not": unary(Call(INTEGERS), rounds=False),
    "isclose": Op(CLOSE, [Call(T(*LARGE), T(LARGE[1]), 0.5, 0.25)]),
    "allclose": Op(CLOSE, [Call(T(*LARGE), T(*LARGE), 0.5, 20.0)], reads_values=True),
    "equal": Op(
        [
            *(Call(T(5, 19, values=[1, 2]), T(5, 19, values=v)) for v in ([1, 2], [1, 2, 1, 0])),
            Call(T(3, values=[1]), T(3, values=[1], dtype=torch.float64)),
            Call(T(3, values=[1]), T(1, 3, values=[1])),
            Call(T(0), T(0)),
            Call(*[T(2, dtype=torch.float32, values=[math.nan])] * 2),
        ],
        reads_values=True,
        large=[Call(T(*LARGE, values=[1, 2]), T(*LARGE, values=[1, 2]))],
    ),
    **{name: unary(rounds=False) for name in ("isneginf", "isposinf", "isreal")},
    "signbit": unary(rounds=False, edges=[0, -0.0, -1, 1]),
    "_is_all_true": Op(
        [*(Call(T(3, 7, dtype=torch.bool, values=v)) for v in ([1], [1, 1, 0])), Call(mask(0))],
        [Call(T(*LARGE, dtype=torch.bool, values=[1]))],
    ),
    **{
        f"bitwise_{side}_shift": binary(*SHIFTS, Call(5, COUNTS), other=[0, 1, 3], numbers=(3,))
        for side in ("left", "right")
    },
    **{
        name: binary(*SHIFTS, other=[0, 1, 3], numbers=(3,))
        for name in ("__lshift__", "__rshift__")
    },
}
