"""Exports one case, and holds aten_mini's run of the file to PyTorch's."""

import copy
import random
import warnings

import torch
from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols
from torch.utils import _pytree as pytree

import aten_mini

NOT_COUNTED = "PyTorch cannot export, save and run it"
# What differs from run to run.
_NOTHING, _VALUES, _SIZES = range(3)


def _has_no_fixed_values(program):
    """Random numbers, and memory that nothing has written."""
    for node in program.graph.nodes:
        if torch.Tag.nondeterministic_seeded in getattr(node.target, "tags", ()):
            name = node.target.name()
            is_idle = any(word in name for word in ("attention", "lstm", "gru", "rnn", "rrelu"))
            if not is_idle and not ("dropout" in name and node.args[-1] is False):
                return True
    return False


def _export(example, path):
    module, args, kwargs = example.module, example.args, example.kwargs or {}
    with torch.no_grad():
        module(*copy.deepcopy(args), **copy.deepcopy(kwargs))  # far cheaper than a failed export
    program = torch.export.export(
        module, copy.deepcopy(args), copy.deepcopy(kwargs), dynamic_shapes=example.dynamic_shapes
    )
    torch.export.save(program, path)
    with torch.no_grad():
        results = program.module()(*copy.deepcopy(args), **copy.deepcopy(kwargs))
    leaves = [x for x in pytree.tree_leaves(results) if x is not None]
    varying = _NOTHING
    if _has_no_fixed_values(program):
        outputs = [getattr(x, "meta", {}).get("val") for x in program.graph.output_node().args[0]]
        varying = _SIZES if free_unbacked_symbols(outputs) else _VALUES
    return (args, kwargs), leaves, varying


def prepare(examples, path):
    """Saves the first example that PyTorch takes, and beside it the inputs and the results."""
    random.seed(0)
    torch.manual_seed(0)
    record = None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for example in examples():
            try:
                record = _export(example, path)
                break
            except Exception:
                path.unlink(missing_ok=True)
    torch.save(record, path.with_suffix(".expected"))


def _leaves(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [leaf for item in value for leaf in _leaves(item)]
    return [] if value is None else [value]


def _compare(ours, theirs, varying):
    has_values = varying == _NOTHING
    if not isinstance(theirs, torch.Tensor):
        return torch.testing.assert_close(ours, theirs) if has_values else None
    ours = torch.from_dlpack(ours)
    assert (ours.dim(), ours.dtype) == (theirs.dim(), theirs.dtype), "another rank or dtype"
    assert varying == _SIZES or ours.shape == theirs.shape, f"{ours.shape} for {theirs.shape}"
    if has_values:
        finite = theirs[theirs.isfinite()]
        is_exact = not (theirs.is_floating_point() or theirs.is_complex()) or finite.numel() == 0
        share = 0 if is_exact else max(1e-4, 2 * torch.finfo(theirs.dtype).eps)
        # Subnormal numbers have no relative precision.
        tolerance = share and share * finite.abs().max().item() + torch.finfo(theirs.dtype).tiny
        torch.testing.assert_close(ours, theirs, rtol=0, atol=tolerance, equal_nan=True)
    return None


def judge(path):
    """One of "runs", "refused", "wrong" and NOT_COUNTED, and the reason."""
    record = torch.load(path.with_suffix(".expected"), weights_only=False)
    if record is None:
        return NOT_COUNTED, ""
    inputs, expected, varying = record
    if "empty" in path.stem:
        varying = _VALUES
    args, kwargs = pytree.tree_map_only(
        torch.Tensor, lambda x: x.detach().resolve_conj().resolve_neg(), inputs
    )
    try:
        results = _leaves(aten_mini.runtime.load(path)(*args, **kwargs))
    except (RuntimeError, ValueError, TypeError, IndexError, BufferError) as error:
        return "refused", str(error).removeprefix(f"{path}: ").partition("\nPyTorch can")[0]
    try:
        assert len(results) == len(expected), f"{len(results)} results for {len(expected)}"
        for ours, theirs in zip(results, expected, strict=True):
            _compare(ours, theirs, varying)
    except AssertionError as error:
        return "wrong", str(error)
    return "runs", ""
