"""What is still alive when the interpreter exits is freed without a crash or a complaint."""

import subprocess
import sys

import pytest

from .files import EXAMPLE

PRELUDE = f"""
import atexit, os, sys, threading
import aten_mini as am

class Late:
    def __init__(self, function):
        self.function, self.write = function, os.write

    def __del__(self):
        self.write(1, b"%d" % self.function())

def load():
    return am.runtime.load({str(EXAMPLE)!r})
"""

# Each prints 6, as late as it can.
CASES = {
    "globals": "x, big = am.ones(6), am.ones(1 << 20); late = Late(lambda x=x: int(x.sum()))",
    "a cycle": "ring = [am.ones(6)]; ring += [ring, Late(lambda r=ring: int(r[0].sum()))]",
    "a first use of named results": "late = Late(lambda x=am.arange(7): int(x.max(0).indices))",
    "a first index by a list": "late = Late(lambda x=am.arange(7): int(x[[2, 4]].sum()))",
    "work for the pool": "late = Late(lambda x=am.ones(6, 1 << 17): int((x * x).amax(1).sum()))",
    "the data of another thread": """
local = threading.local()
def fill():
    local.x = sys.kept = am.ones(6)
threading.Thread(target=fill).start()
atexit.register(lambda: print(int(sys.kept.sum()), end=""))
""",
    "a model": "late = Late(lambda model=load(), x=am.ones(6, 2): model(x).numel())",
    "memory that is lent both ways": """
import numpy
array, capsule = am.ones(3).numpy(), am.ones(3).__dlpack__()
late = Late(lambda x=am.from_numpy(numpy.ones(3)), y=am.from_dlpack(array): int((x + y).sum()))
""",
}


@pytest.mark.parametrize("case", CASES)
def test_tensors_are_freed_at_exit(case):
    command = [sys.executable, "-c", PRELUDE + CASES[case]]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "6", "")


DAEMON = """
import time, warnings
import numpy
model, x, inside = load(), am.ones(2, 2), threading.Event()

def wait(*_):
    inside.set()
    while True:
        time.sleep(0.001)

class Index:
    __index__ = wait

class Producer:
    __dlpack__ = wait

class Array(numpy.ndarray):
    __del__ = wait

warnings.showwarning = wait

def work():
    while True:
        {call}
        inside.set()

threading.Thread(target=work, daemon=True).start()
inside.wait()
# The thread asks for the lock while the interpreter is being taken down.
sys.late = Late(lambda sleep=time.sleep: sleep(0.05) or 6)
"""
DAEMON_CALLS = [
    "model(points=x)",
    "model(Producer())",
    "am.set_num_threads(1)",
    "am.ones(1 << 22).sin()",
    "x.reshape([Index(), 1])",
    "x[Index()]",
    "am.tensor([[Index()]])",
    "am.Generator().manual_seed(Index())",
    "am.add(x, x, out=am.ones(1))",
    "am.from_numpy(Array(1))",
    "am.from_dlpack(Array(1))",
]


@pytest.mark.parametrize("call", DAEMON_CALLS)
def test_a_daemon_thread_may_be_in_any_call_at_exit(call):
    command = [sys.executable, "-c", PRELUDE + DAEMON.format(call=call)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "6", "")
