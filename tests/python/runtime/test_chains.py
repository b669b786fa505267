"""Runs of pointwise steps, with the sums and norms among them, are one step."""

import math
import random

import pytest
import torch
from exporting import Function, both_forms, check_runs, export
from torch.export import Dim
from torch.nn import functional as F

import aten_mini
from aten_mini import runtime


def steps_of(path, *args):
    return [step.op.removeprefix("aten::") for step in runtime.load(path).describe(*args).steps]


def rms_norm(self, x):
    return self.w * (x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))


def layer_norm(self, x):
    centred = x - x.mean(-1, keepdim=True)
    return centred / torch.sqrt(centred.square().mean(-1, keepdim=True) + 1e-5) * self.w + 1


def in_place(self, x):
    y = x.sin()
    y *= self.w
    return y.add_(x).relu_() * 2


SPELLINGS = {
    "rms norm": rms_norm,
    "layer norm": layer_norm,
    "in place": in_place,
    "gelu": lambda self, x: 0.5 * x * (1 + torch.tanh(0.7978 * (x + 0.044715 * x.pow(3)))),
    "norm between": lambda self, x: F.gelu(F.layer_norm(x + 1, self.w.shape, self.w, self.w)),
    "rms and gate": lambda self, x: F.rms_norm(x, self.w.shape, self.w) * x.sigmoid(),
    "conversions": lambda self, x: torch.where(self.flags, x.exp(), x * self.counts) - 1,
}


@both_forms
@pytest.mark.parametrize("width", [5, 37, 2500])
@pytest.mark.parametrize("name", SPELLINGS)
def test_what_models_spell_out_is_one_step(name, width, decomposed, path):
    torch.manual_seed(0)
    buffers = {"w": torch.randn(width), "flags": torch.rand(width) < 0.5}
    module = Function(SPELLINGS[name], **buffers, counts=torch.arange(width) % 5)
    calls = [(torch.randn(*shape, width),) for shape in [(2, 3), (1, 1), (3, 70), (0, 2)]]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC, 1: Dim.DYNAMIC}], decomposed)
    check_runs(path, module, *calls)
    assert steps_of(path, *calls[2]) == ["_chain"]


def test_lines_may_be_the_channels_of_an_image(path):
    def forward(self, x):
        x = F.conv2d(x, self.w)
        return (x / (x.square().sum(1, keepdim=True) + 1).sqrt()).amax(2)

    module, inputs = Function(forward, w=torch.randn(24, 3, 1, 1)), (torch.randn(2, 3, 9, 11),)
    check_runs(export(path, module, inputs), module, inputs)
    assert steps_of(path) == ["_packed_convolution", "_chain", "amax"]


def test_pointwise_links_give_the_bits_of_their_operators_on_any_threads(path):
    x = torch.randn(300, 411) * 30
    x[0, :6] = torch.tensor([math.nan, math.inf, -math.inf, 0, -0.0, 1e-40])
    export(path, lambda self, x: (x[:, 1:] * x[:, :1]).sigmoid() / x[0, 1:] - x[:, :-1], (x,))
    assert steps_of(path) == ["_chain"]
    apart = torch.from_dlpack(runtime.load(path, disabled_passes=["fuse_chains"])(x))
    for threads in (1, 3):
        result = torch.from_dlpack(runtime.load(path, threads=threads)(x))
        torch.testing.assert_close(result, apart, rtol=0, atol=0, equal_nan=True)


def random_forward(seed):
    """Values of several shapes and layouts, which are shared, overwritten and viewed."""

    def forward(self, a, b):
        draw = random.Random(seed)
        values = [self.w, a, b, a.cos()]

        def pick():
            return draw.choice(values[-2:] if draw.random() < 0.7 else values)

        def whole(x):
            return x if x.shape == a.shape else x + a

        moves = [
            lambda x: x.sin(),
            lambda x: x * pick().tanh(),
            lambda x: (x + pick()) / 2,
            lambda x: 1 - x.clamp(-1, 2),
            lambda x: torch.addcmul(x, pick().cos(), self.w, value=0.5),
            lambda x: x.mean(draw.choice((-1, -1, 0)), keepdim=True),
            lambda x: x - (x.sum(-1, keepdim=True) / 50).cos(),
            lambda x: F.layer_norm(whole(x) + self.w, self.w.shape, self.w.sin(), eps=0.1),
            lambda x: x.tanh_() if x is not self.w else x,
            lambda x: whole(x).add_(pick().sin()),
            lambda x: (whole(x)[..., 1:3].mul_(0.5), x)[1],
            lambda x: whole(x).transpose(0, 1),
            lambda x: whole(x)[:1] * 1,
            lambda x: x.cumsum(-1) / 50,
        ]
        for _ in range(30):
            values.append(draw.choice(moves)(pick()))
        return [values[-1] * 1, pick() + 1]

    return forward


@pytest.mark.parametrize("seed", range(60))
def test_random_chains(seed, path):
    torch.manual_seed(seed)
    side, width = [(12, 9), (6, 40)][seed % 2]
    module = Function(random_forward(seed), w=torch.randn(width))
    inputs = (torch.randn(side, side, width), torch.randn(side, side, width))
    check_runs(export(path, module, inputs), module, inputs, inputs)


@pytest.mark.parametrize(
    ("links", "dim"),
    [
        ([], None),
        ([0, 0, 0, -1, -1, -1], None),
        ([2**40, 0, 0, -1, -1, -1], None),
        ([-3, 0, 0, -1, -1, 1], None),
        ([-3, 0, 0, -1, -1, 1], 2),
        ([-3, 0, 1, -1, -1, 1], 1),
        ([-3, 0, 0, 0, -1, 1], 1),
        ([-3, 0, 2, -1, -1, 1], 1),
        ([-1, 0, 0, -1, -1, -1], 1),
        ([-1, 0, 0, -1, -1, -1, -3, 0, 2, -1, -1, 1], 1),
    ],
)
def test_a_malformed_chain_is_refused(links, dim):
    with pytest.raises(RuntimeError, match=r"link|dim must"):
        aten_mini.ops.aten._chain([aten_mini.ones(3, 4)], [1.0], links, dim)
