import torch

from ..samples import DEVICE, DTYPE, LARGE, Call, Op, T

HERE = {"dtype": DTYPE, "device": DEVICE}
SHAPES = [(), (67,), (2, 3, 4, 5)]
# PyTorch checks no dtype where there are no elements, while we do.
EMPTY = T(2, 0, dtype=torch.float32)
CHANCES = [0, 0.25, 0.5, 1]
# Naming the generator selects the overloads that require one.
GENERATORS = [{}, {"generator": None}]


def deviations(*shape):
    return T(*shape, values="positive")


def sized(*front):
    return Op(
        [
            *(Call(*front, size, **HERE, **g) for size in [*SHAPES, (-1,)] for g in GENERATORS),
            Call(*front, (3,), device=DEVICE),
            Call(*front, (2, 0), device=DEVICE),
        ],
        large=[Call(*front, LARGE, **HERE)],
        random=True,
    )


LIKE = Op(
    [
        *(Call(T(*shape), **g) for shape in SHAPES for g in GENERATORS),
        Call(T(2, 3, 4, 5), memory_format=torch.channels_last),
        Call(EMPTY),
        Call(T(5, dtype=torch.int32), dtype=DTYPE),
    ],
    large=[Call(T(*LARGE))],
    random=True,
)


def filling(usual, *others):
    """An operator that fills a tensor like its first argument, given some numbers."""
    samples = [*(Call(T(*shape), *usual) for shape in SHAPES), *(Call(T(67), *o) for o in others)]
    return Op(samples, [Call(T(*LARGE), *usual)], random=True)


OPERATORS = {
    "normal": Op(
        [
            *(Call(T(*shape), 2.0) for shape in SHAPES),
            *(Call(1.0, deviations(*shape)) for shape in SHAPES),
            *(Call(T(*shape), deviations(*shape)) for shape in SHAPES),
            *(Call(1.0, 2.0, shape, **HERE) for shape in SHAPES),
            *(Call(T(*shape), 1.0, 2.0) for shape in SHAPES),
            Call(T(4, 1), deviations(19)),
            Call(T(4, 2), deviations(3)),
            Call(EMPTY, 2.0),
            Call(T(5), 0.0),
            Call(T(5), -1.0),
            Call(T(5), 1.0, -1.0),
        ],
        large=[Call(T(*LARGE), deviations(*LARGE))],
        random=True,
    ),
    "uniform": Op(
        [*(Call(T(*shape)) for shape in SHAPES), Call(T(67), -2.0, 5.0), Call(T(3), 1.0, 0.0)],
        large=[Call(T(*LARGE))],
        random=True,
    ),
    "bernoulli": Op(
        [
            *(Call(T(*shape, values=CHANCES)) for shape in SHAPES),
            *(Call(T(*shape), 0.3) for shape in SHAPES),
            Call(T(4, 19), T(19, dtype=torch.float32, values=CHANCES)),
            Call(T(4, 19), T(3, dtype=torch.float32, values=CHANCES)),
            Call(EMPTY, 0.3),
            Call(T(3), 1.5),
        ],
        large=[Call(T(*LARGE), 0.3)],
        random=True,
    ),
    "rand": sized(),
    "randn": sized(),
    "rand_like": LIKE,
    "randn_like": LIKE,
    "randint": Op(
        [*sized(2).samples, *sized(1, 100).samples, Call(5, 5, (3,), **HERE)],
        large=sized(100).large,
        random=True,
    ),
    "randperm": Op(
        [
            *(Call(n, **HERE, **g) for n in (0, 1, 67, -1) for g in GENERATORS),
            Call(5, device=DEVICE),
        ],
        random=True,
        large=[Call(50_000, device=DEVICE)],
    ),
    "randint_like": Op(
        [
            *(
                Call(T(*shape), *bounds, **g)
                for shape in SHAPES
                for bounds in [(2,), (1, 100), (T(dtype=torch.int64, values=[2]),)]
                for g in GENERATORS
            ),
            Call(T(5), 2, dtype=torch.int32),
            Call(T(3), 5, 5),
        ],
        large=[Call(T(*LARGE), 100)],
        random=True,
        reads_values=True,
    ),
    "random": filling((), (2,), (1, 100), (1, None), (5, 5)),
    "exponential": filling((), (2.5,), (-1.0,)),
    "log_normal": filling((), (0.5, 0.25), (0.0, 0.0)),
    "cauchy": filling((), (1.0, 2.0), (0.0, -1.0)),
    "geometric": filling((0.5,), (0.9,), (1.0,)),
    "multinomial": Op(
        [
            *(
                Call(deviations(*shape), 3, again)
                for shape in [(67,), (4, 3)]
                for again in (False, True)
            ),
            *(Call(deviations(2, 3), count) for count in (1, 4, 0)),
            Call(deviations(2, 2, 2), 1),
        ],
        large=[
            Call(deviations(*LARGE), 1),
            Call(deviations(*LARGE), 40, True),
            Call(deviations(*LARGE), 40),
        ],
        random=True,
    ),
}
