"""What the suites that time exported models have in common."""

import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Statement

ONNX_RUNTIME = "ONNX Runtime"


def cached(path: Path, write: Callable[[Path], object], zoo: str = "model_zoo.py") -> Path:
    """Written anew when the models' definitions change, and never left half written."""
    definitions = Path(__file__).parent / zoo
    if not path.exists() or path.stat().st_mtime < definitions.stat().st_mtime:
        print(f"exporting {path.name}", file=sys.stderr)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_stem(f"{path.stem}_partial")
        write(partial)
        if path.is_dir():
            shutil.rmtree(path)
        partial.replace(path)
    return path


def onnx_statement(path: Path, arrays: list[Any], threads: int) -> Statement:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Its threads spin during a run, as by default, but not on into the other libraries' turns.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    feed = {port.name: array for port, array in zip(session.get_inputs(), arrays, strict=True)}
    return Statement("run(None, feed)[0]", {"run": session.run, "feed": feed})


def openvino_statement(
    path: Path, arrays: list[Any], threads: int, dtype: str = "f32"
) -> Statement:
    import openvino

    options = {"INFERENCE_PRECISION_HINT": dtype, "INFERENCE_NUM_THREADS": threads}
    options |= {"PERFORMANCE_HINT": "LATENCY", "ENABLE_HYPER_THREADING": True}
    request = openvino.Core().compile_model(path, "CPU", options).create_infer_request()
    text = "infer(arrays, share_inputs=True, share_outputs=True)[0]"
    return Statement(text, {"infer": request.infer, "arrays": arrays})


def call_statement(model: Any, inputs: Any) -> Statement:
    names = {f"x{i}": value for i, value in enumerate(inputs)}
    return Statement(f"model({', '.join(names)})", {"model": model, **names})
