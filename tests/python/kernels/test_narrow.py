"""The private operators with narrow weights, and `_int_mm`, against PyTorch in float64."""

import math

import pytest
import torch
from torch.nn import functional

import aten_mini

pytestmark = [pytest.mark.kernel, pytest.mark.dots]

aten = aten_mini.ops.aten
BFLOAT16, FLOAT16, INT8_BLOCKS, INT4_BLOCKS, INT8_GROUPS, INT4_GROUPS, INT8, INT4_SUMS = range(8)
FROM_FLOATS = [BFLOAT16, FLOAT16, INT8_BLOCKS, INT4_BLOCKS]
NONE, CLAMP, GELU = 0, 1, 4
# Rows, depth and features.
SIZES = [(m, 96, 40) for m in range(1, 14)]
SIZES += [(1, 1, 1), (1, 33, 17), (1, 640, 333), (5, 7, 65), (70, 131, 129), (300, 64, 200)]


@pytest.fixture(autouse=True)
def _seed():
    torch.manual_seed(0)


def ours(value):
    if isinstance(value, torch.dtype):
        return getattr(aten_mini, str(value).removeprefix("torch."))
    return aten_mini.from_dlpack(value) if isinstance(value, torch.Tensor) else value


def call(name, *args):
    return torch.from_dlpack(getattr(aten, name)(*map(ours, args)))


def pack(weight, form, groups=1, scales=None, zero_points=None):
    return call("_pack_narrow", weight, scales, zero_points, form, groups)


def epilogue_of(zero_point=None, bias=None, scale=None, shift=None):
    return zero_point, bias, scale, shift


def linear(x, packed, n, form, dtype=torch.float32, residual=None, activation=NONE, **rest):
    rounding = rest.pop("rounding", [])
    ending = (form, activation, -0.25, 1.5, rounding, dtype)
    terms = (rest.pop("input_scale", None), *epilogue_of(**rest))
    return call("_narrow_linear", residual, x, packed, *terms, n, *ending)


def convolve(x, weight, form, windows, groups, dtype=torch.float32, residual=None, **rest):
    settings = (weight.shape, *windows, groups, form, NONE, 0.0, 0.0, [], dtype)
    packed = pack(weight, form, groups)
    return call("_narrow_convolution", residual, x, packed, *epilogue_of(**rest), *settings)


def unpacked(packed, shape, form):
    return call("_narrow_rows", packed, torch.arange(shape[0]), shape, form, torch.float32)


def levels(shape, most, dim):
    """Integers that every format holds exactly: the first of each block is the extreme one."""
    values = torch.randint(-most, most, shape).float()
    values.movedim(dim, 0)[::32] = -most
    return values


def integers(shape, dtype):
    limits = torch.iinfo(dtype)
    return torch.randint(limits.min, limits.max + 1, shape, dtype=dtype)


def on_all_threads(set_threads, compute):
    results = []
    for threads in (1, 2, 3):
        set_threads(threads)
        results.append(compute())
    assert all(torch.equal(results[0], other) for other in results)
    return results[0]


def assert_near(actual, expected, tolerance=2e-6):
    bound = tolerance * expected.abs().max().item()
    torch.testing.assert_close(actual.double(), expected.double(), rtol=0, atol=bound)


@pytest.mark.parametrize(
    ("form", "bound"),
    [(BFLOAT16, 2e-3), (FLOAT16, 3e-4), (INT8_BLOCKS, 6e-3), (INT4_BLOCKS, 0.085)],
)
@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_weights_are_rounded_about_as_well_as_their_bits_allow(form, bound, size):
    weight = torch.randn(77, 200) * size
    held = unpacked(pack(weight, form), weight.shape, form)
    assert (held - weight).norm() < bound * weight.norm()
    assert torch.equal(pack(weight.T.contiguous().T, form), pack(weight, form))


@pytest.mark.parametrize("form", FROM_FLOATS)
@pytest.mark.parametrize(("m", "k", "n"), SIZES)
def test_a_product_is_that_of_the_weights_as_they_are_held(form, m, k, n, set_threads):
    packed, x = pack(torch.randn(n, k), form), levels((m, k), 127, 1) / 8
    result = on_all_threads(set_threads, lambda: linear(x, packed, n, form))
    assert_near(result, x.double() @ unpacked(packed, (n, k), form).double().T)
    assert torch.equal(linear(x[-1:], packed, n, form), result[-1:])
    assert torch.equal(linear(x.T.contiguous().T, packed, n, form), result)


