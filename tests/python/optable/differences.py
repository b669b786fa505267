"""What aten_mini should do with a case: what PyTorch does, but for the differences listed here."""

import torch

from .running import Outcome, reference, run


def _copy(case):
    """PyTorch copies the whole storage of `self`, gaps included. Ours is a new tensor like it."""
    arguments, operands = case.arguments(None)
    try:
        result = torch.empty_like(arguments["self"]).copy_(arguments["src"])
    except RuntimeError as error:
        return Outcome(arguments, operands, error=error)
    return Outcome(arguments, operands, result)


def _fill_with_tensor(case):
    """PyTorch fills an expanded tensor with a number, but not with a 0-dim tensor."""
    arguments, operands = case.arguments(None)
    if case.layout != "expanded" or arguments["value"].dim() > 0:
        return reference(case)
    arguments["self"][0].fill_(arguments["value"])
    return Outcome(arguments, operands, arguments["self"])


_DIFFERENCES = {"copy.default": _copy, "fill_.Tensor": _fill_with_tensor}


def expectation(case):
    case = case.functional()
    return _DIFFERENCES.get(repr(case.overload), reference)(case)


def cast_expectation(case, expected, dtype):
    """The outcome of an out= form with outputs of `dtype`, given that of the functional form."""
    if case.overload.has_list_output:
        # PyTorch's rule changes with the operator and even the dimension. Ours keeps the kind.
        if not torch.can_cast(expected.results[0].dtype, dtype):
            return Outcome({}, {}, error=RuntimeError())
        return Outcome({}, {}, [result.to(dtype) for result in expected.results])
    if case.overload.name == "empty":
        # PyTorch has `memory_format` in the schema of the out= form, and refuses it.
        return Outcome({}, {}, expected.returned.to(dtype))
    return run(case, None, [torch.empty(0, dtype=dtype) for _ in expected.results])
