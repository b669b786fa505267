import math

import torch

from ..samples import EXACT, LARGE, OTHER_EXACT, Call, Op, T
from .reduce import BLOCK, SIGNED

MATRIX = T(4, 5, values=SIGNED)
SHEET = T(*LARGE, values=SIGNED)
ORDERS = (2, 1, 0, 3, math.inf)
MATRIX_ORDERS = (1, -1, 2, -2, math.inf, -math.inf, 3, "fro", "nuc", "max")
WIDE = {"dtype": torch.float64}


def points(*shape):
    return T(*shape, values=EXACT)


def others(*shape):
    return T(*shape, values=OTHER_EXACT)


def rounding(samples, *large):
    return Op(samples, list(large), rounds=True)


ALL_PAIRS = rounding(
    [
        *(Call(points(5, 3), others(37, 3), float(p), None) for p in (*ORDERS, -1)),
        *(Call(points(2, 1, 27, 9), others(3, 4, 9), 2.0, mode) for mode in (None, 1, 2, 3)),
        *(Call(points(*a), others(*b), 2.0, None) for a, b in [((0, 3), (2, 3)), ((2, 0), (3, 0))]),
        *(Call(points(2, 3), others(*shape), 2.0, None) for shape in [(2, 4), (3,)]),
    ],
    *(Call(points(301, n), others(523, n), p, None) for n, p in [(3, 2.0), (64, 2.0), (64, 1.0)]),
)
OWN_PAIRS = rounding(
    [
        *(Call(T(37, 3, layout="contiguous", values=EXACT), float(p)) for p in ORDERS),
        *(Call(T(*shape, layout="contiguous")) for shape in [(1, 3), (3, 0), (3,)]),
    ],
    Call(T(301, 64, layout="contiguous", values=EXACT)),
)

OPERATORS = {
    "norm": rounding(
        [
            *(Call(BLOCK, p) for p in ORDERS),
            *(Call(BLOCK, p, dim) for p, dim in [(None, (1,)), (1, (0, 2)), (2, ()), (2, (4,))]),
            Call(BLOCK, 2, **WIDE),
            Call(BLOCK, 1, (1,), True, **WIDE),
        ],
        Call(SHEET, 2, (1,)),
    ),
    "linalg_norm": rounding(
        [
            *(Call(tensor) for tensor in (BLOCK, T(), T(0))),
            *(Call(T(19, values=SIGNED), order) for order in (*ORDERS, "fro")),
            *(Call(MATRIX, order) for order in MATRIX_ORDERS),
            *(Call(BLOCK, 1, dim, True) for dim in [(2,), (3, 1), (0, 1, 2), None]),
            Call(BLOCK, None, (1,), **WIDE),
        ],
        Call(SHEET, None, (1,)),
    ),
    "linalg_matrix_norm": rounding(
        [
            *(Call(BLOCK, order) for order in MATRIX_ORDERS),
            *(Call(BLOCK, -1, dim, True) for dim in [(2, 0), (1, 1), (1,)]),
            *(Call(T(*shape), 1) for shape in [(0, 3), (3,)]),
            *(Call(BLOCK, order, (2, 0), True, **WIDE) for order in (2, "nuc")),
            Call(MATRIX, **WIDE),
        ],
        Call(SHEET, 1),
    ),
    "dist": rounding(
        [*(Call(points(4, 19), others(19), p) for p in ORDERS), Call(points(2), others(3))],
        Call(points(*LARGE), others(*LARGE), 1),
    ),
    "renorm": rounding(
        [
            *(
                Call(BLOCK, p, dim, 20)
                for p, dim in [(2, 0), (1, -1), (math.inf, 1), (0, 0), (2, 4)]
            ),
            Call(MATRIX, 2, 0, -1),
            Call(T(3), 2, 0, 1),
        ],
        Call(SHEET, 2, 0, 1),
    ),
    **dict.fromkeys(("cdist", "_cdist_forward"), ALL_PAIRS),
    **dict.fromkeys(("pdist", "_pdist_forward"), OWN_PAIRS),
    "pairwise_distance": rounding(
        [
            *(Call(points(4, 19), others(19), p) for p in (2.0, 1.0)),
            Call(points(2, 3, 4), others(3, 1), 2.0, 0.25, True),
            Call(points(2), others(3)),
        ],
        Call(points(*LARGE), others(*LARGE)),
    ),
    "cosine_similarity": rounding(
        [
            *(Call(points(4, 19), others(*shape)) for shape in [(4, 19), (19,), (4, 1), (3,)]),
            Call(points(3, 1, 5), others(4, 5), -1),
            Call(T(2, 3, values=[0]), others(2, 3), 0, 0.5),
            Call(points(2, 3), others(2, 3), 1, -1.0),
        ],
        Call(points(*LARGE), others(*LARGE)),
    ),
}
