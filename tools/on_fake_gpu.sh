#!/usr/bin/env bash
# Runs a command whose aten_mini is that of the preset optional-backends, with its CUDA kernels on
# the host under AddressSanitizer, such as
#   tools/on_fake_gpu.sh python -m pytest tests/python/cuda
set -euo pipefail
build=$(cd "$(dirname "$0")/.." && pwd)/build/optional-backends
compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
fake=$build/tests/cpp/fake_cuda

# The runtime must find the C++ library at its start, to follow exceptions.
runtimes="$("$compiler" -print-file-name=libasan.so) $("$compiler" -print-file-name=libstdc++.so)"
export LD_PRELOAD="$runtimes $fake/libaten_mini.so" LD_LIBRARY_PATH=$fake/libraries
# Python itself leaks. Recording a stack for each allocation is slow.
export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:malloc_context_size=0:${ASAN_OPTIONS:-}
# The default capture would swallow a report.
export PYTEST_ADDOPTS="--capture=sys ${PYTEST_ADDOPTS:-}"
exec "$@"
