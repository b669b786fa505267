"""Scans, sorts and indexing on CUDA, where the sample table does not reach: the lengths at which a
line is cut among teams, blocks and passes, NaN and ties across those cuts, and bad values."""

import math

import pytest
import torch

import aten_mini as am

pytestmark = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA device")

# Around a thread's share, a warp's, a block's round, a tile of the sort, and a line in parts.
LENGTHS = [1, 4, 5, 128, 129, 1024, 1025, 2048, 2049, 4096, 4097, 10_241]
# Lines side by side, whole and in parts, and too few of them to be read across.
COLUMNS = [(15, 33), (300, 33), (5000, 3)]


@pytest.fixture(autouse=True, scope="module")
def exact_blocks():
    """So that a sanitizer sees an access past a tensor's end."""
    am.cuda.set_caching(False)
    yield
    am.cuda.set_caching(True)


def integers(low, high, *shape, dtype=torch.int64):
    generator = torch.Generator().manual_seed(high + math.prod(shape))
    return am.from_dlpack(torch.randint(low, high, shape, generator=generator).to(dtype))


def with_specials(*shape, dtype=torch.float32):
    """Many ties, and a few NaN, infinities and negative zeros."""
    table = torch.tensor([math.nan, math.inf, -math.inf, -0.0, *range(-400, 400)], dtype=dtype)
    return am.from_dlpack(table)[integers(0, len(table), *shape)]


def results_on(device, function, arguments):
    am.manual_seed(3)
    results = function(*(a.to(device) if isinstance(a, am.Tensor) else a for a in arguments))
    results = [results] if isinstance(results, am.Tensor) else results
    assert all(result.device.type == device for result in results)
    return [torch.from_dlpack(result.cpu()) for result in results]


def assert_same(function, *arguments, rtol=0.0):
    actual, expected = (results_on(device, function, arguments) for device in ("cuda", "cpu"))
    torch.testing.assert_close(actual, expected, rtol=rtol, atol=0, equal_nan=True)


def along_lines(test):
    shapes = [((2, length), 1) for length in LENGTHS] + [(shape, 0) for shape in COLUMNS]
    return pytest.mark.parametrize(("shape", "dim"), shapes, ids=str)(test)


@along_lines
def test_running_results(shape, dim):
    assert_same(am.cumsum, integers(-9, 9, *shape), dim)
    assert_same(lambda x: x.clone().cumsum_(dim), integers(-9, 9, *shape, dtype=torch.float32))
    assert_same(am.cumprod, integers(-9, 9, *shape) * 2 + 1, dim)
    assert_same(am.cummax, with_specials(*shape), dim)
    assert_same(am.cummin, integers(0, 50, *shape, dtype=torch.uint8), dim)
    assert_same(am.logcumsumexp, with_specials(*shape), dim, rtol=1e-6)


@along_lines
def test_reductions(shape, dim):
    ties = integers(-50, 50, *shape, dtype=torch.float64)
    for function in (am.max, am.min):
        assert_same(function, ties, dim)
        assert_same(function, with_specials(*shape), dim)
    assert_same(am.var, ties + 1e9, dim, rtol=1e-12)
    assert_same(am.logsumexp, ties + 1000, dim, rtol=1e-12)
    assert_same(am.mode, ties, dim)


