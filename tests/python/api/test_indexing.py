import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import aten_mini as am

bounds = st.none() | st.integers(-6, 6)
indices = st.integers(-4, 4) | st.builds(slice, bounds, bounds, st.none() | st.integers(1, 3))
runs = st.lists(indices | st.none(), max_size=3).map(tuple)
keys = indices | runs | st.builds(lambda front, back: (*front, ..., *back), runs, runs)
seeded = settings(max_examples=400, derandomize=True, database=None, deadline=None)


def cube(lib):
    return lib.arange(60).reshape(5, 4, 3).permute(1, 2, 0)[1:]


def describe(view):
    return tuple(view.shape), view.stride(), view.storage_offset(), view.tolist()


@seeded
@given(keys)
def test_views_are_pytorchs(key):
    try:
        expected = cube(torch)[key]
    except IndexError:
        with pytest.raises(IndexError):
            cube(am)[key]
    else:
        assert describe(cube(am)[key]) == describe(expected)


@seeded
@given(keys, st.booleans())
def test_assignment_is_pytorchs(key, is_number):
    mine, other = cube(am), cube(torch)
    try:
        shape = other[key].shape
    except IndexError:
        return
    values = -torch.arange(shape.numel()).reshape(1, *shape).float()
    other[key] = -1 if is_number else values
    mine[key] = -1 if is_number else am.from_dlpack(values)
    assert mine.tolist() == other.tolist()


@pytest.mark.parametrize("key", [True, False, np.int32(1), slice(np.int8(1), 2**80), (0, True)])
def test_other_spellings_of_an_index(key):
    mine, other = cube(am)[key], cube(torch)[key]
    assert (mine.shape, mine.tolist()) == (other.shape, other.tolist())


def test_a_0_dim_integer_tensor_is_an_index():
    assert am.arange(5)[am.tensor(3)].item() == 3
    assert [10, 20][am.tensor(1)] == 20


def test_a_huge_step_takes_one_element():
    assert cube(am)[:, :: 2**62].tolist() == cube(am)[:, :1].tolist()


@pytest.mark.parametrize(
    "key, error",
    [
        (3, IndexError),
        (2**70, IndexError),
        (1.0, IndexError),
        ("0", IndexError),
        (am.tensor(1.0), IndexError),
        ((0,) * 500, IndexError),
        ((None,) * 62, RuntimeError),
        (slice(None, None, -1), ValueError),
        (slice(None, None, 0), ValueError),
        (slice(1.5), TypeError),
        ([0, 1], NotImplementedError),
        (am.tensor([0]), NotImplementedError),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_index_is_refused(key, error):
    with pytest.raises(error):
        cube(am)[key]


def test_a_bad_assignment_is_refused():
    a = am.zeros(2, 3)
    with pytest.raises(TypeError, match="got list"):
        a[0] = [1, 2, 3]
    with pytest.raises(RuntimeError):
        a[0] = am.ones(2)
    with pytest.raises(TypeError):
        del a[0]


def test_an_overlapping_update_reads_the_old_values():
    a = am.ones(2, 4)
    a[:, 1:] += a[:, :-1]
    assert a.tolist() == [[1, 2, 2, 2]] * 2


def test_iteration_gives_views_of_the_rows():
    a = am.zeros(3, 2)
    for number, row in enumerate(a):
        row.fill_(number)
    assert len(a) == 3
    assert [row.tolist() for row in reversed(a)] == [[2, 2], [1, 1], [0, 0]]
    for use in (len, iter):
        with pytest.raises(TypeError, match="0-dim"):
            use(am.tensor(1))
