"""Memory stays flat, however long a process works. Each test has a new process to itself."""

import os
import subprocess
import sys

import pytest

from .files import EXAMPLE

SCRIPT = """
import os
import aten_mini as am

def resident():
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE")

model = am.runtime.load({path!r})
x, out = am.ones(4, 4), am.empty(4, 4)

def refused(function, *args):
    try:
        function(*args)
    except (RuntimeError, ValueError):
        return
    raise AssertionError

def work(count):
    for i in range(count):
        {statement}

work({count} // 10)
before = resident()
work({count})
print(resident() - before)
"""

CASES = {
    # Eight calls in each turn, so ten million in all.
    "calls": (1_250_000, "am.add(x[1:].sum(0) * 2, x.T.relu(), out=out).max(1).values.tolist()"),
    "refusals": (20_000, "refused(am.cat, [x, x[0]]), refused(model, x)"),
    "shapes": (1000, "model(am.ones(3000 - i * 1000 // count, 2))"),
    "loads": (1000, f"am.runtime.load({str(EXAMPLE)!r})(x[:, :2])"),
}


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it holds freed memory back")
@pytest.mark.parametrize("case", CASES)
def test_memory_stays_flat(case):
    count, statement = CASES[case]
    script = SCRIPT.format(path=str(EXAMPLE), count=count, statement=statement)
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 1 << 19
