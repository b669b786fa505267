#!/usr/bin/env bash
# Runs a command with the Python module of the preset asan, such as
#   tools/sanitized.sh python -m pytest tests/python/api
#   tools/sanitized.sh --fuzz python -m robustness.fuzz files build/fuzz/files
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/asan
compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")

# Python itself leaks. Recording a long stack for each allocation is slow.
options=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=2
if [ "$1" = --fuzz ]; then
  shift
  runtime=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
  options+=:max_allocation_size_mb=32:quarantine_size_mb=64
elif "$compiler" --version | grep -q clang; then
  runtime=$("$compiler" -print-file-name="libclang_rt.asan-$(uname -m).so")
else
  runtime=$("$compiler" -print-file-name=libasan.so)
fi

# The runtime must find the C++ library at its start, to follow exceptions.
export LD_PRELOAD="$runtime $("$compiler" -print-file-name=libstdc++.so)"
export ASAN_OPTIONS=$options:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:${UBSAN_OPTIONS:-}
# Outside projects that the tests build find the runtime's symbols only when they run.
export LDFLAGS="-Wl,--allow-shlib-undefined ${LDFLAGS:-}"
export PYTHONPATH=$build/python:$root/tests/python:$root/tools
# The default capture would swallow a report.
export PYTEST_ADDOPTS="--capture=sys ${PYTEST_ADDOPTS:-}"
exec "$@"
