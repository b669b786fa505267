"""Python's operators on tensors."""

import itertools
import operator

import numpy as np
import pytest
import torch
from optable.samples import ALL_DTYPES
from optable.tensors import assert_values, ours, theirs, to_torch

import aten_mini as am

BINARY = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv]
INPLACE = [operator.iadd, operator.isub, operator.imul, operator.itruediv, operator.ifloordiv]
BINARY += [operator.mod, operator.pow]
BINARY += [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
INPLACE += [operator.imod, operator.ipow]
NUMBERS = [3, -2.5, np.float32(2), np.int64(3)]


@pytest.mark.parametrize("apply", BINARY)
@pytest.mark.parametrize("data", [[1.5, -4.0], [7, 2]])
def test_binary_and_reflected_operators(apply, data):
    mine, other = am.tensor(data), torch.tensor(data)
    assert_values(to_torch(apply(mine, mine[0])), apply(other, other[0]), rounds=True)
    for number in NUMBERS:
        assert_values(to_torch(apply(mine, number)), apply(other, number), rounds=True)
        assert_values(to_torch(apply(number, mine)), apply(number, other), rounds=True)


@pytest.mark.parametrize("apply", INPLACE)
def test_in_place_operators_write_to_the_tensor(apply):
    for operand in [*NUMBERS, [2.0, 3.0]]:
        mine, other = am.tensor([1.5, -4.0]), torch.tensor([1.5, -4.0])
        is_list = isinstance(operand, list)
        assert apply(mine, am.tensor(operand) if is_list else operand) is mine
        apply(other, torch.tensor(operand) if is_list else operand)
        assert_values(to_torch(mine), other, rounds=True)


@pytest.mark.parametrize("dtype", ALL_DTYPES[:-1])
def test_negation(dtype):
    values = torch.tensor([0, 1, 100]).to(dtype)
    assert_values(to_torch(-am.from_dlpack(values)), -values)


def test_a_bool_tensor_has_no_sign():
    for apply in (operator.neg, operator.pos):
        with pytest.raises(RuntimeError, match="bool"):
            apply(am.tensor([True]))


def test_another_class_gets_its_turn():
    class Other:
        def __radd__(self, tensor):
            return "reflected"

    assert am.ones(1) + Other() == "reflected"
    with pytest.raises(TypeError, match="unsupported operand"):
        am.ones(1) - "1"
    assert operator.ne(am.ones(1), None) is True


@pytest.mark.parametrize("name", ["and_", "or_", "xor", "iand", "ior", "ixor"])
@pytest.mark.parametrize("data, number", [([12, -3], 6), ([True, False], True)])
def test_bitwise_operators(name, data, number):
    def results(lib):
        pairs = [(lib.tensor(data), lib.tensor(data[::-1])), (lib.tensor(data), number)]
        return [getattr(operator, name)(*p).tolist() for p in [*pairs, (number, lib.tensor(data))]]

    assert results(am) == results(torch)
    assert (~am.tensor(data)).tolist() == (~torch.tensor(data)).tolist()


def test_abs_and_membership():
    assert abs(am.tensor([-2, 3])).tolist() == [2, 3]
    assert 3 in am.tensor([[1, 3]])
    assert am.tensor(2.5) not in am.tensor([[1, 3]])


def test_a_comparison_with_an_array_is_by_element():
    tensor, array = am.tensor([1, 2]), np.array([1.0, 3.0])
    assert (tensor == array).tolist() == (array == tensor).tolist() == [True, False]
    assert (array > tensor).tolist() == [False, True]


@pytest.mark.parametrize("apply", [*BINARY, operator.matmul])
def test_an_array_counts_as_a_tensor(apply):
    array = np.array([3.0, 2.0], np.float32)
    mine, other = am.tensor([1.5, 4.0]), torch.tensor([1.5, 4.0])
    assert_values(to_torch(apply(mine, array)), apply(other, torch.tensor(array)), rounds=True)
    assert_values(to_torch(apply(array, mine)), apply(torch.tensor(array), other), rounds=True)


def test_in_place_operators_take_arrays_and_shifts():
    tensor = before = am.tensor([1, 2])
    tensor += np.array([3, 4])
    tensor <<= 3
    tensor >>= am.tensor([1, 2])
    assert tensor is before and tensor.tolist() == [16, 12]


def test_a_tensor_is_hashed_by_identity():
    a, b = am.ones(2), am.ones(2)
    assert {a: "a", b: "b"}[b] == "b"


def test_type_promotion():
    for a, b in itertools.product(ALL_DTYPES, repeat=2):
        assert theirs(am.promote_types(ours(a), ours(b))) is torch.promote_types(a, b)
    operands = [torch.ones(size, dtype=d) for d in ALL_DTYPES for size in [(), (1,)]]
    for pair in itertools.product([*operands, True, 2, 2.5], repeat=2):
        mine = [am.from_dlpack(x) if isinstance(x, torch.Tensor) else x for x in pair]
        assert theirs(am.result_type(*mine)) is torch.result_type(*pair), pair
