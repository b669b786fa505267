"""The CMake modules, in small projects with the compilers and flags that users may have."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from outside_project import run

ROOT = Path(__file__).parents[3]
FAST_MATH = [
    "-ffast-math",
    "-Ofast",
    "-ffinite-math-only",
    "-funsafe-math-optimizations",
    "-fassociative-math -fno-signed-zeros -fno-trapping-math",
]
PROGRAM = """
#include <aten_mini/cpu/vec/exponential.h>
#include <cstdio>
int main(int count, char**) {
  const float one = float(count), nan = (one - 1) / (one - 1);
  volatile float tiny = 1e-30F;
  tiny = tiny * 1e-10F;
  std::printf("%.3f %d %d", at::cpu::exp(at::cpu::Vec<float>(one)).lanes[0], nan != nan, tiny > 0);
}
"""


def configure(folder, lines, *options, **variables):
    head = "cmake_minimum_required(VERSION 3.22)\nproject(trial LANGUAGES CXX)"
    (folder / "CMakeLists.txt").write_text("\n".join([head, *lines, ""]))
    command = ["cmake", "-S", folder, "-B", folder / "build", "-GNinja", *options]
    environment = {k: v for k, v in os.environ.items() if k != "LD_PRELOAD"} | variables
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.mark.parametrize("flags", FAST_MATH)
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_fast_math_from_outside_is_undone(tmp_path, flags, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    (tmp_path / "main.cpp").write_text(PROGRAM)
    lines = [
        f"add_compile_options({flags})",
        f"include({ROOT}/cmake/BuildSettings.cmake)",
        "add_executable(trial main.cpp)",
        f"target_include_directories(trial PRIVATE {ROOT})",
    ]
    done = configure(
        tmp_path, lines, "-DATEN_MINI_WERROR=ON", CXX=compiler, CXXFLAGS=flags, LDFLAGS=flags
    )
    assert done.returncode == 0, done.stderr
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build/trial") == "2.718 1 1"


def test_a_formula_header_refuses_fast_math():
    command = [
        "c++",
        "-std=c++20",
        "-ffast-math",
        "-E",
        "-I",
        ROOT,
        ROOT / "aten_mini/ops/formula.h",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode != 0 and "add -fno-fast-math" in done.stderr


def test_outside_operators_are_built_without_fast_math(tmp_path, cmake_dir):
    example = ROOT / "examples/custom_operators"
    lines = [
        "find_package(aten_mini CONFIG REQUIRED)",
        f"add_library(myops SHARED {example}/moving_sum.cpp)",
        f"aten_mini_add_operators(myops YAML {example}/operators.yaml)",
    ]
    options = [f"-Daten_mini_DIR={cmake_dir}", f"-DPython_EXECUTABLE={sys.executable}"]
    done = configure(tmp_path, lines, *options, CXXFLAGS="-Ofast")
    assert done.returncode == 0, done.stderr
    run("cmake", "--build", tmp_path / "build")  # in which the headers refuse fast math
    script = "import sys, aten_mini; aten_mini.ops.load_library(sys.argv[1]); "
    script += "print(sys.float_info.min / 4 > 0)"
    assert run(sys.executable, "-c", script, tmp_path / "build/libmyops.so") == "True\n"


def with_fake_tools(folder, **bodies):
    for name, body in bodies.items():
        tool = folder / name.replace("_", "-")
        tool.write_text(f"#!/bin/sh\n{body}\n")
        tool.chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


CUDA = [f"include({ROOT}/cmake/Cuda.cmake)", 'message(STATUS "CUDA is ${ATEN_MINI_HAS_CUDA}")']


@pytest.mark.parametrize("is_named", [False, True])
def test_an_nvcc_that_does_not_work_is_an_error_only_if_cuda_is_required(tmp_path, is_named):
    path = with_fake_tools(tmp_path, nvidia_smi="echo GPU 0", nvcc="echo no host compiler; exit 1")
    variables = {"CUDACXX": str(tmp_path / "nvcc")} if is_named else {"CUDA_HOME": str(tmp_path)}
    done = configure(tmp_path, CUDA, PATH=path, **variables)
    assert done.returncode == 0, done.stderr
    assert "nvcc does not work" in done.stdout and "CUDA is OFF" in done.stdout
    assert configure(tmp_path, CUDA, "-DATEN_MINI_CUDA=ON", PATH=path, **variables).returncode != 0


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")
def test_auto_takes_an_nvcc_that_builds_for_the_architecture(tmp_path):
    path = with_fake_tools(tmp_path, nvidia_smi="echo GPU 0")
    for architecture, expected in [("11", "OFF"), ("90", "ON")]:
        done = configure(tmp_path, CUDA, f"-DCMAKE_CUDA_ARCHITECTURES={architecture}", PATH=path)
        assert done.returncode == 0, done.stderr
        assert f"CUDA is {expected}" in done.stdout
    done = configure(tmp_path, CUDA, "-DCMAKE_CUDA_FLAGS=--use_fast_math", PATH=path)
    assert "cannot be built with --use_fast_math" in done.stderr


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not on PATH")
def test_a_kernel_compiles_for_the_default_architecture_of_nvcc(tmp_path):
    (tmp_path / "kernel.cu").write_text("""
#include <aten_mini/cuda/kernel.h>
using namespace at::detail::gpu;
struct Body { struct Plan { int a; }; static __device__ void run(const Plan&, const Thread&) {} };
template int at::detail::gpu::start<Body>(const Launch&);
""")
    run("nvcc", "-std=c++20", "-I", ROOT, "-ptx", "kernel.cu", cwd=tmp_path)
