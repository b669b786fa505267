import sys
from pathlib import Path

from outside_project import run

HERE = Path(__file__).parent


def test_the_public_names_are_the_recorded_ones():
    # In a process of its own, where no other test has loaded operators.
    actual = set(run(sys.executable, HERE.parents[2] / "tools/public_names.py").splitlines())
    recorded = set((HERE / "public_names.txt").read_text().splitlines())
    assert not sorted(recorded - actual), "these are no longer defined, or no longer shown"
    assert not sorted(actual - recorded), "record these as docs/stability.md says"
