"""Runs the tests of kernels again for each lower instruction set. A process chooses only once."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import aten_mini

X86 = ["baseline", "avx2", "avx512"]
KERNELS = str(Path(__file__).parents[1] / "kernels")


def run_python(capability, *arguments):
    environment = os.environ | {"ATEN_MINI_CPU_CAPABILITY": capability}
    result = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


@pytest.mark.parametrize("capability", X86)
def test_kernels_on(capability, device):
    present = aten_mini.get_cpu_capability()
    if device != "cpu":
        pytest.skip("the instruction set matters only on the CPU")
    if present not in X86 or X86.index(capability) > X86.index(present):
        pytest.skip(f"this machine has no {capability}")
    report = "import aten_mini; print(aten_mini.get_cpu_capability())"
    assert run_python(capability, "-c", report).strip() == capability
    if capability != present:  # which this process tests
        names = ("test_values.py", "test_independence.py", "test_numbers.py")
        files = [str(Path(__file__).with_name(name)) for name in names]
        run_python(
            capability, "-m", "pytest", "-qx", "-pno:cacheprovider", "-mkernel", *files, KERNELS
        )


@pytest.mark.parametrize("capability", ["avx_vnni", "avx512", "avx512_vnni", "avx512_bf16"])
def test_dot_products_on(capability):
    flag = "avx512_vnni" if capability == "avx512" else capability  # which it then leaves out
    if flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this machine has no {flag}")
    run_python(capability, "-m", "pytest", "-qx", "-pno:cacheprovider", "-mdots", KERNELS)
