"""The private operators with packed weights, against PyTorch in float64."""

import itertools
import math

import pytest
import torch
from torch.nn import functional

import aten_mini

pytestmark = pytest.mark.kernel

aten = aten_mini.ops.aten
LOW, HIGH = -0.25, 1.5
ACTIVATIONS = [
    lambda x: x,
    lambda x: x.clamp(LOW, HIGH),
    functional.hardswish,
    functional.hardsigmoid,
    functional.gelu,
    lambda x: functional.gelu(x, approximate="tanh"),
    functional.silu,
    torch.sigmoid,
    torch.tanh,
    lambda x: functional.leaky_relu(x, LOW),
]
CLAMP, GELU = 1, 4
DIRECT, WINOGRAD = 1, (2, 4)  # the sides of the tiles


def random(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape) + len(shape)))


def ours(tensor):
    return None if tensor is None else aten_mini.from_dlpack(tensor)


def wide(tensor):
    return None if tensor is None else tensor.double()


def transposed(tensor):
    return tensor.mT.contiguous().mT


def channels_last(tensor):
    return tensor.contiguous(memory_format=torch.channels_last)


def among_nans(tensor):
    """The same values in the same order, with a margin of NaNs along each dimension."""
    order = sorted(range(tensor.dim()), key=lambda d: -tensor.stride(d))
    padded = functional.pad(tensor.permute(order), [1, 2] * tensor.dim(), value=math.nan)
    return padded[(slice(1, -2),) * tensor.dim()].movedim(list(range(tensor.dim())), order)


def spread(tensor):
    return torch.stack([tensor, tensor * math.nan], -1)[..., 0]


def pack(weight, groups=1, side=DIRECT):
    """The arguments `packed` and `winograd`."""
    packed = aten._pack_convolution(ours(weight), groups)
    return packed, None if side == DIRECT else aten._pack_winograd(packed, weight.shape, side)


def check(set_threads, compute, expected, tolerance=3e-6):
    results = []
    for threads in (1, 2, 3):
        set_threads(threads)
        results.append(torch.from_dlpack(compute()).clone())
    assert all(torch.equal(results[0], other) for other in results)
    bound = tolerance * max(1, expected.abs().max().item()) if expected.numel() else 0
    torch.testing.assert_close(results[0].double(), expected, rtol=0, atol=bound)
    return results[0]


def check_linear(set_threads, x, weight, bias=None, residual=None, activation=0, out=None):
    weight = weight.mul_(1 / math.sqrt(max(1, weight.shape[1])))
    expected = functional.linear(wide(x), wide(weight), wide(bias))
    expected = ACTIVATIONS[activation](expected if residual is None else expected + residual)

    def compute():
        arguments = ours(residual), ours(x), aten._pack_linear(ours(weight)), ours(bias)
        arguments += None, None
        outs = {} if out is None else {"out": ours(out)}
        return aten._packed_linear(*arguments, len(weight), activation, LOW, HIGH, **outs)

    check(set_threads, compute, expected)


def check_convolution(
    set_threads,
    x,
    weight,
    stride=(1, 1),
    padding=(0, 0),
    dilation=(1, 1),
    groups=1,
    algorithm=DIRECT,
    activation=CLAMP,
    residual_layout=channels_last,
):
    filters = len(weight)
    weight.mul_(0.5 / weight.square().mean().sqrt() / math.sqrt(weight[0].numel()))
    bias = random(filters, 1)[:, 0]
    scale, shift = random(filters, 1, 1).cos(), random(filters, 1, 1, 1)[..., 0]
    expected = functional.conv2d(*map(wide, (x, weight, bias)), stride, padding, dilation, groups)
    expected = expected * scale + shift
    residual = residual_layout and residual_layout(random(*expected.shape))
    expected = ACTIVATIONS[activation](expected if residual is None else expected + residual)

    def compute():
        operands = (
            *pack(weight, groups, algorithm),
            *map(ours, (bias, scale.flatten(), shift.flatten())),
        )
        settings = weight.shape, stride, padding, dilation, groups, activation, LOW, HIGH
        return aten._packed_convolution(ours(residual), ours(x), *operands, *settings)

    result = check(set_threads, compute, expected, 3e-6 if algorithm == DIRECT else 2e-5)
    assert result.is_contiguous(memory_format=torch.channels_last)


