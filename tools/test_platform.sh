#!/usr/bin/env bash
# Builds the library and its C++ tests for another platform, in build/PLATFORM, and runs them.
# Further arguments go to CMake. docs/installing.md lists what must be installed.
set -euo pipefail
cd "$(dirname "$0")/.."
platform=${1:-}
build=$PWD/build/$platform
export CMAKE_GENERATOR=Ninja
if command -v ccache >/dev/null; then
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache
fi

case $platform in
  aarch64)
    options=(--toolchain "$PWD/tools/platforms/aarch64.cmake")
    cmake -S /usr/src/googletest -B "$build/googletest" "${options[@]}" -DBUILD_GMOCK=OFF \
      --install-prefix "$build/prefix"
    cmake --build "$build/googletest" --target install
    options+=(-DGTest_DIR="$build/prefix/lib/cmake/GTest")
    ;;
  clang) options=(-DCMAKE_CXX_COMPILER=clang++) ;;
  no-avx) options=() ;;
  *)
    echo "Usage: $0 aarch64|clang|no-avx [CMake arguments]" >&2
    exit 2
    ;;
esac

cmake -S . -B "$build" -DATEN_MINI_WERROR=ON -DATEN_MINI_CUDA=OFF "${options[@]}" "${@:2}"
cmake --build "$build"

# qemu 7.2 itself aborts when the child of a threaded process starts a thread.
beyond_qemu=Parallel.AChildGetsWorkersOfItsOwn
ctest=(ctest --test-dir "$build" --output-on-failure --no-tests=error)
case $platform in
  aarch64) "${ctest[@]}" --exclude-regex $beyond_qemu ;;
  clang) "${ctest[@]}" ;;
  no-avx)
    for program in aten_mini_tests aten_mini_failed_allocations; do
      EMULATOR="qemu-x86_64 -cpu Nehalem" "$PWD/tools/platforms/emulate.sh" \
        "$build/tests/cpp/$program" --gtest_brief=1 --gtest_filter=-$beyond_qemu
    done
    ;;
esac
