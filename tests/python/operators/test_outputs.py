"""The rules for outputs, across the whole table.

test_values.py has those that each of its cases checks: an output of the right shape is written
through its strides and returned, and a refused call changes nothing.
"""

import pytest
import torch
from optable.differences import cast_expectation, expectation
from optable.running import assert_results, call, outputs_for, run
from optable.samples import ALL_DTYPES
from optable.table import for_overloads
from optable.tensors import Operand, assert_normwise, assert_values, ours, to_torch

import aten_mini

for_out_forms = for_overloads(lambda overload: overload.outs)


def writes(overload):
    if overload.name == "dropout_":  # outside training it has nothing to write
        return False
    return (overload.outs or overload.is_inplace) and not overload.changes_geometry


def valid_cases(overload, device, dtypes=(torch.float32,), least=0):
    """Each accepted case whose results have at least that many elements, and its expectation."""
    found = False
    for case in overload.cases(dtypes, ["contiguous"]):
        expected = expectation(case, device)
        results = [] if expected.error else expected.results
        if results and all(result.numel() >= least for result in results):
            found = True
            yield case, expected
    if not found:
        pytest.skip(f"its results never have {least} elements")


def new_outputs(expected, size, device):
    return [aten_mini.ones(size, dtype=ours(r.dtype), device=device) for r in expected.results]


def run_into(case, device, targets):
    """Runs a case that writes to `targets`, be it in place or through out=."""
    arguments, operands = case.arguments(device)
    if case.overload.is_inplace:
        return call(case.overload, device, arguments | {"self": targets[0]}, operands)
    return call(case.overload, device, arguments, operands, targets)


@for_out_forms
def test_an_empty_output_is_resized_silently(overload, device):
    for case, expected in valid_cases(overload, device):
        with case.named_on_failure():
            actual = run(case, device, new_outputs(expected, (0, 9), device))
            assert actual.error is None, actual.error
            assert_results(overload, actual.results, expected.results)


@for_out_forms
def test_an_output_with_elements_is_resized_with_a_warning(overload, device):
    for case, expected in valid_cases(overload, device):
        outs = new_outputs(expected, (1, 1, 1, 1, 1, 2, 7), device)
        with case.named_on_failure():
            with pytest.raises(UserWarning):
                run(case, device, outs)
            assert all(out.dim() == 7 for out in outs), "a warning as an error refuses the call"

            with pytest.warns(UserWarning, match="resiz"):
                overload.ours(**case.arguments(device)[0], **overload.name_outputs(outs))
            assert_results(overload, outs, expected.results)


@for_out_forms
def test_an_output_that_shares_its_storage_is_not_resized(overload, device):
    for case, expected in valid_cases(overload, device, least=1):
        outs = [Operand((0,), r.dtype, "offset", device) for r in expected.results]
        with case.named_on_failure():
            assert isinstance(run(case, device, [o.tensor for o in outs]).error, RuntimeError)
            assert all(out.is_unchanged() for out in outs)


@for_out_forms
def test_an_output_of_another_dtype_is_cast_where_pytorch_casts(overload, device):
    for case, expected in valid_cases(overload, device, (torch.float32, torch.int32), least=1):
        for dtype in (torch.float64, torch.int64, torch.bool):
            mine = [aten_mini.empty(0, dtype=ours(dtype), device=device) for _ in expected.results]
            actual = run(case, device, mine)
            wanted = cast_expectation(case, expected, dtype)
            with case.named_on_failure():
                assert bool(actual.error) == bool(wanted.error), (dtype, actual.error, wanted.error)
                if actual.error:
                    assert all(out.shape == (0,) for out in mine)
                elif not (overload.op.uninitialised or overload.op.random):
                    for result, value in zip(actual.results, wanted.results, strict=True):
                        # The value was computed in the narrower dtype.
                        narrow = torch.float32 if dtype is torch.float64 else dtype
                        result, value = to_torch(result).to(narrow), value.to(narrow)
                        if device != "cpu" and dtype is torch.int64:
                            # What a float beyond the integers becomes is up to the processor.
                            fits = value.double().abs() < 2.0**63
                            result, value = result[fits], value[fits]
                        if overload.op.normwise:
                            assert_normwise(result, value)
                        else:
                            assert_values(result, value, True)


@for_overloads(lambda overload: overload.has_list_output)
def test_a_list_of_outputs_must_have_the_right_length(overload, device):
    for case, expected in valid_cases(overload, device):
        outs = outputs_for(case, expected, device)
        tensors = [out.tensor for out in outs]
        with case.named_on_failure():
            for wrong in (tensors[:-1], [*tensors, tensors[0].clone()]):
                assert isinstance(run(case, device, wrong).error, RuntimeError)
            assert all(out.is_unchanged() for out in outs)
            assert run(case, device, tensors).returned is None


