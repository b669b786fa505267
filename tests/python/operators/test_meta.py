"""Meta answers as a real device does: in shape, dtype, strides and refusals."""

import pytest
from optable.checks import check_meta
from optable.samples import ALL_DTYPES
from optable.table import for_overloads
from optable.tensors import LAYOUTS

import aten_mini

upsample = aten_mini.ops.aten.upsample_nearest1d


@for_overloads()
def test_agrees_with_a_real_device(overload, device):
    for case in [*overload.cases(ALL_DTYPES[:1]), *overload.cases(ALL_DTYPES[1:], LAYOUTS[:1])]:
        with case.named_on_failure():
            check_meta(case, device)


def test_takes_sizes_that_no_memory_holds():
    huge = aten_mini.empty(2 * 10**8, 3, 2 * 10**8, device="meta")
    assert upsample(huge, 4 * 10**8).shape == (2 * 10**8, 3, 4 * 10**8)
    out = aten_mini.empty(0, device="meta")
    assert upsample(huge, 4 * 10**8, out=out).shape == (2 * 10**8, 3, 4 * 10**8)


@pytest.mark.parametrize("width", [4 * 10**9, 2**62])
def test_refuses_a_size_that_overflows(width):
    with pytest.raises(RuntimeError, match="upsample_nearest1d"):
        upsample(aten_mini.empty(2 * 10**8, 3, 2 * 10**8, device="meta"), width)


@pytest.mark.parametrize(
    "read",
    [
        aten_mini.Tensor.item,
        aten_mini.Tensor.tolist,
        aten_mini.Tensor.numpy,
        aten_mini.Tensor.cpu,
        aten_mini.Tensor.__dlpack__,
        bool,
        float,
        lambda meta: aten_mini.empty(1).copy_(meta),
        lambda meta: aten_mini.tensor([meta]),
    ],
)
def test_reading_data_is_an_error_that_names_meta(read):
    with pytest.raises((RuntimeError, TypeError, BufferError), match="Meta"):
        read(aten_mini.empty(1, device="meta"))
