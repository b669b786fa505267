"""Runs a case on either library, and compares what came of it."""

import dataclasses
import warnings
from typing import Any

import pytest
import torch

import aten_mini

from .tensors import Operand, assert_normwise, assert_values, theirs, to_torch

REFUSALS = (RuntimeError, IndexError, ValueError, TypeError)
_REDUCED = (torch.float16, torch.bfloat16)


@dataclasses.dataclass
class Outcome:
    arguments: dict[str, Any]
    operands: dict[str, Operand]
    returned: Any = None
    error: Exception | None = None

    @property
    def results(self):
        """A flat list, which for an operator with a list output is that list."""
        returned = self.arguments.get("out") if self.returned is None else self.returned
        return list(returned) if isinstance(returned, tuple | list) else [returned]


def call(overload, device, arguments, operands=None, outs=()):
    """Calls aten_mini, or PyTorch if `device` is None. A warning of ours is a failure."""
    arguments = arguments | overload.name_outputs(outs)
    outcome = Outcome(arguments, operands or {})
    if overload.op.random:
        aten_mini.manual_seed(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore" if device is None else "error")
        try:
            outcome.returned = (overload.theirs if device is None else overload.ours)(**arguments)
        except REFUSALS as error:
            outcome.error = error.with_traceback(None)
    if "there is no kernel for CUDA" in str(outcome.error):
        pytest.skip(str(outcome.error))
    return outcome


def run(case, device, outs=()):
    return call(case.overload, device, *case.arguments(device), outs)


def reference(case):
    """PyTorch's outcome, through the functional form in the place of an out= one.

    Values in a 16-bit float come from a run in float32, since aten_mini rounds only once.
    """
    case = case.functional()
    outcome = run(case, None)
    if outcome.error or not case.overload.op.rounds or outcome.results[0].dtype not in _REDUCED:
        return outcome
    arguments, _ = case.arguments(None)
    narrow = outcome.results[0].dtype

    def widen(value):
        if isinstance(value, list):
            return [widen(item) for item in value]
        if not isinstance(value, torch.Tensor):
            return torch.float32 if value is narrow else value
        is_promoted = case.overload.op.pointwise and not value.is_floating_point()
        return value.float() if value.dtype is narrow or is_promoted else value

    wide = call(case.overload, None, {name: widen(value) for name, value in arguments.items()})
    for result, value in zip(outcome.results, wide.results, strict=True):
        if result is not None:
            result.copy_(value)
    return outcome


def outputs_for(case, expected, device):
    """Operands for an out= form that suit PyTorch's outcome, in the layout under test."""
    if not case.overload.outs:
        return []
    layout = "contiguous" if case.layout == "expanded" else case.layout
    if not expected.error:
        return [Operand(r.shape, r.dtype, layout, device, seed=9) for r in expected.results]
    # A call with a wrong value must get as far as reading it, and Meta knows the shapes for that.
    shaped = run(case.functional(), "meta") if case.overload.functional_forms else expected
    if shaped.error:
        return [Operand((2,), case.dtype, layout, device) for _ in case.overload.outs]
    return [Operand(r.shape, theirs(r.dtype), layout, device) for r in shaped.results]


def significant_strides(tensor):
    """Those that are ever taken."""
    sizes = tensor.shape if tensor.numel() > 0 else ()
    return [stride for size, stride in zip(sizes, tensor.stride(), strict=False) if size > 1]


def assert_results(overload, actual, expected, rounds=False):
    """Compares shapes, dtypes and values."""
    assert len(actual) == len(expected)
    for mine, wanted in zip(actual, expected, strict=True):
        if not isinstance(wanted, torch.Tensor):
            assert (type(mine), mine) == (type(wanted), wanted)
            continue
        assert (tuple(mine.shape), theirs(mine.dtype)) == (tuple(wanted.shape), wanted.dtype)
    pairs = [(a, e) for a, e in zip(actual, expected, strict=True) if isinstance(e, torch.Tensor)]
    if overload.op.uninitialised or not pairs:
        return
    invariants = overload.op.invariants or (lambda *results: results)
    ours = invariants(*(to_torch(a) for a, _ in pairs))
    for mine, wanted in zip(ours, invariants(*(e for _, e in pairs)), strict=True):
        if overload.op.normwise:
            assert_normwise(mine, wanted)
        else:
            assert_values(mine, wanted, rounds or overload.op.rounds)
