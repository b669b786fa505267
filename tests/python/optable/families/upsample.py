from ..samples import Call, Op, T

# The width of the input, that of the output, and the scale.
WIDTHS = [(5, 10, None), (5, 5, None), (7, 23, None), (23, 7, None), (1, 4, None), (33, 66, 2.0)]
WIDTHS += [(10, 17, 1.7), (10, 6, 0.6)]
SMALL = [0.5, 1, 0.25, 0, 2, 0.75, 1.5, 1.25, 3, 1, 0.125]


def resizing(rank, *corners):
    """`corners` has the values of align_corners, for an operator that takes it."""
    shape = (2, 3, 5, 7, 4)[: 2 + rank]
    grown, shrunk = (9, 19, 6)[:rank], (3, 4, 3)[:rank]
    flags = [(corner,) for corner in corners] or [()]
    samples = [
        *(Call(T(*shape, values=SMALL), size, *flag) for size in (grown, shrunk) for flag in flags),
        Call(T(*shape, values=SMALL), shape[2:], *flags[0]),
        Call(T(*shape, values=SMALL), (8, 11, 5)[:rank], *flags[0], *(1.7, 1.6, 1.3)[:rank]),
        Call(T(*shape, values=SMALL), None, *flags[0], (2.0,) * rank),
        Call(T(0, *shape[1:]), grown, *flags[0]),
        Call(T(*shape), (0,) * rank, *flags[0]),
        Call(T(*shape[1:]), grown, *flags[0]),
    ]
    sizes = [(61,), (61, 67), (11, 13, 17)][rank - 1]
    large = Call(T(2, 24, *sizes, values=SMALL), tuple(2 * n for n in sizes), *flags[0])
    return Op(samples, [large], rounds=bool(corners))


def antialiased():
    # At an equal size PyTorch copies, and so takes any dtype.
    samples = [call for call in resizing(2, False, True).samples if call.args[1] != (5, 7)]
    samples.append(Call(T(2, 3, 5, 7, values=SMALL), (5, 4), False))
    return Op(samples, [Call(T(2, 3, 301, 323, values=SMALL), (112, 112), False)], rounds=True)


# Inside, on the edges and far outside. None is halfway between two positions.
POINTS = (-0.3125, 0.71875, 1, -1, 0.09375, -1.21875, 0.40625, 2.65625, -0.84375, 1.09375, -5.28125)


def sampling(*ranks):
    def call(shape, points, *modes):
        grid = T(shape[0], *points, len(points), values=POINTS)
        return Call(T(*shape, values=SMALL), grid, *modes)

    samples, large = [], []
    for rank in ranks:
        shape, points = (2, 19, 4, 6, 8)[: 2 + rank], (3, 5, 2)[:rank]
        samples += [
            call(shape, points, mode, padding, (mode + padding) % 2 == 1)
            for mode in range(5 - rank)
            for padding in range(3)
        ]
        samples += [
            call((1, 3, 1, 2, 1)[: 2 + rank], points, 0, 2, corners) for corners in (False, True)
        ]
        samples += [
            call((0, *shape[1:]), points, 0, 0, False),
            call(shape, points[1:], 0, 0, False),
        ]
        sizes = [(61, 67), (15, 17, 19)][rank - 2]
        large.append(call((2, 16, *sizes), sizes, 0, 0, False))
    return Op(samples, large[:1], rounds=True)


OPERATORS = {
    "upsample_nearest3d": resizing(3),
    **{f"_upsample_nearest_exact{rank}d": resizing(rank) for rank in (1, 2, 3)},
    "upsample_trilinear3d": resizing(3, False, True),
    "_upsample_bilinear2d_aa": antialiased(),
    "_upsample_bicubic2d_aa": antialiased(),
    "grid_sampler": sampling(2, 3),
    "grid_sampler_2d": sampling(2),
    "grid_sampler_3d": sampling(3),
    "affine_grid_generator": Op(
        [
            *(Call(T(2, 2, 3, values=SMALL), (2, 3, 5, 9), corners) for corners in (False, True)),
            Call(T(2, 3, 4, values=SMALL), (2, 1, 3, 1, 5), True),
            Call(T(2, 2, 3), (2, 3, 4), False),
        ],
        [Call(T(4, 2, 3, values=SMALL), (4, 3, 122, 134), False)],
        rounds=True,
    ),
    "upsample_nearest2d": resizing(2),
    "upsample_linear1d": resizing(1, False, True),
    "upsample_bilinear2d": resizing(2, False, True),
    "upsample_bicubic2d": resizing(2, False, True),
    "upsample_nearest1d": Op(
        [
            *(Call(T(2, 3, before), (after,), scale) for before, after, scale in WIDTHS),
            Call(T(0, 3, 4), (8,)),
            Call(T(2, 0, 4), (8,)),
            Call(T(2, 3, 0), (8,)),
            Call(T(2, 3, 4), (0,)),
            Call(T(2, 3, 4), (8, 8)),
            Call(T(4, 5), (8,)),
            Call(T(2, 3, 4), None, (2.5,)),
            Call(T(2, 3, 4), None, None),
            Call(T(2, 3, 4), (8,), (2.0,)),
        ],
        large=[Call(T(7, 43, 523), (1046,)), Call(T(7, 43, 523), (700,))],
    ),
    "upsample_nearest1d_backward": Op(
        [
            *(
                Call(T(2, 3, after), (after,), (2, 3, before), scale)
                for before, after, scale in WIDTHS
            ),
            Call(T(0, 3, 8), (8,), (0, 3, 4)),
            Call(T(2, 3, 8), (9,), (2, 3, 4)),
            Call(T(2, 3, 8), (8,), (2, 4, 4)),
            Call(T(3, 8), (8,), (2, 3, 4)),
            Call(T(2, 3, 8), (8,), (3, 4)),
        ],
        large=[Call(T(7, 43, 1046), (1046,), (7, 43, 523))],
        rounds=True,
    ),
}
