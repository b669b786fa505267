"""torchvision's operators, against their definitions written out in plain PyTorch."""

import itertools
import math

import pytest
import torch
from optable.tensors import from_torch, to_torch
from torch.nn import functional as F

import aten_mini

vision = aten_mini.ops.torchvision
for_dtypes = pytest.mark.parametrize("dtype", [torch.float32, torch.float64])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def call(operator, *arguments, device="cpu"):
    return operator(*(from_torch(a, device) if torch.is_tensor(a) else a for a in arguments))


def boxes(count, extent, dtype):
    """Some reach beyond the extent."""
    corners = torch.rand(count, 2, dtype=dtype) * 1.2 * extent - 0.1 * extent
    return torch.cat([corners, corners + torch.rand(count, 2, dtype=dtype) * extent / 2], 1)


def regions(dtype):
    edges = [[1, -50, -50, 90, 70], [0, 3, 3, 3, 3], [1, 9, 8, 2, 1], [0, 70, 70, 80, 80]]
    drawn = torch.cat([torch.arange(6)[:, None] % 2, boxes(6, 20, dtype)], 1)
    return torch.cat([drawn, torch.tensor(edges, dtype=dtype)])


def suppress(dets, scores, threshold):
    areas = (dets[:, 2:] - dets[:, :2]).prod(1)
    kept = []
    for i in scores.sort(descending=True, stable=True).indices.tolist():
        sides = dets[kept, 2:].minimum(dets[i, 2:]) - dets[kept, :2].maximum(dets[i, :2])
        shared = sides.clamp(min=0).prod(1)
        if not (shared / (areas[kept] + areas[i] - shared) > threshold).any():
            kept.append(i)
    return kept


@for_dtypes
@pytest.mark.parametrize("count", [0, 1, 300])
@pytest.mark.parametrize("threshold", [-1, 0, 0.25, 0.5, 1])
def test_nms(count, threshold, dtype):
    dets, scores = boxes(count, 100, dtype), torch.randint(50, (count,)).to(dtype)
    scores[7::50], dets[3::40, 2] = math.nan, dets[3::40, 0]
    assert call(vision.nms, dets, scores, threshold).tolist() == suppress(dets, scores, threshold)


def sampled(image, y, x, padding):
    """[channel, *points]: bilinear, at positions in pixels."""
    height, width = image.shape[1:]
    grid = torch.stack([(2 * x + 1) / width - 1, (2 * y + 1) / height - 1], -1)
    return F.grid_sample(image[None], grid[None], "bilinear", padding, False)[0]


def align(images, region, scale, bins, ratio, aligned):
    axes, counts = [], []
    for low, high, count in zip(region[1:3].flip(0), region[3:].flip(0), bins, strict=True):
        start, length = low * scale - aligned / 2, (high - low) * scale
        length = length if aligned else max(length, 1)
        counts.append(ratio if ratio > 0 else max(math.ceil(length / count), 0))
        steps = torch.arange(count * counts[-1], dtype=images.dtype) + 0.5
        axes.append(start + steps * length / max(len(steps), 1))
    if 0 in counts:
        return images.new_zeros(images.size(1), *bins)
    y, x = torch.meshgrid(*axes, indexing="ij")
    is_near = (y >= -1) & (y <= images.size(2)) & (x >= -1) & (x <= images.size(3))
    return F.avg_pool2d(sampled(images[int(region[0])], y, x, "border") * is_near, counts)


@for_dtypes
@pytest.mark.parametrize("ratio", [-1, 2])
@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("channels", [3, 20])
def test_roi_align(channels, aligned, ratio, dtype):
    images, rois = torch.randn(2, channels, 9, 11, dtype=dtype), regions(dtype)
    expected = torch.stack([align(images, roi, 0.5, (3, 4), ratio, aligned) for roi in rois])
    for given in (images, images.contiguous(memory_format=torch.channels_last)):
        actual = call(vision.roi_align, given, rois, 0.5, 3, 4, ratio, aligned)
        torch.testing.assert_close(to_torch(actual), expected)


@for_dtypes
def test_roi_pool(dtype):
    images, rois = torch.randn(2, 5, 9, 11, dtype=dtype), regions(dtype)
    values, places = map(to_torch, call(vision.roi_pool, images, rois, 0.5, 2, 4))
    assert places.dtype is torch.int32

    def span(low, high, index, count):
        low, high = (int(math.copysign(abs(n) * 0.5 + 0.5, n)) for n in (low, high))
        step = max(high - low + 1, 1) / count
        return slice(
            max(low + math.floor(index * step), 0), max(low + math.ceil((index + 1) * step), 0)
        )

    for (i, (image, x1, y1, x2, y2)), row, column in itertools.product(
        enumerate(rois.tolist()), range(2), range(4)
    ):
        inside = (
            torch.arange(99).view(9, 11)[span(y1, y2, row, 2), span(x1, x2, column, 4)].flatten()
        )
        expected = [[0] * 5, [-1] * 5]
        if len(inside) > 0:
            largest = images[int(image)].flatten(1)[:, inside].max(1)
            expected = [largest.values.tolist(), inside[largest.indices].tolist()]
        assert [result[i, :, row, column].tolist() for result in (values, places)] == expected


