"""Replays the samples of an entry, and says how each call disagrees."""

import warnings
from dataclasses import dataclass, field

import torch
from optable.running import significant_strides
from optable.tensors import theirs, to_torch

import aten_mini

from . import database
from .calls import Call, Outcome, record

_UNINITIALISED = {"empty", "empty_like", "empty_strided", "new_empty", "resize_", "resize"}
_UNINITIALISED |= {"new_empty_strided", "empty_permuted"}


@dataclass
class Disagreement:
    call: Call
    sample_kind: str
    kind: str
    """One of "refuses", "accepts", "exception", "shape", "dtype", "strides", "values", "meta"."""

    detail: str
    ours: Outcome
    pytorchs: Outcome
    entry: str

    def __str__(self):
        return f"{self.call.name}{self.call}: {self.kind}: {self.detail}"

    @property
    def is_as_accurate(self):
        """Whether no floating result is further than PyTorch's from its own run in float64."""
        exact = self.call.on_pytorch(widen=True)
        if self.kind != "values" or exact.error:
            return False
        for mine, given, best in zip(
            self.ours.results, self.pytorchs.results, exact.results, strict=True
        ):
            if isinstance(given, torch.Tensor) and given.numel() > 0:
                errors = [_largest_error(result, best) for result in (to_torch(mine), given)]
                if errors[0] > errors[1]:
                    return False
        return True

    @property
    def agrees_if_rounded_once(self):
        """Whether it agrees, at the usual tolerance, with PyTorch's run in float64 rounded once."""
        exact = self.call.on_pytorch(widen=True)
        if self.kind != "values" or exact.error:
            return False
        results = zip(self.ours.results, self.pytorchs.results, exact.results, strict=True)
        return not any(
            _compare_values(to_torch(mine), best.to(given.dtype), self.entry)
            for mine, given, best in results
            if isinstance(given, torch.Tensor) and given.numel() > 0
        )


def _widened(tensor):
    return tensor.to(torch.promote_types(tensor.dtype, torch.float64))


def _largest_error(result, exact):
    result, exact = _widened(result), _widened(exact)
    same = (result == exact) | (result.isnan() & exact.isnan())
    return (result - exact).abs().nan_to_num(torch.inf).masked_fill(same, 0).max()


@dataclass
class Tally:
    calls: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)


def _has_fixed_values(call):
    if call.name.partition(".")[0] in _UNINITIALISED:
        return False
    if call.name.startswith("scaled_dot_product_attention"):
        return not call.arguments.get("dropout_p")
    if call.name.startswith("dropout"):
        return not call.arguments["train"] or call.arguments["p"] in (0, 1)
    return torch.Tag.nondeterministic_seeded not in call.overload.tags


def _compare_values(actual, expected, entry):
    if torch.equal(actual, expected):
        return None
    rtol, atol = database.tolerance(entry, expected.dtype)
    if expected.is_floating_point() or expected.is_complex():
        close = torch.isclose(_widened(actual), _widened(expected), rtol, atol, equal_nan=True)
    else:
        close = actual == expected
    if close.all():
        return None
    wrong = (~close).nonzero()
    at = tuple(wrong[0].tolist())
    return f"{len(wrong)}/{close.numel()}; at {list(at)}, {actual[at]} for {expected[at]}"


def _compare_result(call, mine, wanted, entry):
    if not isinstance(wanted, torch.Tensor):
        return None if repr(mine) == repr(wanted) else ("values", f"{mine} for {wanted}")
    if tuple(mine.shape) != wanted.shape:
        return "shape", f"{list(mine.shape)} for {list(wanted.shape)}"
    if theirs(mine.dtype) is not wanted.dtype:
        return "dtype", f"{mine.dtype} for {wanted.dtype}"
    has_fixed_strides = call.overload.is_view or torch.Tag.pointwise in call.overload.tags
    if has_fixed_strides and significant_strides(mine) != significant_strides(wanted):
        return "strides", f"{mine.stride()} for {wanted.stride()}"
    detail = _has_fixed_values(call) and _compare_values(to_torch(mine), wanted, entry)
    return ("values", detail) if detail else None


def _compare_with_pytorch(call, actual, expected, entry):
    if actual.error and expected.error:
        is_unfit = isinstance(expected.error, torch.linalg.LinAlgError)
        wanted = aten_mini.linalg.LinAlgError if is_unfit else type(expected.error)
        if isinstance(actual.error, wanted):
            return None
        return "exception", f"{actual.error!r} for {type(expected.error).__name__}"
    if actual.error:
        return "refuses", repr(actual.error)
    if expected.error:
        return "accepts", repr(expected.error)
    if len(actual.results) != len(expected.results):
        return "shape", f"{len(actual.results)} results for {len(expected.results)}"
    for index, (mine, wanted) in enumerate(zip(actual.results, expected.results, strict=True)):
        if fault := _compare_result(call, mine, wanted, entry):
            return fault[0], f"result {index}: {fault[1]}" if index else fault[1]
    return None


def _described(outcome):
    if outcome.error:
        return type(outcome.error).__name__
    tensors = [result for result in outcome.results if isinstance(result, aten_mini.Tensor)]
    return [(tuple(t.shape), t.dtype, t.stride(), t.storage_offset()) for t in tensors]


def _compare_with_meta(call, on_cpu):
    on_meta = call.on("meta")
    if _described(on_meta) == _described(on_cpu) or "Meta" in str(on_meta.error):
        return None
    # A refusal that goes away with other values is one that Meta cannot make.
    if on_cpu.error and not on_meta.error and any(not call.on("cpu", n).error for n in (0, 1)):
        return None
    return (
        "meta",
        f"{on_meta.error or _described(on_meta)} for {on_cpu.error or _described(on_cpu)}",
    )


def replay(entry, dtypes=database.DTYPES, before_call=lambda call: None):
    """Replays an entry of the database in those of the dtypes that it supports."""
    info = database.ENTRIES[entry]
    groups = [database.samples(info, d) for d in dtypes if d in info.supported_dtypes("cpu")]
    tally = Tally()
    with warnings.catch_warnings(), torch.inference_mode():
        warnings.simplefilter("ignore")
        for group in [*groups, database.error_samples(info)]:
            for sample in group:
                for call in record(sample.run):
                    before_call(call)
                    tally.calls += 1
                    actual, expected = call.on("cpu"), call.on_pytorch()
                    faults = [
                        _compare_with_pytorch(call, actual, expected, entry),
                        _compare_with_meta(call, actual),
                    ]
                    tally.disagreements += [
                        Disagreement(call, sample.kind, *fault, actual, expected, entry)
                        for fault in faults
                        if fault
                    ]
    return tally
