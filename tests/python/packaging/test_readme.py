import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
QUICKSTART = ROOT / "examples/quickstart.py"


def test_the_readme_shows_the_example_that_it_runs():
    assert f"```python\n{QUICKSTART.read_text()}```" in (ROOT / "README.md").read_text()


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


def test_the_examples_of_the_runtimes_page_run(tmp_path):
    page = (ROOT / "docs/runtime.md").read_text(encoding="utf-8")
    run_python("-c", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), cwd=tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for line in re.findall(r"^aten-mini (.*)", page, re.MULTILINE):
        run_python("-m", "aten_mini", *shlex.split(line), cwd=tmp_path)
    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"examples", "model.pt2", "plan.svg", "inside.npy", "trace.json"}


def test_the_guide_quotes_the_example_operators():
    guide = (ROOT / "docs/adding-an-operator.md").read_text()
    entries = (ROOT / "examples/custom_operators/operators.yaml").read_text()
    quoted = [block.partition("```")[0] for block in guide.split("```yaml\n")[1:]]
    assert quoted and all(block in entries for block in quoted)
