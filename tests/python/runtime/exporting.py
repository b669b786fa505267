"""Exports modules, compares results with PyTorch's, and rewrites files."""

import copy
import json
import warnings
import zipfile

import pytest
import torch
from torch.utils import _pytree as pytree

import aten_mini
from aten_mini import runtime

torch.set_num_threads(1)  # the idle threads of the reference would spin beside ours

both_forms = pytest.mark.parametrize("decomposed", [False, True], ids=["plain", "decomposed"])


class Function(torch.nn.Module):
    """A module around `function(self, ...)`, with the given buffers."""

    def __init__(self, function, **buffers):
        super().__init__()
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer)
        self.forward = function.__get__(self)


def save(program, path, decomposed=False):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.export.save(program.run_decompositions() if decomposed else program, path)
    return path


def export(path, module, args, kwargs=None, dynamic_shapes=None, decomposed=False):
    """`module` may be a function of `self` and the arguments. Neither it nor they are changed."""
    module = copy.deepcopy(module) if isinstance(module, torch.nn.Module) else Function(module)
    args, kwargs = copy.deepcopy((args, kwargs))
    program = torch.export.export(module, args, kwargs, dynamic_shapes=dynamic_shapes)
    return save(program, path, decomposed)


def assert_close(actual, expected, name=""):
    """The error is at most 1e-4 of the largest finite element. Containers need equal leaves."""
    if isinstance(actual, runtime.Fields):
        assert list(actual) == list(expected.keys())
        actual, expected = list(actual.values()), list(expected.values())
    ours, theirs = pytree.tree_leaves(actual), pytree.tree_leaves(expected)
    assert len(ours) == len(theirs)
    for mine, wanted in zip(ours, theirs, strict=True):
        if not isinstance(wanted, torch.Tensor):
            assert (type(mine), mine) == (type(wanted), pytest.approx(wanted))
            continue
        assert isinstance(mine, aten_mini.Tensor)
        finite = wanted[wanted.isfinite()]
        scales = (wanted.is_floating_point() or wanted.is_complex()) and finite.numel() > 0
        torch.testing.assert_close(
            torch.from_dlpack(mine),
            wanted,
            rtol=0,
            atol=1e-4 * finite.abs().max().item() if scales else 0,
            equal_nan=True,
            msg=lambda text: f"{name}: {text}",
        )


def check_runs(path, module, *calls):
    """Makes the calls in turn, optimised and not, and compares results and mutated arguments."""
    for passes in ((), "all"):
        model = runtime.load(path, disabled_passes=passes)
        is_module = isinstance(module, torch.nn.Module)
        reference = copy.deepcopy(module) if is_module else Function(module)
        for args in calls:
            ours, theirs = copy.deepcopy(args), copy.deepcopy(args)
            with torch.no_grad():
                assert_close(model(*ours), reference(*theirs))
            torch.testing.assert_close(ours, theirs, equal_nan=True)


def rewrite(source, target, change=None, **options):
    """Repacks a file. `change` edits its records, by name below the top folder; JSON is parsed."""
    with zipfile.ZipFile(source) as archive:
        records = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    records |= {name: json.loads(data) for name, data in records.items() if name.endswith(".json")}
    if change is not None:
        change(records)
    with zipfile.ZipFile(target, "w", **options) as archive:
        for name, data in records.items():
            archive.writestr(f"top/{name}", data if isinstance(data, bytes) else json.dumps(data))
    return target


PROGRAM = "models/model.json"
WEIGHTS = "data/weights/model_weights_config.json"


def graph_of(records):
    return records[PROGRAM]["graph_module"]["graph"]
