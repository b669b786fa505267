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
    # Without them too: it finds operators by name, and so links whichever a build has.
    "runtime": STRUCTURED | {"ops", "cpu", "runtime"},
    "ATen.h": OPS | {"cpu", "Functions.h"},
}


def offences(layer, text):
    for bracket, path in re.findall(r'^\s*#\s*include\s*([<"])(.+?)[>"]', text, re.MULTILINE):
        first, *rest = path.split("/")
        is_too_high = first == "aten_mini" and rest[0] not in MAY_INCLUDE[layer]
        if is_too_high or bracket == '"' or ".." in path or first in ("Python.h", "nanobind"):
            yield path


def test_every_include_of_the_library_points_to_a_lower_layer():
    files = [p for p in LIBRARY.rglob("*") if p.suffix in (".h", ".cpp", ".cu", ".cuh")]
    layers = {path: path.relative_to(LIBRARY).parts[0] for path in files}
    assert set(layers.values()) == set(MAY_INCLUDE)
    found = [f"{p}: {bad}" for p in files for bad in offences(layers[p], p.read_text())]
    assert found == []


@pytest.mark.parametrize(
    ("layer", "include"),
    [
        ("core", "<aten_mini/Tensor.h>"),
        ("cpu", "<aten_mini/cuda/launch.h>"),
        ("ops", '"../cpu/gemm.h"'),
        ("runtime", "<Python.h>"),
    ],
)
def test_an_include_against_the_layers_is_found(layer, include):
    assert list(offences(layer, f"#include <vector>\n#include {include}\n")) == [include[1:-1]]
