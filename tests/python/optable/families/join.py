import torch

from ..samples import LARGE, Call, Op, T, positions

IMAGE = T(2, 3, 4, 5)
COUNTS = T(4, dtype=torch.int64, layout="sliced", values=[2, 0, 5, 1])
TRIANGLES = Op(
    [
        *(Call(T(5, 7), diagonal) for diagonal in (0, 2, -1, 9, -9)),
        *(Call(T(*shape)) for shape in [(2, 3, 4, 5), (0, 3), (3,)]),
    ],
    large=[Call(T(*LARGE), 1)],
)

STACKS = Op(
    [
        *(Call([T(*shape), T(*shape)]) for shape in [(), (3,), (3, 4), (2, 3, 4, 5)]),
        Call([T(3), T(3, 1, dtype=torch.int32)]),
        Call([T(2, 3), T(3, 2)]),
        Call([]),
    ],
    large=[Call([T(*LARGE), T(*LARGE)])],
)
ANY_RANK = Op([Call(T(*s)) for s in [(), (5,), (3, 4), (2, 3, 4), (0, 2)]], [Call(T(*LARGE))])


def padding(rank):
    amounts = (1, 2, 3, 0, 2, -1)[: 2 * rank]
    sizes = (4, 5, 6)[:rank]
    samples = [Call(T(*front, *sizes), amounts) for front in [(2, 3), (3,), (0, 3), ()]]
    large = [(2, 24, 4000), (2, 24, 61, 67), (2, 4, 6, 61, 67)][rank - 1]
    return Op(samples, [Call(T(*large), amounts)])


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
            *(Call(T(3, 4), counts, 1) for counts in (COUNTS, positions(values=[2]))),
            *(Call(T(2, 2), COUNTS, output_size=size) for size in (None, 8, 7)),
            *(Call(COUNTS, output_size=size) for size in (None, 8)),
            Call(T(3, 4), COUNTS, 0),
        ],
        large=[Call(T(43, 523), 7, 0), Call(T(300, 523), positions(300, values=[0, 1, 2]), 0)],
        reads_values=True,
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
    **dict.fromkeys(("hstack", "vstack", "dstack", "column_stack"), STACKS),
    "tile": Op(
        [*(Call(T(3, 4), n) for n in [(2,), (2, 1, 2), (), (0, 2), (-1,)]), Call(T(), (3,))],
        large=[Call(T(43, 131), (7, 4))],
    ),
    "rot90": Op(
        [
            *(Call(T(3, 4), k) for k in (1, 2, 3, 4, -1)),
            *(Call(IMAGE, 1, dims) for dims in [(3, 1), (-1, 0), (1, 1), (1,), (0, 4)]),
            Call(T(3)),
        ],
        large=[Call(T(*LARGE))],
    ),
    **dict.fromkeys(("fliplr", "flipud"), ANY_RANK),
    "diag": Op(
        [*(Call(T(*s), n) for s in [(3,), (4, 6)] for n in (0, 2, -1)), Call(T(0)), Call(IMAGE)],
        large=[Call(T(400))],
    ),
    "diag_embed": Op(
        [*(Call(T(2, 3), *rest) for rest in [(), (1,), (-2, 2, 0), (0, 1, 1), (0, 3)]), Call(T())],
        large=[Call(T(40, 60))],
    ),
    "diagflat": Op([Call(T(2, 3)), Call(T(3), -1), Call(T())], large=[Call(T(20, 20))]),
    "block_diag": Op(
        [
            Call([T(2, 3), T(2), T(), T(0, 2)]),
            Call([T(2, 2), T(1, dtype=torch.float64)]),
            Call([IMAGE]),
        ],
        large=[Call([T(150, 260), T(151, 263)])],
    ),
    "kron": Op(
        [
            Call(T(*a), T(*b))
            for a, b in [((2, 3), (4, 5)), ((3,), (2, 1, 2)), ((), ()), ((0, 2), (2,))]
        ],
        large=[Call(T(7, 9), T(43, 58))],
    ),
    "cartesian_prod": Op(
        [Call([T(2), T(3), T(4)]), Call([T(3)]), Call([T(2), T(0)]), Call([T(2, 2)])],
        large=[Call([T(301), T(260)])],
    ),
    "fill_diagonal": Op(
        [
            *(Call(T(*shape), 2) for shape in [(3, 5), (9, 3)]),
            # PyTorch wraps only contiguous tensors rightly.
            *(Call(T(*s, layout="contiguous"), 2, True) for s in [(3, 5), (9, 3), (7, 2)]),
            *(Call(T(*shape), 2) for shape in [(3, 3, 3), (2, 3, 3), (3,), (0, 2)]),
        ],
        large=[Call(T(*LARGE), 2)],
    ),
    "pixel_unshuffle": Op(
        [
            *(Call(T(2, 3, 4, 6), factor) for factor in (1, 2, 3, 0)),
            *(Call(T(*shape), 2) for shape in [(3, 2, 4), (4, 2)]),
        ],
        large=[Call(T(2, 6, 122, 134), 2)],
    ),
    "channel_shuffle": Op(
        [
            *(Call(T(2, 6, 4, 5), groups) for groups in (1, 2, 3, 4, 0)),
            Call(T(2, 4, 3), 2),
            Call(T(2, 4), 2),
        ],
        large=[Call(T(2, 24, 61, 67), 3)],
    ),
    "one_hot": Op(
        [
            *(Call(positions(2, 3, values=[0, 4, 1]), count) for count in (-1, 5, 9, 0)),
            *(Call(positions(*s, values=[2]), n) for s in [(), (0,)] for n in (-1, 3)),
            Call(T(3, dtype=torch.int32, values=[1]), 2),
        ],
        large=[Call(positions(2500, values=[0, 63, 17]), 64)],
        reads_values=True,
    ),
    **{
        f"{kind}_pad{rank}d": padding(rank)
        for kind in ("reflection", "replication")
        for rank in (1, 2, 3)
    },
    "combinations": Op(
        [
            *(Call(T(5), r, again) for r in (1, 2, 3, 6) for again in (False, True)),
            *(Call(T(*shape), r) for shape, r in [((3,), 0), ((3,), -1), ((0,), 2), ((2, 2), 2)]),
        ],
        large=[Call(T(400))],
    ),
}