@along_lines
def test_sorts_are_stable(shape, dim):
    values = with_specials(*shape)
    assert_same(lambda x: am.sort(x, dim=dim, stable=True), values)
    assert_same(lambda x: am.sort(x, dim=dim, stable=True, descending=True), values.double())
    assert_same(am.topk, values, min(3, shape[dim]), dim)
    assert_same(am.topk, values, shape[dim] * 2 // 3, dim, False)


@pytest.mark.parametrize("dtype", [torch.int8, torch.int32, torch.int64])
def test_the_ends_of_an_integer_dtype_are_ordinary_values(dtype):
    ends = torch.tensor([torch.iinfo(dtype).min, torch.iinfo(dtype).max], dtype=dtype)
    values = am.from_dlpack(ends)[integers(0, 2, 40, 3)]
    for function in (am.max, am.min, am.cummax, am.cummin, am.median, am.sort):
        assert_same(function, values, 1)
    assert_same(am.topk, values, 3, 1)


@pytest.mark.parametrize("places", [1, 7, 3000])
@pytest.mark.parametrize("width", [1, 33])
def test_updates_that_meet_in_one_place(places, width):
    count = 9000 if width == 1 else 300
    target = integers(-9, 9, places, width, dtype=torch.float32)
    index = integers(0, places, count)
    source = integers(-9, 9, count, width, dtype=torch.float32)
    assert_same(am.index_add, target, 0, index, source)
    assert_same(am.index_reduce, target.long(), 0, index, source.long(), "mean")
    assert_same(
        lambda *tensors: am.scatter_reduce(*tensors, "amin", include_self=False),
        *(target, 0, integers(0, places, count, width), with_specials(count, width)),
    )


def test_a_repeated_index_writes_one_of_its_values():
    rows = am.arange(1, 601, device="cuda").view(600, 1).expand(600, 8).contiguous()
    index = am.arange(600, device="cuda") % 3
    written = rows.new_zeros(3, 8).index_copy_(0, index, rows * (1 + 2**32))
    assert ((written >> 32) == (written & 0xFFFFFFFF)).all().item()
    assert (((written >> 32) - 1) % 3).tolist() == [[row] * 8 for row in range(3)]


@pytest.mark.parametrize("dtype", [torch.uint8, torch.float16, torch.float64])
def test_rows_move_at_every_alignment(dtype):
    table = integers(0, 100, 5, 48, dtype=dtype)
    index = am.tensor([4, 0, 2])
    for start, end in [(0, 48), (0, 6), (1, 17), (2, 18), (4, 36), (8, 24)]:
        assert_same(lambda t, i, a, b: t[:, a:b].index_select(0, i), table, index, start, end)
        assert_same(
            lambda t, i, a, b: t.clone()[:, a:b].index_copy_(0, i, t[:3, : b - a]),
            *(table, index, start, end),
        )


@pytest.mark.parametrize("count", [2, 4, 5, 9])
def test_many_indexed_dimensions(count):
    values = integers(0, 1000, 3, *[2] * count)
    indices = [integers(-2, 2, 20 + i)[:20] for i in range(count)]
    assert_same(lambda x, *i: x[(slice(None), *i)], values, *indices)
    assert_same(lambda x, *i: x[0].index_put(i, x.new_ones(20), accumulate=True), values, *indices)


@pytest.mark.parametrize(
    "key",
    [
        [0, 2],
        (slice(None), [1, -1]),
        ([0, 2], None, [1, 3]),
        (1, [0, 3]),
        (..., am.tensor([3, 0])),
        am.tensor(1),
        (am.tensor(1), [0, 2]),
        am.tensor([True, False, True]),
        [True, False, True],
        True,
        (False, [1]),
    ],
    ids=repr,
)
def test_python_indexes_with_what_is_on_the_cpu(key):
    def assigned(x, value):
        x = x.clone()
        x[key] = value
        return x

    values = integers(0, 100, 3, 4, dtype=torch.float32)
    assert_same(lambda x: x[key], values)
    assert_same(assigned, values, -1.5)
    assert_same(lambda x: assigned(x, am.tensor(2.0)), values)
    assert_same(lambda x: assigned(x, -x[key]), values)


@pytest.mark.parametrize("length", [1025, 10_241])
def test_compactions(length):
    values = integers(0, 300, length)
    mask = values < 100
    assert_same(am.nonzero, mask.view(1, length, 1))
    assert_same(lambda x, m: x[m], values, mask)
    assert_same(am.masked_select, values, mask)
    assert_same(am.masked_scatter, values, mask, -values)
    assert_same(am.repeat_interleave, values % 3)
    assert_same(am.bincount, values, values.float())
    assert_same(lambda x: am.unique(x, True, True, True), with_specials(length))
    for dim in (0, 1):
        rows = integers(0, 4, 3, length)[[2, 0, 2, 1, 0]]
        assert_same(am.unique, rows, True, True, True, dim)


@pytest.mark.parametrize("mode", [0, 1, 2])
@pytest.mark.parametrize(("count", "width"), [(5000, 2), (200, 33), (9, 0)])
def test_bags_of_very_different_sizes(mode, count, width):
    weight = integers(-9, 9, 20, width, dtype=torch.float64)
    if mode == 2:
        weight[3] = math.nan
    offsets = am.tensor([0, 0, 1, 3, count - 4, count - 4, count - 1])
    indices = integers(0, 20, count)
    indices[1] = 3
    for ends_itself in (False, True):
        arguments = weight, indices, offsets, False, mode, False, None, ends_itself, 7
        assert_same(am.embedding_bag, *arguments)


@pytest.mark.parametrize("length", [2, 2049, 10_241])
def test_random_choices_are_those_of_the_cpu(length):
    chances = integers(0, 3, 2, length, dtype=torch.float32)
    chances[:, 1] = 1
    assert_same(lambda x: am.randperm(length, device=x.device), chances)
    assert_same(am.multinomial, chances, 500, True)
    assert_same(am.multinomial, chances, min(length, 128))


def test_many_draws_without_replacement_follow_the_chances():
    am.manual_seed(0)
    rows = 400
    chances = am.tensor([0.0, 127.0] + [1.0] * 127, device="cuda").expand(rows, 129)
    chosen = am.multinomial(chances, 129)
    assert (chosen.sort().values == am.arange(129, device="cuda")).all().item()
    assert (chosen[:, -1] == 0).all().item()
    deviation = math.sqrt(rows) / 2
    assert abs((chosen[:, 0] == 1).sum().item() - rows / 2) < 4 * deviation


def on_gpu(*values):
    return am.tensor(values, device="cuda")


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x[on_gpu(0, -5)],
        lambda x: x.index_select(0, on_gpu(-1)),
        lambda x: x.new_empty(4, 0).index_select(0, on_gpu(4)),
        lambda x: x.view(1, 1, 1, 1, 4)[(on_gpu(1), *[on_gpu(0)] * 4)],
        lambda x: x.index_copy_(0, on_gpu(1 << 62), on_gpu(1.0)),
        lambda x: x.index_add_(0, on_gpu(4, 0), on_gpu(1.0, 2.0)),
        lambda x: x.masked_scatter(x > 0, on_gpu(1.0)),
        lambda x: am.repeat_interleave(on_gpu(3, -1), output_size=2),
        lambda x: am.repeat_interleave(on_gpu(1, 1), output_size=3),
        lambda x: am.searchsorted(x, x, sorter=on_gpu(0, 1, 2, 4)),
        lambda x: am.embedding_bag(x.view(2, 2), on_gpu(0, 2), on_gpu(0)),
        lambda x: am.embedding_bag(x.view(2, 2), on_gpu(0, 1), on_gpu(0, 9, 1)),
        lambda x: am.quantile(x, on_gpu(1.5)),
        lambda x: am.histc(x / 0),
        lambda x: am.multinomial(x - 2, 1),
        lambda x: am.multinomial(x * 0, 3),
        lambda x: am.multinomial(x * math.nan, 3),
        lambda x: am.multinomial(x.new_full((200,), math.inf), 200),
    ],
)
def test_a_bad_value_is_reported_later(call):
    with pytest.raises(RuntimeError, match=r"out of range|refuses"):
        call(on_gpu(1.0, 2.0, 3.0, 4.0)), am.cuda.synchronize()
    am.cuda.synchronize()


@pytest.mark.parametrize(
    "call",
    [
        lambda a, b: a.index_select(0, b),
        lambda a, b: a.scatter_add(0, b, a),
        lambda a, b: a.masked_select(b > 0),
        lambda a, b: a.masked_scatter(b > 0, a),
        am.bincount,
        am.searchsorted,
        am.isin,
    ],
)
def test_mixed_devices_are_refused(call):
    for arguments in [(on_gpu(0, 1), am.tensor([0, 1])), (am.tensor([0, 1]), on_gpu(0, 1))]:
        with pytest.raises(RuntimeError, match="must be on"):
            call(*arguments)


def test_a_number_on_the_cpu_may_be_looked_up():
    assert_same(lambda x: am.isin(am.tensor(2), x), am.tensor([1, 2]))
    assert_same(lambda x: am.isin(x, am.tensor(2)), am.tensor([1, 2]))
    assert_same(lambda x: am.searchsorted(x, am.tensor(1.5)), am.tensor([1, 2]))
