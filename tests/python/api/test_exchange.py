"""Memory shared with NumPy and through DLPack."""

import gc
import weakref

import numpy as np
import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import LAYOUTS, Operand, assert_values, ours

import aten_mini as am

NUMPY_DTYPES = [dtype for dtype in ALL_DTYPES if dtype is not torch.bfloat16]
IMPORTS = pytest.mark.parametrize("share", [am.from_numpy, am.from_dlpack])
EXPORTS = pytest.mark.parametrize("share", [am.Tensor.numpy, np.asarray, np.from_dlpack])


def read_only(array):
    array.flags.writeable = False
    return array


@IMPORTS
@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_an_array_is_shared(share, dtype):
    for layout in LAYOUTS:
        array = Operand((2, 3, 4), dtype, layout, None).tensor.numpy()
        tensor = share(array)
        assert (tensor.dtype, tensor.data_ptr()) == (ours(dtype), array.ctypes.data)
        assert tensor.tolist() == array.tolist()


@EXPORTS
@pytest.mark.parametrize("dtype", NUMPY_DTYPES)
def test_a_tensor_is_shared(share, dtype):
    for layout in LAYOUTS:
        tensor = Operand((2, 3, 4), dtype, layout, "cpu").tensor
        array = share(tensor)
        assert (ours(array.dtype), array.ctypes.data) == (tensor.dtype, tensor.data_ptr())
        assert array.tolist() == tensor.tolist()
        assert array.flags.writeable


@IMPORTS
@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1,) * 64])
def test_shapes_at_the_limits_make_the_round_trip(share, shape):
    tensor = share(np.ones(shape))
    assert tensor.shape == tensor.numpy().shape == np.from_dlpack(tensor).shape == shape


@pytest.mark.parametrize("dtype", ALL_DTYPES)
@pytest.mark.parametrize("legacy", [False, True])
def test_pytorch_shares_through_dlpack(dtype, legacy):
    source = Operand((3, 4), dtype, "sliced", None).tensor
    tensor = am.from_dlpack(source.__dlpack__() if legacy else source)
    back = torch.from_dlpack(tensor.__dlpack__() if legacy else tensor)
    assert (tensor.dtype, back.data_ptr()) == (ours(dtype), source.data_ptr())
    assert tensor.tolist() == source.tolist()
    assert_values(back, source)


AWKWARD = {
    "negative stride": np.arange(6.0).reshape(2, 3)[:, ::-1],
    "no multiple": np.array([(1, 0), (2, 0)], dtype="i4,i1")["f0"],
    "not aligned": np.frombuffer(bytes(range(17)), np.int32, offset=1),
    "byte order": np.arange(4, dtype=np.dtype(np.float32).newbyteorder()),
}


@pytest.mark.parametrize("reason", AWKWARD)
def test_what_cannot_be_shared_is_refused_and_can_be_copied(reason):
    array = AWKWARD[reason]
    with pytest.raises(ValueError, match=reason):
        am.from_numpy(array)
    with pytest.raises(BufferError):
        am.from_dlpack(array)
    assert am.tensor(array).tolist() == array.tolist()
    assert am.tensor([array], dtype=am.float64).tolist() == [array.tolist()]


def test_a_stride_that_is_never_taken_is_no_obstacle():
    assert am.from_dlpack(np.arange(3)[None][::-1]).tolist() == [[0, 1, 2]]


@pytest.mark.parametrize("dtype", ["u4", "O", "M8[s]", "U1", "i4,i4"])
def test_other_dtypes_are_refused(dtype):
    with pytest.raises(TypeError):
        am.from_numpy(np.zeros(2, dtype))
    with pytest.raises(BufferError):
        am.from_dlpack(np.zeros(2, dtype))


@IMPORTS
def test_other_objects_are_refused(share):
    with pytest.raises(TypeError, match="got list"):
        share([1])


def test_numpy_has_no_bfloat16():
    with pytest.raises(TypeError, match="bfloat16"):
        am.ones(1, dtype=am.bfloat16).numpy()


@IMPORTS
def test_read_only_memory_stays_read_only(share):
    view = share(read_only(np.ones((2, 3))))[1].view(am.int64).view(am.float64)
    assert (view + 1).tolist() == [2, 2, 2]
    with pytest.raises(RuntimeError, match="read-only"):
        view[0] = 5
    assert not view.numpy().flags.writeable
    assert not np.from_dlpack(view).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        view.__dlpack__()
    assert view.clone().add_(1).tolist() == [2, 2, 2]


@IMPORTS
def test_a_tensor_keeps_its_array_alive_and_no_longer(share):
    array = np.arange(4.0)
    reference = weakref.ref(array)
    view = share(array)[2:]
    del array
    assert view.tolist() == [2, 3]
    with pytest.raises(RuntimeError):
        view.resize_(100)
    del view
    assert reference() is None


@pytest.mark.parametrize("export", [am.Tensor.numpy, torch.from_dlpack, am.Tensor.__dlpack__])
def test_an_export_holds_the_storage_in_place(export):
    tensor = am.arange(4)
    exported = export(tensor)
    with pytest.raises(RuntimeError):
        tensor.resize_(1000)
    del exported
    gc.collect()
    assert tensor.resize_(1000)[:4].tolist() == [0, 1, 2, 3]


@EXPORTS
def test_an_array_outlives_its_tensor(share):
    array = share(am.arange(4))
    am.zeros(4, dtype=am.int64)
    assert array.tolist() == [0, 1, 2, 3]


def test_a_capsule_is_used_once():
    capsule = am.ones(2).__dlpack__(max_version=(1, 0))
    assert "dltensor_versioned" in repr(capsule)
    am.from_dlpack(capsule)
    with pytest.raises(RuntimeError, match="used"):
        am.from_dlpack(capsule)


def test_copies_on_request():
    tensor = am.zeros(2)
    for array in (np.array(tensor), np.asarray(tensor, "f8"), np.from_dlpack(tensor, copy=True)):
        array += 1
    am.from_dlpack(tensor, copy=True).add_(1)
    assert tensor.tolist() == [0, 0]
    assert am.from_dlpack(np.arange(2)[::-1], copy=True).tolist() == [1, 0]
    with pytest.raises(ValueError, match="copy"):
        np.asarray(tensor, np.float64, copy=False)
    with pytest.raises(BufferError, match="device"):
        tensor.__dlpack__(dl_device=(2, 0))
