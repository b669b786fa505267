"""Exports in 16-bit floats, and weights that `precision=` converts."""

import copy
import json
import pickle
import subprocess
import sys

import pytest
import torch
from exporting import Function, both_forms, export
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime

BOUNDS = {"bfloat16": 0.01, "int8": 0.025, "int4": 0.25}
SIXTEEN_BITS = pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
PRECISIONS = pytest.mark.parametrize("precision", BOUNDS)


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def steps_of(model, *args):
    return [step.op.removeprefix("aten::") for step in model.describe(*args).steps]


def distance(actual, expected):
    actual = torch.from_dlpack(actual)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    return ((actual.double() - expected).norm() / expected.double().norm()).item()


class Decoder(nn.Module):
    def __init__(self, tied):
        super().__init__()
        self.table = nn.Embedding(300, 128)
        self.gate, self.up, self.down = (
            nn.Linear(128, 160),
            nn.Linear(128, 160),
            nn.Linear(160, 128),
        )
        self.head = nn.Linear(128, 300, bias=False)
        if tied:
            self.head.weight = self.table.weight

    def forward(self, tokens):
        x = self.table(tokens)
        return self.head(x + self.down(F.silu(self.gate(x)) * self.up(x)))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 64, 3, 2, 1), nn.BatchNorm2d(64), nn.ReLU())
        self.thin = nn.Sequential(nn.Conv2d(64, 64, 3, 1, 1, groups=64), nn.ReLU6())
        self.wide = nn.Sequential(
            nn.ZeroPad2d((0, 2, 1, 1)), nn.Conv2d(64, 64, 3), nn.BatchNorm2d(64)
        )
        self.line = nn.Conv1d(64, 96, 3)
        for norm in (self.stem[1], self.wide[2]):
            norm.running_mean.normal_(0, 0.2)
            norm.running_var.uniform_(0.5, 2)

    def forward(self, x):
        x = self.stem(x)
        return self.line(F.relu(self.wide(self.thin(x)) + x).mean(2))


def export_decoder(path, tied=True, dtype=torch.float32, decomposed=False):
    module = Decoder(tied).to(dtype).requires_grad_(False)
    export(path, module, (torch.zeros(5, dtype=torch.int64),), None, [{0: Dim.DYNAMIC}], decomposed)
    return module


DECODER_STEPS = ["_narrow_rows", "_narrow_linear", "_chain", "_narrow_linear", "_narrow_linear"]


@both_forms
@SIXTEEN_BITS
def test_a_16_bit_decoder_is_packed_and_fused(dtype, decomposed, path):
    module, model = export_decoder(path, True, dtype, decomposed), runtime.load(path)
    for length in (7, 1, 100):
        tokens = torch.randint(300, (length,))
        exact = copy.deepcopy(module).double()(tokens)
        assert distance(model(tokens), exact.to(dtype)) <= 1.2 * distance(
            module(tokens), exact.to(dtype)
        )
    assert steps_of(model) == DECODER_STEPS


@SIXTEEN_BITS
def test_a_16_bit_network_is_packed_and_fused(dtype, path):
    module, x = (
        Network().eval().to(dtype).requires_grad_(False),
        torch.randn(2, 3, 21, 18).to(dtype),
    )
    model = runtime.load(export(path, module, (x,)))
    exact = copy.deepcopy(module).double()(x.double()).to(dtype)
    assert distance(model(x), exact) <= 1.2 * distance(module(x), exact)
    kinds = ["_narrow_convolution", "_packed_convolution", "_narrow_convolution", "mean"]
    assert steps_of(model)[:4] == kinds


@SIXTEEN_BITS
@pytest.mark.parametrize("width", [5, 1500])
def test_a_16_bit_chain_rounds_after_each_step(dtype, width, path):
    def forward(self, x):
        wide = x.float()
        normed = (wide * torch.rsqrt(wide.square().amax(-1, keepdim=True) + 1e-3)).to(dtype)
        y = (self.w * normed + 256.3 - 256) * 1.0039 / (x.abs() + self.w)
        return y * 300 * 300 / 300, (y.sigmoid().float() * 100).to(torch.int8).float() * wide

    x, w = torch.randn(3, width).to(dtype), torch.randn(width).to(dtype)
    export(path, Function(forward, w=w), (x,), None, [{0: Dim.DYNAMIC}])
    fused, plain = runtime.load(path), runtime.load(path, disabled_passes="fuse_chains")
    assert len(steps_of(fused)) <= 7
    for ours, wanted in zip(fused(x), plain(x), strict=True):
        torch.testing.assert_close(
            *map(torch.from_dlpack, (ours, wanted)), rtol=0, atol=0, equal_nan=True
        )


