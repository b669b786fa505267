"""Complex numbers and tensors between Python, NumPy and PyTorch."""

import pickle

import numpy as np
import pytest
import torch
from optable.samples import ALL_DTYPES, COMPLEX_DTYPES
from optable.tensors import ours, theirs, to_torch

import aten_mini

VALUES = [[1 + 2j, -0.5j], [3.25, 4 - 1j]]
for_dtypes = pytest.mark.parametrize("dtype", COMPLEX_DTYPES)


def test_python_numbers_go_in_and_come_out():
    z = aten_mini.tensor(VALUES)
    assert (z.dtype, z.is_complex(), z.is_floating_point()) == (aten_mini.cfloat, True, False)
    assert z.tolist() == VALUES
    assert z[0, 0].item() == complex(z[0, 0]) == 1 + 2j
    z[1] = 2j
    z.imag[0] = 7
    assert (1j * z.real + z / 1j).tolist() == [[7, 7], [2, 2]]
    assert aten_mini.full((1,), np.complex64(1j)).tolist() == [1j]
    assert aten_mini.finfo(z.dtype) == aten_mini.finfo(aten_mini.float32)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("float(z)", RuntimeError),
        ("int(z)", RuntimeError),
        ("[0][z]", TypeError),
        ("am.tensor([1j], dtype=am.float32)", TypeError),
        ("am.ones(2).fill_(1j)", RuntimeError),
        ("am.ones(2).mul_(z)", RuntimeError),
        ("am.ones(2).clamp(1j)", NotImplementedError),
        ("am.ones(2).softmax(z)", TypeError),
        ("am.nn.functional.layer_norm(am.ones(2), [2], eps=1j)", TypeError),
        ("am.ones(2).imag", RuntimeError),
        ("am.iinfo(am.complex64)", TypeError),
    ],
)
def test_an_imaginary_part_is_never_lost_silently(text, error):
    with pytest.raises(error):
        eval(text, {"am": aten_mini, "z": aten_mini.tensor(1 + 1j)})


@for_dtypes
@pytest.mark.parametrize(
    "other", [d for d in (*ALL_DTYPES, *COMPLEX_DTYPES) if d is not torch.half]
)
def test_promotion_is_pytorchs(dtype, other):
    for left, right in [((2,), (2,)), ((2,), ()), ((), (2,))]:
        expected = torch.ones(left, dtype=dtype) * torch.ones(right, dtype=other)
        actual = aten_mini.ones(left, dtype=ours(dtype)) * aten_mini.ones(right, dtype=ours(other))
        assert theirs(actual.dtype) is expected.dtype
        assert actual.tolist() == expected.tolist()
    assert (
        theirs((aten_mini.ones(2, dtype=ours(other)) * 1j).dtype)
        is (torch.ones(2, dtype=other) * 1j).dtype
    )


@for_dtypes
def test_memory_is_shared_with_numpy_and_pytorch(dtype):
    source = torch.tensor(VALUES, dtype=dtype)
    for shared in (aten_mini.from_dlpack(source.T), aten_mini.from_numpy(source.numpy().T)):
        assert shared.tolist() == source.T.tolist()
        assert shared.numpy().dtype == source.numpy().dtype
        assert shared.numpy().ctypes.data == to_torch(shared).data_ptr() == source.data_ptr()
    swapped = source.numpy().astype(source.numpy().dtype.newbyteorder())
    assert aten_mini.tensor(swapped).tolist() == VALUES
    assert aten_mini.tensor(source.conj()).tolist() == source.conj().tolist()


@for_dtypes
@pytest.mark.parametrize("protocol", [2, 5])
def test_pickles(dtype, protocol):
    z = pickle.loads(pickle.dumps(aten_mini.tensor(VALUES, dtype=ours(dtype)).T, protocol))
    assert (theirs(z.dtype), z.T.tolist()) == (dtype, VALUES)


def test_printing():
    assert repr(aten_mini.tensor([1 + 2j, 3 - 4j])) == repr(torch.tensor([1 + 2j, 3 - 4j]))
    text = "tensor(0.5000-1.j, dtype=aten_mini.complex128)"
    assert repr(aten_mini.tensor(0.5 - 1j, dtype=aten_mini.cdouble)) == text


def test_the_conjugate_is_a_copy():
    z = aten_mini.tensor(VALUES)
    z.conj().zero_()
    assert z.tolist() == VALUES
