import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import ours

import aten_mini as am

FIELDS = {
    "finfo": ("bits", "dtype", "min", "max", "eps", "tiny", "smallest_normal", "resolution"),
    "iinfo": ("bits", "dtype", "min", "max"),
}


@pytest.mark.parametrize("dtype", ALL_DTYPES)
@pytest.mark.parametrize("name", FIELDS)
def test_limits_are_pytorchs(name, dtype):
    try:
        expected = getattr(torch, name)(dtype)
    except TypeError:
        with pytest.raises(TypeError, match=name):
            getattr(am, name)(ours(dtype))
    else:
        actual = getattr(am, name)(ours(dtype))
        assert all(getattr(actual, field) == getattr(expected, field) for field in FIELDS[name])


def test_other_spellings_of_the_dtype():
    assert am.finfo() == am.finfo(am.float32) != am.finfo(float) == am.finfo(am.float64)
    assert am.iinfo(int) == am.iinfo(am.int64)