@pytest.mark.parametrize("rows", [1, 2, 3, 4, 5, 6, 7, 13])
def test_linear_in_every_size_of_tile(set_threads, rows):
    for features in (1, 3, 8, 16, 17, 31, 40, 48, 50, 64, 65, 150):
        x, weight = among_nans(random(rows, 37)), random(features, 37)
        check_linear(set_threads, x, weight, random(features), among_nans(random(rows, features)))


@pytest.mark.parametrize(
    ("m", "n", "k"),
    [
        *((1, 1000, 700), (1, 1, 999), (32, 384, 1536), (2100, 70, 19), (300, 330, 1100)),
        *((1, 5, 0), (4, 5, 0), (0, 5, 3), (4, 0, 3), (9, 20, 1)),
    ],
)
def test_linear_across_blocks(set_threads, m, n, k):
    check_linear(set_threads, random(m, k), random(n, k), random(n), random(m, n), GELU)
    check_linear(set_threads, random(m, k), random(n, k))


@pytest.mark.parametrize("rows", [1, 20])
def test_linear_in_every_layout(set_threads, rows):
    for first, second, third in itertools.product([among_nans, transposed, spread], repeat=3):
        x, weight, bias = first(random(rows, 500)), second(random(70, 500)), spread(random(70))
        out = third(torch.zeros(rows, 70))
        check_linear(set_threads, x, weight, bias, second(random(rows, 70)), CLAMP, out)
    check_linear(set_threads, x, weight, residual=random(70).expand(rows, 70))


def test_linear_leaves_the_gaps_of_its_output(set_threads):
    whole = torch.full((9, 40), 7.0)
    check_linear(set_threads, random(9, 5), random(21, 5), activation=GELU, out=whole[:, 3:24])
    assert (whole[:, :3] == 7).all() and (whole[:, 24:] == 7).all()


@pytest.mark.parametrize("layout", [torch.clone, transposed])
@pytest.mark.parametrize("rows", [1, 20])
def test_linear_may_write_over_its_residual(rows, layout):
    residual = ours(layout(random(rows, 75)))
    packed = aten._pack_linear(ours(random(75, 1500)))
    arguments = residual, ours(random(rows, 1500)), packed, None, None, None, 75, CLAMP, -40.0, 40.0
    expected = aten._packed_linear(*arguments)
    assert aten_mini.equal(aten._packed_linear(*arguments, out=residual), expected)


