"""Files that were quantised in PyTorch."""

import pytest
import torch
import torch.ao.quantization.fx._decomposed
from exporting import Function, both_forms, check_runs, export
from torch import nn
from torch.export import Dim
from torch.nn import functional as F
from torch.utils._python_dispatch import return_and_correct_aliasing

import aten_mini
from aten_mini import runtime

qd = torch.ops.quantized_decomposed
RANGES = {torch.int8: (-128, 127), torch.uint8: (0, 255), torch.int16: (-999, 999)}


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def steps_of(path):
    return [step.op.removeprefix("aten::") for step in runtime.load(path).describe().steps]


def ours(value):
    if isinstance(value, torch.dtype):
        return getattr(aten_mini, str(value).removeprefix("torch."))
    return aten_mini.from_dlpack(value) if isinstance(value, torch.Tensor) else value


def agree(namespace, name, *args, **kwargs):
    """Returns the result."""
    expected = getattr(getattr(torch.ops, namespace), name)(*args, **kwargs)
    function = getattr(getattr(aten_mini.ops, namespace), name)
    actual = function(*map(ours, args), **{key: ours(value) for key, value in kwargs.items()})
    pairs = (
        zip(actual, expected, strict=True) if isinstance(actual, tuple) else [(actual, expected)]
    )
    for mine, wanted in pairs:
        torch.testing.assert_close(torch.from_dlpack(mine), wanted, rtol=0, atol=0)
    return expected


