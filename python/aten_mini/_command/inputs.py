"""A model's flat inputs, from the words of a command line."""

from __future__ import annotations

import argparse
import math
import os
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from .. import _C
from .._functions import ones, randn
from ..runtime import Model, Port
from . import arrays, elements
from .text import dtype_name, printable

NUMBER = re.compile(r"\s*[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d{1,9})?|inf|infinity|nan)", re.IGNORECASE)
_TRUTHS = {"false": "0", "true": "1"}

_Source = arrays.Array | str
"""A string is a number."""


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


def _number_as(word: str, dtype: _C.dtype) -> _C.Tensor | None:
    """None if `dtype` cannot hold it. Only a word with a point or an exponent may be rounded."""
    from decimal import Decimal

    number = Decimal(word)
    if dtype.is_floating_point and not word.lstrip(" +-").isdecimal():
        value = _C.tensor(float(number), dtype=dtype)
        is_lost = (value.item() == 0) != (number == 0) or math.isinf(value) != number.is_infinite()
        return None if is_lost else value
    if not number.is_finite() or number != number.to_integral_value():
        return None
    if -(2**63) <= number < 2**63:
        return elements.convert(_C.tensor(int(number)), dtype)
    is_exact = Decimal(float(number)) == number
    return elements.convert(_C.tensor(float(number), dtype=_C.float64), dtype) if is_exact else None


def _load(port: Port, source: _Source) -> Any:
    wanted = dtype_name(port.dtype)
    if isinstance(source, str):
        value = _number_as(source, port.dtype)
        if value is None:
            raise ValueError(f"input {port.name} must fit {wanted}, got {source.strip()}")
        return value.item() if port.is_number else value
    value, stored = source.read(port.dtype), source.element.name
    if value is None:
        raise ValueError(
            f"input {port.name} must have dtype {wanted}, got {stored} with values that {wanted} "
            "cannot hold exactly. Convert the array with astype before saving it"
        )
    if stored != wanted:
        note = f"input {port.name} is converted from {stored} to {wanted}"
        print(f"aten-mini: {note}", file=sys.stderr)
    return value


def split_word(word: str) -> tuple[str, str]:
    """The input's name, or an empty one, and the file or the number."""
    name, equals, rest = word.partition("=")
    is_named = bool(equals) and name.isidentifier() and not os.path.exists(word)
    return (name, rest) if is_named else ("", word)


def _split_archive(model: Model, archive: arrays.Archive) -> list[tuple[str, _Source]]:
    """Names count if they are the model's, and order if `numpy.savez` numbered the arrays."""
    named = [port.name for port in model.inputs if port.name in archive]
    numbered = [f"arr_{i}" for i in range(len(archive)) if len(named) < len(model.inputs)]
    members = named + [key for key in numbered if key in archive and key not in named]
    if not members:
        raise ValueError(
            f"the .npz file must name the inputs {_names(model)}, got "
            f"{printable(', '.join(archive))}. numpy.savez(path, name=array) names them"
        )
    return [(key if key in named else "", archive[key]()) for key in members]


def _open_word(model: Model, word: str, stack: ExitStack) -> list[tuple[str, _Source]]:
    name, text = split_word(word)
    number = _TRUTHS.get(text.lower(), text)
    if NUMBER.fullmatch(number):
        return [(name, number)]
    opened = arrays.open_file(text, stack)
    if isinstance(opened, arrays.Array):
        return [(name, opened)]
    if not name:
        return _split_archive(model, opened)
    if name not in opened and len(opened) != 1:
        raise ValueError(f"{text} must hold one array, or one named {name}; it has {len(opened)}")
    return [(name, opened[name if name in opened else next(iter(opened))]())]


def read(model: Model, words: Sequence[str]) -> tuple[Any, ...]:
    """One value for each input."""
    with ExitStack() as stack:
        given = [entry for word in words for entry in _open_word(model, word, stack)]
        named: dict[int, _Source] = {}
        for name, source in given:
            if name:
                if _index_of(model, name) in named:
                    raise ValueError(f"input {name} is given twice")
                named[_index_of(model, name)] = source
        if len(given) != len(model.inputs):
            raise ValueError(
                f"the model takes {len(model.inputs)} inputs ({_names(model)}), got {len(given)}"
            )
        unnamed = (source for name, source in given if not name)
        return tuple(
            _load(port, named[index] if index in named else next(unnamed))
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
