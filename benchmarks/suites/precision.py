"""Models in low precision, on one thread.

With precision="bfloat16", the peer is the faster of ONNX Runtime and OpenVINO, which computes in
bfloat16 where the CPU can. For files that torchao's PT2E flow has quantised, it is ONNX Runtime
with its own int8.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from exported import ONNX_RUNTIME, cached, call_statement, onnx_statement, openvino_statement
from harness import OURS, Row, Settings, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

MODELS = ("mobilenet_v2", "resnet50", "minilm", "distilgpt2")
QUANTIZED = {"resnet50": False, "mobilenet_v2": False, "minilm": True}
"""Whether each is quantised dynamically."""


def _distance(actual: Any, expected: Any) -> float:
    return float(np.linalg.norm(np.asarray(actual) - expected) / np.linalg.norm(expected))


class _Subject:
    def __init__(self, name: str, settings: Settings) -> None:
        import model_zoo
        import torch

        self.name, self.turns = name, settings.turns
        self.case = model_zoo.make(name)
        self.stem = settings.build_dir / "models" / name
        self.twin = cached(self.stem.with_suffix(".onnx"), self.case.save_onnx)
        self.arrays = [x.numpy() for x in self.case.inputs]
        with torch.inference_mode():
            self.expected = self.case.module(*self.case.inputs).numpy()

    def _ours(self, path: Path, precision: str | None = None) -> Any:
        model = aten_mini.runtime.load(path, precision=precision, threads=1)
        return call_statement(model, map(aten_mini.tensor, self.arrays))

    def in_bfloat16(self) -> Row:
        import openvino
        import torch

        path = self.stem.with_suffix(".pt2")
        cached(path, lambda partial: torch.export.save(self.case.export(), partial))
        can = "BF16" in openvino.Core().get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        statements = {
            OURS: self._ours(path, "bfloat16"),
            ONNX_RUNTIME: onnx_statement(self.twin, self.arrays, 1),
            "OpenVINO": openvino_statement(self.twin, self.arrays, 1, "bf16" if can else "f32"),
        }
        error = _distance(statements[OURS].evaluate(), self.expected)
        note = f"{error:.2%} from float32"
        return Row(self.name, time_in_turns(statements, self.turns), 1.15, note)

    def _quantize_for_us(self, path: Path) -> None:
        import torch
        from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
        from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86

        settings = x86.get_default_x86_inductor_quantization_config(is_dynamic=QUANTIZED[self.name])
        module = torch.export.export(self.case.module, self.case.inputs).module()
        module.graph.eliminate_dead_code()  # on which the quantizer would fail
        module = prepare_pt2e(module, x86.X86InductorQuantizer().set_global(settings))
        with torch.no_grad():
            module(*self.case.inputs)
        torch.export.save(torch.export.export(convert_pt2e(module), self.case.inputs), path)

    def _quantize_for_peer(self, path: Path) -> None:
        import onnx
        from onnxruntime import quantization

        model = onnx.load(self.twin)
        del model.graph.value_info[:]
        if QUANTIZED[self.name]:
            return quantization.quantize_dynamic(model, path, per_channel=True)
        feeds = iter([onnx_statement(self.twin, self.arrays, 1).names["feed"]])

        class Reader(quantization.CalibrationDataReader):
            def get_next(self) -> Any:
                return next(feeds, None)

        unsigned = quantization.QuantType.QUInt8
        quantization.quantize_static(
            model, path, Reader(), per_channel=True, activation_type=unsigned
        )

    def in_int8(self, limit: float) -> tuple[Row, Row]:
        """Its time, and its error beside that of PyTorch's run of the file."""
        import torch
        import torchao  # noqa: F401

        path = cached(self.stem.with_name(f"{self.name}_int8.pt2"), self._quantize_for_us)
        twin = cached(path.with_suffix(".onnx"), self._quantize_for_peer)
        statements = {OURS: self._ours(path), ONNX_RUNTIME: onnx_statement(twin, self.arrays, 1)}
        with torch.no_grad():
            theirs = torch.export.load(path).module()(*self.case.inputs)
        results = {OURS: statements[OURS].evaluate(), "PyTorch": theirs}
        errors = {name: _distance(result, self.expected) for name, result in results.items()}
        if errors[OURS] > 2 * errors["PyTorch"]:
            raise WrongResult(f"{self.name} in int8")
        return Row(self.name, time_in_turns(statements, self.turns), limit), Row(
            self.name, errors, 1.25
        )


def run(settings: Settings) -> Iterator[Table]:
    try:
        import onnxruntime  # noqa: F401
        import openvino  # noqa: F401
        import torchao  # noqa: F401
    except ImportError as error:
        raise Unavailable("it needs transformers, ONNX Runtime, OpenVINO and torchao") from error
    subjects = {name: _Subject(name, settings) for name in MODELS}
    yield Table(
        "Models with precision bfloat16", [s.in_bfloat16() for s in subjects.values()], 0.95
    )
    limit = 0.9 if "vnni" in Path("/proc/cpuinfo").read_text(encoding="utf-8") else 1.15
    times, errors = zip(*(subjects[name].in_int8(limit) for name in QUANTIZED), strict=True)
    yield Table("Files quantised to int8", list(times))
    yield Table("Their distance from the float32 model", list(errors), unit="")
