"""Exports a random module, and works out with PyTorch what its calls must give."""

import copy
import hashlib
import io
import logging
import re
import warnings
from pathlib import Path
from random import Random

import torch

from . import modules

_NUDGE = 1e-5  # a hundred times the rounding of float32
_FAILURES = (IndexError, RuntimeError)
_SOURCES = b"".join(Path(file).read_bytes() for file in (modules.__file__, __file__))
_VERSION = hashlib.sha256(_SOURCES + torch.__version__.encode()).hexdigest()[:12]


def _observe(module, initial, calls, noise=None):
    """For each call: its results unless it failed, then its inputs and the buffers, by name."""

    def nudged(tensor):
        if noise is None or not tensor.is_floating_point():
            return tensor.clone()
        return tensor * (1 + _NUDGE * torch.randn(tensor.shape, generator=noise))

    state = module.state_dict()
    for name, tensor in state.items():
        tensor.copy_(nudged(initial[name]))
    observations = []
    for call in calls:
        x, y, index = map(nudged, call)
        try:
            results = module(x, y, index)
        except _FAILURES:
            if modules.BAD_INDEX not in index:
                raise
            results = ()
        seen = {f"output {i}": result for i, result in enumerate(results)} | {"x": x, "y": y}
        seen |= {name: tensor for name, tensor in state.items() if name.startswith("b")}
        observations.append({name: tensor.clone() for name, tensor in seen.items()})
    return observations


def _expect(module, initial, calls):
    """Pairs each tensor with its tolerance: what a small change of all inputs and weights makes of
    it. That is infinite where such a change decides whether an element is finite.
    """
    exact = _observe(module, initial, calls)
    noise = torch.Generator().manual_seed(0)
    others = [_observe(module, initial, calls, noise) for _ in range(4)]

    def tolerance(tensor, nudged):
        tensor = tensor.double()
        distances = [distance(other.double(), tensor) for other in nudged]
        spread = torch.stack(distances).amax(0)
        return 3 * spread + 1e-5 * tensor.abs().nan_to_num(0, 0, 0) + 1e-37

    return [
        {name: (t, tolerance(t, [other[i][name] for other in others])) for name, t in seen.items()}
        for i, seen in enumerate(exact)
    ]


def distance(a, b):
    """Zero between two NaNs or equal infinities, and infinite between those and anything else."""
    is_same = (a == b) | (a.isnan() & b.isnan())
    return (a - b).abs().nan_to_num(torch.inf, torch.inf).masked_fill(is_same, 0)


def _runs(module, initial, call):
    try:
        _observe(module, initial, [call])
    except (*_FAILURES, AssertionError, ValueError):
        return False
    return True


def _export(writer, decomposes):
    dim = writer.dynamic_dim
    shapes = None if dim is None else [{dim: torch.export.Dim.AUTO}, None, None]
    module, example = copy.deepcopy((writer.module, writer.example))
    program = torch.export.export(module, example, dynamic_shapes=shapes)
    if decomposes:
        program = program.run_decompositions()
    torch.export.save(program, file := io.BytesIO())
    return program, file.getvalue()


def _stages_of_indexed_updates(program, module, initial, calls):
    """An indexed update stays in place, so the last call, which fails, may leave one behind. For
    each tensor that gets one: its values after each of the module's lines.
    """
    signature = program.graph_signature
    targets = signature.buffers_to_mutate | signature.user_inputs_to_mutate
    stages = {}
    for node in program.graph.nodes:
        source = node
        while getattr(source.target, "is_view", False):
            source = source.args[0]
        if node.name in targets and re.search(r"scatter|index_", str(source.target)):
            stages[targets[node.name]] = []
    _observe(module, initial, calls[:-1])
    x, y, index = copy.deepcopy(calls[-1])
    tensors = module.state_dict() | {"x": x, "y": y}
    for _ in module.step_through(x, y, index):
        for name, values in stages.items():
            values.append(tensors[name].clone())
    return stages


def _try_case(random, decomposes):
    # Decomposing drops an unused step, and with it a failure that the module has.
    writer = modules.Writer(random, uses_all_that_fails=decomposes)
    eager, initial = writer.module, copy.deepcopy(writer.module.state_dict())
    try:
        program, file = _export(writer, decomposes)
        exported = program.module()
    except Exception:  # PyTorch has many ways to say that it cannot export a write
        return None
    sizes = [modules.DYNAMIC_EXAMPLE, 1, random.choice((1, 2, 3, 7))]
    random.shuffle(sizes)
    # Export may have fixed the size, or guarded it.
    sizes = [
        size
        if all(_runs(module, initial, writer.inputs(size)) for module in (eager, exported))
        else modules.DYNAMIC_EXAMPLE
        for size in sizes
    ]
    calls = [writer.inputs(size) for size in sizes]
    failing = writer.inputs(random.choice(sizes), fails=True)
    calls.insert(len(calls) if decomposes else random.randrange(len(calls)), failing)
    if not all(_runs(module, initial, call) for module in (eager, exported) for call in calls):
        return None
    of_file, of_module = _expect(exported, initial, calls), _expect(eager, initial, calls)
    stages = {}
    if decomposes and "output 0" not in of_file[-1]:
        # A functional graph leaves nothing of a failed call.
        kept = {name: pair for name, pair in of_module[-2].items() if name.startswith("b")}
        of_module[-1] = of_file[-1] | kept
        stages = _stages_of_indexed_updates(program, eager, initial, calls)
    return {
        "description": f"{'decomposed' if decomposes else 'plain'}, {writer.shape}\n{eager.source}",
        "file": file,
        "calls": calls,
        "initial": dict(initial),
        "references": {"the file": of_file, "the module": of_module},
        "stages": stages,
    }


def _make_case(seed):
    random = Random(seed)
    logging.disable(logging.CRITICAL)
    try:
        with torch.no_grad(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for _ in range(20):
                if case := _try_case(random, decomposes=seed % 2 == 1):
                    return case
    finally:
        logging.disable(logging.NOTSET)
    raise RuntimeError(f"PyTorch exported none of 20 modules for the seed {seed}")


def get_case(seed, cache=None):
    """The folder `cache` keeps it while PyTorch and the code that made it stay the same."""
    if cache is None:
        return _make_case(seed)
    path = Path(cache, _VERSION, f"{seed}.pt")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(_make_case(seed), path.with_suffix(".part"))
        path.with_suffix(".part").rename(path)
    return torch.load(path)
