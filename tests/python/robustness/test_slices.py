"""A short run of each generator. See docs/testing.md."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import aten_mini

from . import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_nothing_is_found(target):
    calls = {"graphs": 500, "files": 500, "calls": 25_000}.get(target, 5000)
    paths = [Path(aten_mini.__file__).parents[1], Path(__file__).parents[1]]
    result = subprocess.run(
        [sys.executable, "-m", "robustness", target, "--calls", str(calls)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))},
        capture_output=True,
        text=True,
    )
    assert result.stdout.endswith("; 0 findings\n"), result.stdout + result.stderr
