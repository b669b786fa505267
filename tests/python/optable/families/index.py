import math

import torch

from ..samples import EXACT, LARGE, OTHER_EXACT, Call, Op, T, mask, positions

CUBE = T(4, 5, 6, values=EXACT)
# Where an operator overwrites, no position comes twice: which value would win is unspecified.
DISTINCT = T(3, dtype=torch.int64, layout="sliced", values=[2, 0, 3])
REPEATED = positions(5, values=[3, 0, 3, 1])
NEGATIVE = T(3, dtype=torch.int32, layout="contiguous", values=[-1, 0, -3])
TOO_FAR = positions(2, values=[9])
NONE = positions(0, values=[0])
GRID = T(3, 2, 2, dtype=torch.int64, layout="transposed", values=[0] * 4 + [3] * 4 + [1] * 4)
MANY = positions(700, values=[300, 0, 17, 17, 250])

SHUFFLED = [number * 29 % 301 for number in range(301)]
ROWS = positions(200, values=SHUFFLED)
# In each row, no column comes twice.
COLUMNS = T(301, 301, dtype=torch.int64, layout="contiguous", values=SHUFFLED)
SHEET = T(*LARGE, values=EXACT)


def source(*shape):
    return T(*shape, values=OTHER_EXACT)


def indexing(samples, large=()):
    return Op(samples, list(large), reads_values=True)


SCATTERS = [
    Call(CUBE, 0, GRID, source(3, 2, 4)),
    Call(T(), 0, positions(values=[0]), source()),
    Call(T(5), 0, NONE, source(0)),
    Call(T(5), 0, TOO_FAR, source(2)),
    Call(CUBE, 0, GRID, source(2, 2, 2)),
    Call(CUBE, 3, GRID, source(3, 2, 2)),
]

COMBINATIONS = ("prod", "mean", "amax", "amin")
NAN_SOURCE = T(5, dtype=torch.float32, values=[math.nan, 1, 2, -20, 3])
SPARSE = indexing(
    [
        *(Call(T(*shape, values=[0, 2, 0, 0, 1])) for shape in [(), (67,), (2, 3, 4), (0, 3)]),
        Call(T(16, values="special")),
    ],
    large=[Call(T(*LARGE, values=[0, 2, 0, 0, 1]))],
)


def dense(*values, dtype=torch.int64):
    return T(len(values), dtype=dtype, layout="contiguous", values=values)


# PyTorch reads these integers as if they were contiguous.
BAG = T(4, 19, layout="offset", values=EXACT), dense(3, 0, 3, 1, 3), dense(0, 2, 2)
BAGS = Op(
    [
        *(Call(*BAG, False, mode) for mode in (0, 1, 2)),
        *(Call(*BAG[:2], dense(0, 3, 5), False, mode, False, None, True, 3) for mode in (0, 1, 2)),
        Call(T(4, 19, dtype=torch.float32, values=EXACT), *BAG[1:]),
        Call(*BAG, False, 0, False, T(5, layout="contiguous", values=OTHER_EXACT)),
        Call(*BAG, False, 1, False, source(5)),
        Call(BAG[0], dense(1, 1, 2, dtype=torch.int32), dense(0, dtype=torch.int32)),
        Call(BAG[0], dense(9), dense(0)),
    ],
    [
        Call(
            T(301, 64, values=EXACT), dense(*SHUFFLED * 17), dense(*range(0, 5000, 20)), False, mode
        )
        for mode in (0, 2)
    ],
    rounds=True,
    reads_values=True,
)


