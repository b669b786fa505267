"""Pooling, resampling, detection and their like on CUDA, in cases that the sample table lacks."""

import math

import pytest
import torch
from optable.tensors import assert_normwise, assert_values, from_torch, to_torch

import aten_mini as am

pytestmark = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA device")

aten, vision = am.ops.aten, am.ops.torchvision
for_dtypes = pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
for_complex = pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128])


@pytest.fixture(autouse=True)
def seeded_with_exact_blocks():
    """So that a sanitizer sees an access past a tensor's end."""
    torch.manual_seed(0)
    am.cuda.set_caching(False)
    yield
    am.cuda.set_caching(True)


def results_on(device, operator, *arguments):
    results = operator(*(from_torch(a, device) if torch.is_tensor(a) else a for a in arguments))
    results = [results] if isinstance(results, am.Tensor) else results
    assert all(result.device.type == device for result in results)
    return [to_torch(result) for result in results]


def agree(operator, *arguments, compare=assert_values):
    actual, expected = (results_on(device, operator, *arguments) for device in ("cuda", "cpu"))
    for mine, wanted in zip(actual, expected, strict=True):
        compare(mine, wanted)


def both_layouts(images):
    return images, images.contiguous(memory_format=torch.channels_last)


def boxes(count, extent):
    corners = torch.rand(count, 2) * 1.2 * extent - 0.1 * extent
    return torch.cat([corners, corners + torch.rand(count, 2) * extent / 2], 1)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.float16])
@pytest.mark.parametrize("count", [0, 1, 256, 600])
@pytest.mark.parametrize("threshold", [-1, 0.25, 0.5, 1])
def test_nms(count, threshold, dtype):
    dets, scores = boxes(count, 100).to(dtype), torch.randint(50, (count,)).to(dtype)
    scores[7::50], dets[3::40, 2], dets[5::90, 1] = math.nan, dets[3::40, 0], math.nan
    agree(vision.nms, dets.T.contiguous().T, scores, threshold)


@for_dtypes
def test_regions(dtype):
    edges = [[1, -50, -50, 90, 70], [0, 3, 3, 3, 3], [1, 9, 8, 2, 1], [0, 70, 70, 80, 80]]
    wild = [[0, value, 1, 5, 5] for value in (math.nan, math.inf, -1e30)] + [[1, 1, 1, 5, 1e30]]
    drawn = torch.cat([torch.arange(6)[:, None] % 2, boxes(6, 20)], 1)
    rois = torch.cat([drawn, torch.tensor(edges + wild)]).to(dtype)
    for images in both_layouts(torch.randn(2, 5, 9, 11).to(dtype)):
        agree(vision.roi_pool, images, rois, 0.5, 2, 4)
        agree(vision.roi_pool, images, rois[:0], 0.5, 2, 4)
        for ratio, aligned in [(-1, False), (-1, True), (2, False), (3, True)]:
            agree(vision.roi_align, images, rois, 0.5, 3, 4, ratio, aligned)


@pytest.mark.parametrize("image", [-1, 1, math.nan, 1e30])
def test_a_region_of_no_image_is_reported(image):
    images, rois = torch.ones(1, 2, 9, 11), torch.tensor([[image, 1.0, 1, 5, 5]])
    for operator, *rest in [(vision.roi_align, 0, True), (vision.roi_pool,)]:
        with pytest.raises(RuntimeError, match="index is out of range"):
            results_on("cuda", operator, images, rois, 1, 3, 3, *rest)


@for_dtypes
@pytest.mark.parametrize(
    ("filters", "groups", "offset_groups", "use_mask"), [(70, 1, 1, False), (6, 2, 3, True)]
)
def test_deform_conv2d(filters, groups, offset_groups, use_mask, dtype):
    taps = 6 * offset_groups
    shapes = (2, 6, 15, 11), (filters, 6 // groups, 3, 2), (2, 2 * taps, 8, 9), (2, taps, 8, 9)
    images, weight, offset, mask = (torch.randn(shape).to(dtype) for shape in shapes)
    offset[0, 0, 0, :3] = torch.tensor([math.nan, math.inf, -1e30])
    tensors = both_layouts(images)[use_mask], weight, offset, mask, torch.randn(filters).to(dtype)
    numbers = 2, 1, 1, 0, 1, 2, groups, offset_groups, use_mask
    agree(vision.deform_conv2d, *tensors, *numbers, compare=assert_normwise)


def test_inputs_on_two_devices_are_refused():
    here, there = am.ones(3, 4, device="cuda"), am.ones(3)
    with pytest.raises(RuntimeError, match="must be on one device"):
        vision.nms(here, there, 0.5)
    with pytest.raises(RuntimeError, match="must be on cuda"):
        vision.roi_pool(here.view(1, 1, 3, 4), am.zeros(1, 5), 1, 2, 2)


@pytest.mark.parametrize("size", [(1, 1), (2, 3)])
@pytest.mark.parametrize("shape", [(2, 3, 70, 90), (1, 2, 3, 3000), (1, 2, 3000, 3)])
def test_teams_share_large_windows(shape, size):
    for images in both_layouts(torch.rand(shape)):
        agree(aten._adaptive_avg_pool2d, images, size, compare=assert_normwise)


def test_teams_share_padded_windows_of_integers():
    volumes = torch.randint(-99, 99, (1, 2, 3, 30, 41))
    for counts_padding in (False, True):
        agree(aten.avg_pool3d, volumes, (2, 17, 20), (1, 9, 8), (1, 5, 7), True, counts_padding)


def test_maxima_keep_their_positions_among_nans_and_ties():
    images = torch.tensor([math.nan, -math.inf, -math.inf, -math.inf, 0, 0, 1])
    images = images[torch.randint(7, (2, 3, 20, 21))]
    agree(aten.max_pool2d_with_indices, images, (2, 2), (1, 2), (1, 1), (3, 1), True)
    agree(aten.adaptive_max_pool2d, images, (13, 30))
    samples = torch.tensor([math.nan, 1e30, -3, 7, 0.3, 0.9]).repeat(2).view(2, 3, 2)
    agree(aten.fractional_max_pool2d, images, (3, 2), (9, 14), samples)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.float32])
