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
    "nonzero": indexing(
        [
            *(Call(T(*shape, values=[0, 2, 0, 0, 1])) for shape in [(), (67,), (2, 3, 4), (0, 3)]),
            Call(T(16, values="special")),
        ],
        large=[Call(T(*LARGE, values=[0, 2, 0, 0, 1]))],
    ),
}