@pytest.mark.parametrize(("groups", "algorithm"), [(1, 1), (1, 2), (1, 4), (85, 1)])
def test_a_convolution_may_write_over_its_residual(groups, algorithm):
    x, residual = (ours(channels_last(random(2, 85, 9, 10) + shift)) for shift in (0, 1))
    weight = random(85, 85 // groups, 3, 3)
    settings = weight.shape, [1], [1], [1], groups, GELU, 0.0, 0.0
    arguments = residual, x, *pack(weight, groups, algorithm), None, None, None, *settings
    expected = aten._packed_convolution(*arguments)
    assert aten_mini.equal(aten._packed_convolution(*arguments, out=residual), expected)


@pytest.mark.parametrize("activation", range(len(ACTIVATIONS)))
def test_activations(set_threads, activation):
    for rows in (1, 9):
        check_linear(set_threads, 3 * random(rows, 20), random(75, 20), activation=activation)
    x = channels_last(3 * random(1, 21, 7, 9))
    check_convolution(set_threads, x, random(21, 1, 3, 3), groups=21, activation=activation)
    for algorithm in (DIRECT, *WINOGRAD):
        weight = random(19, 21, 3, 3)
        check_convolution(set_threads, x, weight, algorithm=algorithm, activation=activation)


def test_a_clamp_keeps_nan_and_takes_infinite_bounds():
    x = aten_mini.tensor([[math.nan], [-math.inf], [math.inf], [-2.0], [2.0]])
    packed = aten._pack_linear(aten_mini.ones(1, 1))
    settings = None, None, None, 1, CLAMP, 0.0, math.inf
    result = aten._packed_linear(None, x, packed, *settings).flatten().tolist()
    assert math.isnan(result[0]) and result[1:] == [0, math.inf, 0, 2]


LAYOUTS = [torch.clone, channels_last, lambda x: among_nans(channels_last(x)), spread]


@pytest.mark.parametrize(
    ("images", "weight", "stride", "padding", "dilation", "groups"),
    [
        ((2, 70, 13, 11), (90, 70, 1, 1), (1, 1), (0, 0), (1, 1), 1),
        ((2, 70, 13, 11), (90, 70, 1, 1), (2, 3), (1, 2), (1, 1), 1),
        ((3, 300, 7, 7), (130, 300, 3, 3), (1, 1), (1, 1), (1, 1), 1),
        ((1, 40, 61, 53), (20, 40, 3, 2), (2, 1), (3, 0), (2, 3), 1),
        ((2, 3, 90, 75), (33, 3, 7, 7), (2, 2), (3, 3), (1, 1), 1),
        ((1, 3, 9, 9), (5, 3, 3, 3), (1, 2), (5, 4), (1, 1), 1),
        ((2, 3, 32, 48), (70, 3, 16, 16), (16, 16), (0, 0), (1, 1), 1),
        ((2, 1, 1, 3000), (17, 1, 1, 10), (1, 2), (0, 4), (1, 1), 1),
        ((2, 20, 2, 1500), (9, 20, 1, 3), (1, 1), (0, 2), (1, 2), 1),
        ((2, 48, 9, 10), (36, 16, 3, 3), (1, 1), (1, 1), (1, 1), 3),
        ((2, 32, 9, 10), (40, 4, 3, 3), (2, 2), (1, 1), (1, 1), 8),
        ((2, 6, 9, 10), (12, 1, 3, 3), (1, 1), (1, 1), (2, 2), 6),
        ((5, 20, 3, 1), (24, 20, 1, 1), (1, 1), (0, 0), (1, 1), 1),
        ((5, 20, 3, 3), (24, 20, 3, 3), (1, 1), (0, 0), (1, 1), 1),
        ((0, 20, 3, 3), (24, 20, 3, 3), (1, 1), (0, 0), (1, 1), 1),
    ],
)
def test_direct_convolution(set_threads, images, weight, stride, padding, dilation, groups):
    for layout in LAYOUTS:
        x, filters = layout(random(*images)), layout(random(*weight))
        settings = stride, padding, dilation, groups
        check_convolution(set_threads, x, filters, *settings, residual_layout=layout)


@pytest.mark.parametrize("kernel", [(3, 3), (5, 5), (7, 7), (1, 3), (2, 4), (1, 1)])
@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 1), (3, 1), (1, 2)])
def test_depthwise_convolution(set_threads, kernel, stride, dilation):
    shapes = [(2, 37, 19, 14), (1, 2, 13, 300), (1, 32, 13, 13), (1, 19, 30, 15)]
    for shape, layout, padding in zip(
        shapes, LAYOUTS, [(1, 1), (0, 3), (2, 0), (4, 9)], strict=True
    ):
        x, weight = layout(random(*shape)), layout(random(shape[1], 1, *kernel))
        check_convolution(set_threads, x, weight, [stride] * 2, padding, [dilation] * 2, shape[1])


