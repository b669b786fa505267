"""The command that CMake runs at configure time."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from . import cpp_types
from .backends import BACKENDS
from .errors import InputError, require
from .generate import generate, write
from .loader import load_library
from .selection import read_request, select


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Generates every form of the operators in a file.")
    parser.add_argument("yaml", type=Path, help="the operators")
    parser.add_argument("--output", type=Path, required=True, help="the folder to bring up to date")
    parser.add_argument("--namespace", default="aten", help="of the operators, and of their C++")
    parser.add_argument(
        "--backends", nargs="+", choices=BACKENDS, default=["CPU"], help="those being built"
    )
    parser.add_argument(
        "--select", action="append", help="build only this built-in operator, or a file of them"
    )
    parser.add_argument(
        "--select-from", type=Path, default=Path(), help="where the path of such a file starts"
    )
    args = parser.parse_args(argv)
    try:
        require(
            re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", args.namespace)
            and not cpp_types.is_keyword(args.namespace)
            and args.namespace not in ("at", "aten_mini", "std"),
            f"'{args.namespace}' cannot be the namespace of operators",
        )
        library = load_library(args.yaml, args.namespace, args.backends)
        if args.select:
            library = select(library, read_request(library, args.select, args.select_from))
        write(args.output, generate(library))
    except InputError as error:
        print(error, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"error: cannot write {error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
