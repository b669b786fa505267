"""Each value has the dtype and shape that the file declares, or the model is refused."""

import contextlib
import json

import pytest
import torch
from exporting import Function, both_forms, check_runs, export, graph_of, rewrite
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime


@contextlib.contextmanager
def default_dtype(dtype):
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def check_declared(path, arguments, expected, tolerance):
    """`tolerance` counts the roundings of each result's dtype, at its largest element."""
    for passes in ((), "all"):
        model = runtime.load(path, disabled_passes=passes)
        results = model(*arguments)
        assert [result.dtype for result in results] == [port.dtype for port in model.outputs]
        for result, wanted in zip(results, expected, strict=True):
            atol = tolerance * torch.finfo(wanted.dtype).eps * wanted.abs().max().item()
            torch.testing.assert_close(torch.from_dlpack(result), wanted, rtol=0, atol=atol)


class Mixed(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.batch_norm = nn.Conv2d(2, 4, 3), nn.BatchNorm2d(4)
        self.first, self.second = nn.Linear(4, 4), nn.Linear(4, 4)
        self.layer_norm, self.group_norm = nn.LayerNorm(4), nn.GroupNorm(2, 4)

    def forward(self, image, x):
        features = self.group_norm(self.batch_norm(self.conv(image)).relu())
        y = self.second(self.layer_norm(self.first(x)))
        attended = F.scaled_dot_product_attention(y, x, x, attn_mask=x[0, :, :3])
        products = x @ x.mT, torch.einsum("bij,bkj->bik", x, y), torch.baddbmm(x, x @ x.mT, y)
        # Neither operand is a bfloat16 number, and their difference is 0 only as such numbers.
        cancelled = F.linear(x.new_tensor([[1.001, -1.002]]), x.new_ones(1, 2))
        return features, y, attended, *products, cancelled


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_an_export_under_autocast(path, dtype):
    torch.manual_seed(0)
    module, arguments = Mixed().eval(), (torch.randn(2, 2, 5, 5), torch.randn(2, 3, 4))
    with torch.no_grad(), torch.autocast("cpu", dtype):
        expected = module(*arguments)
        export(path, module, arguments)
    assert {result.dtype for result in expected} == {dtype}
    check_declared(path, arguments, expected, 2)


@both_forms
@pytest.mark.parametrize("dtype", [torch.float64, torch.bfloat16])
def test_an_export_under_another_default_dtype(path, dtype, decomposed):
    def forward(self, n, mask):
        arithmetic = n / 3, n / (n + 1), n * 0.1, 0.1 - n, mask * 0.1, n**0.5, 1.1**mask, 1 / n
        functions = n.sqrt(), n.sin(), mask.exp(), n.sigmoid(), n.atan2(n + 1), n.clamp(min=2.1)
        chosen = torch.where(mask, 0.1, 0.2), torch.where(mask, n, 0.1), torch.where(mask, 1, 0.1)
        made = torch.ones(3) / 3, torch.arange(0.1, 3), torch.full([n.shape[0]], 0.1)
        return *arithmetic, *functions, *chosen, *made, n / n.shape[0], (n / 3).sum()

    arguments = (torch.tensor([1, 7, 2**24 + 1]), torch.tensor([True, False, True]))
    with default_dtype(dtype):
        expected = forward(None, *arguments)
        export(path, forward, arguments, None, [{0: Dim.AUTO}] * 2, decomposed)
    assert {result.dtype for result in expected} == {dtype}
    check_declared(path, arguments, expected, 2)


def changed(path, change):
    return runtime.load(rewrite(path, path.with_name("changed.pt2"), lambda r: change(graph_of(r))))


@pytest.mark.parametrize(
    ("meta", "message"),
    [
        ({"dtype": 4}, "node relu.*declares a result of dtype int32, but .* float32"),
        ({"dtype": 9}, "a dtype that aten_mini lacks"),
        ({"sizes": [], "strides": []}, r"of 0 dimensions, but the operator gives shape \[3\]"),
        ({"sizes": [{"as_int": 4}]}, r"size 4 in dimension 0, but the operator gives shape \[3\]"),
        (
            {"sizes": [{"as_expr": {"expr_str": "Mul(Integer(2), SIZE)", "hint": {"as_int": 8}}}]},
            "size 6 in dimension 0",
        ),
    ],
)
def test_a_value_that_is_not_as_declared_is_an_error(path, meta, message):
    def change(graph):
        size = graph["tensor_values"]["x"]["sizes"][0]["as_expr"]["expr_str"]
        graph["tensor_values"]["relu"] |= json.loads(json.dumps(meta).replace("SIZE", size))

    export(path, lambda self, x: (x.relu() > 0).sum(), (torch.ones(4),), None, [{0: Dim.AUTO}])
    with pytest.raises(RuntimeError, match=message):
        changed(path, change)(torch.ones(3))


def test_a_dtype_that_no_conversion_gives_is_refused_at_load(path):
    export(path, lambda self, x: x.argmax(), (torch.ones(4, dtype=torch.int64),))
    with pytest.raises(NotImplementedError, match="argmax with a result of dtype float32"):
        changed(path, lambda graph: graph["tensor_values"]["argmax"].update(dtype=7))


def test_at_a_size_of_one_a_shape_follows_the_operator(path):
    def forward(self, x):
        return x.squeeze() * 2, x.nonzero().squeeze() + 1

    export(path, forward, (torch.ones(4, 3),), None, [{0: Dim.AUTO}])
    check_runs(path, forward, (torch.ones(1, 3),), (torch.eye(4, 3) * torch.tensor([1, 0, 0]),))


@pytest.mark.parametrize(
    ("name", "holds", "fails"),
    [
        ("dtype", {"as_scalar_type": 7}, {"as_scalar_type": 8}),
        ("layout", {"as_layout": 7}, {"as_layout": 1}),
        ("size", {"as_ints": [2, 3]}, {"as_ints": [2, 4]}),
        ("size", {"as_none": True}, {"as_ints": [2]}),
        ("stride", {"as_ints": [3, 1]}, {"as_ints": [1, 2]}),
    ],
)
def test_an_assertion_on_a_tensors_metadata_is_checked(path, name, holds, fails):
    def run(argument):
        def change(graph):
            assert "_assert_tensor_metadata" in graph["nodes"][0]["target"]
            graph["nodes"][0]["inputs"][1:] = [{"name": name, "arg": argument}]

        return changed(path, change)(torch.ones(3, 2).t())

    export(path, lambda self, x: x.to(torch.int64), (torch.ones(2, 3),))
    assert run(holds).shape == (2, 3)
    with pytest.raises((ValueError, RuntimeError), match="the model's own check fail"):
        run(fails)


@both_forms
def test_integers_beyond_int64(path, decomposed):
    def forward(self, x, n):
        large = 0x9E3779B97F4A7C15
        return x / 2**63, x * large, x < large, n * large, n ^ large, n / large, n + -(2**63)

    arguments = (torch.tensor([1.0, 1e20]), torch.tensor([3, 5]))
    export(path, forward, arguments, decomposed=decomposed)
    check_runs(path, forward, arguments)


@both_forms
@pytest.mark.parametrize(
    "buffer", [torch.zeros(2, 3), torch.zeros(3).long(), torch.zeros(2, 3).double()], ids=str
)
@pytest.mark.parametrize(
    "use", [lambda b: b, lambda b: b * 2, lambda b: b[1], lambda b: torch.cat([b, b])]
)
def test_a_buffer_that_was_copied_into_keeps_its_shape_and_dtype(path, buffer, use, decomposed):
    module = Function(lambda self, x: use(self.rows.copy_(x + 1)), rows=buffer)
    export(path, module, (torch.ones(3),), decomposed=decomposed)
    check_runs(path, module, (torch.tensor([0.5, 1.5, 2.5]),))
    model = runtime.load(path)
    result, port = model(torch.ones(3)), model.outputs[0]
    assert (port.dtype, [size.max for size in port.sizes]) == (result.dtype, list(result.shape))