@pytest.mark.parametrize("size", [(7, 300), (2, 1)])
def test_interpolation_with_long_tables_and_filters(size, dtype):
    images = torch.randint(256, (1, 2, 5, 410)).to(dtype)
    for name in ("bilinear2d", "bicubic2d"):
        for operator in (f"upsample_{name}", f"_upsample_{name}_aa"):
            agree(getattr(aten, operator), images, size, False, compare=assert_normwise)


@pytest.mark.parametrize("interpolation", range(3))
@pytest.mark.parametrize("padding", range(3))
def test_a_wild_grid_reads_only_the_image(interpolation, padding):
    wild = torch.tensor([math.nan, math.inf, -math.inf, 1e30, -1e30, 3e9, 0.3, -1, 1])
    grid = torch.cartesian_prod(wild, wild).view(1, 9, 9, 2)
    for shape in [(1, 2, 4, 5), (1, 2, 1, 1)]:
        for aligns in (False, True):
            agree(aten.grid_sampler_2d, torch.randn(shape), grid, interpolation, padding, aligns)


@pytest.mark.parametrize("p", [0, 1, 1.5, 2, math.inf])
def test_distances_over_several_tiles(p):
    left, right = torch.randn(2, 1, 19, 35), torch.randn(3, 33, 35)
    agree(aten._cdist_forward, left, right, p, 2, compare=assert_normwise)
    agree(aten._pdist_forward, right[0], p, compare=assert_normwise)


@pytest.mark.parametrize("operator", [am.tril_indices, am.triu_indices])
def test_triangle_positions(operator):
    vast = (2**62, 3, 1) if operator is am.triu_indices else (3, 2**62, 1)
    sizes = [(r, c, k) for r, c in [(0, 3), (4, 7), (7, 4), (30, 25)] for k in range(-8, 9)]
    for size in [*sizes, vast, (3, 4, 2**63 - 1), (3, 4, -(2**63))]:
        assert operator(*size, device="cuda").tolist() == operator(*size).tolist()


@pytest.mark.parametrize("with_replacement", [False, True])
@pytest.mark.parametrize(("count", "length"), [(300, 1), (30, 2), (8, 5), (3, 20), (1, 1)])
def test_combinations(count, length, with_replacement):
    agree(am.combinations, torch.arange(count), length, with_replacement)


def test_frames_that_add_up_to_no_divisor_are_reported():
    agree(aten._overlap_add, torch.rand(2, 30, 16) + 1, 5, 3, 150, True)
    with pytest.raises(RuntimeError, match="a value that its operator refuses"):
        results_on("cuda", aten._overlap_add, torch.ones(3, 4), 5, 0, 14, True)


@for_complex
def test_complex_tensors_are_moved(dtype):
    values = torch.randn(2, 3, 9, 10, dtype=dtype)
    agree(lambda z: z.transpose(1, 3)[:, ::2].contiguous(), values)
    agree(lambda z: z[:, :, ::2, 1], values)
    agree(lambda z: am.empty_like(z).copy_(z[0, 0, 0].cpu()), values)
    agree(lambda z: z.new_empty(3, 2).copy_(z[0, 0, 0, 0].cpu()), values)
    agree(lambda z: z.fill_(z[1, 1, 1, 1]), values)
    agree(lambda z: (z.mT.conj(), z.tril(1), z.mT.triu(-2)), values)
    agree(aten.im2col, values, (2, 3), (1, 1), (1, 1), (2, 2))
    agree(aten._overlap_add, values, 4, 1, 40, False)


@for_complex
def test_complex_tensors_are_made(dtype):
    first, second = torch.randn(2, 20, 30, dtype=dtype.to_real())
    for operator in (am.complex, am.polar):
        agree(operator, first.T, second[:, 0], compare=assert_normwise)
    agree(lambda x: am.complex(x, x[0, 0].cpu()), first)


@pytest.mark.parametrize(
    "operator",
    [
        lambda z: z * z,
        lambda z: z.sum(),
        lambda z: z.abs(),
        lambda z: z @ z,
        lambda z: z.fill_(1),
        lambda z: z.to(am.complex128),
        lambda z: z.copy_(z.real.clone()),
    ],
)
def test_arithmetic_on_complex_tensors_is_refused(operator):
    with pytest.raises(NotImplementedError, match="complex"):
        results_on("cuda", operator, torch.ones(2, 2, dtype=torch.complex64))
