"""Exported models on a CUDA device, against PyTorch on the CPU."""

import copy
import ctypes
import json
import pickle
import sys
from pathlib import Path

import model_zoo
import numpy as np
import pytest
import tiny_models
import torch
from optable.tensors import from_torch, to_torch
from torch import nn
from torch.export import Dim
from torch.nn import functional as F
from torch.utils import _pytree as pytree

import aten_mini as am
from aten_mini import runtime
from aten_mini._command import main
from aten_mini.integrations import transformers as integration

sys.path.append(str(Path(__file__).parents[1] / "runtime"))
from exporting import Function, export, save

pytestmark = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA device")
is_fake = hasattr(ctypes.CDLL(None), "fake_cuda_counts")


class Counts(ctypes.Structure):
    _fields_ = tuple(
        (name, ctypes.c_int)
        for name in ("allocations", "frees", "launches", "live_events", "graph_launches")
    )


@pytest.fixture
def path(tmp_path):
    torch.manual_seed(0)
    return tmp_path / "model.pt2"


def check_runs(path, module, *calls, tolerance=1e-4):
    """Each call is made four times: directly, while it is recorded, and from its graph."""
    model = runtime.load(path, device="cuda")
    reference = copy.deepcopy(module) if isinstance(module, nn.Module) else Function(module)
    for args in calls:
        ours = [from_torch(x, "cuda") if isinstance(x, torch.Tensor) else x for x in args]
        for _ in range(4):
            with torch.no_grad():
                expected = pytree.tree_leaves(reference(*args))
            for mine, wanted in zip(pytree.tree_leaves(model(*ours)), expected, strict=True):
                if not isinstance(wanted, torch.Tensor):
                    assert mine == wanted
                    continue
                assert mine.is_cuda
                atol = tolerance * wanted.abs().max().item() if wanted.numel() else 0
                torch.testing.assert_close(to_torch(mine), wanted, rtol=0, atol=atol)
            mine = None
    return model


@pytest.mark.parametrize("name", model_zoo.NAMES)
def test_the_benchmarks_models(name, path):
    case = model_zoo.make(name, small=True)
    check_runs(save(case.export(), path), case.module, case.inputs)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_transformer_in_16_bits(dtype, path):
    case = model_zoo.make("minilm", small=True)
    module = case.module.to(dtype)
    export(path, module, case.example, None, case.dynamic_shapes)
    check_runs(path, module, case.inputs, tolerance=6 * torch.finfo(dtype).eps)


@pytest.mark.parametrize("width", [5, 300, 2500])
def test_chains_with_sums_and_norms(width, path):
    def forward(self, x, scale):
        y = x * (x.pow(2).mean(-1, keepdim=True) + 1e-6).rsqrt() * scale
        z = F.layer_norm(F.gelu(y) + x, [width], scale)
        return (F.rms_norm(z.tanh() - z.sum(-1, keepdim=True), [width]) * 3).half(), (
            x + 1
        ).erfinv()

    args = torch.rand(3, width) - 1, torch.randn(width)
    model = check_runs(export(path, forward, args), forward, args, tolerance=1e-3)
    assert "aten::_chain" in {step.op for step in model.describe().steps}


def test_spelled_attention_is_one_step(path):
    def forward(self, q, k, v, hidden):
        scores = (q @ k.mT * 0.3).tanh() * 5
        return scores.masked_fill(hidden, -1e9).softmax(-1) @ v

    args = *(torch.randn(2, 3, 70, 8) for _ in range(3)), torch.rand(70, 70) < 0.3
    model = check_runs(export(path, forward, args), forward, args)
    assert "aten::_attention" in {step.op for step in model.describe().steps}


def test_shapes_and_numbers_may_change(path):
    def forward(self, x, count):
        return (x[:, :count] + torch.tensor([1.0, 2.0])[:, None]).cumsum(1) * count, x.shape[1] + 1

    export(path, forward, (torch.ones(2, 9), 4), None, [{1: Dim.DYNAMIC}, Dim.DYNAMIC])
    calls = [(torch.randn(2, size), count) for size, count in ((9, 4), (9, 5), (300, 7), (9, 4))]
    check_runs(path, forward, *calls)


