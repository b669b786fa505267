#!/usr/bin/env bash
# Installs what this machine lacks of nvcc and cuobjdump from NVIDIA's wheels, and prints a folder
# to put on PATH. The argument is where they go.
set -euo pipefail
target=${1:?usage: fetch_cuda.sh FOLDER}

wheels=()
if ! command -v nvcc >/dev/null; then
  wheels+=(nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88
           nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85)
fi
if ! command -v cuobjdump >/dev/null; then
  wheels+=(nvidia-cuda-cuobjdump==13.5.76 nvidia-cuda-nvdisasm==13.5.76)
fi

mkdir -p "$target/nvidia/cu13/bin"
if [ ${#wheels[@]} -gt 0 ] && [ "$(cat "$target/wheels" 2>/dev/null)" != "${wheels[*]}" ]; then
  python3 -m pip install --quiet --no-deps --upgrade --target "$target" "${wheels[@]}" >&2
  ln -sfn lib "$target/nvidia/cu13/lib64"  # where nvcc looks
  echo "${wheels[*]}" >"$target/wheels"
fi
realpath "$target/nvidia/cu13/bin"