OPERATORS = {
    "index": indexing(
        [
            Call(CUBE, [REPEATED]),
            Call(CUBE, [None, None, NEGATIVE]),
            Call(CUBE, [None, DISTINCT, NEGATIVE]),
            Call(CUBE, [positions(2, 1, values=[1, 3]), None, DISTINCT]),
            Call(CUBE, [mask(4, 5)]),
            Call(CUBE, [None, NONE]),
            Call(CUBE, [TOO_FAR]),
            Call(CUBE, [mask(5)]),
            Call(CUBE, [DISTINCT, REPEATED]),
            Call(CUBE, [T(2, dtype=torch.float32)]),
        ],
        [Call(T(*LARGE), [MANY])],
    ),
    "index_put": indexing(
        [
            Call(CUBE, [DISTINCT], source(3, 5, 6)),
            Call(CUBE, [DISTINCT, None, NEGATIVE], source(5)),
            Call(CUBE, [None, REPEATED], source(5, 6), True),
            Call(CUBE, [mask(4, 5)], source()),
            Call(CUBE, [NONE], source(6)),
            Call(CUBE, [TOO_FAR], source()),
            Call(CUBE, [DISTINCT], source(7)),
        ],
        large=[
            Call(SHEET, [ROWS], source(200, 523)),
            Call(SHEET, [None, ROWS], source(301, 200), True),
        ],
    ),
    "index_select": indexing(
        [
            *(Call(CUBE, dim, REPEATED) for dim in (0, 1, -1, 3)),
            *(Call(CUBE, 1, index) for index in (NONE, TOO_FAR, GRID, positions(values=[2]))),
            Call(CUBE, 0, positions(4, values=[2, 1], dtype=torch.int32)),
            Call(T(), 0, positions(1, values=[0])),
        ],
        [Call(T(*LARGE), dim, MANY) for dim in (0, 1)],
    ),
    "index_add": indexing(
        [
            Call(CUBE, 0, REPEATED, source(5, 5, 6)),
            Call(CUBE, -1, REPEATED, source(4, 5, 5), alpha=2),
            Call(T(5), 0, NONE, source(0)),
            Call(T(5), 0, TOO_FAR, source(2)),
            Call(CUBE, 0, REPEATED, source(5, 5, 5)),
        ],
        large=[Call(SHEET, 0, MANY, source(700, 523)), Call(SHEET, 1, MANY, source(301, 700))],
    ),
    "index_copy": indexing(
        [
            Call(CUBE, 0, DISTINCT, source(3, 5, 6)),
            Call(CUBE, -1, DISTINCT, source(4, 5, 3)),
            Call(T(5), 0, NONE, source(0)),
            Call(T(5), 0, TOO_FAR, source(2)),
            Call(CUBE, 0, DISTINCT, source(3, 5, 5)),
        ],
        large=[Call(SHEET, 0, ROWS, source(200, 523)), Call(SHEET, 1, ROWS, source(301, 200))],
    ),
    "gather": indexing(
        [
            *(Call(CUBE, dim, GRID) for dim in (0, 1, -1, 3)),
            *(Call(T(4), 0, index) for index in (REPEATED, NONE, TOO_FAR, GRID)),
            Call(T(5), 0, REPEATED),
            Call(T(), 0, positions(values=[0])),
        ],
        [Call(T(*LARGE), 1, positions(*LARGE, values=[522, 0, 17]))],
    ),
    "scatter": indexing(
        [
            *SCATTERS,
            Call(CUBE, -1, GRID, 2),
            *(
                Call(CUBE, 1, GRID, value, reduce=reduce)
                for value in (2, source(3, 2, 2))
                for reduce in ("add", "multiply", "mean")
            ),
        ],
        large=[Call(SHEET, 1, COLUMNS, source(301, 301))],
    ),
    "scatter_add": indexing(
        [*SCATTERS, Call(CUBE, -1, GRID, source(3, 2, 2))],
        large=[Call(SHEET, 1, COLUMNS, source(301, 301))],
    ),
    "embedding": indexing(
        [
            *(Call(T(4, 19), i) for i in (REPEATED, GRID, NONE, TOO_FAR, positions(values=[2]))),
            Call(T(4, 19), positions(3, values=[1], dtype=torch.int32), 1, True, True),
            Call(CUBE, REPEATED),
        ],
        [Call(T(*LARGE), MANY)],
    ),
    "nonzero": SPARSE,
    "scatter_reduce": indexing(
        [
            *(Call(*call.args, "sum") for call in SCATTERS),
            *(
                Call(CUBE, -1, GRID, source(3, 2, 2), reduce, include_self=include_self)
                for reduce in ("sum", *COMBINATIONS)
                for include_self in (True, False)
            ),
            Call(T(4, dtype=torch.float32), 0, REPEATED, NAN_SOURCE, "amax"),
        ],
        [Call(SHEET, 1, COLUMNS, source(301, 301), reduce) for reduce in ("sum", "amax", "mean")],
    ),
    "index_reduce": indexing(
        [
            *(
                Call(CUBE, 0, REPEATED, source(5, 5, 6), reduce, include_self=include_self)
                for reduce in COMBINATIONS
                for include_self in (True, False)
            ),
            Call(T(4, dtype=torch.float32), 0, REPEATED, NAN_SOURCE, "amin"),
            *(Call(T(5), 0, index, source(*index.shape), "prod") for index in (NONE, TOO_FAR)),
            Call(CUBE, 0, REPEATED, source(5, 5, 6), "sum"),
        ],
        [Call(SHEET, 0, MANY, source(700, 523), "amax")],
    ),
    "index_fill": indexing(
        [
            *(Call(CUBE, dim, REPEATED, value) for dim in (0, -1, 3) for value in (7, source())),
            *(Call(CUBE, 1, i, 7) for i in (NONE, TOO_FAR, GRID, positions(values=[-2]))),
            Call(T(), 0, positions(1, values=[0]), 7),
        ],
        [Call(SHEET, dim, ROWS, 7) for dim in (0, 1)],
    ),
    "masked_select": indexing(
        [
            *(Call(CUBE, mask(*shape)) for shape in [(4, 5, 6), (5, 1), (), (7,)]),
            *(Call(T(*shape), mask(3, *shape)) for shape in [(), (0,)]),
            Call(T(3), positions(3, values=[1])),
        ],
        [Call(T(*LARGE), mask(*LARGE))],
    ),
    "masked_scatter": indexing(
        [
            *(Call(CUBE, mask(*shape), source(12, 10)) for shape in [(4, 5, 6), (6,), (7,)]),
            Call(T(5), T(5, dtype=torch.bool, layout="sliced", values=[1, 0]), source(3)),
            Call(T(3), mask(2, 3), source(6)),
            Call(T(0), mask(0), source(0)),
        ],
        [Call(SHEET, mask(*LARGE), source(*LARGE))],
    ),
    "take": indexing(
        [
            Call(T(2, 3), i)
            for i in (REPEATED, GRID, NONE, TOO_FAR, NEGATIVE, positions(values=[-2]))
        ],
        [Call(T(*LARGE), positions(*LARGE, values=[150_000, 0, 17]))],
    ),
    "take_along_dim": indexing(
        [
            *(Call(CUBE, positions(4, 1, 6, values=[2, -1, 0]), dim) for dim in (0, 1, -1, 3)),
            Call(T(1, 5), positions(3, 2, values=[4, 0, 1]), 1),
            Call(CUBE, GRID),
            Call(CUBE, REPEATED, 0),
        ],
        [Call(T(*LARGE), positions(*LARGE, values=[522, 0, 17]), 1)],
    ),
    "put": indexing(
        [
            Call(CUBE, DISTINCT, source(3)),
            Call(CUBE, GRID, source(12), True),
            *(Call(T(5), index, source(*index.shape)) for index in (NONE, TOO_FAR)),
            Call(CUBE, DISTINCT, source(2)),
        ],
        [Call(SHEET, positions(50_000, values=range(0, 150_000, 3)), source(50_000))],
    ),
    "argwhere": SPARSE,
    "nonzero_static": indexing(
        [
            *(Call(*call.args, size=size) for call in SPARSE.samples for size in (3, 40)),
            *(Call(T(2, 3, values=[0, 1]), size=size, fill_value=7) for size in (5, 0, -1)),
        ],
        [Call(*SPARSE.large[0].args, size=70_000)],
    ),
    "embedding_bag": indexing(
        [*BAGS.samples, Call(*BAG, False, 1, False, None, False, None)], BAGS.large
    ),
    **dict.fromkeys(("_embedding_bag", "_embedding_bag_forward_only"), BAGS),
}