@pytest.mark.parametrize("dtype", RANGES)
@pytest.mark.parametrize("floats", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("shift", [0, 9, -9])
def test_the_operators_of_pt2e(dtype, floats, shift):
    def run(name, *args, **kwargs):
        return agree("quantized_decomposed", name, *args, **kwargs)

    x, levels = (torch.randn(5, 6, 70) + shift).to(floats), (*RANGES[dtype], dtype)
    chosen = [
        run(name, x, *RANGES[dtype], 1e-3, dtype)
        for name in ("choose_qparams", "choose_qparams_symmetric")
    ]
    for scale, zero_point in [(0.125, 3), (0.013, 100), *chosen]:
        q = run("quantize_per_tensor", x, scale, zero_point, *levels)
        run("dequantize_per_tensor", q, scale, zero_point, *levels, out_dtype=floats)
    for scales in (torch.rand(6) / 9, torch.rand(6).double() / 9):
        zero_points = torch.randint(0, 50, (6,))
        q = run("quantize_per_channel", x, scales, zero_points, 1, *levels)
        for zeros in (zero_points, None):
            run("dequantize_per_channel", q, scales, zeros, 1, *levels, out_dtype=floats)


@pytest.mark.parametrize("mapping", ["ASYMMETRIC", "SYMMETRIC", "SYMMETRIC_NO_CLIPPING_ERR"])
@pytest.mark.parametrize("block", [(1, 64), (1, 16), (6, 64), (2, 32)])
@pytest.mark.parametrize("floats", [torch.float32, torch.bfloat16])
def test_the_operators_of_torchao(mapping, block, floats):
    pytest.importorskip("torchao.quantization", reason="torchao is the reference")
    x, levels = torch.randn(6, 64).to(floats), (torch.int8, -8, 7)
    agree(
        "torchao",
        "choose_qparams_affine",
        x,
        mapping,
        block,
        torch.int8,
        None,
        None,
        None,
        None,
        torch.int8,
        True,
    )
    scale, zero = agree(
        "torchao",
        "choose_qparams_affine",
        x,
        mapping,
        block,
        *levels,
        1e-3,
        torch.float32,
        torch.int32,
    )
    q = agree("torchao", "quantize_affine", x, block, scale, zero, *levels)
    agree("torchao", "dequantize_affine", q, block, scale, zero, *levels, floats)


def test_affine_quantisation_comes_back_within_half_a_step():
    ops, x = aten_mini.ops.torchao, aten_mini.randn(6, 64)
    scale, zero = ops.choose_qparams_affine(x, "ASYMMETRIC", (2, 16), aten_mini.uint8, 0, 15)
    q = ops.quantize_affine(x, (2, 16), scale, zero, aten_mini.uint8, 0, 15)
    error = ops.dequantize_affine(q, (2, 16), scale, zero, aten_mini.uint8) - x
    assert (scale.shape, q.min().item(), q.max().item()) == ((3, 4), 0, 15)
    assert (error.view(3, 2, 4, 16).abs().amax((1, 3)) <= scale * 0.501).all()
    with pytest.raises(RuntimeError, match="block_size must divide"):
        ops.quantize_affine(x, (4, 16), scale, zero, aten_mini.uint8)


class Weight(nn.Module):
    """Its scales are powers of two, which makes all sums exact."""

    def __init__(self, *shape, zero=0, by_channel=True):
        super().__init__()
        self.register_buffer("q", torch.randint(-128, 128, shape, dtype=torch.int8))
        self.register_buffer("scales", 2.0 ** torch.randint(-11, -8, shape[:1]))
        self.register_buffer("zeros", torch.full(shape[:1], zero))
        self.register_buffer("bias", torch.randint(-9, 9, shape[:1]) / 8)
        self.zero, self.by_channel = zero, by_channel

    def forward(self):
        if not self.by_channel:
            return qd.dequantize_per_tensor(
                self.q, 2**-9, self.zero, -128, 127, torch.int8
            ), self.bias
        return qd.dequantize_per_channel(
            self.q, self.scales, self.zeros, 0, -128, 127, torch.int8
        ), self.bias


def requantized(x, dtype=torch.uint8, zero=101):
    settings = (1 / 16, zero + RANGES[dtype][0], *RANGES[dtype], dtype)
    return qd.dequantize_per_tensor(qd.quantize_per_tensor(x, *settings), *settings)


class Static(nn.Module):
    def __init__(self, dtype, **settings):
        super().__init__()
        shapes = [(24, 3, 3, 3), (24, 12, 1, 1), (24, 24, 3, 3), (10, 24)]
        self.weights = nn.ModuleList(Weight(*shape, **settings) for shape in shapes)
        self.dtype = dtype

    def forward(self, x):
        a, b, c, d = (weight() for weight in self.weights)
        x = requantized(F.conv2d(requantized(x, self.dtype), *a, 2, 1).relu(), self.dtype, 0)
        y = requantized(F.conv2d(x, *b, groups=2), self.dtype)
        x = requantized((F.conv2d(y, *c, 1, 1) + x).relu(), self.dtype, 0)
        return F.linear(requantized(x.amax((2, 3)), self.dtype), *d)


@both_forms
@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8])
@pytest.mark.parametrize("by_channel", [True, False])
def test_activations_stay_integers_between_quantised_layers(dtype, by_channel, decomposed, path):
    module = Static(dtype, by_channel=by_channel)
    calls = [(torch.randn(n, 3, side, 19),) for n, side in [(2, 20), (1, 33), (3, 8)]]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC, 2: Dim.AUTO}], decomposed)
    check_runs(path, module, *calls)
    steps = runtime.load(path).describe().steps
    layers = [(step.op, step.outputs[0].dtype) for step in steps if "narrow" in step.op]
    assert layers == [("aten::_narrow_convolution", ours(dtype))] * 3 + [
        ("aten::_narrow_linear", aten_mini.float32)
    ]


def test_weights_with_zero_points_give_pytorchs_result(path):
    module, x = Static(torch.uint8, zero=5), torch.randn(2, 3, 9, 9)
    check_runs(export(path, module, (x,)), module, (x,))
    assert "_narrow_convolution" not in steps_of(path)


