import torch

from ..samples import Call, Op, T
from .matmul import SMALL

GATES = {"lstm": 4, "gru": 3, "rnn_tanh": 1, "rnn_relu": 1}
WEIGHTS = [value / 8 for value in [*SMALL, -0.375, 0.625]]


def small(*shape):
    return T(*shape, values=SMALL)


def weights(*shape):
    """Small enough that no state grows from step to step."""
    return T(*shape, values=[value / 8 if shape[-1] > 100 else value for value in WEIGHTS])


def network(name, batch, units, layers=1, biases=True, both=False, width=None):
    """The arguments from `hx` to `bidirectional`, for an input of 5 features."""
    rows, count, width = GATES[name] * units, layers * (1 + both), width or units
    params = []
    for index in range(count):
        params += [weights(rows, 5 if index <= both else width * (1 + both)), weights(rows, width)]
        params += [weights(rows), small(rows)] * biases + [weights(width, units)] * (width != units)
    hidden = small(count, batch, width)
    states = [hidden, small(count, batch, units)] if name == "lstm" else hidden
    return states, params, biases, layers, 0.0, False, both


def layer(name):
    lengths = T(4, dtype=torch.int64, layout="contiguous", values=[3, 3, 2, 1])
    samples = [
        Call(small(1, 2, 5), *network(name, 2, 3), False),
        Call(small(7, 1, 5), *network(name, 1, 19, biases=False), False),
        Call(small(9, 6, 5), *network(name, 9, 4, layers=2, both=True), True),
        Call(small(9, 5), lengths, *network(name, 3, 4, both=True)),
        Call(small(3, 2, 5), *network(name, 2, 3)[:3], 2, 0.0, False, False, False),
    ]
    if name == "lstm":
        samples.append(Call(small(6, 2, 5), *network(name, 2, 7, layers=2, width=3), False))
    large = [Call(small(20, batch, 5), *network(name, batch, 200), False) for batch in (1, 19)]
    return Op(samples, large, rounds=True)


def cell(name):
    def call(batch, units, biases):
        rows, hidden = GATES[name] * units, small(batch, units)
        states = [hidden, small(batch, units)] if name == "lstm" else hidden
        rest = [weights(rows), small(rows)] * biases
        return Call(small(batch, 5), states, weights(rows, 5), weights(rows, units), *rest)

    return Op([call(3, 19, True), call(1, 4, False)], [call(33, 200, True)], rounds=True)


OPERATORS = {
    **{name: layer(name) for name in GATES},
    **{f"{name}_cell": cell(name) for name in GATES},
}
