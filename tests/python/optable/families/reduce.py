import math

import torch

from ..samples import ALL_DTYPES, LARGE, Call, Op, T, binary

# Every order of adding these gives the same sum, so the comparison can be exact.
EXACT = [3, 0, 1.25, 2, 7.5, 1, 4]
SIGNED = [3, -2.5, 1.25, -7, 0, 5.5, -1]
DIMS = [(0,), (1,), (-1,), (0, 2), (3, 1), (0, 1, 2, 3), (), None, (4,), (1, 1)]

BLOCK = T(2, 3, 4, 5, values=SIGNED)
FACTORS = [1, -1, 1, 2, 1, 1, 0.5, 1, -1, 1, 1]
NAN_ROWS = T(3, 35, dtype=torch.float32, values=[1, 5, *[2] * 40, math.nan, math.inf, math.nan])


def whole(values=SIGNED):
    return [Call(T(*shape, values=values)) for shape in [(), (131,), (9, 35), (0,)]]


def along(as_dim, values=SIGNED):
    """`as_dim` spells a dimension as the operator takes it."""
    inputs = [((9, 35), 0), ((9, 35), -1), ((), 0), ((0, 3), 0), ((0, 3), 1), ((3,), 1)]
    return [
        *(Call(T(*shape, values=values), as_dim(dim)) for shape, dim in inputs),
        Call(T(2, 3, 4, 5, values=values), as_dim(1), keepdim=True),
        Call(NAN_ROWS, as_dim(1)),
    ]


def along_one(values=SIGNED):
    return along(lambda dim: dim, values)


def along_many(values=SIGNED):
    several = [Call(T(2, 3, 4, 5, values=values), dims) for dims in [(0, 2), (3, 1), (1, 1)]]
    return [*along(lambda dim: (dim,), values), *several]


def reduction(samples, *dims, rounds=False, values=SIGNED):
    return Op(samples, [Call(T(*LARGE, values=values), *dim) for dim in dims], rounds)


ONE, MANY = [(0,), (1,)], [((0,),), ((1,),)]
MOSTLY_ZERO, MOSTLY_ONE = [0] * 40 + [2], [1] * 40 + [0]
ORDERINGS = [(T(3, 67), -1), (BLOCK, 1), (NAN_ROWS, 1), (T(), 0), (T(0, 3), 1), (T(3), 1)]
# Which of two equal elements topk takes is unspecified.
DISTINCT = T(3, 67, values=[number * 29 % 67 for number in range(67)], dtype=torch.float32)

TABLE = T(3, 9, values=SIGNED)
OBSERVATIONS = [Call(TABLE), Call(T(9, values=SIGNED)), Call(BLOCK)]
COUNTS = T(9, dtype=torch.int64, values=[1, 3, 0, 2])
SHARES = T(9, values=[1, 2, 1.5])
WEIGHTS = [(COUNTS, None), (None, SHARES), (COUNTS, SHARES), (T(2, dtype=torch.int64), None)]
HEIGHTS = T(2, 3, 4, 5, values=EXACT)
INTEGRALS = Op(
    [
        *(Call(HEIGHTS, dx=dx, dim=dim) for dx, dim in [(1.0, -1), (0.5, 1)]),
        *(Call(T(*shape, dtype=torch.float32), dim=1) for shape in [(3,), ()]),
        *(
            Call(HEIGHTS, T(*shape, values=[0, 1.5, 2, 5]), dim=2)
            for shape in [(4,), (3, 4, 1), (3,)]
        ),
        *(Call(T(*shape)) for shape in [(1,), (0, 3)]),
    ],
    [Call(T(*LARGE, values=SIGNED)), Call(T(*LARGE, values=SIGNED), T(LARGE[1], values=EXACT))],
    rounds=True,
)


