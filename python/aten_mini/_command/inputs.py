"""A model's flat inputs, from the words of a command line."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from typing import Any

from .. import _C
from .._functions import ones, randn
from ..runtime import Model, Port
from . import arrays
from .text import dtype_name, printable


def positive_integer(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, got {text!r}")
    return int(text)


def add_shape_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--shape",
        action="append",
        default=[],
        metavar="NAME=SIZES",
        help="the dynamic sizes of an input, such as x=8,128; by default the exported example's",
    )


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="[NAME=]FILE",
        help="a .npy file or a number for each input, in order or by name; or a .npz file of all",
    )
    add_shape_argument(parser)
    parser.add_argument("--threads", type=positive_integer, metavar="N", help="by default, all")


def _names(model: Model) -> str:
    return ", ".join(port.name for port in model.inputs)


def _index_of(model: Model, name: str) -> int:
    for index, port in enumerate(model.inputs):
        if port.name == name:
            return index
    raise ValueError(f"the model has no input {name!r}; it has {_names(model)}")


def _parse_shape(model: Model, word: str) -> tuple[int, tuple[int, ...]]:
    name, _, text = word.rpartition("=")
    sizes = [size for size in re.split(r"[\s,xX*\u00d7]+", text.strip("[]() ")) if size]
    if not all(size.isdecimal() and int(size) < 2**63 for size in sizes) or not (
        name or len(model.inputs) == 1
    ):
        example = f"{model.inputs[0].name if model.inputs else 'x'}=8,128"
        raise ValueError(f"--shape takes an input's name and sizes, as in {example}; got {word!r}")
    return _index_of(model, name.strip()) if name else 0, tuple(map(int, sizes))


def choose_shapes(model: Model, words: Sequence[str]) -> list[tuple[int, ...]]:
    """Each input's sizes. A dynamic size that is given for one input holds for the others too."""
    given = dict(_parse_shape(model, word) for word in words)
    known = {
        size.text: value
        for index, shape in given.items()
        for size, value in zip(model.inputs[index].sizes, shape, strict=False)
        if size.min != size.max
    }
    shapes = []
    for index, (port, example) in enumerate(zip(model.inputs, model._examples, strict=True)):
        shared = (known.get(s.text, value) for s, value in zip(port.sizes, example, strict=False))
        shapes.append(given.get(index, example if port.is_number else tuple(shared)))
    return shapes


def make_up(model: Model, words: Sequence[str]) -> tuple[Any, ...]:
    """Seeded normal floats, and ones for integers, which are valid as tokens, masks and indices."""
    generator = _C.Generator().manual_seed(0)

    def make(port: Port, sizes: tuple[int, ...]) -> Any:
        if port.is_number:
            return sizes[0] if sizes else 1
        if port.dtype.is_floating_point:
            return randn(sizes, generator=generator, dtype=port.dtype)
        return ones(sizes, dtype=port.dtype)

    return tuple(map(make, model.inputs, choose_shapes(model, words)))


def _fit(port: Port, value: Any) -> Any:
    """Converts floats, since NumPy's default is not PyTorch's, and whatever loses nothing."""
    if port.is_number or not isinstance(value, _C.Tensor) or value.dtype is port.dtype:
        return value
    converted = value.to(port.dtype)
    rounds = value.is_floating_point() and converted.is_floating_point()
    if not rounds and not converted.double().equal(value.double()):
        return value
    change = f"{dtype_name(value.dtype)} to {dtype_name(port.dtype)}"
    print(f"aten-mini: input {port.name} is converted from {change}", file=sys.stderr)
    return converted


def _read_word(word: str) -> Any:
    if re.fullmatch(r"[-+]?\d{1,18}", word):
        return int(word)
    return float(word) if re.fullmatch(r"[-+]?\d*\.\d+", word) else arrays.read(word)


def _split_archive(model: Model, archive: dict[str, Any]) -> list[tuple[str, Any]]:
    """Names count if they are the model's, and order if `numpy.savez` numbered the arrays."""
    if list(archive) == [f"arr_{i}" for i in range(len(archive))]:
        return [("", value) for value in archive.values()]
    found = [(port.name, archive[port.name]) for port in model.inputs if port.name in archive]
    if not found:
        raise ValueError(
            f"the .npz file must name the inputs {_names(model)}, got "
            f"{printable(', '.join(archive))}. numpy.savez(path, name=array) names them"
        )
    return found


def read(model: Model, words: Sequence[str]) -> tuple[Any, ...]:
    """One value for each input."""
    given: list[tuple[str, Any]] = []
    for word in words:
        name, equals, rest = word.partition("=")
        is_named = bool(equals) and name.isidentifier() and not os.path.exists(word)
        value = _read_word(rest if is_named else word)
        if not isinstance(value, dict):
            given.append((name if is_named else "", value))
        elif not is_named:
            given += _split_archive(model, value)
        elif len(value) == 1:
            given += [(name, array) for array in value.values()]
        else:
            raise ValueError(f"{rest} must hold one array for input {name}, got {len(value)}")

    values: dict[int, Any] = {}
    for name, value in given:
        if name and values.setdefault(_index_of(model, name), value) is not value:
            raise ValueError(f"input {name} is given twice")
    if len(given) != len(model.inputs):
        raise ValueError(
            f"the model takes {len(model.inputs)} inputs ({_names(model)}), got {len(given)}"
        )
    unnamed = (value for name, value in given if not name)
    return tuple(
        _fit(port, values[index] if index in values else next(unnamed))
        for index, port in enumerate(model.inputs)
    )


def prepare(model: Model, arguments: argparse.Namespace) -> tuple[Any, ...]:
    """Acts on what `add_input_arguments` added. Without files, the inputs are made up."""
    if arguments.threads:
        _C.set_num_threads(arguments.threads)
    if not arguments.inputs:
        return make_up(model, arguments.shape)
    if arguments.shape:
        raise ValueError("--shape is for made-up inputs; files bring their own shapes")
    return read(model, arguments.inputs)
