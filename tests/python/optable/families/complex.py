import torch

from ..samples import LARGE, Call, Op, T, pairs, unary

SHAPES = [(), (67,), (2, 3, 4, 5), (2, 0, 3)]
COMPLEX = [Call(pairs(*shape)) for shape in SHAPES] + [Call(pairs(5, 3, dtype=torch.complex128))]
ANY = [*COMPLEX, Call(T(3, 4))]


def from_reals(rounds):
    shapes = [((), ()), ((2, 3, 4, 5), (2, 3, 4, 5)), ((4, 19), (4, 1)), ((2, 3), (4,))]
    samples = [Call(T(*left, values="positive"), T(*right)) for left, right in shapes]
    samples.append(Call(T(3), T(3, dtype=torch.float64)))
    return Op(samples, [Call(T(*LARGE, values="positive"), T(*LARGE))], rounds, pointwise=True)


OPERATORS = {
    "complex": from_reals(rounds=False),
    "polar": from_reals(rounds=True),
    "angle": unary(),
    "real": Op(ANY),
    "imag": Op(ANY),
    "view_as_real": Op(ANY),
    "view_as_complex": Op([Call(T(*shape)) for shape in [(2,), (3, 4, 2), (0, 2), (2, 3), ()]]),
    # PyTorch's set a flag, so there is nothing to time a copy against.
    **dict.fromkeys(("conj", "_conj"), Op(ANY)),
    **dict.fromkeys(("conj_physical", "_conj_physical"), Op(ANY, [Call(pairs(*LARGE))])),
}
