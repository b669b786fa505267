import torch

from ..samples import LARGE, Call, Op, T

IMAGE = T(2, 3, 4, 5)
TRIANGLES = Op(
    [
        *(Call(T(5, 7), diagonal) for diagonal in (0, 2, -1, 9, -9)),
        *(Call(T(*shape)) for shape in [(2, 3, 4, 5), (0, 3), (3,)]),
    ],
    large=[Call(T(*LARGE), 1)],
)

OPERATORS = {
    "cat": Op(
        [
            Call([T(3, 4)]),
            Call([T(3, 4), T(1, 4), T(0, 4)]),
            Call([IMAGE, T(2, 1, 4, 5)], 1),
            Call([T(3, 4), T(3, 19, dtype=torch.int32)], -1),
            Call([T(0), T(3, 4)], 1),
            Call([T(3, 4), T(3, 5)]),
            Call([T(), T()]),
            Call([T(3)], 1),
            Call([]),
        ],
        large=[Call([T(*LARGE), T(*LARGE)], 1)],
    ),
    "stack": Op(
        [
            *(Call([T(3, 4), T(3, 4)], dim) for dim in (0, 1, -1, 3)),
            Call([T(), T(dtype=torch.float64)]),
            Call([T(0), T(0)]),
            Call([T(3), T(4)]),
            Call([]),
        ],
        large=[Call([T(*LARGE), T(*LARGE)], dim) for dim in (0, 2)],
    ),
    "repeat": Op(
        [
            *(Call(T(3, 4), n) for n in [(1, 1), (2, 3), (2, 1, 2), (0, 2), (2,), (-1, 1)]),
            Call(T(), (3,)),
        ],
        large=[Call(T(43, 131), (7, 4))],
    ),
    "repeat_interleave": Op(
        [
            *(
                Call(T(3, 4), *rest)
                for rest in [(2,), (3, 0), (2, -1), (1, 1), (0, 1), (-1,), (2, 2)]
            ),
            *(Call(T(3, 4), 2, 1, output_size=size) for size in (8, 7)),
            Call(T(), 3),
            Call(T(0, 2), 3, 1),
        ],
        large=[Call(T(43, 523), 7, 0)],
    ),
    "flip": Op(
        [
            *(Call(IMAGE, dims) for dims in [(), (0,), (-1,), (1, 3), (1, 1), (4,)]),
            Call(T(67), (0,)),
            Call(T(), (0,)),
            Call(T(0, 3), (1,)),
        ],
        large=[Call(T(*LARGE), (0, 1))],
    ),
    "roll": Op(
        [
            Call(T(3, 5), (4,)),
            *(Call(T(3, 5), shifts, (0, -1)) for shifts in [(1, -2), (0, 17), (1,)]),
            Call(T(0, 3), (1,), (0,)),
            Call(T(), (1,)),
        ],
        large=[Call(T(*LARGE), (5, -7), (0, 1))],
    ),
    "tril": TRIANGLES,
    "triu": TRIANGLES,
    "constant_pad_nd": Op(
        [
            *(Call(IMAGE, pad, 2) for pad in [(1, 2), (0, 0), (-1, 2, 1, -2), (1,), (-4, -4)]),
            Call(T(0, 3), (1, 1, 1, 0)),
            Call(T(3), (1, 1, 1, 1)),
        ],
        large=[Call(T(*LARGE), (1, 2, 3, 1), 2)],
    ),
    "pad": Op(
        [
            Call(T(3, 4), (1, 2), "constant", 1.0),
            *(
                Call(tensor, pad, mode)
                for mode in ("reflect", "replicate", "circular")
                for tensor, pad in [(T(2, 3, 5), (2, 1)), (IMAGE, (1, 3, 2, -1)), (T(5), (1, 1))]
            ),
            Call(T(2, 3, 5), (5, 0), "reflect"),
            Call(T(2, 3, 5), (1, 1), "mirror"),
        ],
        large=[Call(T(2, 24, 61, 67), (1, 2, 3, 1), mode) for mode in ("reflect", "replicate")],
    ),
    "pixel_shuffle": Op(
        [
            *(Call(T(2, 8, 3, 5), factor) for factor in (1, 2, 3, 0)),
            *(Call(T(*shape), 2) for shape in [(4, 2, 3), (0, 4, 2, 3), (4, 2)]),
        ],
        large=[Call(T(2, 24, 61, 67), 2)],
    ),
    "slice_scatter": Op(
        [
            Call(T(5, 7), T(5, 7)),
            Call(T(5, 7), T(5, 3), 1, 1, 6, 2),
            Call(T(5, 7), T(0, 7), 0, 9),
            Call(T(5, 7), T(1, 7), 0, 2),
        ],
        large=[Call(T(*LARGE), T(301, 100), 1, 7, 107)],
    ),
    "select_scatter": Op(
        [
            *(Call(T(5, 7), T(5), 1, index) for index in (2, -1, 7)),
            Call(T(5), T(), 0, 3),
            Call(T(5, 7), T(7), 1, 0),
        ],
        large=[Call(T(*LARGE), T(301), 1, 7)],
    ),
    "diagonal_scatter": Op(
        [
            *(Call(T(4, 6), T(4), offset) for offset in (0, 2, 3)),
            Call(T(4, 6), T(3), -1),
            Call(T(3, 4, 5), T(4, 3), 0, 2, 0),
            Call(T(4, 6), T(0), 9),
        ],
        large=[Call(T(*LARGE), T(301))],
    ),
    "as_strided_scatter": Op(
        [
            Call(T(4, 6), T(2, 2), (2, 2), (1, 2)),
            Call(T(24), T(3), (3,), (2,), 17),
            Call(T(4, 6), T(), (), (), 5),
            Call(T(4, 6), T(3), (2,), (1,)),
            Call(T(4, 6), T(2), (2,), (999,)),
        ],
        large=[Call(T(*LARGE), T(301), (301,), (3,))],
    ),
}
