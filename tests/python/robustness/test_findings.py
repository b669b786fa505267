"""What the generators have found. Some of it shows only under the sanitizers."""

import pytest

import aten_mini as am
from aten_mini.nn import functional as F


@pytest.mark.parametrize(
    ("shape", "function"),
    [
        ((1, 3), lambda x: x.cumsum(0)),
        ((0, 3), lambda x: x.logsumexp(0)),
        ((1, 2, 1), lambda x: F.interpolate(x, size=2)),
        ((1, 5), lambda x: am.ops.aten._pack_linear(x)[:5]),
        ((6, 1, 5), lambda x: F.conv1d(am.ones(1, 2, 18), x, groups=2)),
        ((2, 1, 5, 5), lambda x: F.conv2d(x, am.ones(3, 1, 5, 5), padding=1)),
    ],
)
def test_a_stride_that_is_never_taken_may_be_of_any_size(shape, function):
    dense = am.arange(float(am.Size(shape).numel())).view(shape)
    strides = [2**62 if size <= 1 else dense.stride(dim) for dim, size in enumerate(shape)]
    assert function(dense.as_strided(shape, strides)).equal(function(dense))


@pytest.mark.parametrize("shape", [(3, 0, 2**62, 3), (0, 2**62, 3), (3, 2**61, 0, 3)])
def test_an_empty_tensor_is_reduced_whatever_its_other_sizes(shape):
    empty = am.ones(0).as_strided(shape, (1, 3, 5, 7)[: len(shape)])
    assert (empty.sum().item(), empty.prod().item(), empty.all().item()) == (0, 1, True)
    assert empty.mean().isnan()


@pytest.mark.parametrize(("width", "device"), [(0, "cpu"), (3, "meta")])
def test_differences_without_values_take_no_time(width, device):
    tall = am.empty(2**55, width, device=device)
    assert tall.diff(2**55 - 7, 0).shape == (7, width)
    assert tall.diff(2**63 - 1, 0, append=tall).shape == (0, width)


@pytest.mark.parametrize("name", ["geqrf", "matrix_exp", "pinverse", "svd", "qr"])
def test_a_huge_batch_of_empty_matrices_takes_no_time(name):
    result = getattr(am, name)(am.empty(2**55, 0, 0))
    assert (result[0] if isinstance(result, tuple) else result).shape == (2**55, 0, 0)


@pytest.mark.parametrize("n", range(1, 9))
def test_differences_have_the_same_strides_without_values(n):
    x = am.ones(2, 6, 3).permute(2, 1, 0)
    results = [tensor.diff(n, 1) for tensor in (x, x.to("meta"))]
    assert len({(result.shape, result.stride()) for result in results}) == 1
