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
