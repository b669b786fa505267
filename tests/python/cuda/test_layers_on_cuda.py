"""Products, norms, attention and chains at the sizes where their kernels change course."""

import pytest
import torch
import torch.nn.functional as TF
from optable.tensors import from_torch, to_torch

import aten_mini as am
import aten_mini.nn.functional as F

pytestmark = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA device")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def check(ours, theirs, *args, **kwargs):
    """Against PyTorch in float64, within the rounding of the first tensor's dtype."""

    def on_cuda(x):
        return from_torch(x, "cuda") if isinstance(x, torch.Tensor) else x

    def wide(x):
        return x.double() if isinstance(x, torch.Tensor) and x.is_floating_point() else x

    actual = to_torch(ours(*map(on_cuda, args), **{k: on_cuda(v) for k, v in kwargs.items()}))
    expected = theirs(*map(wide, args), **{k: wide(v) for k, v in kwargs.items()})
    scale = expected.nan_to_num(0, 0, 0).abs().max().item()
    atol = scale * (1e-12 if actual.dtype is torch.float64 else 1e-5)
    rtol = torch.finfo(actual.dtype).eps
    torch.testing.assert_close(actual.double(), expected, rtol=rtol, atol=atol, equal_nan=True)


@pytest.mark.parametrize("length", [1, 31, 33, 512, 513, 4096, 4097, 9001])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_rows_of_any_length(length, dtype):
    x, weight, bias = (torch.randn(shape).to(dtype) for shape in ((3, length), length, length))
    x[0, : length // 2] = -torch.inf
    for name in ("softmax", "log_softmax"):
        check(getattr(F, name), getattr(TF, name), x, -1)
        check(getattr(F, name), getattr(TF, name), x.t().contiguous(), 0)
    check(F.layer_norm, TF.layer_norm, x[1:] + 10, [length], weight, bias)
    check(F.rms_norm, TF.rms_norm, x[1:], [length], weight, 1e-5)


def test_rows_with_nothing_finite():
    rows = [[-torch.inf] * 40, [torch.inf, *[0] * 39], [*[-torch.inf] * 39, torch.nan]]
    for name in ("softmax", "log_softmax"):
        x = torch.tensor([*rows, [1.0] * 40])
        check(getattr(F, name), getattr(TF, name), x, 1)


def test_many_rows_side_by_side():
    check(F.softmax, TF.softmax, torch.randn(19, 1 << 14), 0)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16, torch.float16])
@pytest.mark.parametrize(
    ("queries", "keys", "features", "values"),
    [(1, 300, 64, 64), (70, 130, 24, 72), (131, 65, 8, 8), (17, 17, 130, 7)],
)
def test_attention(dtype, queries, keys, features, values):
    shapes = (1, 2, queries, features), (1, 1, keys, features), (1, 1, keys, values)
    operands = [torch.randn(shape).to(dtype) for shape in shapes]
    # Whole tiles of keys are hidden, and all keys from the first query.
    seen = (torch.rand(queries, keys) < 0.8) & (torch.arange(keys) // 64 != 1)
    seen[0] = queries == 1 and seen[0]
    added = torch.randn(2, 1, keys).to(dtype).masked_fill(~seen[-1], -torch.inf)
    attend = F.scaled_dot_product_attention, TF.scaled_dot_product_attention
    for options in ({"is_causal": True}, {"attn_mask": seen}, {"attn_mask": added}):
        check(*attend, *operands, enable_gqa=True, **options)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_attention_with_a_block_for_all_keys(dtype):
    operands = [torch.randn(130, length, 8).to(dtype) for length in (16, 70, 70)]
    check(F.scaled_dot_product_attention, TF.scaled_dot_product_attention, *operands)


@pytest.mark.parametrize("memory_format", [torch.contiguous_format, torch.channels_last])
@pytest.mark.parametrize(("images", "groups"), [(1, 1), (3, 2), (2, 3), (2, 24)])
@pytest.mark.parametrize(("size", "stride"), [(1, 1), (1, 2), (3, 2)])
def test_convolution(memory_format, images, groups, size, stride):
    x = torch.randn(images, 24, 7, 6).contiguous(memory_format=memory_format)
    weight, bias = torch.randn(24, 24 // groups, size, size), torch.randn(24)
    options = {"stride": stride, "padding": size // 2, "groups": groups}
    check(F.conv2d, TF.conv2d, x, weight, bias, **options)
    check(F.conv_transpose2d, TF.conv_transpose2d, x, weight, bias, **options)


def test_grouped_products_span_tiles():
    rows, experts = torch.randn(150, 37), torch.randn(4, 37, 70)
    ends = torch.tensor([70, 70, 71, 140], dtype=torch.int32)

    def by_hand(rows, experts, ends):
        parts = zip(rows.tensor_split(ends.tolist()), [*experts, 0 * experts[0]], strict=True)
        return torch.cat([part @ expert for part, expert in parts])

    check(am.ops.aten._grouped_mm, by_hand, rows, experts, ends)
    with pytest.raises(RuntimeError, match="out of range"):
        check(am.ops.aten._grouped_mm, by_hand, rows, experts, ends + 11)


def test_float32_stays_float32_unless_asked():
    x = am.full((64, 64), 1 + 2**-14, device="cuda")
    unit = am.eye(64, device="cuda")
    assert not am.cuda.allows_tf32() and (x @ unit).equal(x)
    am.cuda.set_allow_tf32(True)
    try:
        assert (x @ unit)[0, 0].item() == 1
    finally:
        am.cuda.set_allow_tf32(False)
