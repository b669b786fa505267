#!/usr/bin/env bash
# Builds the CUDA backend for this machine's GPU, tests it there, and times it beside PyTorch.
# The arguments name the parts to run, by default all. A part is stopped before it reaches ten
# minutes, and the others run even if one fails. It uses no network: see docs/cuda.md.
set -euo pipefail
cd "$(dirname "$0")/.."
python=$(command -v "${PYTHON:-python3}")
build=$PWD/build/gpu
export PYTHONPATH=$build/python

limited() { timeout --kill-after=10 570 "$@"; }
# A worker that crashes, as PyTorch can on odd input, fails its one test and is replaced.
pytest=("$python" -m pytest --quiet --numprocesses=8 --dist=loadgroup --max-worker-restart=100)
kernels=("$build/tests/cpp/aten_mini_tests" --gtest_filter='CudaKernels.*' --gtest_brief=1)
sanitized=("$python" -m pytest --quiet tests/python/cuda --ignore tests/python/cuda/test_table.py)

run_part() {
  case $1 in
    build)
      cmake -S . -B "$build" -DATEN_MINI_CUDA=ON -DATEN_MINI_PYTHON=ON \
        -DPython_EXECUTABLE="$python" &&
        limited cmake --build "$build" --parallel "$(nproc)" \
          --target aten_mini_python aten_mini_tests ;;
    kernels) limited "${kernels[@]}" ;;
    table) limited "${pytest[@]}" tests/python/cuda/test_table.py ;;
    models) limited "${pytest[@]}" tests/python/cuda --ignore tests/python/cuda/test_table.py ;;
    # These expect each error from the call that causes it.
    pytorch) CUDA_LAUNCH_BLOCKING=1 limited "${pytest[@]}" --device cuda tests/python/operators ;;
    memcheck)
      limited compute-sanitizer --tool memcheck --error-exitcode 1 --report-api-errors no \
        --target-processes all "${pytest[@]}" tests/python/cuda ;;
    racecheck)
      limited compute-sanitizer --tool racecheck --error-exitcode 1 "${sanitized[@]}" \
        --ignore tests/python/cuda/test_models_on_cuda.py ;;
    benchmark) limited "$python" benchmarks/run.py --strict cuda ;;
    benchmark-models) limited "$python" benchmarks/run.py --strict cuda_models ;;
  esac
}

all=(build kernels table models pytorch memcheck racecheck benchmark benchmark-models)
[ $# -gt 0 ] || set -- "${all[@]}"
for part in "$@"; do
  if [[ " ${all[*]} " != *" $part "* ]]; then
    echo "There is no part $part; choose from ${all[*]}." >&2
    exit 2
  fi
done
if ! nvidia-smi --list-gpus; then
  echo "There is no NVIDIA GPU with a driver here." >&2
  exit 1
fi

failed=()
for part in "$@"; do
  echo "== $part"
  # This raises with the reason, where the tests would skip.
  [ "$part" = build ] || "$python" -c "import aten_mini; aten_mini.cuda.synchronize()"
  run_part "$part" || failed+=("$part")
done
if [ ${#failed[@]} -gt 0 ]; then
  printf 'Failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