@both_forms
@pytest.mark.parametrize("symmetric", [False, True])
def test_dynamic_quantisation(symmetric, decomposed, path):
    def forward(self, x):
        choose, dtype = (
            (qd.choose_qparams_symmetric, torch.int8)
            if symmetric
            else (qd.choose_qparams, torch.uint8)
        )
        settings = (*choose.tensor(x, *RANGES[dtype], 2**-12, dtype), *RANGES[dtype], dtype)
        x = qd.dequantize_per_tensor.tensor(qd.quantize_per_tensor.tensor(x, *settings), *settings)
        return F.gelu(F.linear(x, *self.line())), F.conv1d(x, *self.filters(), padding=2)

    module = Function(forward)
    module.line, module.filters = Weight(50, 33), Weight(20, 7, 3)
    calls = [(torch.randn(n, 7, 33) + n - 2,) for n in (2, 1, 9)]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC}], decomposed)
    check_runs(path, module, *calls)
    assert [step for step in steps_of(path) if "narrow" in step] == [
        "_narrow_linear",
        "_narrow_convolution",
    ]


SPELLINGS = {
    "scaled after": lambda s, x: x @ s.q.t().float() * s.scales[:, 0] + 1,
    "by channel": lambda s, x: F.linear(x, s.scales[:, :1] * s.q),
    "groups": lambda s, x: F.linear(
        x,
        ((s.q.view(40, 3, 32).float() - s.zeros[..., None].float()) * s.scales[..., None]).view(
            40, 96
        ),
    ),
    "both sides by row": lambda s, x: F.linear(
        ((x * 9).round().to(torch.int8).float() - x[:, :1].round()) * x[:, 1:2],
        s.q * s.scales[:, :1],
    ),
    "integers": lambda s, x: (
        torch._int_mm((x * 9).round().to(torch.int8), s.q.t()) * s.scales[:, 0]
    ),
}
# Each of these only resembles a quantised layer.
OTHERS = {
    "a difference that wraps": lambda s, x: F.linear(x, (s.q - s.zeros[:, :1] * 15).float() * 0.5),
    "a product that wraps": lambda s, x: F.linear(x, (s.q * s.zeros[:, :1]).float()),
    "small groups": lambda s, x: F.linear(
        x, (s.q.view(40, 32, 3) * s.scales[:, None]).view(40, 96)
    ),
    "a factor in the difference": lambda s, x: F.linear(x, torch.sub(s.q.float(), 3, alpha=2)),
    "a later write": lambda s, x: F.linear(x, s.q.float().add_(1)),
    "through bool": lambda s, x: F.linear(x, s.q.bool().float()),
    "a zero point out of range": lambda s, x: F.conv1d(
        (x.to(torch.int8).float() - 300)[:, None], s.q[:, None, :3].float(), padding=1
    ),
}


@pytest.mark.parametrize("most", [8, 128])
@pytest.mark.parametrize("name", SPELLINGS | OTHERS)
def test_weights_that_a_model_dequantises_by_hand(name, most, path):
    q, zeros = (torch.randint(-n, n, (40, k), dtype=torch.int8) for n, k in [(most, 96), (8, 3)])
    module = Function((SPELLINGS | OTHERS)[name], q=q, zeros=zeros, scales=torch.rand(40, 3))
    calls = [(torch.randn(n, 96),) for n in (20, 1, 70)]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC}])
    check_runs(path, module, *calls)
    assert name in OTHERS or "_narrow_linear" in steps_of(path)


@both_forms
def test_a_quantised_embedding_reads_only_its_rows(decomposed, path):
    module = Function(lambda self, tokens: F.embedding(tokens, self.table()[0]))
    module.table = Weight(50, 40, zero=3)
    calls = [
        (
            torch.randint(
                50,
                (n, 3),
            ),
        )
        for n in (2, 1, 0)
    ]
    check_runs(export(path, module, calls[0], None, [{0: Dim.DYNAMIC}], decomposed), module, *calls)
    assert steps_of(path) == ["_narrow_rows"]