@pytest.mark.parametrize("form", [INT8_BLOCKS, INT4_BLOCKS])
@pytest.mark.parametrize("rows", [1, 6])
@pytest.mark.parametrize("sign", [1, -1])
def test_sums_of_extreme_blocks_do_not_saturate(form, rows, sign):
    weight = torch.ones(48, 64)
    weight[16:32] = -1
    weight[32:, ::32] = -1.01
    packed, x = pack(weight, form), torch.full((rows, 64), sign * 127.0)
    assert_near(linear(x, packed, 48, form), x @ unpacked(packed, weight.shape, form).T)


@pytest.mark.parametrize("form", FROM_FLOATS)
@pytest.mark.parametrize("special", [math.nan, math.inf])
def test_what_is_not_finite_spoils_its_own_row_or_column(form, special):
    weight, x = torch.randn(40, 70), torch.randn(9, 70)
    weight[3, 69] = x[7, 1] = special
    spoilt = (torch.arange(9) == 7)[:, None] | (torch.arange(40) == 3)
    assert torch.equal(~linear(x, pack(weight, form), 40, form).isfinite(), spoilt)


@pytest.mark.parametrize("form", FROM_FLOATS)
def test_zeros_and_no_depth(form):
    bias = torch.randn(20)
    for x, weight in [(0, 1), (1, 0), (1e-44, 0)]:
        packed = pack(torch.full((20, 40), float(weight)), form)
        assert torch.equal(
            linear(torch.full((1, 40), x * 1.0), packed, 20, form, bias=bias)[0], bias
        )
    packed = pack(torch.ones(20, 0), form)
    assert torch.equal(linear(torch.ones(3, 0), packed, 20, form, bias=bias), bias.expand(3, 20))


