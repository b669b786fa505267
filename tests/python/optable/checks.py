"""What must hold for any one case: agreement with PyTorch, and of Meta with a real device."""

import torch

import aten_mini

from .differences import expectation, has_pytorchs_strides, is_beyond_comparison, is_same_refusal
from .running import assert_results, outputs_for, run, significant_strides


def assert_geometry(case, actual, expected):
    """Views agree in every stride and in their offset; new tensors where it matters."""
    for mine, wanted in zip(actual.results, expected.results, strict=True):
        if not isinstance(wanted, torch.Tensor) or not has_pytorchs_strides(case, wanted):
            continue
        assert significant_strides(mine) == significant_strides(wanted)
        if case.overload.is_view or case.overload.changes_geometry:
            assert (mine.stride(), mine.storage_offset()) == (
                wanted.stride(),
                wanted.storage_offset(),
            )


def shares_memory(result, operand):
    start = operand.storage.data_ptr()
    return start <= result.data_ptr() < start + operand.storage.nbytes


def assert_sharing(actual, expected):
    for mine, wanted in zip(actual.results, expected.results, strict=True):
        if isinstance(wanted, torch.Tensor) and wanted.numel() > 0:
            for name, operand in actual.operands.items():
                assert shares_memory(mine, operand) == shares_memory(
                    wanted, expected.operands[name]
                )


def is_about_values(error):
    return "out of range" in str(error) or isinstance(error, aten_mini.linalg.LinAlgError)


def check(case, device):
    overload = case.overload
    expected = expectation(case, device)
    outs = outputs_for(case, expected, device)
    actual = run(case, device, [out.tensor for out in outs])
    if is_beyond_comparison(case, actual, expected):
        return
    if expected.error:
        assert is_same_refusal(case, actual.error, expected.error), (actual.error, expected.error)
        assert str(actual.error).startswith(f"{overload.name}: ")
        # A check that reads values may leave an output partly written.
        if not (overload.op.reads_values and is_about_values(actual.error)):
            assert all(operand.is_unchanged() for operand in [*actual.operands.values(), *outs])
        return
    assert actual.error is None, actual.error
    assert_results(overload, actual.results, expected.results)

    inputs = list(actual.operands.values())
    written = [inputs.pop(0)] if overload.is_inplace else outs
    assert all(operand.is_unchanged() for operand in inputs)
    for result, operand in zip(actual.results, written, strict=False):
        assert result is operand.tensor
        assert overload.changes_geometry or operand.has_its_geometry()
        assert overload.changes_geometry or operand.has_intact_gaps()
    if not outs:
        assert_geometry(case, actual, expected)
    if not written:
        assert_sharing(actual, expected)


def _describe(outcome):
    if outcome.error:
        return type(outcome.error), str(outcome.error)
    return [
        r if isinstance(r, bool | None) else (r.shape, r.dtype, r.stride(), r.storage_offset())
        for r in outcome.results
    ]


def check_meta(case, device):
    expected = expectation(case) if case.overload.outs else None
    real, meta = (
        run(case, where, [out.tensor for out in outputs_for(case, expected, where)])
        for where in (device, "meta")
    )
    is_wrong_value = is_about_values(real.error) and not meta.error
    if case.overload.op.reads_values and (is_wrong_value or "Meta" in str(meta.error)):
        return
    assert _describe(meta) == _describe(real)
    assert meta.error or all(isinstance(r, bool | None) or r.is_meta for r in meta.results)
