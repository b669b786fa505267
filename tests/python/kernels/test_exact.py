"""Kernels that take short cuts to a result which is known to the bit."""

import math

import numpy as np
import pytest
import torch

import aten_mini

pytestmark = pytest.mark.kernel

SIXTEEN_BITS = [torch.float16, torch.bfloat16]


def ours(name, *args, **kwargs):
    args = [aten_mini.from_dlpack(a) if isinstance(a, torch.Tensor) else a for a in args]
    return torch.from_dlpack(getattr(aten_mini.ops.aten, name)(*args, **kwargs))


def assert_equal(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=0, atol=0, equal_nan=True)
    if expected.is_floating_point():
        numbers = ~expected.isnan()
        assert torch.equal(actual[numbers].signbit(), expected[numbers].signbit())


def every_value(dtype):
    return torch.arange(-(2**15), 2**15, dtype=torch.int16).view(dtype)


def shuffled(values):
    return values[torch.randperm(len(values), generator=torch.Generator().manual_seed(0))]


@pytest.mark.parametrize("dtype", SIXTEEN_BITS)
@pytest.mark.parametrize("name", ["add", "mul", "div"])
def test_16_bit_arithmetic_is_float32_rounded_once(name, dtype):
    a = every_value(dtype)
    column = shuffled(a)[:256, None]
    for left, right in [(a, shuffled(a)), (a, a.roll(9)), (a, 1.0039), (a.view(256, 256), column)]:
        wide = right if isinstance(right, float) else right.float()
        assert_equal(ours(name, left, right), getattr(torch, name)(left.float(), wide).to(dtype))


@pytest.mark.parametrize("dtype", SIXTEEN_BITS)
@pytest.mark.parametrize("name", ["abs", "neg"])
def test_the_sign_of_every_16_bit_value(name, dtype):
    a = every_value(dtype)
    assert_equal(ours(name, a), getattr(torch, name)(a.float()).to(dtype))


@pytest.mark.parametrize("dtype", SIXTEEN_BITS)
@pytest.mark.parametrize("length", [31, 32, 33, 63, 100, 16384 + 5, 2 * 16384 + 31])
def test_a_16_bit_update_reaches_each_element_once(dtype, length):
    memory = torch.zeros(2, length + 2, dtype=dtype)
    ours("add_", memory[:, 1:-1], 1)
    assert memory.tolist() == [[0, *[1] * length, 0]] * 2


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_root_is_the_nearest_one(dtype):
    """The hardest are those of numbers beside the square of a midpoint between two floats."""
    random = np.random.default_rng(0)
    limits = np.finfo(dtype)
    exponents = random.integers(limits.minexp // 2 - 12, limits.maxexp // 2 - 1, 50_000)
    roots = np.ldexp(1 + random.random(50_000), np.sort(exponents)).astype(dtype)
    near_one = 1 + np.arange(-4096, 4096, dtype=dtype) * limits.eps / 2
    special = np.array([0, -0.0, np.inf, np.nan, -1, limits.max, limits.smallest_subnormal], dtype)
    squares = roots * np.nextafter(roots, np.inf)
    x = np.concatenate([roots, squares, np.nextafter(squares, 0), near_one, special])
    with np.errstate(invalid="ignore"):
        assert_equal(ours("sqrt", torch.from_numpy(x)), torch.from_numpy(np.sqrt(x)))


@pytest.mark.parametrize(("dtype", "bits"), [(torch.int32, 24), (torch.int64, 53)])
@pytest.mark.parametrize("mode", ["trunc", "floor"])
def test_integer_division_where_floats_run_out_of_bits(dtype, bits, mode):
    limits = torch.iinfo(dtype)
    divisors = [1, 2, 3, 7, 2**12 + 1, 2**bits - 1, 2**bits, 2**bits + 1, limits.max]
    b = torch.tensor([*divisors, *(-d for d in divisors), limits.min], dtype=dtype)[:, None]
    a = (2**bits + torch.arange(-128, 128)).to(dtype)
    a = torch.cat([a, -a])
    assert_equal(ours("div", a, b, rounding_mode=mode), torch.div(a, b, rounding_mode=mode))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("bits", [24, 50, 51, 52, 53, 62])
def test_long_integers_become_the_nearest_floats(dtype, bits):
    large = 2**bits + torch.arange(-128, 128)
    for values in (large, -large, torch.cat([torch.arange(-200, 200), large, large // 3])):
        result = aten_mini.from_dlpack(values).to(getattr(aten_mini, str(dtype).split(".")[1]))
        assert_equal(torch.from_dlpack(result), values.to(dtype))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("name", ["isnan", "isinf", "isfinite", "signbit"])
def test_a_predicate_marks_every_place(name, dtype):
    for special in (math.nan, -math.inf):
        values = torch.ones(77, 77, dtype=dtype).fill_diagonal_(special)
        assert torch.equal(ours(name, values), getattr(torch, name)(values))


@pytest.mark.parametrize("dtype", [torch.uint8, torch.int8, torch.int32, torch.int64])
def test_integer_powers_wrap(dtype):
    base, exponent = torch.arange(-9, 70).to(dtype), torch.arange(-4, 70).to(dtype)[:, None]
    assert_equal(ours("pow", base, exponent), base**exponent)
    assert_equal(ours("pow", base[:, None], exponent.T), base[:, None] ** exponent.T)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.int64])
@pytest.mark.parametrize("length", [8, 31, 32, 63, 64, 65, 200])
@pytest.mark.parametrize("name", ["argmax", "argmin"])
def test_the_first_extreme_is_found_at_every_place(name, length, dtype):
    places = torch.arange(length)
    marks = (places[:, None] == places) | (places[:, None] + 5 == places) | (places == length - 1)
    marked = [1 if name == "argmax" else -1] + [math.nan] * dtype.is_floating_point
    for value in marked:
        assert torch.equal(ours(name, torch.where(marks, value, 0).to(dtype), 1), places)
    if dtype.is_floating_point:
        infinite = torch.where(marks, marked[0] * math.inf, -marked[0] * math.inf).to(dtype)
        assert torch.equal(ours(name, infinite, 1), places)


@pytest.mark.parametrize("value", [1, math.nan])
@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_extreme_of_a_line_that_threads_share(set_threads, threads, value):
    set_threads(threads)
    x = torch.zeros(400_003)
    for place in (400_002, 300_000, 65_536, 65_535, 0):
        x[place] = value
        assert ours("argmax", x).item() == place


@pytest.mark.parametrize("dtype", [torch.uint8, torch.bfloat16, torch.float32, torch.float64])
@pytest.mark.parametrize("channels", [1, 3, 6, 40])
def test_nearest_upsampling_moves_whole_pixels(channels, dtype):
    images = (torch.arange(2 * channels * 8 * 32) % 251).to(dtype).view(2, channels, 8, 32)
    for source in (images, images.contiguous(memory_format=torch.channels_last), images[..., ::2]):
        for size in ([16, 64], [4, 8]):
            expected = torch.ops.aten.upsample_nearest2d(source, size)
            assert_equal(ours("upsample_nearest2d", source, size), expected)


def test_small_products_of_owned_and_of_foreign_memory():
    for m, n, k in [(1, 1, 1), (4, 4, 4), (7, 9, 5), (13, 17, 32), (32, 32, 32), (2, 16, 3)]:
        a, b = torch.arange(m * k).view(m, k) % 7.0, torch.arange(k * n).view(k, n) % 5.0
        owned = aten_mini.tensor(a.numpy()) @ aten_mini.tensor(b.numpy())
        assert_equal(torch.from_dlpack(owned), a @ b)
        assert_equal(ours("mm", a, b), a @ b)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.float16, torch.float32, torch.int64])
