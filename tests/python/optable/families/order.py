import math

import torch

from ..samples import LARGE, Call, Op, T, positions
from .reduce import NAN_ROWS, ORDERINGS, SIGNED

# Where PyTorch does not say which of equal elements it takes, a line has none.
SHUFFLED = [number * 29 % 67 for number in range(67)]
LINES = T(3, 67, layout="sliced", values=SHUFFLED)
COLUMNS = T(8, 5, layout="transposed", values=SHUFFLED)
RANKED = [(LINES, 1), (COLUMNS, 0), (COLUMNS, -1, True), (T(), 0), (T(0, 3), 1), (T(0, 3), 0)]
ONE_NAN = T(6, dtype=torch.float32, layout="offset", values=[4, math.nan, 1, 3, 2, 8])
SHEET = T(*LARGE)
RISING = [1, 2, 2, 3, 5, 7, 7, 7, 8]
RUNS = [3, 3, 1, 1, 1, 4, 3, 0, 0]
# Each row and each column comes several times.
REPEATING = T(6, 3, 2, values=[2, 1, 2, 1, 0, 3] * 2 + [1, 1, 1, 1, 5, 0])
FLAGS = [(False, False), (True, False), (False, True), (True, True)]

MEDIANS = Op(
    [
        *(Call(*line) for line in [*RANKED, (ONE_NAN, 0), (T(3), 1)]),
        *(Call(tensor) for tensor in (LINES, ONE_NAN, T(), T(0, dtype=torch.float32))),
    ],
    [Call(SHEET), Call(SHEET, 0), Call(SHEET, 1)],
)

SHARES = T(4, values=[0, 0.3, 1, 0.625])
QUANTILES = Op(
    [
        *(Call(T(5, 19), q, dim) for q in (0.3, SHARES) for dim in (None, 0, -1, 2)),
        *(
            Call(T(3, 2, 9), SHARES, 2, True, interpolation=name)
            for name in ("lower", "higher", "midpoint", "nearest", "cubic")
        ),
        Call(T(2, 3), T(values=[0.5]), None, True),
        Call(NAN_ROWS, 0.25, 1),
        *(Call(T(*shape), q) for shape, q in [((), 0.5), ((0,), 0.5), ((3,), 1.5)]),
    ],
    [Call(SHEET, 0.25, 1), Call(SHEET, SHARES, 0)],
    rounds=True,
)


def rising(*shape):
    return T(*shape, values=RISING)


OPERATORS = {
    "argsort": Op(
        [
            *(Call(*ordering) for ordering in ORDERINGS),
            *(Call(t, stable=True, dim=dim, descending=True) for t, dim in ORDERINGS),
        ],
        [Call(SHEET, stable=True)],
    ),
    "msort": Op([Call(tensor) for tensor, _ in ORDERINGS], [Call(SHEET)]),
    "median": MEDIANS,
    "nanmedian": MEDIANS,
    "kthvalue": Op(
        [
            *(Call(tensor, 1, *rest) for tensor, *rest in RANKED),
            *(Call(LINES, k) for k in (20, 67, 68, 0)),
            Call(ONE_NAN, 6),
        ],
        [Call(T(*LARGE, values=[n * 29 % 523 for n in range(523)], dtype=torch.float32), 100)],
    ),
    "mode": Op(
        [
            *(Call(T(4, 9, values=[*RUNS, 4]), *rest) for rest in [(), (0,), (1, True), (2,)]),
            *(Call(T(*shape), -1) for shape in [(), (0, 3), (3, 0)]),
        ],
        [Call(T(10_000, 15))],
    ),
    "quantile": QUANTILES,
    "nanquantile": QUANTILES,
    "searchsorted": Op(
        [
            *(Call(rising(9), T(3, 19), right=right) for right in (False, True)),
            *(Call(rising(2, 9), rising(2, 5), side=side) for side in ("left", "right", "up")),
            Call(rising(9), T(5, dtype=torch.float32, values=[2, 2.5, math.nan]), out_int32=True),
            Call(
                T(4, layout="sliced", values=[5, 1, 7, 3]),
                T(19),
                sorter=T(4, dtype=torch.int64, layout="offset", values=[1, 3, 0, 2]),
            ),
            *(Call(rising(9), number) for number in (7, 2.5)),
            *(
                Call(rising(*a), T(*b))
                for a, b in [((0,), (3,)), ((9,), (0,)), ((2, 9), (3, 1)), ((), (2,))]
            ),
            Call(rising(9), T(3), right=True, side="left"),
        ],
        [Call(T(1000, layout="contiguous", values=[n / 50 - 10 for n in range(1000)]), SHEET)],
    ),
    "bucketize": Op(
        [
            *(Call(T(3, 19), rising(9), right=right) for right in (False, True)),
            Call(2, rising(9), out_int32=True),
            Call(T(3), rising(2, 9)),
        ],
        [Call(SHEET, rising(9))],
    ),
    "isin": Op(
        [
            *(Call(T(5, 19, values=SIGNED), rising(*shape)) for shape in [(9,), (9, 9), (), (0,)]),
            Call(T(16, values="special"), T(5, values="special"), invert=True),
            Call(rising(9), T(3, dtype=torch.float64, values=[2, 7.5, 8])),
            Call(rising(9), 7),
            Call(7, rising(9)),
        ],
        [Call(T(*LARGE, values=SHUFFLED), rising(size)) for size in (5, 1000)],
    ),
    "histc": Op(
        [
            *(
                Call(T(5, 19, values=SIGNED), *rest)
                for rest in [(4, 0, 8), (8,), (1, 0, 1), (0,), (2, 3, 1)]
            ),
            *(Call(T(*shape, values=[2]), 3) for shape in [(), (4,), (0,)]),
            Call(NAN_ROWS, 4, 0, 8),
        ],
        [Call(T(*LARGE, dtype=torch.float32), 64, -8, 8)],
    ),
    "bincount": Op(
        [
            *(Call(T(19, values=RUNS), minlength=length) for length in (0, 9, -1)),
            *(Call(positions(19, values=RUNS), T(size, values=SIGNED)) for size in (19, 3)),
            *(Call(positions(*shape, values=RUNS), minlength=2) for shape in [(0,), (2, 2)]),
        ],
        [Call(positions(150_000, values=SHUFFLED))],
        reads_values=True,
    ),
    "_unique2": Op(
        [
            *(Call(T(5, 19, values=SIGNED), True, *flags) for flags in FLAGS),
            *(Call(T(*shape), True, True, True) for shape in [(), (0, 2)]),
            Call(ONE_NAN),
        ],
        [Call(T(*LARGE, values=SHUFFLED), True, True, True), Call(T(*LARGE, dtype=torch.float32))],
        reads_values=True,
    ),
    "unique_dim": Op(
        [
            *(Call(REPEATING, dim, True, True, True) for dim in (0, 1, -1, 3)),
            *(Call(T(0, 2), dim) for dim in (0, 1)),
        ],
        [Call(T(20_000, 4, values=RUNS), 0)],
        reads_values=True,
    ),
    "unique_consecutive": Op(
        [
            *(Call(T(5, 19, values=RUNS), *flags) for flags in FLAGS),
            *(Call(REPEATING, True, True, dim) for dim in (0, 1, -1, 3)),
            *(Call(T(*shape), True, True) for shape in [(), (0, 2)]),
            Call(T(19, values=RUNS), dim=0),
        ],
        [Call(T(*LARGE, values=RUNS), True, True)],
        reads_values=True,
    ),
}