@pytest.mark.parametrize(("size", "groups"), [(2, 3), (4, 5), (8, 27)])
def test_groups_smaller_than_a_vector(set_threads, size, groups):
    settings = [(3, 1), (3, 2), (5, 1), (1, 1)]
    for (kernel, stride), layout in zip(settings, LAYOUTS, strict=True):
        x = layout(random(2, size * groups, 11, 19))
        weight = layout(random(size * groups, size, kernel, kernel))
        check_convolution(set_threads, x, weight, [stride] * 2, (1, 2), groups=groups)


@pytest.mark.parametrize("algorithm", WINOGRAD)
@pytest.mark.parametrize(
    ("images", "filters", "padding"),
    [
        ((1, 64, 56, 56), 64, (1, 1)),
        ((3, 21, 13, 10), 83, (0, 2)),
        ((1, 400, 7, 7), 140, (1, 1)),
        ((2, 16, 1, 1), 1, (1, 4)),
    ],
)
def test_winograd_convolution(set_threads, algorithm, images, filters, padding):
    weight = random(filters, images[1], 3, 3)
    for layout in LAYOUTS:
        x, residual = layout(random(*images)), None if layout is spread else layout
        check_convolution(
            set_threads, x, weight, padding=padding, algorithm=algorithm, residual_layout=residual
        )


@pytest.mark.parametrize("algorithm", WINOGRAD)
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("channels", "filters"), [(16, 5), (75, 83)])
def test_winograd_spreads_infinities_and_nan_no_further_than_their_windows(
    set_threads, algorithm, layout, channels, filters
):
    x, weight = random(2, channels, 37, 38), random(filters, channels, 3, 3) / channels
    weight[random(filters, 9, channels).view_as(weight) > 1] = 0
    values = math.inf, -math.inf, math.nan
    for y in range(0, 37, 5):  # which meets each place in a tile
        for column in range(2, 38, 5):
            x[y % 2, (y + column) % channels, y, column] = values[(y + column) % 3]
    bias, residual = random(filters), channels_last(random(2, filters, 37, 38))
    expected = functional.conv2d(*map(wide, (x, weight, bias)), padding=1) + residual
    packed = pack(weight, 1, algorithm)
    settings = None, None, weight.shape, [1], [1], [1], 1, CLAMP, -1.0, math.inf
    for threads in (1, 2):
        set_threads(threads)
        out = ours(residual.clone())
        aten._packed_convolution(out, ours(layout(x)), *packed, ours(bias), *settings, out=out)
        torch.testing.assert_close(
            torch.from_dlpack(out).double(), expected.clamp(-1), rtol=0, atol=2e-5, equal_nan=True
        )


def convolve_in_tiles(x, weight, side):
    settings = None, None, None, weight.shape, [1], [1], [1], 1, 0, 0.0, 0.0
    return torch.from_dlpack(
        aten._packed_convolution(None, ours(x), *pack(weight, 1, side), *settings)
    )


def holes(channels):
    """Each channel has a hole of its own, and all share one."""
    x = random(1, channels, 26, 27).abs()
    x[..., 13:22, 14:23] = 0
    for channel in range(channels):
        x[0, channel, channel % 7 : channel % 7 + 5, channel % 9 : channel % 9 + 6] = 0
    return x


def spiked(x, height):
    x[0, 3, 2::7, 1::9] = height
    return x


def one_channel_each(filters, channels):
    return random(filters, channels, 3, 3).abs() * torch.eye(filters, channels)[..., None, None]