EXTREMES = {
    "a term inside the product": lambda s, x: torch.addmm(-x[:, :1] * 120, x, s.w),
    "a term after it": lambda s, x: x @ s.w - 60000,
    "a factor and a term": lambda s, x: x @ (s.w / 2) * 2 - 60000,
    "a slope": lambda s, x: F.leaky_relu(-x @ s.w),
    "a gate": lambda s, x: F.silu(-x @ s.w),
    "integers": lambda s, x: x @ s.w.to(torch.int8).to(x.dtype) * 0.25,
    "an underflow": lambda s, x: x * 1e-7 @ (s.w * 1e-6) * 60000,
    "a term that comes and goes": lambda s, x: x * 1e-6 @ s.w + 2048 + (-2048),
    "a thin convolution": lambda s, x: F.leaky_relu(
        F.conv1d(-x[None], s.w[:, :2].T[:, None], groups=2)
    ),
}


@SIXTEEN_BITS
@pytest.mark.parametrize("name", EXTREMES)
def test_fusion_keeps_the_zeros_and_infinities_of_16_bits(name, dtype, path):
    module = Function(EXTREMES[name], w=torch.full((64, 40), 3.0, dtype=dtype))
    x = torch.full((2, 64), 512.0, dtype=dtype)
    result = torch.from_dlpack(runtime.load(export(path, module, (x,)))(x))
    torch.testing.assert_close(result, module(x), atol=0, rtol=0.02, equal_nan=True)


@PRECISIONS
def test_precision_converts_a_layer_that_became_a_batched_product(precision, path):
    module = Function(lambda self, x: F.linear(x.transpose(0, 1), self.w), w=torch.randn(128, 128))
    x = torch.randn(5, 3, 128)
    model = runtime.load(export(path, module, (x,), decomposed=True), precision=precision)
    assert distance(model(x), module(x)) < BOUNDS[precision]
    assert steps_of(model) == ["copy", "_narrow_linear"]


@PRECISIONS
@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_precision_converts_layers_and_embeddings(precision, tied, dtype, path):
    module, model = export_decoder(path, tied, dtype), runtime.load(path, precision=precision)
    for length in (7, 1, 100):
        tokens = torch.randint(300, (length,))
        assert 1e-4 < distance(model(tokens), module(tokens)) < BOUNDS[precision]
    keeps_table = (precision, dtype, tied) == ("bfloat16", torch.bfloat16, False)
    assert steps_of(model) == [
        "index_select" if keeps_table else "_narrow_rows",
        *DECODER_STEPS[1:],
    ]


@PRECISIONS
def test_precision_converts_large_convolutions(precision, path):
    module, x = Network().eval().requires_grad_(False), torch.randn(2, 3, 21, 18)
    export(path, module, (x,), None, [{0: Dim.DYNAMIC, 2: Dim.AUTO}])
    model = runtime.load(path, precision=precision)
    for other in (x, torch.randn(3, 3, 40, 18)):
        assert 1e-4 < distance(model(other), module(other)) < BOUNDS[precision]
    convolutions = [step.split("_")[1] for step in steps_of(model) if "convolution" in step]
    assert convolutions == ["packed", "packed", "narrow", "narrow"]


@PRECISIONS
def test_precision_converts_experts(precision, path):
    def forward(self, x, ends):
        return torch._grouped_mm(x, self.w.mT, ends)

    module = Function(forward, w=torch.randn(4, 64, 96).bfloat16())
    args = torch.randn(9, 96).bfloat16(), torch.tensor([2, 2, 8, 9], dtype=torch.int32)
    model = runtime.load(export(path, module, args), precision=precision)
    assert distance(model(*args), module(*args)) < BOUNDS[precision]
    assert steps_of(model) == ["_narrow_experts"]


