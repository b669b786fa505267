"""Tells a build system where the C++ side of the installed package is."""

import argparse
from pathlib import Path

from . import _C


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m aten_mini", description=__doc__)
    parser.add_argument("--version", action="version", version=_C.__version__)
    parser.add_argument(
        "--cmake-dir", action="store_true", help="print the folder for find_package(aten_mini)"
    )
    if not parser.parse_args().cmake_dir:
        parser.print_help()
        return
    # In an editable install, only the extension module lies among the installed files.
    folder = Path(_C.__file__).absolute().parent / "lib" / "cmake" / "aten_mini"
    if not folder.is_dir():
        parser.exit(1, f"{folder} does not exist: the CMake package comes with `pip install`\n")
    print(folder)


if __name__ == "__main__":
    main()