LOCAL_CASES = {
    "a mask": lambda c: ((holes(c) > 0).float(), torch.ones(21, c, 3, 3)),
    "holes": lambda c: (holes(c), random(21, c, 3, 3)),
    "holes that one filter sees": lambda c: (holes(c), one_channel_each(21, c)),
    "one tap": lambda c: (holes(c), one_channel_each(21, c) * (torch.arange(9) == 1).view(3, 3)),
    "squares": lambda c: (
        (random(1, 1, 26, 27) * 8).exp().repeat(1, c, 1, 1),
        random(21, c, 3, 3).abs(),
    ),
    **{
        f"a pixel of {height}": lambda c, h=height: (spiked(holes(c), h), random(21, c, 3, 3) / 8)
        for height in (1e3, 1e4, 1e6, 1e12, 1e38)
    },
    "subnormal numbers": lambda c: (holes(c) * 1e-42, random(21, c, 3, 3).abs()),
}


@pytest.mark.parametrize("side", WINOGRAD)
@pytest.mark.parametrize("channels", [16, 90])
@pytest.mark.parametrize("case", LOCAL_CASES)
def test_winograds_error_is_that_of_each_outputs_own_window(side, channels, case):
    x, weight = LOCAL_CASES[case](channels)
    result = convolve_in_tiles(x, weight, side).double()
    expected = functional.conv2d(wide(x), wide(weight), padding=1)
    magnitude = functional.conv2d(wide(x).abs(), wide(weight).abs(), padding=1)
    assert (result[magnitude == 0] == 0).all()
    assert (result[expected == magnitude] >= 0).all()
    largest = magnitude.amax(1, keepdim=True)
    assert ((result - expected).abs() <= 1e-4 * largest + 1e-45 * weight[0].numel()).all()


@pytest.mark.parametrize("side", WINOGRAD)
@pytest.mark.parametrize("term", ["bias", "shift", "residual"])
def test_winograd_keeps_the_zeros_that_a_term_makes(side, term):
    x, weight = random(1, 16, 14, 15).sign(), random(21, 16, 3, 3).sign()
    sums = functional.conv2d(x, weight, padding=1)
    bias = shift = residual = scale = None
    if term == "bias":
        bias, expected = ours(torch.full((21,), -4.0)), sums - 4
    elif term == "shift":
        scale, shift = ours(torch.full((21,), 1024.0)), ours(torch.full((21,), -4096.0))
        expected = sums * 1024 - 4096
    else:
        residual, expected = ours(torch.full_like(sums, -4)), sums - 4
    settings = bias, scale, shift, weight.shape, [1], [1], [1], 1, 0, 0.0, 0.0
    result = aten._packed_convolution(residual, ours(x), *pack(weight, 1, side), *settings)
    assert (expected == 0).sum() > 100
    assert torch.equal(torch.from_dlpack(result).sign(), expected.sign())


@pytest.mark.parametrize("side", WINOGRAD)
def test_winograd_stays_local_where_channels_cancel(side):
    half = random(21, 8, 3, 3)
    weight = torch.cat([half, -half], 1)
    x = random(1, 8, 16, 16).repeat(1, 2, 1, 1)
    x[..., 4:12, 5:12] = 0
    assert not convolve_in_tiles(x, weight, side)[..., 5:11, 6:11].any()

    x = random(1, 16, 16, 16)
    expected = functional.conv2d(x, weight, padding=1)
    x[..., 5, 5] = 1e8
    result = convolve_in_tiles(x, weight, side)
    result[..., 4:7, 4:7] = expected[..., 4:7, 4:7]
    torch.testing.assert_close(result, expected, rtol=0, atol=1e-3)


@pytest.mark.parametrize("side", WINOGRAD)
@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 3e38])
def test_winograd_takes_any_weight(side, value):
    x, weight = random(1, 16, 9, 10).clamp(-1, 1), random(40, 16, 3, 3)
    weight[5, 2, 1, 1] = weight[37, 0, 1, 1] = value
    expected = functional.conv2d(x, weight, padding=1)
    result = convolve_in_tiles(x, weight, side)
    torch.testing.assert_close(result, expected, rtol=1e-5, atol=1e-4, equal_nan=True)


