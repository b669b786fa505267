"""Whole models, called from Python, beside PyTorch in eager mode and ONNX Runtime.

The exported files are kept in the folder `models` of the build folder. ATEN_MINI_MODELS, a list
with commas, chooses some of the models.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from exported import ONNX_RUNTIME, cached, call_statement, onnx_statement
from harness import OURS, Row, Settings, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

LIMITS = {"deep_wide": 0.1, "mlp": 0.4, "minilm": 0.95, "resnet50": 0.9, "mobilenet_v2": 1.0}
"""Against ONNX Runtime. Every model must beat PyTorch."""

TINY = ("deep_wide", "mlp")
COLD_START_LIMIT = 0.03
GROWTH_LIMIT = 1.5

_COLD_STARTS = {
    OURS: "import aten_mini as am; x = am.ones(1, 32, dtype=am.int64); am.runtime.load({!r})(x, x)",
    "PyTorch": "import torch; x = torch.ones(1, 32, dtype=torch.int64); "
    "torch.export.load({!r}).module()(x, x)",
}


def _time_model(name: str, settings: Settings) -> Iterator[Row]:
    import model_zoo
    import torch

    case = model_zoo.make(name)
    stem = settings.build_dir / "models" / name
    program = cached(stem.with_suffix(".pt2"), lambda path: torch.export.save(case.export(), path))
    twin = cached(stem.with_suffix(".onnx"), case.save_onnx)
    arrays = [x.numpy() for x in case.inputs]
    for threads in (1,) if name in TINY else (1, 2):
        aten_mini.set_num_threads(threads)
        torch.set_num_threads(threads)
        statements = {
            OURS: call_statement(aten_mini.runtime.load(program), map(aten_mini.tensor, arrays)),
            "PyTorch": call_statement(case.module, case.inputs),
            ONNX_RUNTIME: onnx_statement(twin, arrays, threads),
        }
        with torch.inference_mode():
            expected = case.module(*case.inputs).numpy()
            for library, statement in statements.items():
                if model_zoo.relative_error(statement.evaluate(), expected) > 1e-4:
                    raise WrongResult(f"{name} in {library}")
            seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
        yield Row(f"{name}, threads: {threads}", seconds, LIMITS.get(name, 1.0))


def _against(peer: str, row: Row, limit: float) -> Row:
    return replace(row, seconds={name: row.seconds[name] for name in (OURS, peer)}, limit=limit)


def _best_of(turns: int, work: Callable[[], object]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(min(turns, 3)))


def _time_cold_start(path: Path, turns: int) -> Row:
    def seconds(script: str) -> float:
        command = [sys.executable, "-W", "ignore", "-c", script.format(str(path))]
        return _best_of(turns, lambda: subprocess.run(command, check=True))

    times = {library: seconds(script) for library, script in _COLD_STARTS.items()}
    return Row("minilm", times, COLD_START_LIMIT)


def _time_planning(nodes: int, settings: Settings) -> float:
    import model_zoo
    import torch

    def write(path: Path) -> None:
        torch.export.save(model_zoo.chain(nodes).export(), path)

    path = cached(settings.build_dir / "models" / f"chain_{nodes}.pt2", write)
    x = aten_mini.tensor(np.ones((2, 8), np.float32))
    return _best_of(settings.turns, lambda: aten_mini.runtime.load(path)(x))


def run(settings: Settings) -> Iterator[Table]:
    try:
        import model_zoo
        import onnxruntime  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs PyTorch, transformers, onnxscript and ONNX Runtime") from error
    chosen = os.environ.get("ATEN_MINI_MODELS")
    names = chosen.split(",") if chosen else model_zoo.NAMES
    if not set(names) <= set(model_zoo.NAMES):
        raise Unavailable(f"ATEN_MINI_MODELS may name {', '.join(model_zoo.NAMES)}")

    threads_before = aten_mini.get_num_threads()
    rows = [row for name in names for row in _time_model(name, settings)]
    aten_mini.set_num_threads(threads_before)
    yield Table("Models, beside ONNX Runtime", [_against(ONNX_RUNTIME, r, r.limit) for r in rows])
    yield Table("Models, beside PyTorch in eager mode", [_against("PyTorch", r, 1) for r in rows])
    if "minilm" in names:
        row = _time_cold_start(settings.build_dir / "models" / "minilm.pt2", settings.turns)
        yield Table("A new process, from its start to a first result", [row])
    if not chosen:
        small, large = (_time_planning(nodes, settings) for nodes in (1_000, 10_000))
        row = Row("10,000 nodes", {OURS: large, "10 times 1,000 nodes": 10 * small}, GROWTH_LIMIT)
        yield Table("Loading, planning and a first run", [row])
