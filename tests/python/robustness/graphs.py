"""Plans random programs full of views and writes, and compares them with running them eagerly."""

import tempfile
from functools import partial
from pathlib import Path

import aten_mini as am
from aten_mini import runtime

from .programs import Program, pack
from .supervisor import Finding, attempt


def restrided(random, tensor):
    if tensor.dim() == 0 or random.random() < 0.6:
        return tensor.clone()
    if random.random() < 0.5:
        return tensor.transpose(0, -1).contiguous().clone().transpose(0, -1)
    return am.stack([tensor, tensor], -1)[..., 1]


def check_close(ours, theirs, what):
    if ours.shape != theirs.shape or ours.dtype != theirs.dtype:
        raise Finding(f"{what} is {ours.dtype} {ours.shape}, not {theirs.dtype} {theirs.shape}")
    if not am.allclose(ours.double(), theirs.double(), rtol=2e-3, atol=2e-3):
        raise Finding(f"{what} differs by {(ours.double() - theirs.double()).abs().max().item()}")


def trial(random, program, path):
    path.write_bytes(pack(program.records()))
    disabled = [name for name in runtime.pass_names() if random.random() < 0.1]
    model, error = attempt(runtime.load, path, disabled_passes=disabled)
    state = {name: program.initial[name].clone() for name in program.weights}
    for _ in range(2):
        values = state | {name: am.randn_like(program.initial[name]) for name in program.inputs}
        inputs = [restrided(random, values[name]) for name in program.inputs]
        if not error:
            results, error = attempt(model, *inputs)
        if error:
            raise Finding(f"without {disabled}: {error}")
        program.run(values)
        if not all(value.numel() == 0 or value.abs().max() < 200 for value in values.values()):
            return "with values too large to compare"
        for name, ours in zip(program.outputs + program.inputs, [*results, *inputs], strict=True):
            check_close(ours, values[name], f"without {disabled}: {name}")
    return "equal"


def trials(random, episode):
    with tempfile.TemporaryDirectory() as folder:
        while True:
            program = Program(random)
            yield str(program), partial(trial, random, program, Path(folder, "model.pt2"))
