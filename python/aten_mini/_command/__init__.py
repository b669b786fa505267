"""Inspects, runs and times the files that torch.export.save writes, without PyTorch."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import _C
from . import bench, inspect, run

_EXIT_ON_INTERRUPT = 130


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="aten-mini", description=__doc__)
    parser.add_argument("--version", action="version", version=_C.__version__)
    parser.add_argument(
        "--cmake-dir", action="store_true", help="print the folder for find_package(aten_mini)"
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
        command.set_defaults(command=module.main)
    return parser


def _print_cmake_dir() -> None:
    # In an editable install, only the extension module lies among the installed files.
    folder = Path(_C.__file__).absolute().parent / "lib" / "cmake" / "aten_mini"
    if not folder.is_dir():
        raise RuntimeError(f"{folder} does not exist: the CMake package comes with `pip install`")
    print(folder)


def _dispatch(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> None:
    arguments, rest = parser.parse_known_args(argv)
    # Between a command's options, argparse does not take more of its positional arguments.
    if hasattr(arguments, "inputs") and not any(word.startswith("-") for word in rest):
        arguments.inputs += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.cmake_dir:
        _print_cmake_dir()
    elif hasattr(arguments, "command"):
        from .. import ops, runtime

        for library in arguments.library:
            ops.load_library(os.path.abspath(library))
        model = runtime.load(arguments.model, disabled_passes=arguments.disable_pass)
        arguments.command(model, arguments)
    else:
        parser.print_help()


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        _dispatch(_make_parser(), argv)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return _EXIT_ON_INTERRUPT
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python must not flush again at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, ValueError, TypeError, IndexError, RuntimeError, MemoryError) as error:
        print(f"aten-mini: {str(error) or type(error).__name__}", file=sys.stderr)
        return 1
    return 0
