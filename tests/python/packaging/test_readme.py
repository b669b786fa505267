import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
QUICKSTART = ROOT / "examples/quickstart.py"


def test_the_readme_shows_the_examples_that_are_tested():
    shown = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    names = ("export_embedder", "embed", "quickstart")
    assert shown == [(ROOT / f"examples/{name}.py").read_text() for name in names]


def test_the_example_runs_from_the_repository_root():
    script = f"exec(open({str(QUICKSTART)!r}).read())"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    inside, sums, shape = output.splitlines()
    assert inside == "tensor([ True, False])"
    assert sums == "tensor([0.3333, 1.3333, 3.0000])"
    assert shape.endswith("Size([200000000, 3, 400000000])")


def run_python(*words, cwd):
    return subprocess.check_output([sys.executable, *words], cwd=cwd, text=True)


def test_the_first_command_gives_what_the_export_script_trains(tmp_path):
    words = re.search(r"aten-mini (run .*)", (ROOT / "README.md").read_text())[1].split()
    run_python(ROOT / "examples/export_model.py", cwd=tmp_path)
    assert str(ROOT).encode() not in (tmp_path / "circle.pt2").read_bytes()
    for model in (words[1], tmp_path / "circle.pt2"):
        printed = run_python("-m", "aten_mini", "run", model, *words[2:], "--json", cwd=ROOT)
        inside, _, outside = json.loads(printed)["outputs"][0]["values"]
        assert (inside, outside) == pytest.approx((1, 0), abs=0.01)
