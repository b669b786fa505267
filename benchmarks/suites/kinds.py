"""Models of many kinds, beside the faster of ONNX Runtime and OpenVINO in float32.

ATEN_MINI_MODELS, a list with commas, chooses some of the models.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from exported import ONNX_RUNTIME, cached, call_statement, onnx_statement, openvino_statement
from harness import OURS, Row, Settings, Table, Unavailable, WrongResult, time_in_turns

import aten_mini
from suites.matmul import measure_peak

MEAN_LIMIT = 0.8
PRODUCTS = ("linear", "convolution", "attention", "mm")


def files_of(name: str, settings: Settings) -> tuple[Path, Path, list[Any], Any]:
    """Our file, that of the peers, the inputs, and PyTorch's result."""
    import kinds_zoo
    import torch

    stem = settings.build_dir / "models" / name
    paths = [stem.with_suffix(suffix) for suffix in (".pt2", ".onnx", ".npz")]

    def write(path: Path) -> None:
        case = kinds_zoo.make(name)
        torch.export.save(case.export(), paths[0])
        case.save_onnx(paths[1])
        with torch.inference_mode():
            np.savez(path, *case.inputs, case.module(*case.inputs))

    *arrays, expected = np.load(cached(paths[2], write, "kinds_zoo.py")).values()
    return paths[0], paths[1], arrays, expected


def _time_model(name: str, threads: int, peak: float, settings: Settings) -> Row:
    from model_zoo import relative_error

    program, twin, arrays, expected = files_of(name, settings)
    model = aten_mini.runtime.load(program, threads=threads)
    inputs = [aten_mini.tensor(array) for array in arrays]
    statements = {
        OURS: call_statement(model, inputs),
        ONNX_RUNTIME: onnx_statement(twin, arrays, threads),
        "OpenVINO": openvino_statement(twin, arrays, threads),
    }
    for library, statement in statements.items():
        if relative_error(statement.evaluate(), expected) > 2e-4:
            raise WrongResult(f"{name} in {library}")
    seconds = time_in_turns(statements, settings.turns, threaded=threads > 1)
    steps = model.describe(*inputs).steps
    flops = sum(step.flops for step in steps if any(word in step.op for word in PRODUCTS))
    return Row(
        name, seconds, 1.0, f"products at the peak: {flops / peak / 1e9 / seconds[OURS]:.0%}"
    )


def run(settings: Settings) -> Iterator[Table]:
    try:
        import kinds_zoo
        import onnxruntime  # noqa: F401
        import openvino  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs transformers, onnxscript, ONNX Runtime and OpenVINO") from error
    chosen = os.environ.get("ATEN_MINI_MODELS")
    names = chosen.split(",") if chosen else list(kinds_zoo.MODELS)
    if not set(names) <= set(kinds_zoo.MODELS):
        raise Unavailable(f"ATEN_MINI_MODELS may name {', '.join(kinds_zoo.MODELS)}")
    for threads in (1, 2):
        peak = measure_peak(threads, settings.build_dir)
        rows = [_time_model(name, threads, peak, settings) for name in names]
        yield Table(f"Models of many kinds, threads: {threads}", rows, MEAN_LIMIT)
