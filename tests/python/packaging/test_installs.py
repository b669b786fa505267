"""Each way to install the committed tree, into a new environment outside the checkout.

A trial builds the library and needs PyPI, so they run only on request; see docs/installing.md.
"""

import os
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from outside_project import run

ROOT = Path(__file__).parents[3]
PYTHONS = os.environ.get("ATEN_MINI_TEST_INSTALLS", "").split()

pytestmark = pytest.mark.skipif(
    not PYTHONS, reason="builds the library: name the interpreters in ATEN_MINI_TEST_INSTALLS"
)


class Environment:
    """A virtual environment, and a folder to work in that holds only the examples."""

    def __init__(self, python, folder):
        run(python, "-m", "venv", folder / "venv")
        self.bin = folder / "venv/bin"
        self.work = folder / "work"
        shutil.copytree(ROOT / "examples", self.work / "examples")
        self.variables = {
            **{name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            # The same place in every copy of the sources, for the sake of a compiler cache.
            "SKBUILD_BUILD_DIR": "build",
        }

    def run(self, *command, cwd=None):
        return run(*command, env=self.variables, cwd=cwd or self.work)

    def pip(self, *words):
        return self.run("python", "-m", "pip", "--disable-pip-version-check", *words)

    def check_readme(self, cwd=None):
        assert self.run("python", "examples/quickstart.py", cwd=cwd).splitlines() == [
            "tensor([ True, False])",
            "tensor([0.3333, 1.3333, 3.0000])",
            "aten_mini.Size([200000000, 3, 400000000])",
        ]
        files = ["examples/circle.pt2", "examples/points.npy"]
        printed = self.run("aten-mini", "run", *files, cwd=cwd)
        assert "float32" in printed
        # Unlike a script, `-m` puts the working folder first on the path.
        assert self.run("python", "-m", "aten_mini", "run", *files, cwd=cwd) == printed

    def check_outside_project(self):
        self.pip("install", "pyyaml")
        package = self.run("aten-mini", "--cmake-dir").strip()
        options = [f"-Daten_mini_DIR={package}", f"-DPython_EXECUTABLE={self.bin / 'python'}"]
        self.run("cmake", "-S", "examples", "-B", "build", *options)
        self.run("cmake", "--build", "build", "--target", "use_myops")
        assert self.run("build/custom_operators/use_myops").startswith("[1, 4, 2]")
        script = (
            "import aten_mini as am;"
            "am.ops.load_library('build/custom_operators/libmyops.so');"
            "print(am.ops.myops.moving_sum(am.arange(4.0), 2).tolist())"
        )
        assert self.run("python", "-c", script) == "[1.0, 3.0, 5.0]\n"


@pytest.fixture(params=PYTHONS or ["python3"], ids=lambda python: Path(python).name)
def environment(request, tmp_path):
    return Environment(request.param, tmp_path)


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def tracked_files(clone, folder="."):
    return set(run("git", "-C", clone / folder, "ls-files").splitlines())


def check_contents(wheel, clone):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        assert {f"aten_mini/{name}" for name in tracked_files(clone, "python/aten_mini")} <= names
        assert all(name.startswith(("aten_mini/", "aten_mini-")) for name in names)
        assert not [name for name in names if name.endswith((".pyc", ".cpp", ".o", ".a"))]
        for name, author, grant in [
            ("nanobind", "Wenzel Jakob", "Redistribution and use"),
            ("robin_map", "Goetghebuer-Planchon", "Permission is hereby granted"),
            ("nlohmann_json", "Niels Lohmann", "Permission is hereby granted"),
        ]:
            text = archive.read(f"aten_mini/share/doc/aten_mini/notices/{name}.txt").decode()
            assert author in text and grant in text


def test_wheel(environment, clone):
    # As on a machine that has nlohmann/json only from PyPI.
    hidden = "--config-settings=cmake.define.CMAKE_IGNORE_PATH=/usr/include"
    environment.pip("wheel", hidden, "--wheel-dir=built", clone)
    assert "JSON_INCLUDE_DIR:PATH=/usr" not in (clone / "build/CMakeCache.txt").read_text()
    (wheel,) = environment.work.glob("built/*.whl")
    check_contents(wheel, clone)
    minor = int(environment.run("python", "-c", "import sys; print(sys.version_info.minor)"))
    assert ("-cp312-abi3-" in wheel.name) == (minor >= 12)
    shutil.rmtree(clone)
    environment.pip("install", "--no-index", wheel)
    environment.check_readme()

    environment.pip("install", "auditwheel", "patchelf")
    assert "manylinux" in environment.run("auditwheel", "show", wheel)
    environment.run("auditwheel", "repair", "--wheel-dir=repaired", wheel)
    (repaired,) = environment.work.glob("repaired/*manylinux*.whl")
    with zipfile.ZipFile(repaired) as archive:
        # A second copy of the library would have a registry of its own.
        libraries = [name for name in archive.namelist() if name.endswith(".so") or ".so." in name]
    assert sorted(Path(name).name.partition(".")[0] for name in libraries) == ["_C", "libaten_mini"]
    environment.pip("install", "--no-index", "--force-reinstall", repaired)
    environment.check_readme()
    environment.check_outside_project()


def test_sdist(environment, clone):
    for junk in ("build/a.o", ".venv/pyvenv.cfg", "dist/old.whl", "tools/__pycache__/a.pyc"):
        (clone / junk).parent.mkdir()
        (clone / junk).touch()
    environment.pip("install", "build")
    environment.run("python", "-m", "build", "--sdist", "--outdir=built", clone)
    (sdist,) = environment.work.glob("built/*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names == {*tracked_files(clone), "PKG-INFO"}
    shutil.rmtree(clone)
    environment.pip("install", "--no-cache-dir", sdist)
    environment.check_readme()


def test_git_url(environment, clone):
    environment.pip("install", "--no-cache-dir", f"git+{clone.as_uri()}")
    environment.check_readme()
    # At the root, the C++ folder has the package's name.
    environment.check_readme(cwd=clone)


def test_editable(environment, clone):
    environment.pip("install", "--editable", clone)
    environment.check_readme()
    environment.check_readme(cwd=clone)
    for module in ("__init__", "nn/functional"):
        with (clone / f"python/aten_mini/{module}.py").open("a") as source:
            source.write("edited = True\n")
    script = "import aten_mini as am; print(am.edited, am.nn.functional.edited)"
    assert environment.run("python", "-c", script) == "True True\n"
    environment.check_outside_project()


@pytest.mark.skipif(not shutil.which("micromamba"), reason="it fetches the compiler")
def test_manylinux_wheel(environment, clone):
    environment.run(clone / "tools/build_wheel.sh", environment.bin / "python")
    (wheel,) = clone.glob("dist/*-manylinux_2_28_*.whl")
    check_contents(wheel, clone)
    environment.pip("install", "--no-index", wheel)
    environment.check_outside_project()
    environment.variables["PATH"] = str(environment.bin)  # which has no compiler
    environment.check_readme()
