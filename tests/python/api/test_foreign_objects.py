"""Another library's tensor or array keeps its shape and values, or is refused by name."""

import numpy as np
import pytest
import torch

import aten_mini as am


class Labelled:
    """As a pandas Series, whose brackets take labels and not positions."""

    def __array__(self, dtype=None, copy=None):
        return np.array([2, 0, 1])

    def __len__(self):
        return 3

    def __getitem__(self, label):
        return label


TENSORS = [
    torch.tensor([[101]]),
    torch.tensor([True]),
    torch.tensor(True),
    torch.tensor(2.5, dtype=torch.float64),
    torch.tensor([[1], [2]], dtype=torch.int8),
    torch.empty(0, 3),
    torch.arange(6, dtype=torch.bfloat16).view(2, 3).T,
    torch.ones(2, requires_grad=True),
    torch.tensor([1 + 2j]).conj().imag,
]


@pytest.mark.parametrize("source", TENSORS, ids=str)
def test_a_tensor_is_copied_as_it_is(source):
    for data, expected in [(source, source), ([source, source], torch.stack([source, source]))]:
        result = am.tensor(data)
        assert (result.shape, result.tolist()) == (expected.shape, expected.tolist())
        assert str(result.dtype) == str(source.dtype).replace("torch", "aten_mini")
        assert result.numel() == 0 or result.data_ptr() != source.data_ptr()


@pytest.mark.parametrize("index", [[1], [[1]], 1, True, [True, False, True], [[0], [2]]], ids=str)
def test_a_tensor_indexes_as_in_its_own_library(index):
    key = torch.tensor(index)
    assert am.arange(6).view(3, 2)[key].tolist() == torch.arange(6).view(3, 2)[key].tolist()


def test_only_a_tensor_without_dimensions_is_a_number():
    x, one = am.zeros(3), torch.tensor([[1]])
    for call in (x.add, x.fill_, x.unsqueeze, am.ones, lambda value: x.__setitem__(0, value)):
        with pytest.raises(TypeError, match="Tensor"):
            call(one)
    assert x.add(torch.tensor(2.5)).tolist() == [2.5] * 3
    assert x.unsqueeze(torch.tensor(1)).shape == (3, 1)
    assert am.full((1,), torch.tensor(True)).dtype is am.bool
    assert (x == torch.tensor([[0]])).tolist() == [[True] * 3]


def test_an_array_is_read_by_position():
    assert am.tensor(Labelled()).tolist() == [2, 0, 1]
    assert am.tensor([Labelled()]).tolist() == [[2, 0, 1]]
    assert am.arange(3)[Labelled()].tolist() == [2, 0, 1]


def test_numpy_integers_of_every_width_are_numbers():
    assert am.tensor([np.uint16(1), np.uint64(2), np.array(3, np.uint32)]).tolist() == [1, 2, 3]


RECORDS = np.zeros(2, [("a", "i8"), ("b", "i8")])
UNREADABLE = [
    np.timedelta64(5, "s"),
    np.datetime64("2020-01-01"),
    np.array(5, "m8[ns]"),
    np.array([5], "m8[ns]"),
    np.array([], "M8[D]"),
    RECORDS,
    RECORDS[0],
    np.ma.array([0, 1], mask=[False, True]),
    np.ma.array(1, mask=True),
    np.ma.masked,
    torch.ones(1, dtype=torch.uint16),
    torch.ones(1, dtype=torch.int64, device="meta"),
]


@pytest.mark.parametrize("source", UNREADABLE, ids=repr)
def test_what_no_tensor_can_hold_is_refused_by_name(source):
    x = am.zeros(3)
    calls = [am.tensor, lambda a: am.tensor([a]), am.from_numpy, x.add, x.unsqueeze, x.__getitem__]
    for call in calls:
        with pytest.raises((TypeError, IndexError), match=type(source).__name__):
            call(source)


def test_dlpack_drops_neither_a_mask_nor_a_sign():
    with pytest.raises(TypeError, match="MaskedArray"):
        am.from_dlpack(np.ma.array([0, 1], mask=[False, True]))
    assert am.from_dlpack(np.ma.array([0, 1])).tolist() == [0, 1]
    negated = torch.tensor([1 + 2j]).conj().imag
    with pytest.raises(BufferError, match="negated"):
        am.from_dlpack(negated)
    assert am.from_dlpack(negated, copy=True).tolist() == [-2]


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ({}, {}),
        ({"copy": False}, {"copy": False}),
        ({"copy": True, "device": "cpu"}, {"copy": True, "dl_device": (1, 0)}),
    ],
)
def test_from_dlpack_passes_its_keywords_on(given, passed):
    array, seen = np.ones(2), []

    class Producer:
        def __dlpack__(self, **keywords):
            seen.append(keywords)
            return array.__dlpack__(**keywords)

    result = am.from_dlpack(Producer(), **given)
    assert seen == [{"max_version": (1, 0), **passed}]
    assert (result.data_ptr() != array.ctypes.data) == given.get("copy", False)
