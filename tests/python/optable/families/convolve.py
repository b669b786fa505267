from ..samples import EXACT, OTHER_EXACT, Call, Op, T


def data(*shape):
    return T(*shape, values=EXACT)


def weight(*shape):
    return T(*shape, values=OTHER_EXACT)


IMAGE, ROW = data(2, 4, 7, 19), data(2, 4, 19)
LONG_ROW = data(7, 43, 523)
# The kernel, stride and padding, for one dimension.
WINDOWS = [((2,),), ((3,), (2,), (1,)), ((3,), (1,), (2,)), ((30,),), ((0,),)]


def convolution(input, filters, stride, padding, dilation, groups, extra=None):
    """`extra` is the output padding of a transposed one."""
    channels = filters.shape[1] * groups if extra else filters.shape[0]
    geometry = (stride, padding, dilation, bool(extra), extra or (0,) * len(stride))
    return Call(input, filters, data(channels), *geometry, groups)


def pooling(rank, *more):
    """Each of `more` is the further arguments of one more sample."""
    input = IMAGE if rank == 2 else ROW
    return [
        *(Call(input, *(entry * rank for entry in window)) for window in WINDOWS),
        *(Call(input, (3,) * rank, (2,) * rank, (1,) * rank, *rest) for rest in more),
        *(Call(T(*shape, *input.shape[2:]), (2,) * rank) for shape in [(3,), (0, 3), ()]),
    ]


def adaptive(input, large, *sizes):
    samples = [Call(input, size) for size in sizes] + [Call(data(*input.shape[1:]), sizes[0])]
    return Op(samples, large, rounds=True)


LARGE_POOL = [Call(data(2, 24, 61, 67), (3, 3), (2, 2), (1, 1))]
MAX_POOL = Op([*pooling(2, ((2, 1), True)), Call(T(1, 6, 6, values="special"), (2, 2))], LARGE_POOL)
ADAPTIVE = adaptive(
    IMAGE,
    [Call(data(2, 24, 61, 67), size) for size in [(7, 7), (1, 1)]],
    (3, 5),
    (1, 1),
    (7, 19),
    (9, 20),
    (0, 2),
    (-1, 2),
)

OPERATORS = {
    "convolution": Op(
        [
            convolution(IMAGE, weight(9, 4, 3, 3), (1, 1), (1, 1), (1, 1), 1),
            convolution(IMAGE, weight(19, 4, 1, 1), (1, 1), (0, 0), (1, 1), 1),
            convolution(IMAGE, weight(6, 2, 2, 3), (2, 1), (0, 2), (1, 2), 2),
            convolution(IMAGE, weight(4, 1, 3, 3), (2, 2), (1, 1), (1, 1), 4),
            convolution(IMAGE, weight(8, 1, 3, 3), (1, 1), (1, 1), (1, 1), 4),
            convolution(IMAGE, weight(4, 3, 3, 2), (2, 3), (1, 0), (1, 2), 2, (1, 2)),
            convolution(ROW, weight(5, 4, 3), (2,), (1,), (2,), 1),
            convolution(data(0, 4, 19), weight(5, 4, 3), (1,), (0,), (1,), 1),
            convolution(ROW, weight(5, 3, 3), (1,), (0,), (1,), 1),
            convolution(ROW, weight(5, 4, 30), (1,), (0,), (1,), 1),
            convolution(ROW, weight(5, 4, 3), (0,), (0,), (1,), 1),
        ],
        [
            convolution(data(2, 24, 31, 37), weight(n, c, 3, 3), (1, 1), (1, 1), (1, 1), 24 // c)
            for n, c in [(40, 24), (24, 1)]
        ],
        rounds=True,
    ),
    **{
        f"conv{rank}d": Op(
            [
                Call(input, weight(6, 4, *kernel)),
                Call(data(*input.shape[1:]), weight(6, 2, *kernel), data(6), (2,), groups=2),
                *(Call(input, weight(6, 4, *kernel), padding=p) for p in ("same", "valid", "full")),
                Call(input, weight(6, 4, *kernel), None, (2,), "same"),
            ],
            [Call(data(2, 24, *[(523,), (31, 37)][rank - 1]), weight(40, 24, *kernel))],
            rounds=True,
        )
        for rank, input, kernel in [(1, ROW, (4,)), (2, IMAGE, (3, 2))]
    },
    **{
        f"conv_transpose{rank}d": Op(
            [
                Call(input, weight(4, 3, *kernel)),
                Call(data(*input.shape[1:]), weight(4, 3, *kernel), data(6), (2,), (1,), (1,), 2),
                Call(input, weight(4, 3, *kernel), None, (2,), (0,), (2,)),
            ],
            [Call(data(2, 24, *[(523,), (31, 37)][rank - 1]), weight(24, 19, *kernel), None, (2,))],
            rounds=True,
        )
        for rank, input, kernel in [(1, ROW, (4,)), (2, IMAGE, (3, 2))]
    },
    "max_pool1d": Op(pooling(1, ((2,), True)), large=[Call(LONG_ROW, (3,), (2,), (1,))]),
    "max_pool2d": MAX_POOL,
    "max_pool2d_with_indices": MAX_POOL,
    "avg_pool1d": Op(
        pooling(1, (True, False)), rounds=True, large=[Call(LONG_ROW, (3,), (2,), (1,))]
    ),
    "avg_pool2d": Op(pooling(2, (True, False), (True, True, 5)), LARGE_POOL, rounds=True),
    "adaptive_avg_pool1d": adaptive(ROW, [Call(LONG_ROW, (100,))], (5,), (1,), (23,)),
    "adaptive_avg_pool2d": ADAPTIVE,
    "_adaptive_avg_pool2d": ADAPTIVE,
}
