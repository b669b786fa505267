#!/usr/bin/env bash
# Builds a manylinux_2_28 wheel into dist/, with conda-forge's compiler and its copy of glibc 2.28.
# It needs micromamba. The argument is the Python to build for.
set -euo pipefail
cd "$(dirname "$0")/.."
python=${1:-python3}
machine=$(uname -m)
platform=linux-${machine/x86_64/64}
tools=${XDG_CACHE_HOME:-$HOME/.cache}/aten_mini/manylinux_2_28
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

export CXX=$tools/bin/$machine-conda-linux-gnu-g++
[ -x "$CXX" ] || micromamba create --yes --quiet --prefix "$tools" --override-channels \
  --channel conda-forge "gxx_impl_$platform=12" "sysroot_$platform=2.28"
"$python" -m venv "$work/venv"
export PATH="$work/venv/bin:$PATH"
pip install --quiet auditwheel patchelf

# Those systems have an older libstdc++, so the wheel takes what it uses of this one, and hides it.
# Their loader does not know packed relocations.
LDFLAGS="-static-libstdc++ -Wl,--exclude-libs,libstdc++.a" pip wheel --wheel-dir "$work/built" \
  --config-settings=cmake.define.ATEN_MINI_CUDA=OFF \
  --config-settings=cmake.define.ATEN_MINI_PACKS_RELOCATIONS=OFF .
auditwheel repair --plat "manylinux_2_28_$machine" --only-plat --wheel-dir dist "$work"/built/*.whl
