import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
pytest.register_assert_rewrite("optable")


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="the device that the operator table runs on")


def pytest_configure(config):
    config.addinivalue_line("markers", "kernel: runs code that is built for each instruction set")
    config.addinivalue_line("markers", "dots: runs code that uses the CPU's dot products")


@pytest.fixture
def device(request):
    return request.config.getoption("--device")


@pytest.fixture
def set_threads():
    """`aten_mini.set_num_threads`, undone after the test."""
    import aten_mini

    before = aten_mini.get_num_threads()
    yield aten_mini.set_num_threads
    aten_mini.set_num_threads(before)


@pytest.fixture(scope="session")
def cmake_dir(tmp_path_factory):
    """The folder that `find_package` needs."""
    from outside_project import run

    import aten_mini

    build = Path(aten_mini.__file__).parents[2]
    if not (build / "CMakeCache.txt").exists():
        return run(sys.executable, "-m", "aten_mini", "--cmake-dir").strip()
    # The package is being used from a build folder, where nothing is installed yet.
    prefix = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", build, "--prefix", prefix)
    return prefix / "lib/cmake/aten_mini"
