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


arrays = st.sampled_from(
    [[2, 0], [-1], [[0], [1]], [], [True, False, True], np.eye(3, dtype=bool), True, False]
).map(lambda data: np.array(data, dtype=None if np.size(data) else np.int64))
spellings = st.sampled_from([np.ndarray.tolist, np.copy, "tensor"])
entries = st.tuples(arrays, spellings) | (indices | st.none()).map(lambda index: (index, None))
advanced_runs = st.lists(entries, max_size=2)
advanced_keys = st.tuples(advanced_runs, st.sampled_from([[], [(..., None)]]), advanced_runs)


def spell(key, lib):
    def entry(value, spelling):
        if spelling is None:
            return value
        return lib.tensor(value) if spelling == "tensor" or value.ndim == 0 else spelling(value)

    return tuple(entry(*pair) for run in key for pair in run)


@seeded
@given(advanced_keys)
def test_advanced_indexing_is_pytorchs(key):
    try:
        expected = cube(torch)[spell(key, torch)]
    except IndexError:
        with pytest.raises(IndexError):
            cube(am)[spell(key, am)]
    else:
        actual = cube(am)[spell(key, am)]
        assert (actual.shape, actual.tolist()) == (expected.shape, expected.tolist())


@seeded
@given(advanced_keys, st.booleans())
def test_advanced_assignment_is_pytorchs(key, is_number):
    mine, other = cube(am), cube(torch)
    try:
        values = -other[spell(key, torch)][None]
    except IndexError:
        return
    other[spell(key, torch)] = -1 if is_number else values
    mine[spell(key, am)] = -1 if is_number else am.from_dlpack(values)
    assert mine.tolist() == other.tolist()


@pytest.mark.filterwarnings("ignore:Using a non-tuple")
@pytest.mark.parametrize(
    "key", [[1, 0], range(2), [[0, 1], [1, 2]], [slice(1), 0], (True, 0, True), (True, False)]
)
def test_other_spellings_of_an_advanced_index(key):
    mine, other = cube(am)[key], cube(torch)[key]
    assert (mine.shape, mine.tolist()) == (other.shape, other.tolist())


def test_a_mask_selects_a_copy_and_updates_in_place():
    a = am.arange(5)
    a[a > 2].zero_()
    a[a % 2 == 0] += 10
    assert a.tolist() == [10, 1, 12, 3, 14]


def test_a_meta_tensor_takes_a_list_of_positions():
    assert am.empty(5, 7, device="meta")[:, [0, 3]].shape == (5, 2)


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
        ([0, 3], IndexError),
        (([0, 1], [0, 1, 2]), IndexError),
        (([0],) * 4, IndexError),
        ([True, False], IndexError),
        (am.tensor([0.0]), IndexError),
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
