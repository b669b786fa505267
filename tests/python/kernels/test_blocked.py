"""The blocked kernels on sizes that cross their blocks, which the table's small samples do not."""

import itertools

import pytest
import torch

import aten_mini

pytestmark = pytest.mark.kernel


def random(*shape, dtype=torch.float32):
    generator = torch.Generator().manual_seed(sum(shape))
    return (torch.randn(shape, generator=generator) * (1 if dtype.is_floating_point else 9)).to(
        dtype
    )


def transposed(tensor):
    return tensor.mT.contiguous().mT


def channels_last(tensor):
    return tensor.contiguous(memory_format=torch.channels_last)


def agrees(set_threads, name, *args, tolerance=2e-6, **kwargs):
    """Compares with PyTorch in float64, relative to the largest result, and across threads."""

    def convert(function, values):
        return [function(v) if isinstance(v, torch.Tensor) else v for v in values]

    wide = convert(lambda t: t.double() if t.is_floating_point() else t, args)
    expected = getattr(torch.ops.aten, name)(*wide, **kwargs)
    results = []
    for threads in (1, 3):
        set_threads(threads)
        result = getattr(aten_mini.ops.aten, name)(*convert(aten_mini.from_dlpack, args), **kwargs)
        results.append(
            [torch.from_dlpack(r) for r in (result if isinstance(result, tuple) else [result])]
        )
    expected = expected if isinstance(expected, tuple) else [expected]
    for one, three, wanted in zip(*results, expected, strict=True):
        assert torch.equal(one, three)
        bound = tolerance * wanted.abs().max().item() if wanted.is_floating_point() else 0
        torch.testing.assert_close(one.to(wanted.dtype), wanted, rtol=0, atol=bound)


@pytest.mark.parametrize(
    ("m", "n", "k"),
    [
        (1, 1, 9000),
        (1, 2501, 301),
        (5, 203, 4200),
        (700, 1, 270),
        (1100, 401, 530),
        (13, 7, 1),
        (17, 1101, 300),
        (3, 2100, 90),
        (900, 3, 300),
        (200, 16, 2100),
        (400, 300, 9),
        (131, 97, 300),
        (300, 130, 1100),
        (90, 2050, 70),
    ],
)
def test_products_in_every_transposition(set_threads, m, n, k):
    for left, right in itertools.product([torch.clone, transposed], repeat=2):
        a, b = left(random(m, k)), right(random(k, n))
        agrees(set_threads, "addmm", random(n), a, b, beta=0.5, alpha=-2, tolerance=5e-6)


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float64, 1e-14), (torch.bfloat16, 2**-8), (torch.int32, 0)]
)
def test_batched_products_in_other_dtypes(set_threads, dtype, tolerance):
    a, b = random(3, 110, 300, dtype=dtype), random(3, 300, 205, dtype=dtype)
    agrees(set_threads, "bmm", a, transposed(b), tolerance=tolerance)


@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float16, 2**-10), (torch.int32, 0), (torch.int64, 0)]
)
def test_products_with_few_rows_in_other_dtypes(set_threads, dtype, tolerance):
    for rows, layout in itertools.product([1, 5], [torch.clone, transposed]):
        a, b = random(rows, 1100, dtype=dtype), layout(random(1100, 205, dtype=dtype))
        agrees(set_threads, "mm", a, b, tolerance=tolerance)


def test_a_product_into_a_transposed_output():
    a, b, out = random(50, 70), random(70, 210), torch.empty(210, 50).T
    aten_mini.mm(*map(aten_mini.from_dlpack, (a, b)), out=aten_mini.from_dlpack(out))
    torch.testing.assert_close(out, a @ b, rtol=0, atol=1e-4)


@pytest.mark.parametrize("layout", [torch.clone, channels_last])
@pytest.mark.parametrize(
    ("weight", "stride", "padding", "dilation", "is_transposed", "groups"),
    [
        ((20, 70, 3, 3), 1, 1, 1, False, 1),
        ((20, 35, 3, 2), 2, 3, 2, False, 2),
        ((33, 70, 1, 1), 1, 0, 1, False, 1),
        ((70, 1, 5, 5), 2, 2, 1, False, 70),
        ((140, 1, 3, 3), 1, 4, 3, False, 70),
        ((70, 1, 3, 3), 3, 1, 1, False, 70),
        ((21, 10, 2, 3), 2, 0, 1, False, 7),
        ((3, 70, 3, 3), 1, 1, 1, False, 1),
        ((500, 70, 2, 2), 9, 1, 1, False, 1),
        ((70, 6, 4, 3), 2, 1, 1, True, 2),
        ((70, 1, 2, 3), 3, 4, 2, True, 70),
    ],
)
def test_convolutions(
    set_threads, layout, weight, stride, padding, dilation, is_transposed, groups
):
    bias = random(weight[1] * groups if is_transposed else weight[0])
    settings = [stride] * 2, [padding] * 2, [dilation] * 2, is_transposed, [0, 0], groups
    images = layout(random(2, 70, 61, 53))
    agrees(set_threads, "convolution", images, layout(random(*weight)), bias, *settings)


@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (3, 1), (2, 400)])
def test_a_transposed_convolution_of_long_rows(set_threads, stride, dilation):
    settings = [2, stride], [1, 5], [1, dilation], True, [1, 0], 1
    agrees(set_threads, "convolution", random(2, 5, 3, 900), random(5, 4, 3, 4), None, *settings)


