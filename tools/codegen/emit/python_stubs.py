"""The type stubs of the operators. The rest of the package has hand-written ones."""

import textwrap
from dataclasses import replace

from .. import cpp_text
from ..model import Library
from .python_signatures import Binding, Place, Signature, bindings, parameter_list

# The module picks an overload by rules of its own, so those of a name may overlap.
_HEADER = f"""\
# {cpp_text.NOTICE}
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from collections.abc import Sequence
from typing import overload

from aten_mini import return_types
from aten_mini._C import Generator, Tensor, device, dtype, layout, memory_format
from aten_mini._C import _Number as Number
"""


def emit(library: Library) -> dict[str, str]:
    stubs: dict[Place, list[str]] = {place: [] for place in Place}
    for binding in bindings(library):
        stubs[binding.place] += _definitions(binding)
    methods = textwrap.indent("\n".join(stubs[Place.METHOD] or ["..."]), "    ")
    bodies = {
        "_functions.pyi": "\n".join(stubs[Place.FUNCTION]),
        "_methods.pyi": f"class OperatorMethods:\n{methods}",
        "linalg.pyi": "\n".join(["class LinAlgError(RuntimeError): ...", *stubs[Place.LINALG]]),
        "fft.pyi": "\n".join(stubs[Place.FFT]),
        "special.pyi": "\n".join(stubs[Place.SPECIAL]),
        "nn/_operators.pyi": "\n".join(stubs[Place.NN]),
    }
    return {f"python/stubs/{name}": f"{_HEADER}\n{body}\n" for name, body in bodies.items()}


def _definitions(binding: Binding) -> list[str]:
    signatures = binding.signatures()
    decorator = "@overload\n" if len(signatures) > 1 else ""
    return [decorator + _definition(binding, signature) for signature in signatures]


def _definition(binding: Binding, signature: Signature) -> str:
    hidden = tuple(replace(p, default=p.default and "...") for p in signature.parameters)
    parts = parameter_list(replace(signature, parameters=hidden))
    if binding.place is Place.METHOD:
        parts.insert(0, "self")
    line = f"def {binding.name}({', '.join(parts)}) -> {signature.returns}: ..."
    if len(line) <= cpp_text.WIDTH - 4:
        return line
    lines = "".join(f"    {part},\n" for part in parts)
    return f"def {binding.name}(\n{lines}) -> {signature.returns}: ..."