@pytest.mark.parametrize("depth", [30, 1500])
@pytest.mark.parametrize("rows", [1, 20])
def test_each_operation_of_an_epilogue_rounds_by_itself(rows, depth):
    x, packed = ours(random(rows, depth)), aten._pack_linear(ours(random(75, depth)))
    bias, scale = ours(random(75) + 3 * 2.0**22), ours(random(75, 1)[:, 0])
    shift, residual = -bias * scale, ours(random(rows, 75) * 1e6)
    product = aten._packed_linear(None, x, packed, None, None, None, 75, 0, 0.0, 0.0)
    expected = (product + bias) * scale + shift + residual
    aten._packed_linear(residual, x, packed, bias, scale, shift, 75, 0, 0.0, 0.0, out=residual)
    assert aten_mini.equal(residual, expected)


@pytest.mark.parametrize("count", [1, 7, 16, 50, 130, 333])
def test_rows_of_a_packed_weight(count):
    weight = random(count, 9)
    packed = aten._pack_linear(ours(weight))
    for index in (torch.arange(count).flip(0), torch.zeros(5, dtype=torch.int32)[::2]):
        rows = aten._packed_rows(packed, ours(index), weight.shape)
        assert torch.equal(torch.from_dlpack(rows), weight[index])
    for bad in (-1, count):
        with pytest.raises(IndexError, match="out of range"):
            aten._packed_rows(packed, aten_mini.tensor([bad]), weight.shape)


@pytest.mark.parametrize("device", ["cpu", "meta"])
def test_shapes_and_refusals(device):
    def zeros(*shape, dtype=aten_mini.float32):
        return aten_mini.zeros(shape, dtype=dtype, device=device)

    packed = aten._pack_linear(zeros(5, 3))
    assert packed.shape == (5 * 3 + 16,)
    result = aten._packed_linear(None, zeros(2, 3), packed, None, None, None, 5, 0, 0.0, 0.0)
    assert result.shape == (2, 5)
    for message, x, bias, residual, features, activation in [
        ("packed must be 36", zeros(2, 4), None, None, 5, 0),
        ("input must have 2", zeros(3), None, None, 5, 0),
        ("dtype float32", zeros(2, 3, dtype=aten_mini.float64), None, None, 5, 0),
        ("bias must have shape", zeros(2, 3), zeros(4), None, 5, 0),
        ("residual must have shape", zeros(2, 3), None, zeros(5), 5, 0),
        ("negative", zeros(2, 3), None, None, -5, 0),
        ("activation must be", zeros(2, 3), None, None, 5, 10),
    ]:
        with pytest.raises(RuntimeError, match=message):
            aten._packed_linear(
                residual, x, packed, bias, None, None, features, activation, 0.0, 0.0
            )

    shape = 4, 16, 3, 3
    packed = aten._pack_convolution(zeros(*shape), 1)
    winograd = aten._pack_winograd(packed, shape, 4)
    assert (packed.shape, winograd.shape) == ((4 * 16 * 9 + 16,), (4 * 16 * 36 + 16,))
    with pytest.raises(RuntimeError, match="side must be 2 or 4"):
        aten._pack_winograd(packed, shape, 3)
    for message, x, weights, stride, groups in [
        ("same settings", zeros(1, 16, 5, 5), (winograd, None), 1, 1),
        ("does not fit", zeros(1, 16, 2, 5), (packed, winograd), 1, 1),
        ("groups must divide", zeros(1, 16, 5, 5), (packed, None), 1, 3),
        ("input must have 16 channels", zeros(1, 17, 5, 5), (packed, None), 1, 1),
        ("needs a 3x3 kernel, a stride", zeros(1, 16, 5, 5), (packed, winograd), 2, 1),
        ("what _pack_winograd makes", zeros(1, 16, 5, 5), (packed, packed), 1, 1),
    ]:
        with pytest.raises(RuntimeError, match=message):
            settings = shape, [stride], [0], [1], groups, 0, 0.0, 0.0
            aten._packed_convolution(None, x, *weights, None, None, None, *settings)
