#!/usr/bin/env bash
# Runs the linters on all hand-written code. The argument is a configured build folder that has the
# tests and the Python module; clang-tidy reads the files that it compiles.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${1:-build/test}

ruff check .
ruff format --check .
mypy tools/codegen tools/*.py
mypy "$build/python/aten_mini"
git ls-files -z '*.h' '*.c' '*.cpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
python tools/tidy.py "$build"
