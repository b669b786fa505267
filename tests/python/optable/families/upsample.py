from ..samples import Call, Op, T

# The width of the input, that of the output, and the scale.
WIDTHS = [(5, 10, None), (5, 5, None), (7, 23, None), (23, 7, None), (1, 4, None), (33, 66, 2.0)]
WIDTHS += [(10, 17, 1.7), (10, 6, 0.6)]

OPERATORS = {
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
