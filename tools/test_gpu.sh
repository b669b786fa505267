#!/usr/bin/env bash
# Builds the CUDA backend for this machine's GPU, tests it there, and times it beside PyTorch.
# It uses no network: docs/cuda.md lists what must be installed. Every step runs even if one fails.
set -euo pipefail
cd "$(dirname "$0")/.."
python=$(command -v "${PYTHON:-python3}")
build=$PWD/build/gpu

if ! nvidia-smi --list-gpus; then
  echo "There is no NVIDIA GPU with a driver here." >&2
  exit 1
fi
"$python" -c "import hypothesis, nanobind, numpy, pytest, torch, xdist, yaml"

cmake -S . -B "$build" -DATEN_MINI_CUDA=ON -DATEN_MINI_PYTHON=ON -DPython_EXECUTABLE="$python"
cmake --build "$build" --parallel "$(nproc)" --target aten_mini_python aten_mini_tests
export PYTHONPATH=$build/python
# Raises with the reason, where the tests would skip.
"$python" -c "import aten_mini; aten_mini.cuda.synchronize()"

failed=()
step() {
  echo "== $1"
  "${@:2}" || failed+=("$1")
}
kernels=("$build/tests/cpp/aten_mini_tests" --gtest_filter='CudaKernels.*' --gtest_brief=1)

step "Kernels against the CPU's" "${kernels[@]}"
step "Streams and DLPack" "$python" -m pytest --quiet tests/python/cuda
# The table expects each error from the call that causes it.
step "The operator table" env CUDA_LAUNCH_BLOCKING=1 \
  "$python" -m pytest --quiet --numprocesses=8 --dist=loadgroup --device cuda tests/python/operators
for tool in memcheck racecheck; do
  step "compute-sanitizer's $tool" compute-sanitizer --tool $tool --error-exitcode 1 "${kernels[@]}"
done
step "Benchmark" "$python" benchmarks/run.py --strict cuda

if [ ${#failed[@]} -gt 0 ]; then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
