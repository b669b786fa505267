"""The whole sample table on CUDA, against the CPU's kernels."""

import pytest
import torch
from optable.differences import expectation
from optable.running import REFUSALS, assert_results, outputs_for, run
from optable.table import for_overloads
from optable.tensors import assert_normwise, to_torch

import aten_mini as am

pytestmark = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA device")


@pytest.fixture(autouse=True, scope="module")
def exact_blocks():
    """So that a sanitizer sees an access past a tensor's end."""
    am.cuda.set_caching(False)
    yield
    am.cuda.set_caching(True)


def run_to_the_end(case, device, outs):
    outcome = run(case, device, [out.tensor for out in outs])
    try:
        am.cuda.synchronize()
    except REFUSALS as error:
        outcome.error = outcome.error or error
    return outcome


def check(case):
    overload = case.overload
    # An out= form gets outputs like PyTorch's results.
    shaped = expectation(case) if overload.outs else None
    cpu_outs, outs = (outputs_for(case, shaped, device) for device in ("cpu", "cuda"))
    expected, actual = run_to_the_end(case, "cpu", cpu_outs), run_to_the_end(case, "cuda", outs)
    if expected.error:
        assert actual.error is not None, f"the CPU refuses it: {expected.error}"
        return
    assert actual.error is None, actual.error
    wanted = [to_torch(r) if isinstance(r, am.Tensor) else r for r in expected.results]
    if overload.op.random:  # each device has its own logarithm and sine
        assert_normwise(to_torch(actual.results[0]), wanted[0])
    else:
        assert_results(overload, actual.results, wanted)
    inputs = list(actual.operands.values())
    written = [inputs.pop(0)] if overload.is_inplace else outs
    assert all(operand.is_unchanged() for operand in inputs)
    assert overload.changes_geometry or all(operand.has_intact_gaps() for operand in written)


def needs_the_cpu(case):
    takes_singular_values = case.overload.name in ("linalg_norm", "linalg_matrix_norm")
    return case.overload.family in ("linalg", "spectral") or takes_singular_values


def check_all(cases):
    """Only complex arithmetic, Fourier transforms and factorisations may lack a kernel."""
    checked, lack = 0, None
    for case in cases:
        try:
            with case.named_on_failure():
                check(case)
            checked += 1
        except pytest.skip.Exception as skip:
            lack = skip
            assert "complex" in str(lack) or needs_the_cpu(case), f"{case}: {lack}"
    if lack and not checked:
        raise lack


def has_a_kernel_to_test(overload):
    """The forms of a pointwise operator share their kernels, and a view has none."""
    is_further_form = overload.is_inplace or bool(overload.functional_forms)
    return not overload.is_view and not (overload.op.pointwise and is_further_form)


@for_overloads(has_a_kernel_to_test)
def test_samples(overload):
    check_all(overload.cases())


@for_overloads(
    lambda o: o.samples(large=True) and not (o.op.pointwise or o.is_inplace or o.functional_forms)
)
def test_large_samples(overload):
    check_all(overload.cases([torch.float32], ["contiguous"], large=True))
