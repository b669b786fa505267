"""Includes follow the layers of docs/architecture.md."""

import re
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[3] / "aten_mini"

CORE = {"core"}
DISPATCH = CORE | {"dispatch", "Tensor.h"}
STRUCTURED = DISPATCH | {"structured"}
OPS = STRUCTURED | {"ops", "native"}
MAY_INCLUDE = {
    "core": CORE,
    "Tensor.h": CORE | {"TensorMethods.inc"},
    "dispatch": DISPATCH,
    "structured": STRUCTURED,
    "ops": OPS | {"Functions.h", "Operators.h", "ViaFunctions.h"},
    # Without the generated calls, since an impl calls no operator.
    "cpu": OPS | {"cpu"},
    "cuda": OPS | {"cuda"},
    # Without them too: it finds operators by identifier, and so links whichever a build has.
    "runtime": STRUCTURED | {"ops", "cpu", "cuda", "runtime", "OperatorIds.h", "BuiltOperators.h"},
    "c_api.h": set(),
    "c_api": CORE | {"c_api.h", "c_api", "cuda", "runtime"},
    "ATen.h": OPS | {"cpu", "Functions.h"},
}


RUNTIME_ORDER = ["archive", "graph", "plan", "passes", "session"]


def runtime_rank(parts):
    """Of a path inside runtime/. The public headers there belong to the session."""
    return RUNTIME_ORDER.index(parts[0] if len(parts) > 1 else "session")


def offences(file, text):
    layer, *inside = file.parts
    for bracket, path in re.findall(r'^\s*#\s*include\s*([<"])(.+?)[>"]', text, re.MULTILINE):
        first, *rest = path.split("/")
        is_too_high = first == "aten_mini" and rest[0] not in MAY_INCLUDE[layer]
        if layer == "runtime" and rest[:1] == ["runtime"]:
            is_too_high = runtime_rank(rest[1:]) > runtime_rank(inside)
        if is_too_high or bracket == '"' or ".." in path or first in ("Python.h", "nanobind"):
            yield path


def test_every_include_of_the_library_points_to_a_lower_layer():
    files = [p for p in LIBRARY.rglob("*") if p.suffix in (".h", ".cpp", ".cu", ".cuh")]
    assert {path.relative_to(LIBRARY).parts[0] for path in files} == set(MAY_INCLUDE)
    found = [
        f"{p}: {bad}" for p in files for bad in offences(p.relative_to(LIBRARY), p.read_text())
    ]
    assert found == []


@pytest.mark.parametrize(
    ("file", "include"),
    [
        ("core", "<aten_mini/Tensor.h>"),
        ("cpu", "<aten_mini/cuda/launch.h>"),
        ("ops", '"../cpu/scratch.h"'),
        ("runtime/plan/step.h", "<Python.h>"),
        ("runtime/plan/step.h", "<aten_mini/runtime/passes/passes.h>"),
        ("runtime/graph/graph.h", "<aten_mini/runtime/program.h>"),
    ],
)
def test_an_include_against_the_layers_is_found(file, include):
    assert list(offences(Path(file), f"#include <vector>\n#include {include}\n")) == [include[1:-1]]