def deform(images, weight, offset, mask, bias, stride, padding, dilation, groups):
    taps = list(itertools.product(*map(range, weight.shape[2:])))
    offset, mask = offset.unflatten(1, (-1, len(taps), 2)), mask.unflatten(1, (-1, len(taps)))
    starts = [
        torch.arange(n) * s - p for n, s, p in zip(mask.shape[3:], stride, padding, strict=True)
    ]
    y, x = torch.meshgrid(*starts, indexing="ij")
    total = bias[:, None, None]
    for tap, (i, j) in enumerate(taps):
        parts = [
            sampled(part, y + i * dilation[0] + dy, x + j * dilation[1] + dx, "zeros") * scale
            for n, image in enumerate(images)
            for part, (dy, dx), scale in zip(
                image.chunk(mask.size(1)), offset[n, :, tap], mask[n, :, tap], strict=True
            )
        ]
        pixels = torch.cat(parts).unflatten(0, (len(images), -1))
        total = total + F.conv2d(pixels, weight[:, :, i, j, None, None], groups=groups)
    return total


def deformation(groups, offset_groups, dtype):
    shapes = [
        (2, 12, 29, 23),
        (6, 12 // groups, 3, 2),
        (2, 12 * offset_groups, 15, 21),
        (2, 6 * offset_groups, 15, 21),
        (6,),
    ]
    return [torch.randn(shape, dtype=dtype) for shape in shapes]


@pytest.mark.parametrize("use_mask", [False, True])
@pytest.mark.parametrize(("groups", "offset_groups"), [(1, 1), (2, 3)])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.bfloat16])
def test_deform_conv2d(dtype, groups, offset_groups, use_mask):
    tensors = deformation(groups, offset_groups, dtype)
    actual = call(vision.deform_conv2d, *tensors, 2, 1, 1, 0, 1, 2, groups, offset_groups, use_mask)
    tensors[3] = tensors[3] if use_mask else torch.ones_like(tensors[3])
    expected = deform(*(t.double() for t in tensors), (2, 1), (1, 0), (1, 2), groups)
    bound = {torch.float32: 1e-5, torch.float64: 1e-13, torch.bfloat16: 2**-8}[dtype]
    assert (to_torch(actual) - expected).abs().max() <= bound * expected.abs().max()


def test_meta_knows_every_shape_but_that_of_nms():
    images, rois = torch.randn(2, 5, 9, 11), regions(torch.float32)
    assert call(vision.roi_align, images, rois, 1, 3, 4, 0, True, device="meta").shape == (
        10,
        5,
        3,
        4,
    )
    assert call(vision.roi_pool, images, rois, 1, 3, 4, device="meta")[1].dtype is aten_mini.int32
    arguments = *deformation(1, 1, torch.float32), 2, 1, 1, 0, 1, 2, 1, 1, True
    assert call(vision.deform_conv2d, *arguments, device="meta").shape == (2, 6, 15, 21)
    with pytest.raises(NotImplementedError, match="depends on values"):
        call(vision.nms, rois[:, 1:], rois[:, 0], 0.5, device="meta")


@pytest.mark.parametrize("value", [math.nan, math.inf, -1e30, 1e30])
@pytest.mark.parametrize("column", range(5))
def test_a_wild_region_is_refused_or_reads_only_the_image(column, value):
    images, rois = torch.ones(1, 2, 9, 11), torch.tensor([[0.0, 1, 1, 5, 5]])
    rois[0, column] = value
    for operator, *rest in [
        (vision.roi_align, 0, True),
        (vision.roi_align, 2, False),
        (vision.roi_pool,),
    ]:
        if column == 0:
            with pytest.raises(IndexError, match="out of range for a batch of 1"):
                call(operator, images, rois, 1, 3, 3, *rest)
        else:
            result = call(operator, images, rois, 1, 3, 3, *rest)[0]
            assert ((result >= 0) & (result <= 1.0001)).all()


def test_wrong_shapes_are_refused():
    images, rois = torch.ones(1, 2, 9, 11), torch.ones(3, 4)
    with pytest.raises(RuntimeError, match=r"rois must have shape \[3, 5\]"):
        call(vision.roi_align, images, rois, 1, 3, 3, 0, True)
    with pytest.raises(RuntimeError, match=r"scores must have shape \[3\]"):
        call(vision.nms, rois, torch.ones(2), 0.5)
    with pytest.raises(RuntimeError, match="offset must have shape"):
        call(vision.deform_conv2d, *deformation(1, 1, torch.float32), 1, 1, 1, 0, 1, 2, 1, 1, True)
