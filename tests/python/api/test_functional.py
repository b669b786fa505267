"""`nn.functional` and `einsum`, called as PyTorch's are."""

import inspect

import pytest
import torch
from optable.tensors import assert_values, to_torch

import aten_mini as am

SHAPES = {"x": (2, 4, 5, 6), "row": (2, 4, 7), "w": (4, 4, 3, 3), "m": (6, 6), "c": (4,)}

ACCEPTED = """
F.relu(x)
F.relu(x, True), x
F.relu6(x * 9, inplace=True)
F.hardtanh(x, -0.5, 0.5, True), x
F.leaky_relu(x, negative_slope=0.2)
F.elu(x, 0.5, True), x
F.gelu(x, approximate="tanh")
F.silu(x, inplace=True), x
F.mish(x), F.mish(x, inplace=True), x
F.softplus(x, beta=2)
F.glu(x, dim=1)
F.prelu(x, c)
F.sigmoid(x), F.tanh(x)
F.softmax(x, dim=-1, dtype=lib.float64)
F.log_softmax(x, 1)
F.dropout(x, 0.3, training=False)
F.embedding(lib.tensor([[1, 5], [1, 0]]), m, padding_idx=-1)
F.embedding(lib.tensor([1, 5, 1]), m, max_norm=1.5), m
F.normalize(x), F.normalize(x * 0, p=1, dim=(2, 3))
F.layer_norm(x, (6,), m[0], bias=m[1], eps=0.1)
F.rms_norm(x, [5, 6])
F.group_norm(x, 2, c, c)
F.batch_norm(x, c, c.abs(), weight=c)
F.instance_norm(x, weight=c)
F.pad(x, (1, 2), value=3), F.pad(x, [1, 0, 2, 1], mode="reflect")
F.pixel_shuffle(x, upscale_factor=2)
F.linear(x, m, bias=m[0])
F.scaled_dot_product_attention(x, x, x, is_causal=True, scale=0.3)
F.conv1d(row, w[0, :, :1], groups=4, padding="same")
F.conv2d(x, w, c, stride=2, padding=(1, 0))
F.conv_transpose1d(row, w[0], stride=2, output_padding=1)
F.conv_transpose2d(x, w, None, 2)
F.max_pool1d(row, 2), *F.max_pool1d(row[0], 3, 2, 1, return_indices=True)
F.max_pool2d(x, 2), *F.max_pool2d(x, (3, 2), stride=2, ceil_mode=True, return_indices=True)
F.avg_pool1d(row, 2), F.avg_pool2d(x, 3, None, 1, count_include_pad=False)
F.adaptive_avg_pool1d(row, 3), F.adaptive_avg_pool2d(x, 1), F.adaptive_avg_pool2d(x, (None, 2))
F.interpolate(row, 12), F.interpolate(row, scale_factor=1.5, mode="linear")
F.interpolate(x, scale_factor=2), F.interpolate(x, size=x.shape[1:3], mode="area")
F.interpolate(x, (9, 4), mode="bilinear", align_corners=True)
F.interpolate(x, scale_factor=(1.7, 0.6), mode="bicubic", recompute_scale_factor=True)
x @ m, m[0] @ m
lib.einsum("bchw,wk->bkch", x, m), lib.einsum("ij,jk", [m, m])
lib.einsum(x, [..., 0], m, [30, 0], [30, ...]), lib.einsum(m, [1, 0])
"""

REFUSED = """
F.dropout(x, 1.5, False)
F.embedding(lib.tensor([0]), m, padding_idx=6)
F.interpolate(x)
F.interpolate(x, 2, 2)
F.interpolate(x, (2, 2, 2))
F.interpolate(x, 2, align_corners=False)
F.interpolate(x, 2, recompute_scale_factor=True)
F.interpolate(x, 2, mode="linear")
F.interpolate(x, 2, mode="cubic")
lib.einsum("i")
lib.einsum(c, [52])
"""


def evaluate(text, lib):
    torch.manual_seed(0)
    tensors = {name: lib.from_dlpack(torch.randn(shape)) for name, shape in SHAPES.items()}
    return eval(f"[{text}]", {"lib": lib, "F": lib.nn.functional, **tensors})


@pytest.mark.parametrize("text", ACCEPTED.strip().splitlines())
def test_takes_what_pytorch_takes(text):
    for actual, expected in zip(evaluate(text, am), evaluate(text, torch), strict=True):
        assert_values(to_torch(actual), expected, rounds=True)


@pytest.mark.parametrize("text", REFUSED.strip().splitlines())
def test_refuses_as_pytorch_refuses(text):
    with pytest.raises(Exception) as expected:
        evaluate(text, torch)
    with pytest.raises(expected.type):
        evaluate(text, am)


def test_softmax_warns_when_it_chooses_the_dimension():
    with pytest.warns(UserWarning, match="taken to be 1"):
        assert am.nn.functional.softmax(am.ones(1, 2)).tolist() == [[0.5, 0.5]]


def test_written_signatures_are_pytorchs():
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    written = {n: f for n, f in vars(am.nn.functional).items() if inspect.isfunction(f)}
    assert "interpolate" in written
    for name, function in written.items():
        if not name.startswith("max_pool"):  # PyTorch's take *args
            assert parameters(function) == parameters(getattr(torch.nn.functional, name)), name
