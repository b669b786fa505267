"""Runs a script in a new process, where memory can be measured and limited."""

import os
import subprocess
import sys
import textwrap

import pytest

measures_memory = pytest.mark.skipif(
    "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="AddressSanitizer keeps freed memory, and reserves terabytes of addresses",
)

PRELUDE = """
import copy, os, resource, sys, threading
import aten_mini as am
from aten_mini.runtime import load

def mib(key="VmRSS"):
    with open("/proc/self/status") as status:
        return int(status.read().split(key + ":")[1].split()[0]) / 1024

def allow(more):
    resource.setrlimit(resource.RLIMIT_AS, (int(mib("VmSize") + more) << 20, -1))

am.set_num_threads(1)
path = sys.argv[1]
start = mib()
"""


def measure(script, path):
    """The numbers that `script` prints."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script), path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [float(word) for word in done.stdout.split()]
