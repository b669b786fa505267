"""Times aten_mini beside its peers, after checking that all give the same results.

Each module of `suites/` is a suite: its function `run(settings)` yields tables.
"""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

import suites
from chart import as_svg
from harness import Settings, Table, Unavailable, WrongResult
from report import as_markdown, as_text, describe_machine


def parse_arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(names)}; all")
    parser.add_argument(
        "--turns", type=int, default=9, help="timings of each call; the best counts"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="the sweep's calls to time")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="also write the tables here")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="also draw them here, as SVG")
    parser.add_argument("--strict", action="store_true", help="fail if a target is missed")
    parser.add_argument(
        "--build-dir",
        type=Path,
        default=Path(__file__).parents[1] / "build" / "benchmarks",
        help="where the C++ benchmark is built",
    )
    arguments = parser.parse_args()
    if unknown := sorted(set(arguments.suites) - set(names)):
        parser.error(f"there is no suite {unknown[0]}; choose from {', '.join(names)}")
    if arguments.turns < 1:
        parser.error("--turns must be at least 1")
    return arguments


def main() -> int:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    arguments = parse_arguments(names)
    settings = Settings(arguments.turns, arguments.build_dir, arguments.only)
    machine = describe_machine()
    print(machine, flush=True)

    tables: list[Table] = []
    is_complete = True
    for name in arguments.suites or names:
        try:
            for table in importlib.import_module(f"suites.{name}").run(settings):
                tables.append(table)
                print(f"\n{as_text(table)}", flush=True)
        except Unavailable as reason:
            print(f"\n{name}: not run: {reason}", file=sys.stderr)
            is_complete = False
        except WrongResult as error:
            print(f"\n{name}: wrong result: {error}", file=sys.stderr)
            return 1

    if arguments.markdown:
        text = "\n\n".join([machine, *map(as_markdown, tables)])
        arguments.markdown.write_text(text + "\n", encoding="utf-8")
    if arguments.chart:
        arguments.chart.write_text(as_svg(tables), encoding="utf-8")
    meets_all = is_complete and all(table.meets_targets for table in tables)
    return 1 if arguments.strict and not meets_all else 0


if __name__ == "__main__":
    sys.exit(main())
