"""What the YAML declares of each overload."""

from pathlib import Path

from codegen.loader import load_library

_LIBRARY = load_library(Path(__file__).parents[3] / "aten_mini/operators")
_FUNCTIONS = {function.schema.full_name: function for function in _LIBRARY.functions}

SYNONYMS = _LIBRARY.synonym_names
"""The name that each stands for."""


def declaration(overload):
    return _FUNCTIONS[repr(overload).removesuffix(".default")]
