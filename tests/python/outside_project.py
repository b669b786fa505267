"""Builds and runs C++ projects that use the installed package."""

import os
import shlex
import subprocess
import sys


def run(*command, env=None, cwd=None):
    words = list(map(str, command))
    if words[0] == "cmake":  # which, with its compilers, needs no preloaded sanitizer
        env = {name: value for name, value in (env or os.environ).items() if name != "LD_PRELOAD"}
    result = subprocess.run(words, capture_output=True, text=True, check=False, env=env, cwd=cwd)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def pkg_config(folder):
    """The compiler's flags."""
    env = os.environ | {"PKG_CONFIG_PATH": str(folder)}
    return shlex.split(run("pkg-config", "--cflags", "--libs", "aten_mini", env=env))


def build_project(source, build, cmake_dir):
    options = [f"-Daten_mini_DIR={cmake_dir}", f"-DPython_EXECUTABLE={sys.executable}"]
    run("cmake", "-S", source, "-B", build, "-GNinja", *options)
    run("cmake", "--build", build)
    return build
