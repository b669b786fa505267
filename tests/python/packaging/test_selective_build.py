"""A static library with only the MLP's operators, built once and linked in both ways."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import model_zoo
import pytest
import torch
from outside_project import pkg_config, run

ROOT = Path(__file__).parents[3]
PROJECT = Path(__file__).parent / "selective"

pytestmark = pytest.mark.xdist_group("selective_build")


def configure_and_build(folder, *options):
    # Paths that are the same in every run and every clone let the cache serve.
    env = {"CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1", **os.environ}
    options += ("-DCMAKE_BUILD_TYPE=Release", f"-DPython_EXECUTABLE={sys.executable}")
    if shutil.which("ccache"):
        options += ("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",)
    shutil.rmtree(folder, ignore_errors=True)
    run("cmake", "-S", PROJECT, "-B", folder, "-GNinja", *options, env=env)
    run("cmake", "--build", folder, "--parallel", len(os.sched_getaffinity(0)), env=env)
    return folder


def fail(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert result.returncode == 1, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def mlp(tmp_path_factory):
    case, path = model_zoo.mlp(), tmp_path_factory.mktemp("mlp") / "mlp.pt2"
    torch.export.save(case.export(), path)
    return case, path


@pytest.fixture(scope="module")
def add_subdirectory(mlp):
    listed = mlp[1].with_name("operators.txt")
    listed.write_text(run(sys.executable, "-m", "aten_mini", "inspect", "--operators", mlp[1]))
    options = f"-DLIBRARY_SOURCE={ROOT}", f"-DATEN_MINI_OPERATORS={listed}", "-DATEN_MINI_WERROR=ON"
    # With the paths of a full build in build/, whose hand-written objects the cache then has.
    folder = ROOT / "build/selective"
    return configure_and_build(folder, *options, f"-DATEN_MINI_GENERATED_DIR={folder}/generated")


@pytest.fixture(scope="module")
def find_package(add_subdirectory):
    prefix = add_subdirectory / "prefix"
    run("cmake", "--install", add_subdirectory, "--prefix", prefix)
    return configure_and_build(prefix.with_name("from_package"), f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.fixture(params=["add_subdirectory", "find_package"])
def build(request):
    return request.getfixturevalue(request.param)


def test_the_program_is_small_and_stands_alone(build):
    assert (build / "run_model").stat().st_size <= 1_500_000
    assert "aten_mini" not in run("readelf", "--dynamic", build / "run_model")
    assert "whole-archive" not in (build / "build.ninja").read_text()


def test_the_program_agrees_with_pytorch(build, mlp):
    case, path = mlp
    printed = run(build / "run_model", path, *case.inputs[0][0].tolist())
    actual = torch.tensor([[float(word) for word in printed.split()]])
    torch.testing.assert_close(actual, case.module(*case.inputs))


def test_c_links_it_statically_through_pkg_config(add_subdirectory, find_package, mlp, tmp_path):
    case, path = mlp
    flags = pkg_config(add_subdirectory / "prefix/lib/pkgconfig")
    run("cc", PROJECT / "run_model.c", "-s", "-o", tmp_path / "run_model", *flags)
    assert "aten_mini" not in run("readelf", "--dynamic", tmp_path / "run_model")
    printed = run(tmp_path / "run_model", path, *case.inputs[0][0].tolist())
    actual = torch.tensor([[float(word) for word in printed.split()]])
    torch.testing.assert_close(actual, case.module(*case.inputs))


def test_only_the_loops_that_are_needed_are_compiled(add_subdirectory):
    members = run("ar", "t", add_subdirectory / "aten_mini/aten_mini/libaten_mini.a").split()
    assert "activation_loops.cpp.o" in members and "unary_loops.cpp.o" not in members


def test_a_model_is_told_of_all_that_is_left_out_at_once(add_subdirectory, tmp_path):
    class Other(torch.nn.Module):
        def forward(self, x):
            return torch.concat([x.sin(), x.cos()]), torch.outer(x[0], x[0])

    torch.export.save(torch.export.export(Other(), (torch.ones(1, 2),)), tmp_path / "other.pt2")
    message = fail(add_subdirectory / "run_model", tmp_path / "other.pt2", 1, 2)
    for name in ("sin", "cos", "concat", "outer"):
        assert f"aten::{name} (left out of this build)" in message
    assert "ATEN_MINI_OPERATORS" in message


def test_a_call_of_what_is_left_out_names_the_option(build):
    lines = run(build / "call_left_out").splitlines()
    assert len(lines) == 5
    for line in lines:
        assert "leaves out aten::sin" in line and "ATEN_MINI_OPERATORS" in line


def test_the_table_of_what_is_left_out_does_not_compile(find_package):
    message = fail("cmake", "--build", find_package, "--target", "name_left_out")
    assert "ATEN_MINI_OPERATORS leaves it out" in message


def test_a_wrong_name_stops_the_configure_step(tmp_path):
    options = f"-DLIBRARY_SOURCE={ROOT}", f"-DPython_EXECUTABLE={sys.executable}"
    message = fail(
        "cmake", "-S", PROJECT, "-B", tmp_path, *options, "-DATEN_MINI_OPERATORS=mm;rleu"
    )
    assert "ATEN_MINI_OPERATORS: unknown operator 'rleu'; did you mean 'relu'?" in message
