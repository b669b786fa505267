import copy
import multiprocessing
import operator
import pickle

import numpy as np
import pytest
from optable.samples import ALL_DTYPES
from optable.tensors import LAYOUTS, Operand, same_bits, to_torch

import aten_mini as am

# A tensor([[1, 2], [3, 4]], dtype=int16).T of version 1, which must load for ever.
VERSION_1 = (1, am.int16, (2, 2), (1, 2), am.device("cpu"), b"\1\0\2\0\3\0\4\0")


def round_trip(protocol):
    return lambda tensor: pickle.loads(pickle.dumps(tensor, protocol))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, *map(round_trip, (2, 4, 5))])
@pytest.mark.parametrize("shape", [(), (0, 3), (2, 3, 1, 4)])
def test_a_copy_has_the_same_elements_in_memory_of_its_own(duplicate, shape):
    for dtype in ALL_DTYPES:
        for layout in LAYOUTS:
            original = Operand(shape, dtype, layout, "cpu", "special")
            result = duplicate(original.tensor)
            assert same_bits(to_torch(result), to_torch(original.tensor))
            if layout in ("transposed", "channels_last"):
                assert result.stride() == original.tensor.stride()
            result.zero_().resize_(100)
            assert original.is_unchanged()


def test_a_shallow_copy_shares_the_elements():
    a = am.zeros(2)
    copy.copy(a).fill_(1).unsqueeze_(0)
    assert a.tolist() == [1, 1]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, round_trip(5)])
def test_one_tensor_stays_one_and_meta_stays_meta(duplicate):
    first, second = duplicate([am.empty(10**6, 10**6, device="meta").T] * 2)
    assert first is second
    assert (first.is_meta, first.stride()) == (True, (1, 10**6))


def test_a_view_leaves_the_rest_of_its_storage_behind():
    assert len(pickle.dumps(am.zeros(10**5)[:2])) < 300


def test_out_of_band_buffers_are_never_copied():
    a = am.arange(10**4, dtype=am.bfloat16).view(100, 100).T
    buffers = []
    data = pickle.dumps(a, 5, buffer_callback=buffers.append)
    result = pickle.loads(data, buffers=buffers)
    assert len(data) < 300
    assert (result.data_ptr(), result.stride(), result.dtype) == (a.data_ptr(), (1, 100), a.dtype)


def test_a_misaligned_or_read_only_buffer_is_copied():
    data = pickle.dumps(am.ones(2), 5, buffer_callback=lambda buffer: False)
    raw = np.float32([3, 4]).tobytes()
    for buffer in (memoryview(bytearray(b"\0" + raw))[1:], memoryview(raw)):
        result = pickle.loads(data, buffers=[buffer])
        assert (result.add_(1).tolist(), bytes(buffer)) == ([4, 5], raw)


def test_the_stored_form_is_versioned():
    rebuild, fields = am.tensor([[1, 2], [3, 4]], dtype=am.int16).T.__reduce_ex__(4)
    assert (rebuild.__module__, rebuild.__name__) == ("aten_mini._pickling", "rebuild")
    assert fields == VERSION_1
    assert rebuild(*VERSION_1).tolist() == [[1, 3], [2, 4]]
    with pytest.raises(ValueError, match="version 1, got 2"):
        rebuild(2, *VERSION_1[1:])
    with pytest.raises(ValueError, match="8 bytes, got 3"):
        rebuild(*VERSION_1[:-1], b"abc")
    with pytest.raises(ValueError, match="on cpu needs data"):
        rebuild(*VERSION_1[:-1], None)
    with pytest.raises(TypeError, match="needs a dtype, got str"):
        rebuild(1, "int16", *VERSION_1[2:])


def test_tensors_cross_to_another_process_and_back():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(operator.neg, [am.arange(3)]).tolist() == [0, -1, -2]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_shapes_and_generators_pickle_in_every_protocol(protocol):
    duplicate = round_trip(protocol)
    for shape in [(), (2, 3)]:
        result = duplicate(am.ones(shape).shape)
        assert (type(result), result) == (am.Size, shape)
    generator = am.Generator().manual_seed(5)
    assert duplicate(generator).get_state().equal(generator.get_state())


def test_every_public_function_pickles():
    owners = [am, am.cuda, am.linalg, am.nn.functional, am.ops, am.ops.aten, am.runtime]
    owners += [am.ops.aten.add]
    for owner in [*owners, am.Tensor, am.Generator, am.runtime.Model]:
        for name in dir(owner):
            if not name.startswith("_") and callable(function := getattr(owner, name)):
                assert round_trip(2)(function) is function, name


def test_an_operator_loads_under_the_name_that_version_1_gave_it():
    stored = b"\x80\x04\x8c\x0daten_mini.ops\x8c\x0faten.add.Tensor\x93."
    assert pickle.loads(stored) is am.ops.aten.add.Tensor
