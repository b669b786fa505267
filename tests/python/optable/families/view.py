import torch

from ..samples import ALL_DTYPES, Call, Op, T, positions


def on(shape, *argument_lists):
    """A call on a tensor of `shape` for each tuple of further arguments."""
    return [Call(T(*shape), *arguments) for arguments in argument_lists]


def each(shape, *values):
    """The same for one further argument."""
    return [Call(T(*shape), value) for value in values]


CUBE = (2, 3, 4)
ANY_SHAPE = [Call(T(*shape)) for shape in [(), (5,), (3, 4), (1, 3, 1), CUBE, (0, 2)]]
RESHAPES = [
    *each(CUBE, (24,), (6, 4), (2, 12), (-1, 2), (1, 2, 1, 12, 1), CUBE, (5, 5), (-1, -1), (-2, 4)),
    *each((2, 3, 4, 5), (2, 3, 20), (6, -1)),
    *each((), (), (1, 1), (-1,), (2,)),
    *each((1, 1), ()),
    *each((0, 3), (3, 0), (-1, 3), (0, -1), (0, 3)),
]
LIKE_ANOTHER = [Call(T(*CUBE), T(*shape)) for shape in [(6, 4), (2, 3, 2, 2), (5,)]]
DENSE_CUBE = T(*CUBE, layout="contiguous")
EXPANSIONS = [
    *each((3, 1), (3, 4), (-1, 4), (2, 3, 1), (3, 0), (3, 1), (4, 4), (3,), (-1, 3, 1)),
    *each((), (), (2, 3), (1,)),
]
SWAPS = [*on(CUBE, (0, 2), (-1, 1), (1, 1), (0, 3)), *on((), (0, -1), (0, 1))]

