import math

from ..samples import EXACT, OTHER_EXACT, Call, Op, T, positions


def data(*shape):
    return T(*shape, values=EXACT)


def weight(*shape):
    return T(*shape, values=OTHER_EXACT)


IMAGE, ROW = data(2, 4, 7, 19), data(2, 4, 19)
VOLUME = data(2, 4, 5, 6, 7)
LONG_ROW, LARGE_VOLUME = data(7, 43, 523), data(2, 16, 15, 17, 19)
# The kernel, stride and padding, for one dimension.
WINDOWS = [((2,),), ((3,), (2,), (1,)), ((3,), (1,), (2,)), ((30,),), ((0,),)]


def convolution(input, filters, stride, padding, dilation, groups, extra=None):
    """`extra` is the output padding of a transposed one."""
    channels = filters.shape[1] * groups if extra else filters.shape[0]
    geometry = (stride, padding, dilation, bool(extra), extra or (0,) * len(stride))
    return Call(input, filters, data(channels), *geometry, groups)


def pooling(rank, *more):
    """Each of `more` is the further arguments of one more sample."""
    input = (ROW, IMAGE, VOLUME)[rank - 1]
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

LARGE_SIZES = [(523,), (31, 37), (9, 11, 13)]
KERNELS = [(1, ROW, (4,)), (2, IMAGE, (3, 2)), (3, VOLUME, (2, 3, 2))]
MAX_POOL_1D = Op(pooling(1, ((2,), True)), large=[Call(LONG_ROW, (3,), (2,), (1,))])
LARGE_POOL_3D = [Call(LARGE_VOLUME, (3, 3, 3), (2, 2, 2), (1, 1, 1))]
MAX_POOL_3D = Op(
    [*pooling(3, ((2, 1, 1), True)), Call(T(1, 4, 6, 6, values="special"), (2, 2, 2))],
    LARGE_POOL_3D,
)
ADAPTIVE_3D = adaptive(
    VOLUME,
    [Call(LARGE_VOLUME, size) for size in [(4, 7, 7), (1, 1, 1)]],
    *[(2, 3, 5), (1, 1, 1), (7, 6, 9), (-1, 2, 2)],
)
SHIFTS = (0.1, 0.55, 0.3, 0.9, 0.7)
# The kernel, dilation, padding and stride.
PATCHES = [((3, 2), (1, 1), (0, 0), (1, 1)), ((2, 3), (2, 1), (1, 2), (3, 2))]
LARGE_PATCH = ((3, 3), (1, 1), (1, 1), (1, 1))


def fractional(input, large, kernel, size):
    def call(input, size):
        batch = input.shape[0] if len(input.shape) > len(kernel) + 1 else 1
        return Call(
            input, kernel, size, T(batch, input.shape[-len(kernel) - 1], len(kernel), values=SHIFTS)
        )

    samples = [
        call(input, size),
        call(data(*input.shape[1:]), size),
        call(input, (30,) * len(size)),
    ]
    return Op(samples, [call(large, (11,) * len(size))], rounds=True)


