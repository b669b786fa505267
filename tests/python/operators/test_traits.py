"""The traits in the YAML, on which the runtime relies, hold for the kernels."""

import math

import torch
from optable.declarations import declaration
from optable.running import call, run
from optable.table import for_overloads

from codegen.structured import Structured


def run_filled(case, value):
    """On the CPU, with every element of every tensor as near to `value` as its dtype allows."""
    arguments, operands = case.arguments("cpu")
    for operand in operands.values():
        if math.isfinite(value):
            is_narrow = operand.storage.itemsize < 4
            operand.storage.fill_(min(abs(value), 100) if is_narrow else value)
        elif operand.storage.is_floating_point():
            operand.storage.fill_(value)
    return call(case.overload, "cpu", arguments)


def fails_on_values(case):
    # Zero divides. The others are no index, probability or deviation, and overflow narrow dtypes.
    # Infinity fits no range.
    return not run(case, "meta").error and any(
        run_filled(case, value).error for value in (0, -(10**6), 10**6, math.inf)
    )


def shapes(outcome):
    return [getattr(result, "shape", None) for result in outcome.results]


@for_overloads(lambda o: not o.outs and isinstance(declaration(o).body, Structured))
def test_can_fail_is_declared_exactly_where_values_are_refused(overload):
    cases = overload.cases([torch.float32, torch.float16, torch.int64], ["contiguous"])
    failing = {case.dtype for case in cases if fails_on_values(case)}
    expected = "OnValues" if failing - {torch.int64} else "OnIntegers" if failing else "Never"
    assert declaration(overload).traits.can_fail == expected


@for_overloads(lambda overload: not overload.outs)
def test_a_shape_that_depends_on_values_is_declared(overload):
    cases = overload.cases([torch.float32], ["contiguous"])
    pairs = [(run_filled(case, value), run(case, "cpu")) for case in cases for value in (0, 1)]
    depends = any(shapes(a) != shapes(b) for a, b in pairs if not (a.error or b.error))
    assert declaration(overload).traits.shape_depends_on_values == depends