@for_overloads(lambda overload: writes(overload) and not overload.op.uninitialised)
def test_an_output_that_overlaps_itself_is_refused(overload, device):
    for case, expected in valid_cases(overload, device, least=2):
        if expected.results[0].size(0) < 2:
            continue
        outs = [Operand(r.shape, r.dtype, "expanded", device) for r in expected.results]
        error = run_into(case, device, [out.tensor for out in outs]).error
        with case.named_on_failure():
            if overload.name in ("fill_", "zero_"):
                assert error is None, error
            else:
                assert isinstance(error, RuntimeError)
                assert all(out.is_unchanged() for out in outs)


@for_overloads(writes)
def test_a_read_only_output_is_refused(overload):
    for case, expected in valid_cases(overload, "cpu", least=1):
        if any(result.dtype is torch.bfloat16 for result in expected.results):
            continue
        arrays = [torch.ones_like(result).numpy() for result in expected.results]
        for array in arrays:
            array.flags.writeable = False
        error = run_into(case, "cpu", [aten_mini.from_numpy(array) for array in arrays]).error
        with case.named_on_failure():
            assert "read-only" in str(error)
            assert all((array == 1).all() for array in arrays)


def inputs_like_the_result(case, expected, device):
    """The names of the inputs that could serve as the output."""
    _, operands = case.arguments(device)
    kinds = [(result.shape, ours(result.dtype)) for result in expected.results]
    return [n for n, o in operands.items() if [(o.tensor.shape, o.tensor.dtype)] == kinds]


def has_tensor_input(overload):
    return any(argument.type.kind() == "TensorType" for argument in overload.inputs)


@for_overloads(lambda overload: overload.outs and has_tensor_input(overload))
def test_an_output_that_is_an_input_is_right_or_refused(overload, device):
    for case, expected in valid_cases(overload, device):
        for name in inputs_like_the_result(case, expected, device):
            arguments, operands = case.arguments(device)
            actual = call(overload, device, arguments, operands, [arguments[name]])
            with case.named_on_failure():
                if actual.error:
                    assert not (overload.op.pointwise or overload.op.random), actual.error
                    assert operands[name].is_unchanged()
                else:
                    assert_results(overload, actual.results, expected.results)


UNCHECKED = ("ldexp", "log_sigmoid", "special_ndtr", "threshold")
"""Pointwise operators in which PyTorch overlooks a partial overlap, and we refuse it."""


def shifted_pair(tensor, gaps):
    """A copy of `tensor`, and the view that starts one element later in the same storage."""
    *outer, width = tensor.shape
    if gaps:
        storage = tensor.new_zeros((*outer, width + 1))
        first, second = storage[..., :-1], storage[..., 1:]
    else:
        storage = tensor.new_zeros(tensor.numel() + 1)
        first, second = storage[:-1].view(tensor.shape), storage[1:].view(tensor.shape)
    return first.copy_(tensor), second


@pytest.mark.parametrize("gaps", [False, True], ids=["dense", "with gaps"])
@for_overloads(lambda overload: overload.outs and has_tensor_input(overload))
def test_a_partial_overlap_is_refused_or_as_if_the_input_were_copied(overload, gaps, device):
    for case, expected in valid_cases(overload, device, least=2):
        for name in inputs_like_the_result(case, expected, device):
            outcomes = []
            for where in (device, None):
                arguments, _ = case.arguments(where)
                arguments[name], out = shifted_pair(arguments[name], gaps)
                outcomes.append(call(overload, where, arguments, outs=[out]))
            actual, wanted = outcomes
            with case.named_on_failure():
                # PyTorch's generated out= forms compute aside, and so never meet the overlap.
                is_aside = torch.Tag.generated in overload.tags or overload.name in UNCHECKED
                if overload.op.pointwise and not is_aside:
                    assert bool(actual.error) == bool(wanted.error), (actual.error, wanted.error)
                if not actual.error:
                    assert_results(overload, actual.results, expected.results)


@for_overloads(lambda overload: overload.is_inplace and not overload.changes_geometry)
def test_in_place_keeps_shape_and_dtype(overload, device):
    for case in overload.cases(ALL_DTYPES, ["contiguous"]):
        target = run(case, device).operands["self"]
        with case.named_on_failure():
            assert target.has_its_geometry()
            assert target.tensor.dtype is target.storage.dtype
