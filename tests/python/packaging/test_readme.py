import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
QUICKSTART = ROOT / "examples/quickstart.py"


def test_the_readme_shows_the_example_that_it_runs():
    assert f"```python\n{QUICKSTART.read_text()}```" in (ROOT / "README.md").read_text()


def test_the_example_runs_from_the_repository_root():
    script = f"exec(open({str(QUICKSTART)!r}).read())"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    sums, shape = output.splitlines()
    assert sums == "tensor([0.3333, 1.3333, 3.0000])"
    assert shape.endswith("Size([200000000, 3, 400000000])")


def test_the_guide_quotes_the_example_operators():
    guide = (ROOT / "docs/adding-an-operator.md").read_text()
    entries = (ROOT / "examples/custom_operators/operators.yaml").read_text()
    quoted = [block.partition("```")[0] for block in guide.split("```yaml\n")[1:]]
    assert quoted and all(block in entries for block in quoted)
