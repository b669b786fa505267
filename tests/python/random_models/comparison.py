"""Runs a case on aten_mini, and says how it differs from PyTorch."""

import contextlib
import tempfile
from pathlib import Path
from random import Random

import torch

from aten_mini import runtime

from .cases import distance
from .modules import BAD_INDEX


def _restrided(random, tensor):
    kind = random.choice(("same", "same", "transposed", "gaps"))
    if kind == "transposed":
        return tensor.transpose(0, -1).contiguous().clone().transpose(0, -1)
    return torch.stack([tensor, tensor], -1)[..., 1] if kind == "gaps" else tensor.clone()


def _observe(model, calls, random):
    observations = []
    for x, y, index in calls:
        x, y = _restrided(random, x), _restrided(random, y)
        try:
            results = model(x, y, index)
        except (IndexError, RuntimeError):
            if BAD_INDEX not in index:
                raise
            results = ()
        seen = {f"output {i}": result for i, result in enumerate(results)} | model.state()
        observations.append({k: torch.from_dlpack(v) for k, v in seen.items()} | {"x": x, "y": y})
    return observations


def _difference(ours, wanted, tolerance):
    if (ours.dtype, ours.shape) != (wanted.dtype, wanted.shape):
        return f"is {ours.dtype} {ours.shape}, not {wanted.dtype} {wanted.shape}"
    wrong = distance(ours.double(), wanted.double()) > tolerance
    return (
        f"has {ours[wrong][:3].tolist()} for {wanted[wrong][:3].tolist()}" if wrong.any() else None
    )


def _check_call(case, number, seen):
    """Export does not keep all that a module does, above all at a size of 1. So where PyTorch's run
    of the file is not the module's, either of them is right.
    """
    has_failed = "output 0" not in seen
    references = {name: calls[number] for name, calls in case["references"].items()}
    if has_failed != ("output 0" not in references["the file"]):
        return "it failed" if has_failed else "it did not fail"
    for name in references["the file"]:
        # A buffer that is no part of the model's state must not have changed.
        ours = seen[name] if name in seen else case["initial"][name]
        stages = case["stages"].get(name, []) if has_failed else []
        differences = {
            source: _difference(ours, *expected[name])
            for source, expected in references.items()
            if name in expected
        }
        if all(differences.values()) and name in references["the module"]:
            # PyTorch's run loses the shape of a buffer that a copy broadcast into. We keep it.
            shape = references["the module"][name][0].shape
            with contextlib.suppress(RuntimeError):
                expanded = [tensor.expand(shape) for tensor in references["the file"][name]]
                differences["the file, broadcast"] = _difference(ours, *expanded)
        if all(differences.values()) and not any(
            torch.allclose(ours, s, 1e-4, 1e-5) for s in stages
        ):
            return f"{name} " + "; ".join(
                f"{what} of {source}" for source, what in differences.items()
            )
    return None


def find_fault(case, seed):
    """What is wrong, or None. The case runs with all passes, and without some."""
    random = Random(seed)
    for disabled in ([], [name for name in runtime.pass_names() if random.random() < 0.3]):
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model.pt2")
                path.write_bytes(case["file"])
                model = runtime.load(path, disabled_passes=disabled)
                observations = _observe(model, case["calls"], random)
        except Exception as error:
            return f"without {disabled}: {error!r}"
        for number, seen in enumerate(observations):
            if fault := _check_call(case, number, seen):
                return f"without {disabled}, in call {number} on {list(seen['x'].shape)}: {fault}"
    return None
