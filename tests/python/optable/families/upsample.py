from ..samples import Call, Op, T

# The width of the input, that of the output, and the scale.
WIDTHS = [(5, 10, None), (5, 5, None), (7, 23, None), (23, 7, None), (1, 4, None), (33, 66, 2.0)]
WIDTHS += [(10, 17, 1.7), (10, 6, 0.6)]
SMALL = [0.5, 1, 0.25, 0, 2, 0.75, 1.5, 1.25, 3, 1, 0.125]


def resizing(rank, *corners):
    """`corners` has the values of align_corners, for an operator that takes it."""
    shape = (2, 3, 5, 7)[: 2 + rank]
    grown, shrunk = (9, 19)[:rank], (3, 4)[:rank]
    flags = [(corner,) for corner in corners] or [()]
    samples = [
        *(Call(T(*shape, values=SMALL), size, *flag) for size in (grown, shrunk) for flag in flags),
        Call(T(*shape, values=SMALL), shape[2:], *flags[0]),
        Call(T(*shape, values=SMALL), (8, 11)[:rank], *flags[0], *(1.7, 1.6)[:rank]),
        Call(T(*shape, values=SMALL), None, *flags[0], (2.0,) * rank),
        Call(T(0, *shape[1:]), grown, *flags[0]),
        Call(T(*shape), (0,) * rank, *flags[0]),
        Call(T(*shape[1:]), grown, *flags[0]),
    ]
    large = Call(T(2, 24, *(61, 67)[:rank], values=SMALL), (122, 134)[:rank], *flags[0])
    return Op(samples, [large], rounds=bool(corners))


OPERATORS = {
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
