#!/usr/bin/env bash
# Sets up what the tests need, installs the package into .venv, and runs the C++ and Python tests.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

# pip would call the same compiler g++, and the cache would then not serve the other builds.
export CXX=${CXX:-c++}

if ! echo '#include <gtest/gtest.h>' | "$CXX" -std=c++20 -E -x c++ - >/dev/null 2>&1; then
  if ! command -v apt-get >/dev/null; then
    echo "GoogleTest is missing: install it with your system's package manager." >&2
    exit 1
  fi
  sudo=$([ "$(id -u)" = 0 ] || echo sudo)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq libgtest-dev
fi

[ -x .venv/bin/python ] || python3 -m venv .venv
export PATH="$PWD/.venv/bin:$PATH"
python -m pip install --quiet -r requirements-dev.txt

if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
fi
python -m pip install --verbose --no-build-isolation \
  --config-settings=build-dir=build/test \
  --config-settings=cmake.define.ATEN_MINI_TESTS=ON \
  --config-settings=cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON .

ctest --test-dir build/test --parallel "$(getconf _NPROCESSORS_ONLN)" --output-on-failure \
  --no-tests=error
python -m pytest --quiet --numprocesses=auto --dist=loadgroup "$@"
