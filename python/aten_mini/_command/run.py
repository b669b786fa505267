"""run a model once, on .npy or .npz files"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from .. import _C
from ..runtime import Model
from ..runtime._structure import Structure
from . import arrays, inputs, progress
from .text import print_json, printable, shape_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input_arguments(parser)
    parser.add_argument("--random", action="store_true", help="make the inputs up")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="a .npz file, or .npy for one output"
    )


def _paths(structure: Structure, path: str) -> Iterator[str]:
    if structure.port is not None:
        yield path or "output"
    for index, child in enumerate(structure.children):
        if structure.keys is None:
            yield from _paths(child, f"{path or 'output'}_{index}")
        else:
            key = "".join(c if c.isalnum() else "_" for c in str(structure.keys[index]))
            yield from _paths(child, f"{path}_{key}" if path else key)


def _output_names(model: Model) -> list[str]:
    """By their place in what the module returned, such as "logits" or "output_1"."""
    names = list(_paths(model._result, ""))
    return names if len(set(names)) == len(names) else [f"output_{i}" for i in range(len(names))]


def _check_destination(path: Path, names: list[str]) -> None:
    if path.suffix.lower() not in (".npy", ".npz"):
        raise ValueError(f"--output must end in .npy or .npz, got {str(path)!r}")
    if path.suffix.lower() == ".npy" and len(names) != 1:
        raise ValueError(f"the model has {len(names)} outputs, so --output must end in .npz")


def main(model: Model, arguments: argparse.Namespace) -> None:
    if arguments.random and arguments.inputs:
        raise ValueError("give either input files or --random")
    if model.inputs and not (arguments.random or arguments.inputs):
        wanted = ", ".join(
            f"{port.name}: {shape_text(port.dtype, (size.text for size in port.sizes))}"
            for port in model.inputs
        )
        raise ValueError(f"give a .npy file for each input ({wanted}), a .npz file, or --random")
    names = _output_names(model)
    if arguments.output:
        _check_destination(arguments.output, names)

    values = inputs.prepare(model, arguments)
    with progress.of_first_run():
        results = model._run_flat(values)
    outputs = {
        name: _C.tensor(result, dtype=port.dtype) if port.is_number else result.cpu()
        for name, port, result in zip(names, model.outputs, results, strict=True)
    }
    if arguments.output:
        arrays.write(arguments.output, outputs)
    if arguments.json:
        records = [
            {"name": name, "dtype": tensor.dtype, "sizes": tuple(tensor.shape)}
            | ({} if arguments.output else {"values": tensor.tolist()})
            for name, tensor in outputs.items()
        ]
        print_json({"outputs": records})
        return
    for name, tensor in outputs.items():
        print(f"{printable(name)}: {shape_text(tensor.dtype, tensor.shape)}")
        if not arguments.output:
            print(repr(tensor))
