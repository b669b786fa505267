"""Inspects, runs and times the files that torch.export.save writes, without PyTorch."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from .. import _C, _destinations, ops
from ..runtime._model import Model, open_model
from ..runtime._options import Options
from ..runtime._source import file_of
from . import bench, generate, inputs, inspect, progress, run

_EXIT_ON_INTERRUPT = 130


def _add_precision(command: argparse.ArgumentParser) -> None:
    choices = ("bfloat16", "int8", "int4")
    command.add_argument("--precision", choices=choices, help="hold the layers' weights in this")


def _add_run_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--device", default="cpu", help="where to run, such as cuda or cuda:1")
    command.add_argument("--cache-dir", metavar="FOLDER", help="keep the packed weights there")


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="aten-mini", description=__doc__)
    parser.add_argument("--version", action="version", version=_C.__version__)
    parser.add_argument(
        "--cmake-dir", action="store_true", help="print the folder for find_package(aten_mini)"
    )
    parser.add_argument(
        "--pkg-config-dir", action="store_true", help="print the folder for PKG_CONFIG_PATH"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (inspect, run, bench):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.add_argument("model", type=Path, help="a .pt2 file")
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print JSON, for scripts")
        command.add_argument(
            "--library",
            action="append",
            default=[],
            metavar="FILE",
            help="first load a shared library of operators",
        )
        command.add_argument(
            "--disable-pass",
            action="append",
            default=[],
            metavar="NAME",
            help="switch an optimisation off, or all",
        )
        _add_precision(command)
        if module is not inspect:
            _add_run_options(command)
        command.set_defaults(command=module.main)
    command = commands.add_parser("generate", help=generate.__doc__, description=generate.__doc__)
    generate.add_arguments(command)
    _add_precision(command)
    _add_run_options(command)
    return parser


def _print_folder(name: str) -> None:
    # In an editable install, only the extension module lies among the installed files.
    folder = Path(_C.__file__).absolute().parent / "lib" / name
    if not folder.is_dir():
        raise RuntimeError(f"{folder} does not exist: it comes with `pip install`")
    print(folder)


def _check_destinations(arguments: argparse.Namespace) -> None:
    options = vars(arguments)
    files = [inputs.split_word(word)[1] for word in options.get("inputs", ())]
    paths = [options[key] for key in ("output", "svg", "trace") if options.get(key)]
    _destinations.check(paths, [arguments.model, *arguments.library, *files])


def _load(arguments: argparse.Namespace) -> Model:
    only_describes = arguments.command is inspect.main
    options = Options(
        disabled_passes=tuple(arguments.disable_pass),
        mmap=only_describes,
        precision=arguments.precision or "",
        cache_dir=os.fsencode(vars(arguments).get("cache_dir") or ""),
        device=vars(arguments).get("device", "cpu"),
        only_describes=only_describes,
    )
    with progress.of_loading(arguments.model):
        return open_model(file_of(arguments.model), options)


def _dispatch(parser: argparse.ArgumentParser, argv: Sequence[str]) -> None:
    # argparse would take a number such as -1e-3 for an option.
    words = [f" {w}" if w.startswith("-") and inputs.NUMBER.fullmatch(w) else w for w in argv]
    arguments, rest = parser.parse_known_args(words)
    # Between a command's options, argparse does not take more of its positional arguments.
    if hasattr(arguments, "inputs") and not any(word.startswith("-") for word in rest):
        arguments.inputs += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.cmake_dir:
        _print_folder("cmake/aten_mini")
    elif arguments.pkg_config_dir:
        _print_folder("pkgconfig")
    elif hasattr(arguments, "package"):
        generate.main(arguments)
    elif hasattr(arguments, "command"):
        _check_destinations(arguments)
        for library in arguments.library:
            ops.load_library(os.path.abspath(library))
        arguments.command(_load(arguments), arguments)
    else:
        parser.print_help()


def _flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        # Python would try again at its exit, and complain in lines of its own.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def _complain(message: str) -> None:
    with suppress(OSError):
        try:
            sys.stderr.write(f"{message}\n")
        finally:
            _flush(sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    # Python has None for a stream that was closed when it started.
    sys.stderr = sys.stderr or io.StringIO()
    try:
        if not sys.stdout:
            raise OSError("standard output is closed")
        try:
            _dispatch(_make_parser(), sys.argv[1:] if argv is None else argv)
        finally:
            _flush(sys.stdout)
    except KeyboardInterrupt:
        _complain("")
        return _EXIT_ON_INTERRUPT
    except (OSError, ValueError, TypeError, IndexError, RuntimeError, MemoryError) as error:
        _complain(f"aten-mini: {str(error) or type(error).__name__}")
        return 1
    return 0
