import math

import torch

from ..samples import DEVICE, DTYPE, LARGE, Call, Op, T

HERE = {"dtype": DTYPE, "device": DEVICE}
SIZES = [(), (5,), (3, 23), (2, 0, 3), (2, 1, 3, 1, 2, 2), (2, -1)]
VALUES = [3, 2.5, True, -1, 300, 1e10, math.inf, math.nan]
FORMATS = [torch.preserve_format, torch.contiguous_format, torch.channels_last]


def sized(*rest):
    return [*(Call(size, *rest, **HERE) for size in SIZES), Call((2, 3), *rest, device=DEVICE)]


def like(*rest):
    return [
        *(Call(T(*shape), *rest) for shape in [(), (3, 23), (2, 0, 3), (2, 1, 3)]),
        *(Call(T(2, 3, 4, 5), *rest, memory_format=format_) for format_ in FORMATS),
        Call(T(2, 3), *rest, memory_format=torch.channels_last),
        Call(T(2, 3, dtype=torch.int32), *rest, dtype=DTYPE),
    ]


def new(*rest):
    return [
        *(Call(T(2), size, *rest) for size in SIZES),
        Call(T(2, dtype=torch.int32), (2, 3), *rest, dtype=DTYPE),
    ]


def bound(value):
    return T(dtype=torch.float64, values=[value])


RANGES = [(7,), (0,), (2, 70), (1, 20, 3), (9, 1, -2), (4, 4), (0.0, 5.0, 0.25), (4.5,)]
BAD_RANGES = [(-1,), (0, 5, 0), (0, 5, -1), (0, math.inf), (0, math.nan)]
SPACES = [(0, 10, 5), (1, 100, 34), (9, 1, 3), (0.5, 2.0, 7), (3, 8, 1), (3, 8, 0), (0, 1, -1)]

TRIANGLES = Op(
    [
        *(Call(*size, n, device=DEVICE) for size in [(4, 6), (6, 4)] for n in (0, 1, -2, 3, 9, -9)),
        *(Call(*size, device=DEVICE) for size in [(0, 3), (3, 0), (-1, 2)]),
        Call(3, 3, dtype=torch.int32, device=DEVICE),
    ],
    large=[Call(*LARGE, device=DEVICE)],
)


def window(*shapes):
    samples = [Call(n, **HERE) for n in (0, 1, 2, 67, -1)]
    samples += [Call(20, *rest, **HERE) for rest in [(True,), (False,), *shapes]]
    return Op(samples, [Call(200_000, device=DEVICE)], rounds=True)


OPERATORS = {
    "empty": Op(
        [*sized(), *(Call((2, 3, 4, 5), memory_format=f, **HERE) for f in FORMATS)],
        uninitialised=True,
    ),
    "empty_strided": Op(
        [
            Call((), (), **HERE),
            Call((2, 3), (1, 2), **HERE),
            Call((2, 3), (10, 2), **HERE),
            Call((2, 0), (7, 1), **HERE),
            Call((2, 3), (1,), **HERE),
            Call((2, 3), (-3, 1), **HERE),
        ],
        uninitialised=True,
    ),
    "empty_like": Op(like(), uninitialised=True),
    "new_empty": Op(new(), uninitialised=True),
    "zeros": Op(sized(), large=[Call(LARGE, **HERE)]),
    "zeros_like": Op(like(), large=[Call(T(*LARGE))]),
    "new_zeros": Op(new(), large=[Call(T(2), LARGE)]),
    "ones": Op(sized(), large=[Call(LARGE, **HERE)]),
    "ones_like": Op(like(), large=[Call(T(*LARGE))]),
    "new_ones": Op(new(), large=[Call(T(2), LARGE)]),
    "full": Op(
        [
            *sized(7),
            *(Call((3,), value, **HERE) for value in VALUES),
            *(Call((3,), value, device=DEVICE) for value in VALUES),
        ],
        large=[Call(LARGE, 7, **HERE)],
    ),
    "full_like": Op(
        [*like(7), *(Call(T(3), value) for value in VALUES)], large=[Call(T(*LARGE), 7)]
    ),
    "new_full": Op(
        [*new(7), *(Call(T(2), (3,), value) for value in VALUES)], large=[Call(T(2), LARGE, 7)]
    ),
    "scalar_tensor": Op([*(Call(value, **HERE) for value in VALUES[:4]), Call(2, device=DEVICE)]),
    "arange": Op(
        [
            *(Call(*range_, **HERE) for range_ in RANGES[:6] + BAD_RANGES),
            *(Call(*range_, device=DEVICE) for range_ in RANGES),
        ],
        large=[Call(0, 200_000, dtype=torch.float64, device=DEVICE)],
        rounds=True,
    ),
    "linspace": Op(
        [
            *(Call(*space, **HERE) for space in SPACES),
            Call(0, 1, 9, device=DEVICE),
            Call(bound(1), bound(9), 5, **HERE),
            Call(bound(1), 9, 5, **HERE),
            Call(1, bound(9), 5, **HERE),
            Call(T(2), T(), 5, **HERE),
        ],
        large=[Call(0, 1, 200_000, device=DEVICE)],
        rounds=True,
    ),
    "eye": Op(
        [
            *(Call(*size, **HERE) for size in [(3,), (0,), (2, 5), (5, 2), (2, 0), (-1,), (2, -1)]),
            Call(2, device=DEVICE),
        ],
        large=[Call(*LARGE, **HERE)],
    ),
    "logspace": Op(
        [
            *(Call(*space, **HERE) for space in [(0, 2, 5), (2, 0, 3, 3.0), (1, 2, 1), (0, 1, 0)]),
            Call(-3, 3, 67, device=DEVICE),
            Call(0, 1, -1, **HERE),
            *(
                Call(*ends, 5, 2.0, **HERE)
                for ends in [(bound(1), bound(5)), (bound(1), 5), (1, bound(5))]
            ),
        ],
        large=[Call(0, 1, 200_000, device=DEVICE)],
        rounds=True,
    ),
    "new_empty_strided": Op(
        [
            Call(T(2), (2, 3), (1, 2)),
            Call(T(2), (2,), (3,), dtype=torch.int32),
            Call(T(2), (2,), ()),
        ],
        uninitialised=True,
    ),
    "empty_permuted": Op(
        [
            *(
                Call((2, 3, 4), order, **HERE)
                for order in [(2, 0, 1), (0, 0, 1), (0, 1), (0, 1, 3)]
            ),
            Call((), (), **HERE),
        ],
        uninitialised=True,
    ),
    "hann_window": window(),
    "blackman_window": window(),
    "hamming_window": window((True, 0.6), (False, 0.6, 0.4)),
    **dict.fromkeys(("tril_indices", "triu_indices"), TRIANGLES),
}
