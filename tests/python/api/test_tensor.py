"""Making tensors from data, their properties, and reading them back."""

import array
import copy
import ctypes
import math
import os
import pickle
import weakref

import numpy as np
import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import LAYOUTS, Operand, assert_values, ours, to_torch

import aten_mini as am

DATA = [
    2,
    2.5,
    True,
    [],
    [[], []],
    [1, 2.5, True],
    [True, 2],
    ((1, 2), [3, 4]),
    range(3),
    [math.nan, -math.inf, -0.0, 1e300],
    [2**63 - 1],
    np.float64(2),
    np.float16(2),
    [np.int8(1), np.int16(2)],
    [np.float64(1), 2],
    np.array(3, np.int32),
    np.arange(6.0).reshape(2, 3).T,
    [np.arange(2, dtype=np.uint8), np.arange(2, dtype=np.int8)],
]


@pytest.mark.filterwarnings("ignore:Creating a tensor from a list")
@pytest.mark.parametrize("data", DATA, ids=repr)
def test_tensor_infers_as_pytorch_does(data):
    assert_values(to_torch(am.tensor(data)), torch.tensor(data))


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_tensor_converts_and_tolist_reads_back(dtype):
    data = [[0, 1.75], [True, 100]]
    mine, other = am.tensor(data, dtype=ours(dtype)), torch.tensor(data, dtype=dtype)
    assert repr(mine.T.tolist()) == repr(other.T.tolist())
    assert repr(mine[1, 1].item()) == repr(other[1, 1].item())


def test_tensor_copies_tensors_and_buffers():
    source = am.arange(3)
    copied = am.tensor(source, dtype=am.float64)
    nested = am.tensor([source, [source[2], 5, 6]])
    source.zero_()
    assert (copied.dtype, copied.tolist()) == (am.float64, [0, 1, 2])
    assert nested.tolist() == [[0, 1, 2], [2, 5, 6]]
    assert am.tensor(array.array("h", [1, 2])).dtype is am.int16
    assert am.tensor((ctypes.c_double * 2 * 1)((1, 2))).tolist() == [[1, 2]]
    assert am.tensor([2**70], dtype=am.float64).item() == 2.0**70
    assert am.tensor([[1, 2]], device="meta").shape == (1, 2)


def endless_list():
    data = []
    data.append(data)
    return data


@pytest.mark.parametrize(
    "data, dtype, error",
    [
        ([[1], [2, 3]], None, ValueError),
        ([[1], 2], None, ValueError),
        ([1, [2]], None, ValueError),
        ([[], [1]], None, ValueError),
        (endless_list(), None, ValueError),
        ("12", None, TypeError),
        (b"12", None, TypeError),
        ([None], None, TypeError),
        (None, None, TypeError),
        ({1: 2}, None, TypeError),
        ([1j], am.float32, TypeError),
        (np.zeros(2, np.uint32), None, TypeError),
        ([2**63], None, OverflowError),
        ([300], am.uint8, RuntimeError),
        ([math.nan], am.int32, RuntimeError),
        pytest.param(
            [[[[0] * 10**4] * 10**4] * 10**4] * 10**4,
            None,
            MemoryError,
            marks=pytest.mark.skipif(
                "asan" in os.environ.get("LD_PRELOAD", ""), reason="its operator new aborts"
            ),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_tensor_refuses_bad_data(data, dtype, error):
    with pytest.raises(error):
        am.tensor(data, dtype=dtype)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "text",
    """
    t.shape, t.size(), t.size(-1), t.size(dim=0), t.stride(), t.stride(1), t.storage_offset()
    t.dim(), t.ndim, t.numel(), t.element_size(), t.itemsize, t.nbytes, t.is_floating_point()
    t.is_cpu, t.is_cuda, t.is_meta, t.requires_grad, str(t.device), t.tolist()
    t.is_contiguous(), t.is_contiguous(memory_format=lib.channels_last)
    t.mT.stride(), t[0, 0].T.stride(), t[1].data_ptr() - t.data_ptr()
    """.strip().splitlines(),
)
def test_properties_are_pytorchs(text, layout):
    mine, other = (
        eval(text.strip(), {"lib": lib, "t": Operand((2, 3, 4, 5), torch.int16, layout, on).tensor})
        for lib, on in [(am, "cpu"), (torch, None)]
    )
    assert mine == other


def test_a_tensor_of_one_element_is_a_number():
    assert (int(am.tensor([[-2.7]])), float(am.tensor(3)), bool(am.tensor([0.0]))) == (-2, 3, False)
    assert f"{am.tensor(0.5):.2f}" == "0.50"
    for read, error in [(bool, RuntimeError), (am.Tensor.item, RuntimeError), (float, ValueError)]:
        for size in (0, 2):
            with pytest.raises(error, match="one element"):
                read(am.ones(size))


def test_tensors_hash_by_identity_and_take_weak_references():
    a, b = am.ones(1), am.ones(1)
    assert len({a, b, a}) == 2
    reference = weakref.ref(a)
    assert reference() is a
    del a
    assert reference() is None
    assert weakref.getweakrefcount(am.ones(1)) == 0  # it has the memory of `a`


def test_the_class_cannot_make_an_undefined_tensor():
    for make in (am.Tensor, lambda: object.__new__(am.Tensor), lambda: type("T", (am.Tensor,), {})):
        with pytest.raises(TypeError):
            make()


def test_size_is_a_tuple_that_stays_a_size():
    size = am.empty(2, 3, 4).shape
    assert (size, size.numel(), repr(size)) == ((2, 3, 4), 24, "aten_mini.Size([2, 3, 4])")
    one = (1,)
    for derived in (size[1:], size + one, one + size, size * 2, pickle.loads(pickle.dumps(size))):
        assert type(derived) is am.Size
    assert {size: 1}[2, 3, 4] == 1
    with pytest.raises(TypeError):
        am.Size([1.5])


@pytest.mark.parametrize("dtype", ALL_DTYPES)
def test_dtypes_are_pytorchs(dtype):
    for name in ("itemsize", "is_floating_point", "is_signed", "is_complex"):
        assert getattr(ours(dtype), name) == getattr(dtype, name)
    assert repr(ours(dtype)) == repr(dtype).replace("torch", "aten_mini")


@pytest.mark.parametrize("name", ["half", "float", "double", "short", "int", "long"])
def test_aliases_of_dtypes(name):
    assert getattr(am, name) is ours(getattr(torch, name))


@pytest.mark.parametrize("constant", [am.float32, am.strided, am.channels_last])
def test_constants_keep_their_identity(constant):
    assert pickle.loads(pickle.dumps(constant)) is copy.deepcopy(constant) is constant


@pytest.mark.parametrize(
    "arguments", [("cpu",), ("meta",), ("cuda:1",), ("cuda", 1), ("cpu", None)]
)
def test_devices_are_pytorchs(arguments):
    mine, other = am.device(*arguments), torch.device(*arguments)
    assert (str(mine), repr(mine), mine.type) == (str(other), repr(other), other.type)
    assert mine.index == other.index
    assert {mine: 1}[pickle.loads(pickle.dumps(mine))] == 1
    assert mine not in (None, am.device("cuda:2"))


@pytest.mark.parametrize("arguments", [("gpu",), ("cuda:x",), ("cuda", -1), ("cuda:0", 1), (999,)])
def test_a_bad_device_is_refused(arguments):
    with pytest.raises(RuntimeError):
        am.device(*arguments)