def test_regions(path):
    class Network(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = nn.Linear(6, 6), nn.Linear(6, 2)

        def forward(self, x):
            y = torch.cond(x.sum() > 0, self.first, lambda x: x.sin(), (x,))
            return self.second(y[y[:, 0] > 0]), (y > 0).sum().item()

    module, x = Network().requires_grad_(False), torch.rand(7, 6)
    check_runs(export(path, module, (x,)), module, (x,), (-x,), (x - 0.45,))


def test_recurrent_layers(path):
    module, x = nn.LSTM(5, 6, 2, bidirectional=True, proj_size=3).eval(), torch.randn(4, 2, 5)
    check_runs(export(path, module, (x,)), module, (x,))


def test_the_state_stays_on_the_device(path):
    def forward(self, x, log):
        log += 1
        return self.total.add_(x) * 1

    export(path, Function(forward, total=torch.arange(2.0)), (torch.ones(2), torch.ones(1)))
    model, x, log = runtime.load(path, device="cuda"), am.ones(2).cuda(), np.zeros(1, np.float32)
    assert [model(x, log)[0].item() for _ in range(5)] == [1, 2, 3, 4, 5] and log[0] == 5
    assert model.device == model.state()["total"].device == am.device("cuda", 0)
    for twin in (copy.copy(model), pickle.loads(pickle.dumps(model))):
        assert twin(x, log).tolist() == [6, 7]
    model.load_state({"total": am.zeros(2)})
    assert model(x, log).tolist() == [1, 1]
    model.reset()
    assert model(x, log).tolist() == [1, 2]


def test_weights_are_uploaded_once(path):
    layer = nn.Linear(512, 512)
    export(path, layer, (torch.ones(2, 512),), None, [{0: Dim.DYNAMIC}])
    before = am.cuda.memory_allocated()
    model = runtime.load(path, device="cuda")
    model(am.ones(0, 512))
    path.write_bytes(b"")
    for other in (model, copy.copy(model)):
        assert [len(other(am.ones(rows, 512))) for rows in (1, 2)] == [1, 2]
    # Each copy has the workspace of cuBLAS.
    assert (am.cuda.memory_allocated() - before) % (32 << 20) < 1.2 * 4 * 512 * 512


def test_a_weight_of_one_byte_reaches_every_stream(path):
    module = Function(lambda self, x: x.where(self.is_on, -x), is_on=torch.tensor([True]))
    model, x = (
        runtime.load(export(path, module, (torch.ones(2),)), device="cuda"),
        am.ones(2).cuda(),
    )
    with am.cuda.stream(am.cuda.Stream()):
        model(x)
    with am.cuda.stream(am.cuda.Stream()):
        assert copy.copy(model)(x).tolist() == [1, 1]


def test_borrowed_memory_goes_back_only_after_our_work_on_it():
    """Another library is played by ourselves, on another stream."""
    theirs = am.cuda.Stream()
    before = am.cuda.memory_allocated()
    with am.cuda.stream(theirs):
        lent = am.ones(3, device="cuda")
    theirs.synchronize()
    with am.cuda.stream(theirs):
        capsule = lent.__dlpack__(stream=theirs.cuda_stream)
    doubled = am.from_dlpack(capsule) * 2
    del lent, capsule
    if is_fake:
        assert am.cuda.memory_allocated() == before + 2 * 512
    am.cuda.synchronize()
    assert doubled.tolist() == [2, 2, 2] and am.cuda.memory_allocated() == before + 512


@pytest.mark.skipif(not is_fake, reason="only the fake runtime counts launches")
@pytest.mark.parametrize(("disabled", "wanted"), [((), 10), ("cuda_graphs", 0)])
def test_an_ordinary_loop_launches_graphs(disabled, wanted, path):
    case = model_zoo.make("minilm", small=True)
    model = runtime.load(save(case.export(), path), device="cuda", disabled_passes=disabled)
    counts = ctypes.CDLL(None).fake_cuda_counts
    counts.restype = ctypes.POINTER(Counts)
    for turn in range(16):
        if turn == 6:
            launches, graphs = counts()[0].launches, counts()[0].graph_launches
        result = model(*(from_torch(x[:, :4].contiguous(), "cuda") for x in case.inputs))
    assert result.is_cuda and counts()[0].graph_launches - graphs == wanted
    assert (counts()[0].launches == launches) == (wanted > 0)


def test_random_numbers_differ_from_run_to_run(path):
    export(path, lambda self, x: x + torch.rand_like(x), (torch.ones(9),))
    model, x = runtime.load(path, device="cuda"), am.zeros(9, device="cuda")
    assert len({tuple(model(x).tolist()) for _ in range(5)}) == 5


def test_a_failed_check_is_raised(path):
    def forward(self, x):
        torch._assert_async((x > 0).all(), "it must be positive")
        return x + 1

    model = runtime.load(export(path, forward, (torch.ones(2),)), device="cuda")
    assert model(am.ones(2)).tolist() == [2, 2]
    with pytest.raises(RuntimeError, match="the model's own check failed"):
        model(am.zeros(2)).cpu()


def test_what_cuda_lacks_is_refused_at_load(path):
    export(path, lambda self, x: (torch.fft.rfft(x).abs(), x.inverse().relu()), (torch.eye(4),))
    with pytest.raises(
        NotImplementedError, match=r"lacks aten::abs, aten::fft_rfft, aten::inverse"
    ):
        runtime.load(path, device="cuda")
    with pytest.raises(ValueError, match="precision serves only the CPU"):
        runtime.load(path, device="cuda", precision="int8")


def test_the_command(path, capsys):
    export(path, nn.Sequential(nn.Linear(3, 4), nn.ReLU()), (torch.ones(2, 3),))
    results = []
    for device in ("cpu", "cuda"):
        assert main(["run", str(path), "--random", "--json", "--device", device]) == 0
        results.append(json.loads(capsys.readouterr().out)["outputs"][0]["values"])
    np.testing.assert_allclose(*results, atol=1e-6)
    assert main(["bench", str(path), "--runs", "3", "--device", "cuda"]) == 0
    assert "aten::addmm" in capsys.readouterr().out


@pytest.mark.parametrize("kind", ["llama", "t5"])
def test_generating_text(kind, tmp_path):
    model, tokenizer = tiny_models.make(kind)
    integration.export(model, tmp_path, max_length=32, tokenizer=tokenizer)
    texts = [
        "".join(integration.load(tmp_path, device=device).generate("abc", max_new_tokens=6))
        for device in ("cpu", "cuda")
    ]
    assert texts[0] == texts[1] != ""


def test_dlpack_gives_a_copy_on_the_host_when_asked():
    x = am.arange(3.0, device="cuda")
    assert np.from_dlpack(x, device="cpu").tolist() == [0, 1, 2]
    with pytest.raises(BufferError):
        np.from_dlpack(x, device="cpu", copy=False)