@pytest.mark.parametrize("form", FROM_FLOATS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize(("m", "k", "n"), [(1, 64, 300), (23, 50, 21)])
@pytest.mark.parametrize("activation", [CLAMP, GELU])
def test_the_epilogue(form, dtype, m, k, n, activation):
    packed, x = pack(torch.randn(n, k) / 8, form), (levels((m, k), 127, 1) / 64).to(dtype)
    (bias, scale, shift), residual = torch.randn(3, n), torch.randn(m, n).to(dtype)
    result = linear(
        x, packed, n, form, dtype, residual, activation, bias=bias, scale=scale, shift=shift
    )
    rounded = (lambda y: y.half().double()) if dtype == torch.float16 else (lambda y: y)
    sums = rounded(x.double() @ unpacked(packed, (n, k), form).double().T + bias)
    sums = rounded(rounded(sums * scale + shift) + residual)
    expected = sums.clamp(-0.25, 1.5) if activation == CLAMP else functional.gelu(sums)
    assert result.dtype == dtype
    assert_near(result, expected, max(torch.finfo(dtype).eps, 5e-6))


def test_float16_overflows_where_its_tensors_would():
    packed, x = pack(torch.ones(3, 2), FLOAT16), torch.tensor([[4e4, 4e4], [3e4, 3e4]]).half()
    scale, residual = torch.tensor([0.5, 2, -0.5]), torch.full((2, 3), -6e4).half()
    result = linear(x, packed, 3, FLOAT16, torch.float16, residual, scale=scale)
    assert torch.equal(result, (x @ torch.ones(2, 3).half()) * scale.half() + residual)


@pytest.mark.parametrize(("form", "bits"), [(INT8_GROUPS, 8), (INT4_GROUPS, 4)])
@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
@pytest.mark.parametrize(
    ("m", "k", "n", "groups"), [(1, 128, 70, 4), (11, 128, 9, 2), (7, 45, 33, 1)]
)
def test_groups_keep_the_scales_and_zero_points_that_they_are_given(
    form, bits, dtype, m, k, n, groups
):
    weight, zeros = (integers(shape, dtype) >> (8 - bits) for shape in [(n, k), (n, groups)])
    scales, x = torch.rand(n, groups), torch.randn(m, k)
    for zero_points in (zeros, None):
        steps = weight.view(n, groups, -1).double() - (
            0 if zero_points is None else zeros[..., None]
        )
        result = linear(x, pack(weight, form, 1, scales, zero_points), n, form)
        held = (steps * scales[..., None]).view(n, k)
        assert_near(result, x.double() @ held.T)
        assert torch.equal(
            unpacked(pack(weight, form, 1, scales, zero_points), (n, k), form), held.float()
        )


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
@pytest.mark.parametrize(("m", "k", "n"), SIZES)
def test_nibbles_meet_integers_with_a_zero_point_for_each_row(dtype, m, k, n, set_threads):
    weight, x, zeros = (
        integers((n, k), torch.int8) >> 4,
        integers((m, k), dtype),
        integers((m,), dtype),
    )
    weight[0], weight[-1], x[0], x[-1] = -8, 7, torch.iinfo(dtype).min, zeros[-1]
    scales, input_scale = torch.rand(n, k // 32 if k % 32 == 0 else 1), torch.rand(m)
    packed, terms = (
        pack(weight, INT4_SUMS, 1, scales),
        {"input_scale": input_scale, "zero_point": zeros},
    )
    result = on_all_threads(set_threads, lambda: linear(x, packed, n, INT4_SUMS, **terms))
    floats = (weight.view(*scales.shape, -1).double() * scales[..., None]).view(n, k)
    assert_near(result, (x.double() - zeros[:, None]) * input_scale[:, None] @ floats.T)
    assert not result[-1].any()


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
@pytest.mark.parametrize(("m", "k", "n"), [*SIZES, (3, 0, 4), (0, 5, 4)])
def test_integer_products_are_exact(dtype, m, k, n, set_threads):
    a, b = integers((m, k), dtype), integers((k, n), torch.int8)
    for left, right in [(a, b), (a.T.contiguous().T, b.T.contiguous().T)]:
        result = on_all_threads(set_threads, lambda: call("_int_mm", left, right))  # noqa: B023
        assert torch.equal(result, a.int() @ b.int())


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
@pytest.mark.parametrize("depth", [3, 4099, 140_000])
def test_integer_products_at_the_extremes(dtype, depth):
    limits = torch.iinfo(dtype)
    ends = torch.tensor([limits.min, limits.max], dtype=dtype)
    x = ends.repeat(4)[:, None].expand(8, depth)
    weight = torch.tensor([-128, 127], dtype=torch.int8).repeat(9)[:, None].expand(18, depth)
    packed = pack(weight, INT8)
    for zero_point in ends:
        expected = ((x[:, :1].long() - zero_point) * weight[:, 0] * depth).int()
        for rows in (1, 8):
            result = linear(x[:rows], packed, 18, INT8, torch.int32, zero_point=zero_point)
            assert torch.equal(result, expected[:rows])


@pytest.mark.parametrize(
    ("dtype", "rounding"), [(torch.uint8, [0.5, 3, 0, 255]), (torch.int8, [0.25, -7, -100, 90])]
)
def test_results_are_quantised_as_pytorch_does(dtype, rounding):
    x, weight = integers((50, 8), torch.uint8), integers((150, 8), torch.int8)
    scale = torch.full((150,), 1 / 64)
    scale[:3] = torch.tensor([1e30, -1e30, 1])
    floats = (x.float() - 128) @ weight.float().T * scale
    factor, zero, low, high = rounding
    result = linear(
        x,
        pack(weight, INT8),
        150,
        INT8,
        dtype,
        zero_point=torch.tensor(128),
        scale=scale,
        rounding=rounding,
    )
    assert torch.equal(result, ((floats * factor).round() + zero).clamp(low, high).to(dtype))


# Channels, filters, groups, the kernel, and then the stride, the padding and the dilation.
CONVOLUTIONS = [
    (32, 20, 1, (1, 1), [(1, 1), (0, 0), (1, 1)]),
    (64, 40, 2, (1, 1), [(2, 1), (0, 0), (1, 1)]),
    (64, 33, 1, (3, 3), [(1, 1), (0, 0), (1, 1)]),
    (3, 16, 1, (7, 5), [(2, 2), (3, 2), (1, 1)]),
    (15, 18, 3, (3, 2), [(1, 2), (4, 1), (2, 3)]),
    (10, 6, 2, (1, 1), [(1, 1), (0, 0), (1, 1)]),
    (33, 70, 1, (1, 3), [(1, 1), (1, 1), (1, 1)]),
]
LAYOUTS = [torch.contiguous_format, torch.channels_last]


@pytest.mark.parametrize("form", FROM_FLOATS)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("channels", "filters", "groups", "kernel", "windows"), CONVOLUTIONS)
def test_convolutions_of_floats(
    form, layout, channels, filters, groups, kernel, windows, set_threads
):
    each = channels // groups
    weight = torch.randn(filters, each, *kernel)
    taps = weight.movedim(1, -1).reshape(-1, each)
    held = unpacked(pack(taps, form), taps.shape, form).view(filters, *kernel, each).movedim(-1, 1)
    x = levels((2, groups, each, 13, 17), 127, 2).flatten(1, 2).contiguous(memory_format=layout)
    bias = torch.randn(filters)
    expected = functional.conv2d(x.double(), held.double(), bias.double(), *windows, groups)
    residual = torch.randn(expected.shape).contiguous(memory_format=layout)
    result = on_all_threads(
        set_threads,
        lambda: convolve(x, weight, form, windows, groups, residual=residual, bias=bias),
    )
    assert_near(result, expected + residual)


@pytest.mark.parametrize("dtype", [torch.int8, torch.uint8])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("channels", "filters", "groups", "kernel", "windows"), CONVOLUTIONS)
def test_convolutions_of_integers_are_exact(
    dtype, layout, channels, filters, groups, kernel, windows
):
    weight = integers((filters, channels // groups, *kernel), torch.int8)
    x = integers((2, channels, 13, 17), dtype).contiguous(memory_format=layout)
    zero_point = integers((), dtype)
    result = convolve(x, weight, INT8, windows, groups, torch.int32, zero_point=zero_point)
    expected = functional.conv2d(x.double() - zero_point, weight.double(), None, *windows, groups)
    assert torch.equal(result, expected.int())


@pytest.mark.parametrize("form", FROM_FLOATS)
def test_experts(form):
    weight, x = torch.randn(4, 50, 19).mT, levels((12, 50), 127, 1)
    ends = torch.tensor([1, 1, 8, 10], dtype=torch.int32)
    result = call("_narrow_experts", x, pack(weight, form), ends, 19, form)
    parts = zip(x.tensor_split(ends.tolist()), weight, strict=False)
    expected = [linear(rows, pack(own, form), 19, form) for rows, own in parts]
    assert torch.equal(result, torch.cat([*expected, torch.zeros(2, 19)]))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
@pytest.mark.parametrize(("m", "k", "n"), [(32, 32, 32), (70, 131, 45)])
def test_eager_products_of_16_bit_floats(dtype, m, k, n, set_threads):
    a, b, term = (torch.randint(-9, 9, shape).to(dtype) for shape in [(3, m, k), (3, k, n), (m, n)])
    for right in (b, b.mT.contiguous().mT, b[:1].expand(3, k, n)):
        for beta in (0, 1, -2):
            result = aten.baddbmm(ours(term), ours(a), ours(right), beta=beta)
            expected = a.double() @ right.double() + beta * term
            assert torch.equal(torch.from_dlpack(result), expected.to(dtype))
    result = on_all_threads(set_threads, lambda: call("addmm", term[0], a[0], b[0]))
    assert torch.equal(result, (a[0].double() @ b[0].double() + term[0]).to(dtype))


def test_refusals():
    packed, x = pack(torch.ones(4, 8), INT8_BLOCKS), torch.ones(2, 8)
    for attempt, message in [
        (lambda: pack(x, 8), "format must be from 0 to 7"),
        (lambda: pack(x, INT8), "weight must be int8"),
        (lambda: pack(x.char(), INT4_GROUPS, 1, torch.ones(2, 2)), "group of whole blocks"),
        (lambda: linear(x, packed, 4, INT4_BLOCKS), "pack the weight with the same settings"),
        (lambda: linear(x.char(), packed, 4, INT8_BLOCKS), "input must be float32"),
        (lambda: linear(x, packed, 4, INT8_BLOCKS, torch.int8, rounding=[1, 0, 0, 200]), "bounds"),
        (lambda: call("_int_mm", x, x.T), "self must be int8 or uint8"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            attempt()
    with pytest.raises(IndexError, match="index 4 is out of range"):
        call("_narrow_rows", packed, torch.tensor([4]), (4, 8), INT8_BLOCKS, torch.float32)