@both_forms
def test_a_weight_that_is_dequantised_before_a_cut_stays_in_integers(decomposed, path):
    def forward(self, x):
        first, second = self.first(), self.second()
        y = F.linear(requantized(x), *first)[x[:, 0] > 0].sum(0, keepdim=True)
        return F.linear(requantized(y), *second)

    module, x = Function(forward), torch.randn(6, 33)
    module.first, module.second = Weight(20, 33), Weight(9, 20)
    check_runs(export(path, module, (x,), decomposed=decomposed), module, (x,))
    assert steps_of(path).count("_narrow_linear") == 2


class Wrapped(torch.Tensor):
    """A weight that is the product of two tensors, of which the first may be wrapped too."""

    def __new__(cls, steps, scale):
        return cls._make_wrapper_subclass(cls, steps.shape, dtype=scale.dtype)

    def __init__(self, steps, scale):
        self.steps, self.scale, self.note = steps, scale, {"unit": torch.int8}

    def __tensor_flatten__(self):
        return ["steps", "scale"], None

    @staticmethod
    def __tensor_unflatten__(parts, *_):
        return Wrapped(parts["steps"], parts["scale"])

    def plain(self):
        return (self.steps.plain() if isinstance(self.steps, Wrapped) else self.steps) * self.scale

    @classmethod
    def __torch_dispatch__(cls, function, _, args, kwargs=None):
        if function in (torch.ops.aten.detach.default, torch.ops.aten.clone.default):
            twin = Wrapped(function(args[0].steps), function(args[0].scale))
            return return_and_correct_aliasing(function, args, kwargs, twin)
        return function(*(x.plain() if isinstance(x, Wrapped) else x for x in args), **kwargs or {})


def with_wrapped_weight(forward, depth):
    weight = torch.randint(-8, 8, (40, 64), dtype=torch.int8)
    for _ in range(depth):
        weight = Wrapped(weight, torch.rand(40, 1))
    module = Function(forward)
    module.weight = nn.Parameter(weight, requires_grad=False)
    return module


@pytest.mark.parametrize("depth", [1, 2])
def test_a_tensor_subclass_that_the_graph_takes_apart(depth, path):
    module = with_wrapped_weight(lambda self, x: F.linear(x, self.weight.plain()), depth)
    x = torch.randn(3, 64)
    check_runs(export(path, module, (x,)), module, (x,))


def test_a_tensor_subclass_that_it_does_not_is_refused(path):
    export(path, with_wrapped_weight(lambda self, x: x + self.weight, 1), (torch.ones(64),))
    with pytest.raises(NotImplementedError, match="the tensor subclass weight as a whole"):
        runtime.load(path)


@both_forms
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("name", ["int8", "int4", "int8 and activations", "int4 and activations"])
def test_what_torchao_writes(name, dtype, decomposed, path):
    tools = pytest.importorskip("torchao.quantization", reason="it needs torchao")
    settings = {
        "int8": tools.Int8WeightOnlyConfig(),
        "int4": tools.IntxWeightOnlyConfig(torch.int4, tools.PerGroup(32)),
        "int8 and activations": tools.Int8DynamicActivationInt8WeightConfig(),
        "int4 and activations": tools.Int8DynamicActivationIntxWeightConfig(
            torch.int4, tools.PerGroup(64)
        ),
    }
    module = nn.Sequential(nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 24)).to(dtype)
    tools.quantize_(module, settings[name])
    x = torch.randn(2, 5, 128).to(dtype)
    export(path, module, (x,), None, [{1: Dim.AUTO}], decomposed)
    error = torch.from_dlpack(runtime.load(path)(x)) - module(x)
    assert error.norm() < (2e-3 if dtype == torch.float32 else 2e-2) * module(x).norm()
    assert steps_of(path).count("_narrow_linear") == 2