def running(values=SIGNED):
    return [call for call in along_one(values) if not call.kwargs]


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
    "mean": reduction(
        [*whole(), *along_many(), Call(BLOCK, None, dtype=torch.float64)], (), *MANY, rounds=True
    ),
    "prod": reduction(
        [*whole(FACTORS), *along_one(FACTORS), Call(T(3, values=FACTORS), dtype=torch.float64)],
        (),
        *ONE,
        rounds=True,
        values=[1, -1, 1],
    ),
    **{name: reduction([*whole(), *along_many()], (), *MANY) for name in ("amax", "amin")},
    **{name: reduction([*whole(), *along_one()], (), *ONE) for name in ("argmax", "argmin")},
    **{
        name: reduction([*whole(), *along_one(), *binary(numbers=()).samples], (), *ONE)
        for name in ("max", "min")
    },
    **{
        name: reduction([*whole(v), *along_one(v), *along_many(v), Call(BLOCK, ())], *ONE, values=v)
        for name, v in [("any", MOSTLY_ZERO), ("all", MOSTLY_ONE)]
    },
    **{
        name: reduction(
            [
                *whole(),
                *along_many(),
                Call(BLOCK, False),
                Call(BLOCK, (1,), False, True),
                *(Call(BLOCK, (1,), correction=correction) for correction in (0, 1.5, 4)),
            ],
            *MANY,
            rounds=True,
        )
        for name in ("var", "std", "var_mean", "std_mean")
    },
    "logsumexp": reduction(along_many(), *MANY, rounds=True),
    "linalg_vector_norm": reduction(
        [
            *whole(),
            *(Call(BLOCK, order, (1, 3)) for order in (2, 1, 0, 3, -1, math.inf, -math.inf)),
            *(Call(T(0, 3), order, (0,)) for order in (2, math.inf)),
            Call(BLOCK, 2, (0,), True, dtype=torch.float64),
        ],
        (2, (0,)),
        (2, (1,)),
        rounds=True,
    ),
    "cumsum": reduction(
        [*running(), Call(BLOCK, 2, dtype=torch.float64)],
        *ONE,
        rounds=True,
    ),
    "diff": Op(
        [
            *(Call(BLOCK, n, dim) for n, dim in [(1, -1), (2, 2), (0, 0), (9, 1), (-1, 0)]),
            Call(T(3, 5, values=SIGNED), 1, 0, T(2, 5, values=EXACT), T(1, 5, values=EXACT)),
            Call(T()),
        ],
        large=[Call(T(*LARGE, values=SIGNED))],
    ),
    "sort": reduction(
        [
            *(Call(*ordering) for ordering in ORDERINGS),
            *(Call(t, stable=True, dim=dim, descending=True) for t, dim in ORDERINGS),
        ],
        *ONE,
        values="any",
    ),
    "topk": Op(
        [
            *(Call(DISTINCT, k, 1, largest) for k in (0, 5, 67, 68) for largest in (True, False)),
            Call(T(7, layout="sliced", values=[4, 1, 6, 0, 3, 2, 5]), 3),
            Call(T(), 1),
        ],
        large=[Call(T(*LARGE, dtype=torch.float32), k) for k in (5, 100)],
    ),
    "aminmax": Op(
        [*whole(), *(Call(call.args[0], dim=call.args[1], **call.kwargs) for call in along_one())],
        [Call(T(*LARGE, values=SIGNED), **dim) for dim in ({}, {"dim": 0}, {"dim": 1})],
    ),
    "count_nonzero": reduction(
        [*whole(), *(call for call in [*along_one(), *along_many()] if not call.kwargs)], (), *ONE
    ),
    "nansum": reduction(
        [*whole(), *along_many(), Call(BLOCK, dtype=torch.float64)], (), *MANY, rounds=True
    ),
    "nanmean": reduction([*whole(), *along_many()], (), *MANY, rounds=True),
    "cumprod": reduction(
        [*running(FACTORS), Call(T(3, 4, values=FACTORS), 1, dtype=torch.float64)],
        *ONE,
        rounds=True,
        values=[1, -1, 1],
    ),
    **{name: reduction(running(), *ONE, values="any") for name in ("cummax", "cummin")},
    "logcumsumexp": reduction(
        [*running(), Call(T(9, dtype=torch.float32, values=[-math.inf] * 2 + [1, math.inf]), 0)],
        *ONE,
        rounds=True,
    ),
    "trace": reduction([Call(T(*s, values=SIGNED)) for s in [(4, 6), (5, 2), (0, 3), (3,)]], ()),
    "sum_to_size": reduction(
        [Call(BLOCK, size) for size in [(), (5,), (3, 1, 5), (2, 3, 4, 5), (1, 1, 1, 1), (2,)]],
        ((1, LARGE[1]),),
    ),
    **dict.fromkeys(("trapezoid", "trapz", "cumulative_trapezoid"), INTEGRALS),
    "cov": Op(
        [
            *OBSERVATIONS,
            Call(TABLE, correction=0),
            *(Call(TABLE, fweights=counts, aweights=shares) for counts, shares in WEIGHTS),
        ],
        # With hundreds of observations, PyTorch's own result is further from the exact one than the
        # tolerance, by an amount that depends on the CPU.
        [Call(T(523, 67, values="any"))],
        rounds=True,
    ),
    "corrcoef": reduction(OBSERVATIONS, (), rounds=True, values="any"),
}
