"""Requests that each have another shape than the one before."""

import itertools
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from exported import ONNX_RUNTIME, cached, onnx_statement
from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

MINILM_LIMIT = 0.65
STEP_SECONDS = 2e-6


def _minilm(settings: Settings) -> Row:
    import model_zoo
    import torch

    case, stem = model_zoo.make("minilm"), settings.build_dir / "models" / "minilm"
    program = cached(stem.with_suffix(".pt2"), lambda path: torch.export.save(case.export(), path))
    twin = cached(stem.with_name("minilm_dynamic.onnx"), lambda path: case.save_onnx(path, True))
    shapes = list(itertools.product(range(1, 4), range(3, 24)))
    random.Random(0).shuffle(shapes)
    arrays = [(torch.randint(1000, s).numpy(), torch.ones(s).long().numpy()) for s in shapes]
    names = onnx_statement(twin, list(arrays[0]), 1).names
    feeds = [dict(zip(names["feed"], pair, strict=True)) for pair in arrays]
    model = aten_mini.runtime.load(program, threads=1)
    statements = {
        OURS: Statement("[model(*x) for x in arrays]", {"model": model, "arrays": arrays}),
        ONNX_RUNTIME: Statement("[run(None, x)[0] for x in feeds]", names | {"feeds": feeds}),
    }
    results = (statement.evaluate() for statement in statements.values())
    if max(map(model_zoo.relative_error, *results)) > 1e-4:
        raise WrongResult("MiniLM")
    seconds = time_in_turns(statements, settings.turns)
    each = {library: total / len(shapes) for library, total in seconds.items()}
    return Row("MiniLM on one thread, batch 1 to 3, 3 to 23 tokens", each, MINILM_LIMIT)


def _binding(name: str, module: Any, calls: list[Any], sizes: Any, turns: int) -> Row:
    """The first of two calls at a shape, less the second. The models are narrow, so that their
    arithmetic does not drown that.
    """
    import torch

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pt2")
        torch.export.save(torch.export.export(module.eval(), calls[0], dynamic_shapes=sizes), path)
        model = aten_mini.runtime.load(path, threads=1)
    calls = [[aten_mini.tensor(x.numpy()) for x in inputs] for inputs in calls]
    best = dict.fromkeys(itertools.product(range(len(calls)), ("new", "same")), float("inf"))
    for key in list(best) * 30 * turns:
        start = time.perf_counter()
        model(*calls[key[0]])
        best[key] = min(best[key], time.perf_counter() - start)
    extra = sum(t if kind == "new" else -t for (_, kind), t in best.items()) / len(calls)
    steps = len(model.describe(*calls[0]).steps)
    return Row(f"{name}, {steps} steps", {OURS: extra / steps, "the target": STEP_SECONDS}, 1.0)


def _bindings(turns: int) -> Iterator[Row]:
    import model_zoo
    import torch
    import transformers
    from torch import nn

    auto = torch.export.Dim.AUTO
    tokens = [(torch.randint(100, s), torch.ones(s).long()) for s in [(2, 5), (3, 7), (2, 9)]]
    narrow = {"vocab_size": 100, "hidden_size": 32, "intermediate_size": 48, "use_cache": False}
    for kind in ("bert", "llama", "gpt2"):
        config = transformers.AutoConfig.for_model(
            kind, num_hidden_layers=6, num_attention_heads=2, **narrow
        )
        module = model_zoo.FirstOutput(transformers.AutoModel.from_config(config))
        yield _binding(f"{kind}, 6 layers", module, tokens, ({0: auto, 1: auto},) * 2, turns)
    layers = [
        [nn.Conv2d(n, n + 1, 3, 1, 1), nn.BatchNorm2d(n + 1), nn.ReLU()] for n in range(3, 11)
    ]
    images = [(torch.randn(2, 3, side, side + 1),) for side in (5, 6, 7)]
    module = nn.Sequential(*itertools.chain(*layers))
    yield _binding("8 convolutions", module, images, ({2: auto, 3: auto},), turns)
    module = nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 4), nn.Softmax(1))
    yield _binding("an MLP", module, [(torch.randn(n, 8),) for n in (2, 3, 4)], ({0: auto},), turns)


def run(settings: Settings) -> Iterator[Table]:
    try:
        import onnxruntime  # noqa: F401
        import transformers  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, transformers, onnx and ONNX Runtime") from error
    yield Table("What a new shape costs, for each step", list(_bindings(settings.turns)))
    yield Table("Each request of another shape", [_minilm(settings)])