OPERATORS = {
    "alias": Op(ANY_SHAPE),
    "detach": Op(ANY_SHAPE),
    "as_strided": Op(
        [
            Call(T(24, layout="offset"), *arguments)
            for arguments in [
                ((2, 3), (3, 1)),
                ((3, 3), (1, 4), 2),
                ((), (), 5),
                ((0, 3), (9, 9)),
                ((2, 3), (1,)),
                ((2, 3), (-1, 1)),
                ((2, -3), (1, 1)),
                ((2, 3), (3, 1), -1),
                ((2, 3), (100, 1)),
            ]
        ]
    ),
    "view": Op(
        [
            *RESHAPES,
            *(Call(T(3, 8, values=[0, 1]), dtype) for dtype in ALL_DTYPES[:-1]),
            Call(T(3, values=[0]), torch.int64),
            Call(T(values=[0]), torch.int32),
        ]
    ),
    # PyTorch calls these two only where a view is possible.
    "_unsafe_view": Op([Call(DENSE_CUBE, shape) for shape in [(6, 4), (-1,), (5, 5)]]),
    "_reshape_alias": Op([Call(DENSE_CUBE, (6, 4), (4, 1))]),
    "view_as": Op(LIKE_ANOTHER),
    "reshape": Op(RESHAPES),
    "reshape_as": Op(LIKE_ANOTHER),
    "flatten": Op([*ANY_SHAPE, *on(CUBE, (1,), (0, 1), (1, 1), (-2, -1), (2, 0), (3,))]),
    "unflatten": Op(
        [
            *on(CUBE, (2, (2, 2)), (-1, (-1, 1, 2)), (1, (3,)), (1, (2, 2)), (1, ()), (3, (1,))),
            *on((0, 4), (1, (2, 2)), (0, (0, 5))),
        ]
    ),
    **{name: Op(EXPANSIONS) for name in ("expand", "broadcast_to")},
    "expand_as": Op([Call(T(3, 1), T(*shape)) for shape in [(2, 3, 4), (3, 1), (2, 2)]]),
    "permute": Op(
        [*each(CUBE, (2, 0, 1), (0, -1, 1), (0, 1), (0, 0, 1), (0, 1, 3)), Call(T(), ())]
    ),
    **{name: Op(SWAPS) for name in ("transpose", "swapaxes", "swapdims")},
    **{name: Op(ANY_SHAPE) for name in ("t", "numpy_T", "mT", "positive", "lift", "lift_fresh")},
    "movedim": Op(
        [
            *on(CUBE, (0, 2), (-1, 0), (1, 1), (3, 0), ((0, 1), (2, 0)), ((), ())),
            *on(CUBE, ((0, 0), (1, 2)), ((0, 1), (1, 1)), ((0,), (1, 2))),
            Call(T(), 0, -1),
        ]
    ),
    "select": Op([*on(CUBE, (0, 1), (-1, -4), (1, 3), (1, -4), (3, 0)), Call(T(), 0, 0)]),
    "slice": Op(
        [
            *on((5, 7), (), (1, 2), (1, None, -2), (1, 1, 6, 2), (0, -99, 99), (0, 4, 2), (0, 9)),
            *on((5, 7), (1, 0, 2**63 - 1, 10), (0, 0, 5, 0), (0, 0, 5, -1), (2,)),
            Call(T()),
        ]
    ),
    "narrow": Op(
        [
            *on(CUBE, (2, 1, 2), (-1, -3, 3), (1, 3, 0), (1, 2, 2), (1, 4, 0), (1, 0, -1)),
            Call(T(), 0, 0, 1),
            Call(T(*CUBE), 2, T(dtype=torch.int64, values=[1]), 2),
            Call(T(*CUBE), 2, T(dtype=torch.float32, values=[1]), 2),
        ],
        reads_values=True,
    ),
    "diagonal": Op(
        [
            *on((4, 6), (), (1,), (-2,), (9,), (-9,), (0, 1, 1)),
            *on(CUBE, (0, 2, 0), (1, -1, -2), (0, 0, 3)),
            Call(T(3)),
        ]
    ),
    "unfold": Op(
        [
            *on((3, 8), (1, 2, 2), (-1, 3, 4), (0, 3, 1), (1, 0, 1), (1, 9, 1), (1, 2, 0)),
            *on((), (0, 1, 1), (0, 2, 1)),
        ]
    ),
    "squeeze": Op(
        [*ANY_SHAPE, *each((1, 3, 1), 0, 1, -1, 3, (0, 2), (1,), (), (0, 0)), *each((), 0, (0,))]
    ),
    "unsqueeze": Op([*each(CUBE, 0, 2, 3, -1, -4, 4), *each((), 0, -1, 1), Call(T(0, 2), 1)]),
    "split": Op(
        [
            *on((7, 4), (3,), (2, 1), (9,), (0,), (-1,), ((2, 5),), ((1, 3), -1), ((2, 2),)),
            *on((0, 2), (0,), (2,)),
            Call(T(), 1),
        ]
    ),
    "split_with_sizes": Op(
        on((7, 4), ((2, 0, 5),), ((1, 3), 1), ((7,),), ((3, 3),), ((8, -1),), ((4,), 2))
    ),
    "chunk": Op([*on((7, 4), (3,), (2, 1), (9,), (6,), (0,)), Call(T(0, 2), 3), Call(T(), 1)]),
    "unbind": Op([*ANY_SHAPE, *each(CUBE, 1, -1, 3)]),
    **{f"atleast_{rank}d": Op([*ANY_SHAPE, Call([T(), T(3), T(*CUBE)])]) for rank in (1, 2, 3)},
    "broadcast_tensors": Op(
        [Call([T(3, 1), T(4), T()]), Call([T(2, 3), T(2, 3)]), Call([T(2), T(3)])]
    ),
    "meshgrid": Op(
        [
            Call([T(2), T(3), T()]),
            *(Call([T(2), T(3), T(4)], indexing=name) for name in ("ij", "xy", "yx")),
            Call([T(3)], indexing="xy"),
            Call([T(2, 2)]),
            Call([T(2), T(2, dtype=torch.int16)]),
        ]
    ),
    **{
        name: Op(ANY_SHAPE)
        for name in ("ravel", "mH", "adjoint", "matrix_H", "resolve_conj", "resolve_neg")
    },
    "linalg_diagonal": Op([Call(T(*CUBE)), Call(T(*CUBE), offset=1, dim1=0), Call(T(3))]),
    "tensor_split": Op(
        [
            *on((7, 4), (3,), (6, 1), (0,), ((2, 5),), ((3, 1, -1, 9), 1), ((),), (2, 2)),
            *each(
                (7, 4), positions(values=[3]), positions(2, values=[1, 4]), T(dtype=torch.float32)
            ),
            Call(T(), 1),
        ],
        reads_values=True,
    ),
    **{
        name: Op([*each((4, 6, 2), 2, 5, 0, (1, 3)), Call(T(4), 2), Call(T(), (1,))])
        for name in ("hsplit", "vsplit", "dsplit")
    },
    "unsafe_split": Op(on((7, 4), (3,), (2, 1), (-1,))),
    "unsafe_chunk": Op(on((7, 4), (3,), (2, 1), (0,))),
}
