"""Results that must not change, to the bit, with position, layout or the number of threads."""

import pytest
import torch
from optable.running import call, run
from optable.samples import ALL_DTYPES
from optable.table import for_overloads
from optable.tensors import LAYOUTS, Operand, assert_values, from_torch, make_values, to_torch

import aten_mini


def is_functional(overload):
    return not overload.outs and not overload.is_inplace


for_pointwise = for_overloads(lambda o: o.op.pointwise and is_functional(o))


def pointwise_functions(overload, dtype, device):
    """For each choice of the other arguments: a function of the tensors, and their count."""
    seen = set()
    for case in overload.cases([dtype], ["contiguous"]):
        arguments, operands = case.arguments(device)
        others = repr([(k, v) for k, v in arguments.items() if k not in operands])
        if others in seen or "memory_format" in arguments:
            continue
        seen.add(others)

        def function(tensors, arguments=arguments, names=tuple(operands)):
            return call(overload, device, arguments | dict(zip(names, tensors, strict=True)))

        yield case, function, len(operands)


def mixed_values(count, dtype, seed):
    """Ordinary values, and among floating ones the special values too."""
    values = make_values(count, dtype, "nonzero", seed)
    if dtype.is_floating_point:
        values[seed::5] = make_values(len(values[seed::5]), dtype, "special", seed)
    return values


@for_pointwise
def test_position_and_length_do_not_matter(overload, device):
    count = 211
    for dtype in ALL_DTYPES:
        for case, function, arity in pointwise_functions(overload, dtype, device):
            inputs = [from_torch(mixed_values(count, dtype, i), device) for i in range(arity)]
            whole = function(inputs)
            if whole.error:
                continue
            parts = [slice(i, i + 1) for i in range(0, count, 7)]
            parts += [slice(i, i + n) for i in (1, 30) for n in (3, 8, 17, 64, 129)]
            with case.named_on_failure():
                for part in [*parts, slice(2, None, 3)]:
                    result = function([tensor[part] for tensor in inputs]).returned
                    assert_values(to_torch(result), to_torch(whole.returned[part]))


@for_pointwise
def test_layout_does_not_matter(overload, device):
    shape = (2, 5, 9, 19)
    for dtype in ALL_DTYPES:
        for case, function, arity in pointwise_functions(overload, dtype, device):
            for layout in LAYOUTS[1:]:
                inputs = [
                    Operand(shape, dtype, layout, device, "nonzero", i).tensor for i in range(arity)
                ]
                dense = [tensor.contiguous() for tensor in inputs]
                plain = function(dense)
                if plain.error:
                    break
                with case.named_on_failure():
                    for mix in (inputs, inputs[:1] + dense[1:]):
                        assert_values(to_torch(function(mix).returned), to_torch(plain.returned))


@for_overloads(lambda overload: is_functional(overload) and overload.samples(large=True))
def test_the_number_of_threads_does_not_matter(overload, device, set_threads):
    dtypes = [torch.float32, torch.float64, torch.float16, torch.int32]
    for case in overload.cases(dtypes, ["contiguous", "transposed", "sliced"], large=True):
        outcomes = []
        for count in (1, 2, 5):
            set_threads(count)
            outcomes.append(run(case, device))
        if outcomes[0].error:  # not its dtype
            continue
        with case.named_on_failure():
            for outcome in outcomes[1:]:
                for result, first in zip(outcome.results, outcomes[0].results, strict=True):
                    if isinstance(first, bool | None):
                        assert result == first
                    else:
                        assert_values(to_torch(result), to_torch(first))


@pytest.mark.parametrize("count", [1, 3])
def test_the_number_of_threads_can_be_set(count, set_threads):
    set_threads(count)
    assert aten_mini.get_num_threads() == count
    with pytest.raises((RuntimeError, ValueError)):
        set_threads(0)
