import math

import torch

from ..samples import LARGE, SPECIAL_PAIRS, Call, Op, T, binary, mask, unary

TIED = Call(T(67, values=[0, 1, 3]), T(67, values=[3, 1]))
# Bitwise operators take no floats, so these are the samples that work in any dtype under test.
INTEGERS = T(5, 19, dtype=torch.int32)
BITWISE = [Call(INTEGERS, INTEGERS), Call(INTEGERS, 6), Call(mask(67), mask(67))]

OPERATORS = {
    **{name: binary(TIED, SPECIAL_PAIRS) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{name: unary(rounds=False) for name in ("isnan", "isinf", "isfinite", "logical_not")},
    **{f"logical_{name}": binary(SPECIAL_PAIRS, numbers=()) for name in ("and", "or", "xor")},
    **{
        f"bitwise_{name}": binary(*BITWISE, Call(5, INTEGERS), Call(True, T(7)), numbers=(3, True))
        for name in ("and", "or", "xor")
    },
    **{
        name: Op([*BITWISE, Call(T(7), T(7)), Call(T(7), 3)], [Call(mask(*LARGE), mask(*LARGE))])
        for name in ("__and__", "__or__")
    },
    "bitwise_not": unary(Call(INTEGERS), rounds=False),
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
}