def unpooling(shape, large, size, *rest):
    """No channel has a position twice, since which element wins is not promised."""

    def call(shape, size, offset=0):
        places = range(offset, offset + 3 * math.prod(shape[-len(size) :]), 3)
        return Call(T(*shape), positions(*shape, values=places), size, *rest)

    samples = [
        call(shape, size),
        call(shape[1:], size),
        call(shape, size, 1000),
        call(shape[-2:], size),
    ]
    return Op(samples, [call(large, tuple(2 * n for n in large[2:]))], reads_values=True)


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
            convolution(VOLUME, weight(6, 2, 2, 3, 2), (2, 1, 2), (2, 1, 0), (2, 1, 1), 2),
            convolution(VOLUME, weight(4, 1, 3, 3, 3), (1, 1, 1), (1, 1, 1), (1, 1, 1), 4),
            convolution(VOLUME, weight(4, 2, 2, 3, 2), (1, 2, 1), (1, 2, 0), (2, 1, 2), 2),
            convolution(VOLUME, weight(4, 1, 2, 2, 3), (2, 1, 2), (0, 1, 1), (1, 2, 1), 4),
            convolution(VOLUME, weight(5, 4, 5, 6, 7), (1, 1, 1), (0, 1, 0), (1, 1, 1), 1),
            convolution(VOLUME, weight(5, 4, 5, 6, 7), (1, 1, 1), (0, 0, 0), (1, 1, 1), 1),
            convolution(
                VOLUME, weight(4, 3, 3, 2, 2), (3, 2, 1), (2, 0, 1), (2, 1, 1), 2, (1, 1, 0)
            ),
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
            [Call(data(2, 24, *LARGE_SIZES[rank - 1]), weight(40, 24, *kernel))],
            rounds=True,
        )
        for rank, input, kernel in KERNELS
    },
    **{
        f"conv_transpose{rank}d": Op(
            [
                Call(input, weight(4, 3, *kernel)),
                Call(data(*input.shape[1:]), weight(4, 3, *kernel), data(6), (2,), (1,), (1,), 2),
                Call(input, weight(4, 3, *kernel), None, (2,), (0,), (2,)),
            ],
            [Call(data(2, 24, *LARGE_SIZES[rank - 1]), weight(24, 19, *kernel), None, (2,))],
            rounds=True,
        )
        for rank, input, kernel in KERNELS
    },
    "max_pool1d": MAX_POOL_1D,
    "max_pool1d_with_indices": MAX_POOL_1D,
    "max_pool2d": MAX_POOL,
    "max_pool2d_with_indices": MAX_POOL,
    "avg_pool1d": Op(
        pooling(1, (True, False)), rounds=True, large=[Call(LONG_ROW, (3,), (2,), (1,))]
    ),
    "avg_pool2d": Op(pooling(2, (True, False), (True, True, 5)), LARGE_POOL, rounds=True),
    "adaptive_avg_pool1d": adaptive(ROW, [Call(LONG_ROW, (100,))], (5,), (1,), (23,)),
    "adaptive_avg_pool2d": ADAPTIVE,
    "_adaptive_avg_pool2d": ADAPTIVE,
    "max_pool3d": MAX_POOL_3D,
    "max_pool3d_with_indices": MAX_POOL_3D,
    "avg_pool3d": Op(pooling(3, (True, False), (True, True, 5)), LARGE_POOL_3D, rounds=True),
    "adaptive_avg_pool3d": ADAPTIVE_3D,
    "_adaptive_avg_pool3d": ADAPTIVE_3D,
    **{
        f"adaptive_max_pool{len(sizes[0])}d": Op(
            [*(Call(input, size) for size in sizes), Call(data(*input.shape[1:]), sizes[0])],
            [Call(large, (7,) * len(sizes[0]))],
        )
        for input, large, sizes in [
            (ROW, LONG_ROW, [(5,), (1,), (23,)]),
            (IMAGE, data(2, 24, 61, 67), [(3, 5), (1, 1), (9, 20), (-1, 2)]),
            (VOLUME, LARGE_VOLUME, [(2, 3, 5), (1, 1, 1), (7, 6, 9)]),
        ]
    },
    "fractional_max_pool2d": fractional(IMAGE, data(2, 24, 61, 67), (2, 3), (4, 7)),
    "fractional_max_pool3d": fractional(VOLUME, LARGE_VOLUME, (2, 2, 3), (2, 3, 3)),
    "max_unpool2d": unpooling((2, 3, 3, 4), (2, 24, 31, 33), (6, 8)),
    "max_unpool3d": unpooling((2, 3, 2, 3, 2), (2, 16, 8, 9, 10), (4, 6, 4), (2, 2, 2), (0, 0, 0)),
    "im2col": Op(
        [
            *(Call(IMAGE, *patch) for patch in PATCHES),
            *(
                Call(data(*shape), *PATCHES[0])
                for shape in [(3, 4, 5), (0, 3, 4, 5), (3, 2, 5), (4, 5)]
            ),
        ],
        [Call(data(2, 8, 41, 43), *LARGE_PATCH)],
    ),
    "col2im": Op(
        [
            Call(data(2, 12, 12), (5, 5), *PATCHES[0]),
            Call(data(18, 10), (5, 7), *PATCHES[1]),
            *(Call(data(*shape), (5, 5), *PATCHES[0]) for shape in [(0, 6, 12), (7, 12), (6, 11)]),
        ],
        [Call(data(2, 72, 41 * 43), (41, 43), *LARGE_PATCH)],
        rounds=True,
    ),
}