def test_an_infinite_weight_reaches_only_its_own_outputs_of_a_transposed_convolution():
    images, weight = random(1, 2, 4, 5).double(), random(2, 3, 3, 3).double()
    weight[0, 1, 2, 0] = torch.inf
    ours = aten_mini.conv_transpose2d(*map(aten_mini.from_dlpack, (images, weight)), stride=2)
    expected = torch.conv_transpose2d(images, weight, stride=2)
    assert expected.isinf().sum() == 4 * 5
    torch.testing.assert_close(torch.from_dlpack(ours), expected)


def test_a_product_of_16_bit_floats_keeps_its_float32_sums():
    a, b = random(40, 700, dtype=torch.bfloat16), random(700, 90, dtype=torch.bfloat16)
    result = aten_mini.mm(*map(aten_mini.from_dlpack, (a, b)), out_dtype=aten_mini.float32)
    expected = (a.double() @ b.double()).float()
    torch.testing.assert_close(torch.from_dlpack(result), expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize("layout", [torch.clone, channels_last])
@pytest.mark.parametrize(
    ("name", "args"),
    [
        ("max_pool2d_with_indices", ([3, 3], [2, 2], [1, 1], [1, 1], True)),
        ("avg_pool2d", ([3, 2], [1, 2], [1, 0])),
        ("_adaptive_avg_pool2d", ([7, 5],)),
        ("upsample_nearest2d", ([256, 256],)),
        ("upsample_bilinear2d", ([256, 64], False)),
        ("upsample_bicubic2d", ([64, 256], False)),
    ],
)
def test_pooling_and_interpolation(set_threads, layout, name, args):
    agrees(set_threads, name, layout(random(2, 19, 128, 128)), *args)


@pytest.mark.parametrize("mask", [None, "causal", "bool", "float"])
def test_attention(set_threads, mask):
    query, key, value = random(2, 4, 450, 24), random(2, 2, 801, 24), random(2, 2, 801, 17)
    hidden = random(450, 801) > 0
    hidden[:, :400] = hidden[7] = False  # a whole block of keys, and all keys of one query
    masks = {"bool": hidden, "float": random(2, 1, 1, 801)}
    arguments = query, key, value, masks.get(mask), 0.0, mask == "causal"
    agrees(set_threads, "scaled_dot_product_attention", *arguments, enable_gqa=True, tolerance=5e-6)


def attend(*tensors, **options):
    attention = aten_mini.ops.aten.scaled_dot_product_attention
    return torch.from_dlpack(attention(*map(aten_mini.from_dlpack, tensors), **options))


def test_attention_is_laid_out_as_pytorchs():
    split = random(2, 5, 3, 4, 8)[:, :, 0].transpose(1, 2)
    plain = split.contiguous()
    for tensors in [
        (split, plain, plain),
        (plain, split, split),
        (split, split, split, random(5, 5)),
        (split, split, split, random(4, 5, 5)),
        (split, split, split[..., :4]),
        (split, split[:1], split[:1]),
        (split[0], split[0], split[0]),
        (transposed(split), split, split),
    ]:
        expected = torch.nn.functional.scaled_dot_product_attention(*tensors)
        torch.testing.assert_close(attend(*tensors), expected, check_stride=True)


def test_attention_with_a_scale_of_zero_shows_a_nan():
    query, key = random(3, 8), random(20, 8)
    query[1, 0] = torch.nan
    expected = torch.softmax(query @ key.T * 0, -1) @ key
    torch.testing.assert_close(attend(query, key, key, scale=0.0), expected, equal_nan=True)


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize(
    "name",
    ["softmax", "log_softmax", "argmax", "min", "cumsum", "logsumexp", "var", "sort", "topk"],
)
def test_long_lines_along_either_dimension(set_threads, name, dim):
    x = random(37, 5003).movedim(1, dim).contiguous()
    if name == "sort":
        agrees(set_threads, name, x.round(decimals=1), stable=True, dim=dim, descending=True)
    else:
        agrees(
            set_threads,
            name,
            x,
            *{"topk": (9, dim), "logsumexp": ([dim],), "var": ([dim],)}.get(name, (dim,)),
        )


@pytest.mark.parametrize("name", ["softmax", "log_softmax"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.float16])
def test_a_softmax_of_columns_keeps_special_values_to_their_own(name, dtype):
    x = random(2, 70, 43, dtype=dtype)
    x[0, 3, 5], x[0, 0, 6], x[1, 69, 42], x[1, :, 0] = torch.nan, torch.inf, -torch.inf, -torch.inf
    result = getattr(aten_mini, name)(aten_mini.from_dlpack(x), 1)
    expected = getattr(torch, name)(x.double(), 1).to(dtype)
    torch.testing.assert_close(torch.from_dlpack(result), expected, equal_nan=True)


@pytest.mark.parametrize("dim", [0, 1])
def test_16_bit_sums_into_places(set_threads, dim):
    target, source = random(3, 1500, dtype=torch.bfloat16), random(9, 4500, dtype=torch.bfloat16)
    source = source[:, :1500] if dim == 0 else source[:3]
    index = torch.arange(source.size(dim)) % target.size(dim)
    agrees(set_threads, "index_add", target, dim, index, source, tolerance=2**-8)