def test_precision_leaves_other_tables_alone(path):
    module = Function(
        lambda self, rows: self.data.index_select(0, rows), data=torch.randn(300, 128)
    )
    rows = torch.tensor([5, 2])
    assert (
        distance(runtime.load(export(path, module, (rows,)), precision="int4")(rows), module(rows))
        == 0
    )


@PRECISIONS
def test_results_do_not_depend_on_threads_copies_or_pickling(precision, path):
    export_decoder(path)
    models = [runtime.load(path, precision=precision, threads=n, mmap=n == 2) for n in (1, 2, 3)]
    models += [copy.copy(models[0]), pickle.loads(pickle.dumps(models[0]))]
    models.append(next(iter(runtime.load_package(path, precision=precision).values())))
    for length in (1, 70, 500):
        tokens = torch.randint(300, (length,))
        first, *others = (torch.from_dlpack(model(tokens)) for model in models)
        assert all(torch.equal(first, other) for other in others)


def test_a_file_is_checked_at_load_and_when_it_is_converted(path):
    module, tokens = export_decoder(path), torch.tensor([1, 2])
    removed, overwritten = (runtime.load(path, precision="int8") for _ in range(2))
    data = bytearray(path.read_bytes())
    data[data.index(module.up.weight.numpy().tobytes()) + 999] ^= 1
    result = removed(tokens)
    path.write_bytes(data)
    with pytest.raises(ValueError, match=r"up\.weight does not match its checksum"):
        runtime.load(path, precision="int8")
    with pytest.raises(RuntimeError, match="has changed since it was loaded"):
        overwritten(tokens)
    path.unlink()
    assert removed(tokens).tolist() == result.tolist()
    assert distance(removed(tokens[:1]), module(tokens[:1])) < BOUNDS["int8"]


MEASURE = """
import sys, aten_mini as am
def status(name):
    return int(open("/proc/self/status").read().split(name + ":")[1].split()[0]) * 1024
am.runtime.load(sys.argv[3])(am.ones(1, 4))
before, anonymous = status("VmRSS"), status("RssAnon")
model = am.runtime.load(sys.argv[1], precision=sys.argv[2] or None)
model(am.ones(1, 1024))
print(status("RssAnon") - anonymous, status("VmHWM") - before)
"""


def test_the_float32_weights_are_never_held_together(layer_file, path):
    export(path, nn.Sequential(*(nn.Linear(1024, 1024) for _ in range(24))), (torch.ones(1, 1024),))
    for precision, most in {"bfloat16": 0.55, "int8": 0.32, "int4": 0.2}.items():
        command = [sys.executable, "-c", MEASURE, path, precision, layer_file]
        held, peak = map(
            int, subprocess.run(command, check=True, capture_output=True).stdout.split()
        )
        assert held < most * path.stat().st_size
        assert peak < (most + 0.15) * path.stat().st_size


def test_a_weight_that_nothing_reads_is_not_held(layer_file, path):
    module = Function(lambda self, x: x + 1, unused=torch.ones(8 << 20))
    command = [
        sys.executable,
        "-c",
        MEASURE,
        export(path, module, (torch.ones(1, 1024),)),
        "",
        layer_file,
    ]
    _, peak = map(int, subprocess.run(command, check=True, capture_output=True).stdout.split())
    assert peak < path.stat().st_size / 4


def test_refusals(layer_file):
    for precision in ("float16", "", torch.bfloat16):
        with pytest.raises(ValueError, match=r"precision must be .?bfloat16"):
            runtime.load(layer_file, precision=precision)
    with pytest.raises(ValueError, match="precision needs the passes pack_weights"):
        runtime.load(layer_file, precision="int8", disabled_passes="all")


def test_the_command_reports_the_distance(path):
    def command(*words):
        line = [sys.executable, "-m", "aten_mini", words[0], path, *words[1:]]
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout

    export(path, nn.Linear(128, 128), (torch.ones(3, 128),))
    errors = [
        json.loads(command("bench", "--runs=2", "--json", "--precision", name))["relative_errors"]
        for name in ("int8", "int4")
    ]
    assert 0 < errors[0]["linear"] < BOUNDS["int8"] < errors[1]["linear"] < BOUNDS["int4"]
    assert "Distance from the file's own" in command("bench", "--runs=2", "--precision=int8")
    assert "_pack_narrow" in command("inspect", "--operators", "--precision=int8")
    assert "_pack_narrow" not in command("inspect", "--operators")
