import math

import torch

from ..samples import ALL_DTYPES, LARGE, Call, Op, T

# Every order of adding these gives the same sum, so the comparison can be exact.
EXACT = [3, 0, 1.25, 2, 7.5, 1, 4]
SIGNED = [3, -2.5, 1.25, -7, 0, 5.5, -1]
DIMS = [(0,), (1,), (-1,), (0, 2), (3, 1), (0, 1, 2, 3), (), None, (4,), (1, 1)]

OPERATORS = {
    "sum": Op(
        [
            *(Call(T(*shape, values=EXACT)) for shape in [(), (1,), (131,), (9, 35), (0,)]),
            *(Call(T(2, 3, 4, 5, values=SIGNED), dim) for dim in DIMS),
            *(Call(T(9, 35, values=SIGNED), dim, True) for dim in [(0,), (1,), None]),
            *(Call(T(0, 3), dim) for dim in [(0,), (1,)]),
            *(Call(T(), dim) for dim in [(0,), (-1,), (1,)]),
            *(Call(T(3, 5, values=EXACT), dtype=dtype) for dtype in ALL_DTYPES),
            *(Call(T(3, 5, values=EXACT), (0,), dtype=dtype) for dtype in ALL_DTYPES),
            Call(T(40, 2, dtype=torch.float32, values=[math.inf, 1, -math.inf, math.inf]), (0,)),
        ],
        large=[
            Call(T(*LARGE, values="positive")),
            Call(T(*LARGE, values="positive"), (0,)),
            Call(T(*LARGE, values="positive"), (1,)),
        ],
        rounds=True,
    ),
}