@pytest.mark.parametrize("width", [15, 16, 67, 1500])
def test_rows_are_reversed_and_filled_to_their_ends(dtype, width):
    x = (torch.arange(3 * width) % 251).to(dtype).view(3, width)
    for dims in ([1], [0, 1]):
        assert_equal(ours("flip", x, dims), x.flip(dims))
    for value in (0, -0.0, -1, 7):
        actual, expected = x.clone(), x.clone()
        ours("fill_", actual[:, 1:-1], value)
        expected[:, 1:-1] = value
        assert_equal(actual, expected)


@pytest.mark.parametrize("dtype", SIXTEEN_BITS)
@pytest.mark.parametrize("width", [31, 32, 33, 111, 9000])
@pytest.mark.parametrize("name", ["sum", "amax", "amin"])
def test_16_bit_reductions_read_every_element_once(name, width, dtype):
    # Whole numbers add up exactly in float32. A NaN lies just beyond each row.
    values = torch.randint(1, 200, (71, width + 1), generator=torch.Generator().manual_seed(width))
    x = (values * (-1 if name == "amax" else 1) / 64).to(dtype)
    x[:, -1] = math.nan
    for dims in ([0], [1], [0, 1]):
        expected = getattr(torch, name)(x[:, :-1].double(), dims).to(dtype)
        assert_equal(ours(name, x[:, :-1], dims), expected)


@pytest.mark.parametrize("width", [3, 300, 50_000])
@pytest.mark.parametrize(
    "name", ["add", "mul", "maximum", "bitwise_and", "bitwise_xor", "logical_or", "eq", "lt"]
)
def test_any_byte_but_zero_is_true(name, width):
    a = torch.tensor([0, 1, 2, 128, 255], dtype=torch.uint8).repeat(width, 1).T.contiguous()
    for b in (shuffled(a.flatten()).view(a.shape), a[:, :1].flip(0), a[3, 0]):
        actual = ours(name, a.view(torch.bool), b.view(torch.bool))
        assert_equal(actual.view(torch.uint8), getattr(torch, name)(a != 0, b != 0).byte())


@pytest.mark.parametrize("accumulate", [False, True])
def test_equal_indices_keep_their_order_in_a_transposed_tensor(accumulate):
    generator = torch.Generator().manual_seed(0)
    target, values = (torch.randn(n, 40, generator=generator).T for n in (5, 60))
    index = torch.randint(5, (60,), generator=generator)
    expected = target.clone()
    for column, place in enumerate(index):
        expected[:, place] = values[:, column] + (expected[:, place] if accumulate else 0)
    ours("index_put_", target, [None, aten_mini.from_dlpack(index)], values, accumulate)
    assert_equal(target, expected)


@pytest.mark.parametrize("exponent", [False, True])
def test_a_bool_to_the_power_of_a_bool(exponent):
    x = torch.arange(70) % 3 == 0
    torch.testing.assert_close(ours("pow", x, exponent), x.pow(exponent))
